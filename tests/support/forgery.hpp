// Editing a snapshot so that its checksums still hold.
#pragma once

#include "base/checksum.hpp"
#include "snapshot/container.hpp"

namespace npc::test {

using Snapshot = std::vector<std::uint8_t>;

/// Puts right the checksum of each part whose length is sound.
inline void reseal(Snapshot& bytes) {
  base::ByteReader in(bytes);
  in.get_bytes(snapshot::world_snapshot.magic.size());
  const bool is_format_1 = base::ByteReader(in).get<std::uint32_t>() == 1;
  for (int part = 0; part < 2; ++part) {
    const std::size_t start = bytes.size() - in.remaining();
    in.get<std::uint32_t>();
    in.get_bytes(in.get<std::uint64_t>());
    const std::size_t end = bytes.size() - in.remaining();
    in.get_bytes(is_format_1 ? sizeof(std::uint64_t) : sizeof(std::uint32_t));
    if (in.failed()) return;
    const base::Bytes summed = base::Bytes(bytes).subspan(start, end - start);
    if (is_format_1) {
      base::store_little_endian(&bytes[end], base::quick_checksum(summed));
    } else {
      base::store_little_endian(&bytes[end], base::crc32c(summed));
    }
  }
}

/// The offset of the working state's version.
inline std::size_t working_part(const Snapshot& bytes) {
  return 20 + static_cast<std::size_t>(base::load_little_endian<std::uint64_t>(&bytes.at(8)));
}

template <class T>
Snapshot forged(Snapshot bytes, std::size_t offset, T value) {
  base::store_little_endian(&bytes.at(offset), value);
  reseal(bytes);
  return bytes;
}

}  // namespace npc::test
