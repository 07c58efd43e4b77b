// Editing a snapshot so that its checksums still hold.
#pragma once

#include "base/checksum.hpp"
#include "snapshot/container.hpp"

namespace npc::test {

using Snapshot = std::vector<std::uint8_t>;

/// Puts right the checksum of each part whose length is sound.
inline void reseal(Snapshot& bytes) {
  base::ByteReader in(bytes);
  in.get_bytes(snapshot::magic.size());
  for (int part = 0; part < 2; ++part) {
    const std::size_t start = bytes.size() - in.remaining();
    in.get<std::uint32_t>();
    in.get_bytes(in.get<std::uint64_t>());
    const std::size_t end = bytes.size() - in.remaining();
    in.get<std::uint64_t>();
    if (in.failed()) return;
    base::store_little_endian(&bytes[end], base::quick_checksum(base::Bytes(bytes).subspan(start, end - start)));
  }
}

/// The offset of the working state's version.
inline std::size_t working_part(const Snapshot& bytes) {
  return 24 + static_cast<std::size_t>(base::load_little_endian<std::uint64_t>(&bytes.at(8)));
}

/// The offset of what a section holds.
inline std::size_t section_body(const Snapshot& bytes, std::string_view tag) {
  return static_cast<std::size_t>(std::search(bytes.begin(), bytes.end(), tag.begin(), tag.end()) - bytes.begin()) + 12;
}

template <class T>
Snapshot forged(Snapshot bytes, std::size_t offset, T value) {
  base::store_little_endian(&bytes.at(offset), value);
  reseal(bytes);
  return bytes;
}

}  // namespace npc::test
