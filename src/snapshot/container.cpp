#include "snapshot/container.hpp"
#include "base/checksum.hpp"

#include <fmt/format.h>

namespace npc::snapshot {
namespace {

constexpr std::size_t part_header = sizeof(std::uint32_t) + sizeof(std::uint64_t);

Part open_part(base::ByteReader& in, std::string_view name, std::size_t whole_size, bool is_format_1,
               base::Validator& valid) {
  base::ByteReader from_start = in;
  Part part;
  part.version = in.get<std::uint32_t>();
  part.body = in.get_bytes(in.get<std::uint64_t>());
  const base::Bytes summed = from_start.get_bytes(part_header + part.body.size());
  const std::uint64_t sum = is_format_1 ? in.get<std::uint64_t>() : in.get<std::uint32_t>();
  if (in.failed()) {
    valid.fail(ErrorCode::BadFile,
               fmt::format("the snapshot is truncated: it ends after {} bytes, inside its {}", whole_size, name));
  } else if (sum != (is_format_1 ? base::quick_checksum(summed) : base::crc32c(summed))) {
    valid.fail(ErrorCode::BadFile, fmt::format("the snapshot is corrupt: its {} does not match its checksum", name));
  }
  return part;
}

}  // namespace

std::size_t begin_part(base::ByteWriter& out, std::uint32_t version) {
  out.put(version);
  out.put<std::uint64_t>(0);
  return out.size() - part_header;
}

void end_part(base::ByteWriter& out, std::size_t start) {
  out.overwrite<std::uint64_t>(start + sizeof(std::uint32_t), out.size() - start - part_header);
  out.put(base::crc32c(out.written().subspan(start)));
}

Parts open_parts(base::Bytes bytes, base::Validator& valid) {
  base::ByteReader in(bytes);
  const base::Bytes start = in.get_bytes(std::min(bytes.size(), magic.size()));
  if (!std::equal(start.begin(), start.end(), magic.begin()))
    valid.fail(ErrorCode::BadFile, R"(the bytes are not a snapshot, which begins with "NPCS")");
  // The version comes before the checksum, since a later format may frame its parts in another way.
  const auto version = base::ByteReader(in).get<std::uint32_t>();
  if (version > format_version) {
    valid.fail(
        ErrorCode::NewerFormat,
        fmt::format("the snapshot is from a newer version of npc: its format is {}, and this version reads up to {}",
                    version, format_version));
  }
  if (valid.failed()) return {};
  Parts parts;
  parts.meaning = open_part(in, "meaning", bytes.size(), version == 1, valid);
  parts.working = open_part(in, "working state", bytes.size(), version == 1, valid);
  if (parts.meaning.version == 0) valid.fail(ErrorCode::BadFile, "the snapshot is corrupt: there is no format 0");
  if (in.remaining() > 0)
    valid.fail(ErrorCode::BadFile, fmt::format("the snapshot is corrupt: {} bytes follow its end", in.remaining()));
  return parts;
}

}  // namespace npc::snapshot
