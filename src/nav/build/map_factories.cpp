// The ways to make a Map, and the checks on their input.
#include "base/ascii_art.hpp"
#include "base/float_mode.hpp"
#include "nav/build/map_file.hpp"
#include "nav/map_data.hpp"
#include "nav/query/mesh_query.hpp"
#include "schema/validate.hpp"

#include <npc/limits.hpp>

#include <fmt/format.h>

namespace npc {
namespace {

using base::Validator;

// Metres. Kept below `floor_tolerance`, beyond which two heights count as different floors.
constexpr float highest_step = 0.7F;

Error too_many_corners(Validator& valid) {
  return valid
      .fail(ErrorCode::LimitExceeded,
            fmt::format("the outlines have too many corners and crossings, or thousands packed within sight of each "
                        "other; the limits are {} in all and {} in one chunk, so simplify or merge the shapes",
                        limits::map_corners, limits::map_corners_nearby))
      .error();
}

/// The number of a kind of terrain, which is added to the list if it is new.
nav::TerrainKind number_kind(const std::string& kind, std::vector<std::string>& kinds, Validator& valid) {
  if (valid.named("a kind of terrain", kind).failed()) return 0;
  const auto number = static_cast<nav::TerrainKind>(std::find(kinds.begin(), kinds.end(), kind) - kinds.begin());
  if (number == kinds.size()) kinds.push_back(kind);
  valid.no_more_than("kinds of terrain", kinds.size() - 1, limits::terrain_kinds);
  return number;
}

/// A map's terrain, checked and numbered.
struct Terrain {
  std::vector<std::string> kinds{""};
  std::vector<nav::Modifier> modifiers;
};

Terrain terrain_of(const std::vector<TerrainPatch>& patches, Validator& valid) {
  Terrain terrain;
  std::size_t corners = 0;
  for (std::size_t i = 0; i < patches.size() && !valid.failed(); ++i) {
    const TerrainPatch& patch = patches[i];
    corners += patch.area.size() + 1;
    valid.no_more_than("corners of terrain", corners, limits::map_corners)
        .polygon(fmt::format("terrain[{}].area", i), patch.area)
        .range("TerrainPatch::bottom", patch.bottom, -limits::coordinate, limits::coordinate, "m")
        .range("TerrainPatch::top", patch.top, patch.bottom, limits::coordinate, "m");
    const nav::Fill fill{nav::Ground::Floor, nav::FillLayer::Terrain, number_kind(patch.kind, terrain.kinds, valid)};
    if (valid.failed() || patch.area.size() < 3) continue;
    nav::Modifier modifier{fill, {}, patch.bottom, patch.top};
    for (const Vec2& corner : patch.area) modifier.outline.push_back(nav::to_lattice(base::Vec{corner.x, corner.y}));
    terrain.modifiers.push_back(std::move(modifier));
  }
  return terrain;
}

std::optional<nav::Layout> layout_at(const std::optional<nav::Outlines>& outlines, float elevation) {
  std::optional<nav::Layout> layout = outlines ? nav::flat_layout(*outlines) : std::nullopt;
  if (layout) layout->elevation = elevation;
  return layout;
}

/// With their ends on the floor.
std::vector<LinkDef> placed_links(const SurfaceDef& def, const nav::Mesh& mesh, Validator& valid) {
  std::vector<LinkDef> links = def.links;
  nav::MeshQuery query;
  for (std::size_t i = 0; i < links.size() && !valid.failed(); ++i) {
    for (Point* end : {&links[i].from, &links[i].to}) {
      const std::optional<nav::Place> place = query.link_end(mesh, base::location_of(*end, def.up));
      if (place) {
        *end = game_vector(place->position, height_at(mesh, *place), def.up);
      } else {
        valid.fail(ErrorCode::OffMap, nav::off_link_message(fmt::format("an end of links[{}]", i), *end));
      }
    }
  }
  return links;
}

template <class Def>
Result<Map> build(Validator& valid, const Def& def, std::optional<nav::Layout> layout, Terrain terrain,
                  detail::TileGrid tiles = {}) {
  if (!layout) return too_many_corners(valid);
  layout->terrain_kinds = std::move(terrain.kinds);
  nav::BuildBudget budget(std::min(layout->chunks.size() + terrain.modifiers.size(), limits::map_corners));
  for (const nav::Modifier& modifier : terrain.modifiers) {
    if (!apply_permanently(*layout, modifier, budget)) return too_many_corners(valid);
  }
  std::optional<nav::MeshBuilder> mesh_builder = nav::MeshBuilder::build(std::move(*layout));
  if (!mesh_builder) return too_many_corners(valid);
  if (mesh_builder->mesh().regions.floor_area() == 0) {
    return valid
        .fail(ErrorCode::InvalidArgument,
              std::is_same_v<Def, SurfaceDef>
                  ? "the map has no floor: seen from above, its polygons cover no ground; is the right axis up?"
                  : "the map has no floor; some ground must be left free of walls")
        .error();
  }
  const schema::MapDef stored = def;
  nav::OneWays one_ways;
  if constexpr (requires { def.one_way; }) one_ways = {def.one_way, mesh_builder->mesh()};
  nav::Occluders occluders;
  std::vector<LinkDef> links;
  if constexpr (std::is_same_v<Def, SurfaceDef>) {
    occluders = nav::Occluders(def);
    links = placed_links(def, mesh_builder->mesh(), valid);
    if (valid.failed()) return valid.error();
  }
  return detail::MapAccess::make({std::move(mesh_builder), def.up, nav::map_file_of(stored), nav::map_hash_of(stored),
                                  tiles, std::move(one_ways), std::move(occluders), std::move(links)});
}

void validate_one_ways(const std::vector<OneWayEdge>& edges, Validator& valid) {
  valid.no_more_than("one-way edges", edges.size(), limits::one_way_edges);
  for (std::size_t i = 0; i < edges.size() && !valid.failed(); ++i) {
    const OneWayEdge& edge = edges[i];
    if (!schema::validate(edge, {}, fmt::format("one_way[{}]", i), valid)) return;
    const base::Vec along = nav::snapped({edge.to.x, edge.to.y}) - nav::snapped({edge.from.x, edge.from.y});
    if (cross(along, {edge.direction.x, edge.direction.y}) != 0) continue;
    valid.fail(ErrorCode::InvalidArgument,
               is_zero(along) ? fmt::format("one_way[{}] has no length; its ends have to differ", i)
                              : fmt::format("one_way[{}].direction does not cross the edge; point it to one side", i));
  }
}

void validate_tile_size(float tile_size, Validator& valid) {
  valid.range("tile_size", tile_size, limits::smallest_tile, limits::coordinate, "m");
}

void validate_occluders(const SurfaceDef& def, Validator& valid) {
  const std::vector<std::uint32_t>& indices = def.occluder_indices;
  if (valid.no_more_than("occluders", indices.size() / 3, limits::occluders).failed()) return;
  schema::validate_field(&SurfaceDef::occluder_vertices, def.occluder_vertices, valid);
  const auto stray =
      std::ranges::find_if(indices, [&](std::uint32_t index) { return index >= def.occluder_vertices.size(); });
  if (indices.size() % 3 != 0) {
    valid.fail(ErrorCode::InvalidArgument,
               fmt::format("there are {} occluder_indices; each triangle needs three", indices.size()));
  } else if (stray != indices.end()) {
    valid.fail(ErrorCode::InvalidArgument,
               fmt::format("occluder_indices[{}] is {}, and there are only {} occluder_vertices",
                           stray - indices.begin(), *stray, def.occluder_vertices.size()));
  }
}

/// `lead` is what comes before the fields' names.
template <class Floors>
void validate_polygons(const Floors& floors, std::string_view lead, Validator& valid) {
  std::size_t corners = 0;
  for (std::size_t i = 0; i < floors.polygons.size() && !valid.failed(); ++i) {
    corners += std::max<std::size_t>(floors.polygons[i].size(), 1);
    valid.no_more_than("corners of polygons", corners, limits::map_corners);
    for (const std::uint32_t index : floors.polygons[i]) {
      if (index < floors.vertices.size() || valid.failed()) continue;
      valid.fail(ErrorCode::InvalidArgument,
                 fmt::format("{}polygons[{}] has the index {}, and there are only {} vertices", lead, i, index,
                             floors.vertices.size()));
    }
  }
}

void validate_surface(const SurfaceDef& def, Validator& valid) {
  validate_occluders(def, valid);
  schema::validate(def.up, {}, "up", valid);
  valid.range("step_height", def.step_height, 0, highest_step, "m");
  schema::validate_field(&SurfaceDef::vertices, def.vertices, valid);
  schema::validate_field(&SurfaceDef::detail, def.detail, valid);
  schema::validate_field(&SurfaceDef::shrunk_by, def.shrunk_by, valid);
  schema::validate_field(&SurfaceDef::headroom, def.headroom, valid);
  schema::validate_field(&SurfaceDef::other_heights, def.other_heights, valid);
  schema::validate_field(&SurfaceDef::links, def.links, valid);
  validate_polygons(def, "", valid);
  for (std::size_t i = 0; i < def.other_heights.size(); ++i)
    validate_polygons(def.other_heights[i], fmt::format("other_heights[{}].", i), valid);
}

/// The map's number for each of `def.terrain_kinds`.
std::vector<nav::TerrainKind> number_tile_kinds(const TileMapDef& def, Terrain& terrain, Validator& valid) {
  std::vector<nav::TerrainKind> numbers;
  if (valid.no_more_than("kinds of terrain", def.terrain_kinds.size(), limits::terrain_kinds).failed()) return numbers;
  for (const std::string& kind : def.terrain_kinds) numbers.push_back(number_kind(kind, terrain.kinds, valid));
  if (!def.terrain.empty() && def.terrain.size() != def.blocked.size()) {
    valid.fail(ErrorCode::InvalidArgument,
               fmt::format("terrain has {} entries; it needs none, or one for each of {} tiles", def.terrain.size(),
                           def.blocked.size()));
  }
  const auto odd =
      std::find_if(def.terrain.begin(), def.terrain.end(), [&](std::uint8_t kind) { return kind > numbers.size(); });
  if (odd != def.terrain.end()) {
    const auto index = odd - def.terrain.begin();
    valid.fail(ErrorCode::InvalidArgument,
               fmt::format("terrain is {} at tile ({}, {}), and terrain_kinds names only {}", *odd, index % def.width,
                           index / def.width, numbers.size()));
  }
  return numbers;
}

void validate_placement(Validator& valid, Up up, float elevation) {
  schema::validate(up, {}, "up", valid);
  valid.range("elevation", elevation, -limits::coordinate, limits::coordinate, "m");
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
  Terrain terrain;
  const std::vector<nav::TerrainKind> kinds = number_tile_kinds(def, terrain, valid);
  validate_one_ways(def.one_way, valid);
  if (valid.failed()) return valid.error();
  return build(valid, def, layout_at(nav::outlines_of(def, kinds), def.elevation), std::move(terrain),
               {static_cast<std::uint32_t>(def.width), static_cast<std::uint32_t>(def.height), def.tile_size});
}

}  // namespace

Result<Map> Map::from_shapes(const ShapeMapDef& def) {
  const base::StandardFloatMode float_mode;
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
  validate_one_ways(def.one_way, valid);
  if (def.tile_size != 0) validate_tile_size(def.tile_size, valid);
  Terrain terrain = terrain_of(def.terrain, valid);
  if (valid.failed()) return valid.error();
  if (corners > limits::map_corners) return too_many_corners(valid);
  return build(valid, def, layout_at(nav::outlines_of(def), def.elevation), std::move(terrain),
               {.size = def.tile_size});
}

Result<Map> Map::from_surface(const SurfaceDef& def) {
  const base::StandardFloatMode float_mode;
  Validator valid("Map::from_surface");
  validate_surface(def, valid);
  Terrain terrain = terrain_of(def.terrain, valid);
  if (valid.failed()) return valid.error();
  return build(valid, def, nav::surface_layout(def), std::move(terrain));
}

Result<Map> Map::from_tiles(const TileMapDef& def) {
  const base::StandardFloatMode float_mode;
  Validator valid("Map::from_tiles");
  return build_from_tiles(valid, def);
}

Result<Map> Map::from_ascii(std::string_view art, const AsciiLegend& legend) {
  const base::StandardFloatMode float_mode;
  Validator valid("Map::from_ascii");
  const std::vector<std::string_view> rows = base::rows_of(art);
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

  if (!legend.ledges.empty() && legend.ledges.size() != base::ledge_directions.size()) {
    return valid
        .fail(ErrorCode::InvalidArgument,
              fmt::format(R"(ledges is "{}"; it needs four characters, for +x, +y, -x and -y, or none)", legend.ledges))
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
  std::array<std::uint8_t, 256> terrain_for{};
  if (valid.no_more_than("kinds of terrain", legend.terrain.size(), limits::terrain_kinds).failed())
    return valid.error();
  for (const TerrainSymbols& terrain : legend.terrain) {
    def.terrain_kinds.push_back(terrain.kind);
    for (const char symbol : terrain.symbols) {
      tile_for[static_cast<unsigned char>(symbol)] = 0;
      terrain_for[static_cast<unsigned char>(symbol)] = static_cast<std::uint8_t>(def.terrain_kinds.size());
    }
  }
  if (!legend.terrain.empty()) def.terrain.resize(def.blocked.size());
  for (std::size_t y = 0; y < rows.size(); ++y) {
    for (std::size_t x = 0; x < rows[y].size(); ++x) {
      const auto symbol = static_cast<unsigned char>(rows[y][x]);
      def.blocked[y * width + x] = tile_for[symbol];
      if (!def.terrain.empty()) def.terrain[y * width + x] = terrain_for[symbol];
      if (tile_for[symbol] != unknown) continue;
      if (const std::size_t side = legend.ledges.find(rows[y][x]); side < base::ledge_directions.size()) {
        def.blocked[y * width + x] = 0;
        const auto [across, down] = base::ledge_directions[side];
        def.one_way.push_back(ledge(static_cast<int>(x), static_cast<int>(y), {across, down}, legend.tile_size));
        continue;
      }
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

Result<Map> Map::open_plane(Up up, float tile_size) {
  const base::StandardFloatMode float_mode;
  Validator valid("Map::open_plane");
  schema::validate(up, {}, "up", valid);
  validate_tile_size(tile_size, valid);
  if (valid.failed()) return valid.error();
  return detail::MapAccess::make({.mesh_builder = std::nullopt, .up = up, .tiles = {.size = tile_size}});
}

OneWayEdge ledge(int x, int y, Point direction, float tile_size) {
  const base::StandardFloatMode float_mode;
  const bool is_sideways = std::abs(direction.x) > std::abs(direction.y);
  const double left = x + (is_sideways && direction.x > 0 ? 1.0 : 0.0);
  const double top = y + (!is_sideways && direction.y > 0 ? 1.0 : 0.0);
  return {{left * tile_size, top * tile_size},
          {(left + (is_sideways ? 0 : 1)) * tile_size, (top + (is_sideways ? 1 : 0)) * tile_size},
          {direction.x, direction.y}};
}

}  // namespace npc
