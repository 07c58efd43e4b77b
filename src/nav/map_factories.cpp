// The ways to make a Map, and the checks on their input.
#include "base/validate.hpp"
#include "nav/map_data.hpp"
#include "nav/mesh_builder.hpp"

#include <npc/limits.hpp>

#include <fmt/format.h>

namespace npc {
namespace {

using base::Validator;

Error too_many_corners(Validator& valid) {
  return valid
      .fail(ErrorCode::LimitExceeded,
            fmt::format("the outlines have too many corners and crossings, or thousands packed within sight of each "
                        "other; the limits are {} in all and {} in one chunk, so simplify or merge the shapes",
                        limits::map_corners, limits::map_corners_nearby))
      .error();
}

Result<Map> build(Validator& valid, const std::optional<nav::Outlines>& outlines, Up up) {
  if (!outlines) return too_many_corners(valid);
  std::optional<nav::Mesh> mesh = nav::build_mesh({&*outlines, 1});
  if (!mesh) return too_many_corners(valid);
  if (mesh->regions.floor_area() == 0) {
    return valid.fail(ErrorCode::InvalidArgument, "the map has no floor; some ground must be left free of walls")
        .error();
  }
  return detail::MapAccess::make({std::move(mesh), up});
}

void validate_placement(Validator& valid, Up up, float elevation) {
  valid.one_of("up", up, Up::Y).range("elevation", elevation, -limits::coordinate, limits::coordinate, "m");
}

Result<Map> build_from_tiles(Validator& valid, const TileMapDef& def) {
  if (def.width > limits::map_side || def.height > limits::map_side) {
    valid.fail(ErrorCode::LimitExceeded, fmt::format("the map is {} x {} tiles; the limit is {} on each side",
                                                     def.width, def.height, limits::map_side));
  }
  valid.range("width", def.width, 1, limits::map_side, "tiles")
      .range("height", def.height, 1, limits::map_side, "tiles");
  if (valid.failed()) return valid.error();
  const double largest_tile = static_cast<double>(limits::coordinate) / std::max(def.width, def.height);
  valid.range("tile_size", def.tile_size, limits::smallest_tile, largest_tile, "m, for this many tiles");
  validate_placement(valid, def.up, def.elevation);

  const auto width = static_cast<std::size_t>(def.width);
  const std::size_t tiles = width * static_cast<std::size_t>(def.height);
  if (def.blocked.size() != tiles) {
    valid.fail(ErrorCode::InvalidArgument, fmt::format("blocked has {} entries; a map of {} x {} tiles needs {}",
                                                       def.blocked.size(), def.width, def.height, tiles));
  }
  const auto odd = std::find_if(def.blocked.begin(), def.blocked.end(), [](std::uint8_t tile) { return tile > 2; });
  if (odd != def.blocked.end()) {
    const auto index = static_cast<std::size_t>(odd - def.blocked.begin());
    valid.fail(ErrorCode::InvalidArgument,
               fmt::format("blocked is {} at tile ({}, {}); it must be 0 (free), 1 (wall) or 2 (low wall)", *odd,
                           index % width, index / width));
  }
  if (valid.failed()) return valid.error();
  return build(valid, nav::outlines_of(def), def.up);
}

/// The rows of ASCII art, less the blank lines round it and the indent of the source code that it is written in.
std::vector<std::string_view> rows_of(std::string_view art) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (art.starts_with(byte_order_mark)) art.remove_prefix(byte_order_mark.size());
  std::vector<std::string_view> rows;
  std::size_t indent = std::string_view::npos;
  std::size_t drawn_rows = 0;
  while (!art.empty()) {
    std::string_view row = art.substr(0, art.find_first_of("\r\n"));
    art.remove_prefix(row.size());
    art.remove_prefix(art.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, art.size()));
    const std::size_t blanks = row.find_first_not_of(" \t");
    const bool drawn = blanks != std::string_view::npos;
    if (drawn || !rows.empty()) rows.push_back(row);
    if (drawn) drawn_rows = rows.size();
    indent = std::min(indent, blanks);
  }
  rows.resize(drawn_rows);
  for (std::string_view& row : rows) row.remove_prefix(std::min(indent, row.size()));
  return rows;
}

}  // namespace

Result<Map> Map::from_shapes(const ShapeMapDef& def) {
  Validator valid("Map::from_shapes");
  validate_placement(valid, def.up, def.elevation);
  std::size_t corners = 0;
  const auto validate_all = [&](std::string_view name, const std::vector<Polygon>& polygons) {
    for (std::size_t i = 0; i < polygons.size() && corners <= limits::map_corners; ++i) {
      corners += polygons[i].size();
      valid.polygon(fmt::format("{}[{}]", name, i), polygons[i]);
    }
  };
  validate_all("floors", def.floors);
  validate_all("walls", def.walls);
  validate_all("low_walls", def.low_walls);
  if (valid.failed()) return valid.error();
  if (corners > limits::map_corners) return too_many_corners(valid);
  return build(valid, nav::outlines_of(def), def.up);
}

Result<Map> Map::from_tiles(const TileMapDef& def) {
  Validator valid("Map::from_tiles");
  return build_from_tiles(valid, def);
}

Result<Map> Map::from_ascii(std::string_view art, const AsciiLegend& legend) {
  Validator valid("Map::from_ascii");
  const std::vector<std::string_view> rows = rows_of(art);
  if (rows.empty())
    return valid.fail(ErrorCode::InvalidArgument, "the art is empty; draw a row of tiles on each line").error();
  std::size_t width = 0;
  for (const std::string_view row : rows) width = std::max(width, row.size());
  if (std::max(width, rows.size()) > limits::map_side) {
    return valid
        .fail(ErrorCode::LimitExceeded, fmt::format("the art is {} x {} tiles; the limit is {} on each side", width,
                                                    rows.size(), limits::map_side))
        .error();
  }

  constexpr std::uint8_t unknown = 3;
  std::array<std::uint8_t, 256> tile_for{};
  tile_for.fill(unknown);
  std::uint8_t tile = 0;
  for (const std::string* symbols : {&legend.floor, &legend.wall, &legend.low_wall}) {
    for (const char symbol : *symbols) tile_for[static_cast<unsigned char>(symbol)] = tile;
    ++tile;
  }

  TileMapDef def{static_cast<int>(width), static_cast<int>(rows.size()), legend.tile_size, {}, legend.up,
                 legend.elevation};
  def.blocked.assign(width * rows.size(), 1);
  for (std::size_t y = 0; y < rows.size(); ++y) {
    for (std::size_t x = 0; x < rows[y].size(); ++x) {
      const auto symbol = static_cast<unsigned char>(rows[y][x]);
      def.blocked[y * width + x] = tile_for[symbol];
      if (tile_for[symbol] != unknown) continue;
      const std::string shown =
          symbol >= ' ' && symbol <= '~' ? fmt::format("'{}'", rows[y][x]) : fmt::format("byte {}", symbol);
      return valid
          .fail(
              ErrorCode::InvalidArgument,
              fmt::format(R"(tile ({}, {}) is {}; the legend has "{}" for floor, "{}" for wall and "{}" for low wall)",
                          x, y, shown, legend.floor, legend.wall, legend.low_wall))
          .error();
    }
  }
  return build_from_tiles(valid, def);
}

Map Map::open_plane(Up up) { return detail::MapAccess::make({std::nullopt, up}); }

}  // namespace npc
