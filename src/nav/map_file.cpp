#include "nav/map_file.hpp"

#include "base/checksum.hpp"
#include "base/validate.hpp"
#include "nav/map_data.hpp"

#include <fmt/format.h>

namespace npc {
namespace {

// The line ends and the high byte show up a file that was copied as text.
constexpr std::array<std::uint8_t, 8> map_magic{0x89, 'N', 'P', 'C', 'M', 'P', '\r', '\n'};
constexpr std::uint32_t map_format = 1;
constexpr std::size_t map_header_size = map_magic.size() + sizeof(std::uint32_t) + sizeof(std::uint64_t);

enum class MapKind : std::uint8_t { OpenPlane, Tiles, Shapes, Surface };

/// Tiles are stored as runs of equal values.
template <class Values>
struct TileRuns {
  Values& values;
};

// One list of fields for each definition serves both directions. A change to one needs a new `map_format`.
template <class Io, class Def>
void transfer_tiles(Io& io, Def& def) {
  using Values = std::remove_reference_t<decltype((def.blocked))>;
  io(def.width, def.height, def.tile_size, def.elevation, TileRuns<Values>{def.blocked}, def.terrain_kinds,
     TileRuns<Values>{def.terrain});
}
template <class Io, class Def>
void transfer_shapes(Io& io, Def& def) {
  io(def.elevation, def.floors, def.walls, def.low_walls, def.terrain);
}
template <class Io, class Def>
void transfer_surface(Io& io, Def& def) {
  io(def.step_height, def.vertices, def.polygons, def.detail, def.terrain);
}

class MapWriter {
 public:
  MapWriter(MapKind kind, Up up) {
    out_.put_bytes(map_magic);
    (*this)(map_format, std::uint64_t{0}, static_cast<std::uint8_t>(kind), static_cast<std::uint8_t>(up));
  }
  template <class... T>
  void operator()(const T&... values) {
    (put(values), ...);
  }
  std::vector<std::uint8_t> finish() {
    out_.overwrite(map_header_size - sizeof(std::uint64_t), std::uint64_t{out_.size() - map_header_size});
    out_.put(base::checksum(out_.written()));
    out_.finish();
    return {bytes_.begin(), bytes_.end()};
  }

 private:
  template <base::Storable T>
  void put(T value) {
    out_.put(value);
  }
  void put(const std::string& text) { out_.put_text(text); }
  void put(Vec2 point) { (*this)(point.x, point.y); }
  void put(Vec3 point) { (*this)(point.x, point.y, point.z); }
  void put(const std::array<Vec3, 3>& corners) { (*this)(corners[0], corners[1], corners[2]); }
  void put(const TerrainPatch& patch) { (*this)(patch.kind, patch.area, patch.bottom, patch.top); }
  template <class T>
  void put(const std::vector<T>& list) {
    put(static_cast<std::uint32_t>(list.size()));
    for (const T& value : list) put(value);
  }
  void put(TileRuns<const std::vector<std::uint8_t>> runs) {
    put(static_cast<std::uint32_t>(runs.values.size()));
    for (auto run = runs.values.begin(); run != runs.values.end();) {
      const auto longest = run + std::min<std::ptrdiff_t>(UINT8_MAX, runs.values.end() - run);
      const auto end = std::find_if(run, longest, [value = *run](std::uint8_t other) { return other != value; });
      (*this)(static_cast<std::uint8_t>(end - run), *run);
      run = end;
    }
  }

  std::vector<std::uint8_t> bytes_;
  base::ByteWriter out_{bytes_};
};

class MapReader {
 public:
  explicit MapReader(base::Bytes body) : in_(body) {}
  template <class... T>
  void operator()(T&&... values) {
    (get(values), ...);
  }
  [[nodiscard]] bool has_read_all() const { return !in_.failed() && in_.remaining() == 0; }

