#include "nav/build/map_file.hpp"

#include "base/checksum.hpp"
#include "base/validate.hpp"
#include "nav/map_data.hpp"
#include "schema/encoding.hpp"
#include "schema/format_1.hpp"

#include <fmt/format.h>

namespace npc {
namespace {

// The line ends and the high byte show up a file that was copied as text.
constexpr std::array<std::uint8_t, 8> map_magic{0x89, 'N', 'P', 'C', 'M', 'P', '\r', '\n'};
constexpr std::uint32_t map_format = 2;
constexpr std::size_t map_header_size = map_magic.size() + sizeof(std::uint32_t) + sizeof(std::uint64_t);

template <class WriteBody, class Sum>
std::vector<std::uint8_t> framed(std::uint32_t format, WriteBody write_body, Sum sum) {
  std::vector<std::uint8_t> bytes;
  base::ByteWriter out(bytes);
  out.put_bytes(map_magic);
  out.put(format);
  out.put<std::uint64_t>(0);
  write_body(out);
  out.overwrite(map_header_size - sizeof(std::uint64_t), std::uint64_t{out.size() - map_header_size});
  out.put(sum(out.written()));
  return {out.written().begin(), out.written().end()};
}

/// As format 1 had it. A field of a later format counts only if it differs from its default.
template <class T>
void put_for_hash(base::ByteWriter& out, const T& value) {
  if constexpr (std::is_enum_v<T>) {
    out.put(static_cast<std::uint8_t>(value));
  } else if constexpr (std::is_arithmetic_v<T>) {
    out.put(value);
  } else if constexpr (schema::Text<T>) {
    out.put_text(value);
  } else if constexpr (schema::Variant<T>) {
    out.put(schema::number_of(value));
    std::visit([&](const auto& held) { put_for_hash(out, held); }, value);
  } else if constexpr (schema::List<T>) {
    if constexpr (!schema::FixedList<T>) out.put(static_cast<std::uint32_t>(value.size()));
    if constexpr (std::same_as<T, std::vector<std::uint8_t>>) return put_runs(out, value);
    for (const auto& element : value) put_for_hash(out, element);
  } else if constexpr (std::same_as<T, LinkDef>) {
    out.put_bytes(schema::encode(value));
  } else {
    schema::for_each_field(value, [&](const auto& field, const auto& member) {
      if (field.spec.names_the_map &&
          (field.spec.format == 1 || schema::encode(member) != schema::encode(T{}.*field.member)))
        put_for_hash(out, member);
    });
  }
}

std::vector<std::uint8_t> migrate_map_from_format_1(base::Bytes body) {
  namespace old = schema::format_1;
  using old::byte, old::f32, old::i32, old::list, old::record, old::text;
  const auto tiles = [](base::ByteReader& in) {
    const auto count = in.get<std::uint32_t>();
    if (count > std::size_t{limits::map_side} * limits::map_side) in.fail();
    std::vector<std::uint8_t> values;
    get_runs(in, count, values);
    return old::encoded(values);
  };
  const old::Layout vertex = record({f32, f32, f32});
  const old::Layout polygon = list(record({f32, f32}));
  const old::Layout terrain = list(record({text, polygon, f32, f32}));
  // As in `schema::MapDef`.
  const std::array kinds{record({byte}), record({byte, i32, i32, f32, f32, tiles, list(text), tiles}),
                         record({byte, f32, list(polygon), list(polygon), list(polygon), terrain}),
                         record({byte, f32, list(vertex), list(list(old::u32)), list(list(vertex, 3)), terrain})};
  base::ByteReader in(body);
  const auto kind = in.get<std::uint8_t>();
  const std::string bytes = kind < kinds.size() ? static_cast<char>(kind) + kinds[kind](in) : "";
  if (in.failed() || in.remaining() > 0) return {};
  return {bytes.begin(), bytes.end()};
}

Result<Map> map_from(const schema::MapDef& def) {
  if (const auto* tiles = std::get_if<TileMapDef>(&def)) return Map::from_tiles(*tiles);
  if (const auto* shapes = std::get_if<ShapeMapDef>(&def)) return Map::from_shapes(*shapes);
  if (const auto* surface = std::get_if<SurfaceDef>(&def)) return Map::from_surface(*surface);
  const schema::OpenPlaneDef& plane = *std::get_if<schema::OpenPlaneDef>(&def);
  return plane.tile_size == 0 ? Map::open_plane(plane.up) : Map::open_plane(plane.up, plane.tile_size);
}

/// What lies between the header and the checksum, once both are found to be in order, in today's format.
std::vector<std::uint8_t> body_of_map_file(base::Bytes bytes, base::Validator& valid) {
  const std::size_t known = std::min(bytes.size(), map_magic.size());
  if (bytes.empty() ||
      !std::equal(bytes.begin(), bytes.begin() + static_cast<std::ptrdiff_t>(known), map_magic.begin())) {
    valid.fail(ErrorCode::BadFile, bytes.empty()
                                       ? "the map file is empty"
                                       : "this is not a map file: it does not start as those of Map::save do");
    return {};
  }
  base::ByteReader in(bytes.subspan(known));
  const auto format = in.get<std::uint32_t>();
  const auto length = in.get<std::uint64_t>();
  if (!in.failed() && format > map_format) {
    valid.fail(ErrorCode::NewerFormat,
               fmt::format("the map file has format {}, and this release of npc reads up to {}", format, map_format));
  }
  const base::Bytes body = in.get_bytes(length);
  const base::Bytes summed = bytes.first(bytes.size() - in.remaining());
  const std::uint64_t sum = format == 1 ? in.get<std::uint64_t>() : in.get<std::uint32_t>();
  if (in.failed()) {
    valid.fail(ErrorCode::BadFile, fmt::format("the map file is truncated: it ends after {} bytes", bytes.size()));
  } else if (in.remaining() > 0) {
    valid.fail(ErrorCode::BadFile, fmt::format("the map file is corrupt: {} bytes follow its end", in.remaining()));
  } else if (format == 0 || sum != (format == 1 ? base::checksum(summed) : base::crc32c(summed))) {
    valid.fail(ErrorCode::BadFile, "the map file is corrupt: its checksum does not match");
  }
  if (valid.failed()) return {};
  return format == 1 ? migrate_map_from_format_1(body) : std::vector(body.begin(), body.end());
}

}  // namespace

std::vector<std::uint8_t> nav::map_file_of(const schema::MapDef& def) {
  return framed(
      map_format, [&](base::ByteWriter& out) { schema::Encoder(out).value(def); }, base::crc32c);
}

std::uint64_t nav::map_hash_of(const schema::MapDef& def) {
  return base::checksum(framed(
      1, [&](base::ByteWriter& out) { put_for_hash(out, def); }, base::checksum));
}

std::vector<std::uint8_t> Map::save() const {
  return is_open_plane() ? nav::map_file_of(schema::OpenPlaneDef{up(), tile_size()}) : data_->file;
}

bool Map::is_map_file(std::span<const std::uint8_t> bytes) {
  return bytes.size() >= map_magic.size() && std::equal(map_magic.begin(), map_magic.end(), bytes.begin());
}

Result<Map> Map::load(std::span<const std::uint8_t> bytes) {
  base::Validator valid("Map::load");
  const std::vector<std::uint8_t> body = body_of_map_file(bytes, valid);
  if (valid.failed()) return valid.error();
  schema::Decoder in(body);
  schema::MapDef def;
  in.value(def);
  if (!in.has_read_all() || std::visit([](const auto& held) { return held.up; }, def) > Up::Y)
    return valid.fail(ErrorCode::BadFile, "the map file is corrupt: its contents are not those of any map").error();
  Result<Map> map = map_from(def);
  if (map) return map;
  return valid.fail(ErrorCode::BadFile, "the map file holds a map that cannot be built: " + map.error().message)
      .error();
}

}  // namespace npc
