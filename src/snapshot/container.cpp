#include "snapshot/container.hpp"
#include "base/checksum.hpp"

#include <fmt/format.h>

namespace npc::snapshot {
namespace {

constexpr std::size_t part_header = sizeof(std::uint32_t) + sizeof(std::uint64_t);

Part open_part(base::ByteReader& in, const Kind& kind, std::string_view name, std::size_t whole_size, bool is_format_1,
               base::Validator& valid) {
  base::ByteReader from_start = in;
  Part part;
  part.version = in.get<std::uint32_t>();
  part.body = in.get_bytes(in.get<std::uint64_t>());
  const base::Bytes summed = from_start.get_bytes(part_header + part.body.size());
  const std::uint64_t sum = is_format_1 ? in.get<std::uint64_t>() : in.get<std::uint32_t>();
  if (in.failed()) {
    valid.fail(ErrorCode::BadFile,
               fmt::format("the {} is truncated: it ends after {} bytes, inside its {}", kind.noun, whole_size, name));
  } else if (sum != (is_format_1 ? base::quick_checksum(summed) : base::crc32c(summed))) {
    valid.fail(ErrorCode::BadFile,
               fmt::format("the {} is corrupt: its {} does not match its checksum", kind.noun, name));
  }
  return part;
}

/// Reads the magic, and returns the format's version.
std::uint32_t open_frame(base::ByteReader& in, const Kind& kind, base::Validator& valid) {
  const base::Bytes start = in.get_bytes(std::min(in.remaining(), kind.magic.size()));
  const auto is_of = [&](const Kind& one) { return std::equal(start.begin(), start.end(), one.magic.begin()); };
  for (const Kind& other : {world_snapshot, realm_snapshot, travelling_party}) {
    if (is_of(other) && !is_of(kind))
      valid.fail(ErrorCode::BadFile, fmt::format("the bytes are a {}, and not a {}", other.noun, kind.noun));
  }
  if (!is_of(kind))
    valid.fail(ErrorCode::BadFile,
               fmt::format(R"(the bytes are not a {}, which begins with "{}")", kind.noun, kind.magic));
  // The version comes before the checksum, since a later format may frame its parts in another way.
  const auto version = base::ByteReader(in).get<std::uint32_t>();
  if (version > format_version) {
    valid.fail(ErrorCode::NewerFormat,
               fmt::format("the {} is from a newer version of npc: its format is {}, and this version reads up to {}",
                           kind.noun, version, format_version));
  }
  return version;
}

void close_frame(const base::ByteReader& in, const Kind& kind, std::uint32_t version, base::Validator& valid) {
  if (version == 0) valid.fail(ErrorCode::BadFile, fmt::format("the {} is corrupt: there is no format 0", kind.noun));
  if (in.remaining() > 0)
    valid.fail(ErrorCode::BadFile,
               fmt::format("the {} is corrupt: {} bytes follow its end", kind.noun, in.remaining()));
}

}  // namespace

void put_magic(base::ByteWriter& out, const Kind& kind) {
  for (const char letter : kind.magic) out.put(static_cast<std::uint8_t>(letter));
}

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
  const std::uint32_t version = open_frame(in, world_snapshot, valid);
  if (valid.failed()) return {};
  Parts parts;
  parts.meaning = open_part(in, world_snapshot, "meaning", bytes.size(), version == 1, valid);
  parts.working = open_part(in, world_snapshot, "working state", bytes.size(), version == 1, valid);
  close_frame(in, world_snapshot, version, valid);
  return parts;
}

base::Bytes open_only_part(base::Bytes bytes, const Kind& kind, base::Validator& valid) {
  base::ByteReader in(bytes);
  const std::uint32_t version = open_frame(in, kind, valid);
  if (valid.failed()) return {};
  const Part part = open_part(in, kind, "content", bytes.size(), false, valid);
  close_frame(in, kind, version, valid);
  return part.body;
}

}  // namespace npc::snapshot