 private:
  template <base::Storable T>
  void get(T& value) {
    value = in_.get<T>();
  }
  void get(std::string& text) { text = in_.get_text(); }
  void get(Vec2& point) { (*this)(point.x, point.y); }
  void get(Vec3& point) { (*this)(point.x, point.y, point.z); }
  void get(std::array<Vec3, 3>& corners) { (*this)(corners[0], corners[1], corners[2]); }
  void get(TerrainPatch& patch) { (*this)(patch.kind, patch.area, patch.bottom, patch.top); }
  template <class T>
  void get(std::vector<T>& list) {
    const std::uint32_t count = in_.get_count(sizeof(std::uint32_t));
    while (list.size() < count && !in_.failed()) get(list.emplace_back());
  }
  void get(TileRuns<std::vector<std::uint8_t>> runs) {
    const auto count = in_.get<std::uint32_t>();
    if (count > std::size_t{limits::map_side} * limits::map_side) in_.fail();
    while (runs.values.size() < count && !in_.failed()) {
      const auto length = in_.get<std::uint8_t>();
      runs.values.insert(runs.values.end(), length, in_.get<std::uint8_t>());
      if (length == 0 || runs.values.size() > count) in_.fail();
    }
  }

  base::ByteReader in_;
};

/// What lies between the header and the checksum, once both are found to be in order.
base::Bytes body_of_map_file(base::Bytes bytes, base::Validator& valid) {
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
  const auto sum = in.get<std::uint64_t>();
  if (in.failed()) {
    valid.fail(ErrorCode::BadFile, fmt::format("the map file is truncated: it ends after {} bytes", bytes.size()));
  } else if (in.remaining() > 0) {
    valid.fail(ErrorCode::BadFile, fmt::format("the map file is corrupt: {} bytes follow its end", in.remaining()));
  } else if (format == 0 || sum != base::checksum(bytes.first(bytes.size() - sizeof sum))) {
    valid.fail(ErrorCode::BadFile, "the map file is corrupt: its checksum does not match");
  }
  return body;
}

}  // namespace

std::vector<std::uint8_t> nav::map_file_of(Up open_plane) { return MapWriter(MapKind::OpenPlane, open_plane).finish(); }

std::vector<std::uint8_t> nav::map_file_of(const TileMapDef& def) {
  MapWriter out(MapKind::Tiles, def.up);
  transfer_tiles(out, def);
  return out.finish();
}

std::vector<std::uint8_t> nav::map_file_of(const ShapeMapDef& def) {
  MapWriter out(MapKind::Shapes, def.up);
  transfer_shapes(out, def);
  return out.finish();
}

std::vector<std::uint8_t> nav::map_file_of(const SurfaceDef& def) {
  MapWriter out(MapKind::Surface, def.up);
  transfer_surface(out, def);
  return out.finish();
}

std::vector<std::uint8_t> Map::save() const { return is_open_plane() ? nav::map_file_of(up()) : data_->file; }

bool Map::is_map_file(std::span<const std::uint8_t> bytes) {
  return bytes.size() >= map_magic.size() && std::equal(map_magic.begin(), map_magic.end(), bytes.begin());
}

Result<Map> Map::load(std::span<const std::uint8_t> bytes) {
  base::Validator valid("Map::load");
  MapReader in(body_of_map_file(bytes, valid));
  if (valid.failed()) return valid.error();
  std::uint8_t kind = 0;
  std::uint8_t axis = 0;
  in(kind, axis);
  const auto up = static_cast<Up>(axis);
  std::optional<Result<Map>> map;
  if (static_cast<MapKind>(kind) == MapKind::Tiles) {
    TileMapDef def{.up = up};
    transfer_tiles(in, def);
    if (in.has_read_all()) map = from_tiles(def);
  } else if (static_cast<MapKind>(kind) == MapKind::Shapes) {
    ShapeMapDef def{.up = up};
    transfer_shapes(in, def);
    if (in.has_read_all()) map = from_shapes(def);
  } else if (static_cast<MapKind>(kind) == MapKind::Surface) {
    SurfaceDef def{.up = up};
    transfer_surface(in, def);
    if (in.has_read_all()) map = from_surface(def);
  } else if (static_cast<MapKind>(kind) == MapKind::OpenPlane && up <= Up::Y && in.has_read_all()) {
    map = open_plane(up);
  }
  if (!map)
    return valid.fail(ErrorCode::BadFile, "the map file is corrupt: its contents are not those of any map").error();
  if (*map) return std::move(*map);
  return valid.fail(ErrorCode::BadFile, "the map file holds a map that cannot be built: " + map->error().message)
      .error();
}

}  // namespace npc
