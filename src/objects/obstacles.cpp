#include "objects/obstacles.hpp"

#include "base/trig.hpp"
#include "crowd/planning/mesh_change.hpp"

namespace npc::objects {
namespace {

// Metres below an obstacle at which a floor still has no headroom.
constexpr float obstacle_headroom = 1.5F;
// Metres by which the corners of the polygon that stands for a circle may stick out, until it has this many sides.
constexpr double circle_tolerance = 0.02;
constexpr double fewest_sides = 8;
constexpr double most_sides = 48;

// Tiles and obstacles share one range of keys.
constexpr std::uint64_t first_obstacle_key = std::uint64_t{1} << 32U;

nav::Modifier modifier_of(const ObstacleDef& def, Up up) {
  nav::Modifier modifier{{def.low ? nav::Ground::Low : nav::Ground::Solid, nav::FillLayer::Obstacle}, {}};
  for (const Vec corner : corners_of(def, up)) modifier.outline.push_back(nav::to_lattice(corner));
  if (const std::optional<float> base = base::spot_of(def.position, up).height) {
    modifier.bottom = *base - obstacle_headroom;
    modifier.top = *base + def.height;
  }
  return modifier;
}

nav::Modifier modifier_of(const detail::TileGrid& grid, std::uint32_t tile, TileKind kind) {
  constexpr std::array grounds{nav::Ground::Floor, nav::Ground::Solid, nav::Ground::Low};
  const std::size_t x = tile % grid.width;
  const std::size_t y = tile / grid.width;
  const auto corner = [&](std::size_t right, std::size_t up) { return nav::tile_corner(x + right, y + up, grid.size); };
  return {{grounds[static_cast<std::size_t>(kind)], nav::FillLayer::Tile},
          {corner(0, 0), corner(1, 0), corner(1, 1), corner(0, 1)}};
}

TileKind kind_on_map(const detail::MapData& map, std::uint32_t tile) {
  const std::vector<nav::LatticePoint> square = modifier_of(map.tiles, tile, TileKind::Free).outline;
  const nav::Mesh& mesh = map.mesh_builder->mesh();
  const nav::TriangleId triangle = nav::locate(mesh, {(to_metres(square[0]) + to_metres(square[2])) / 2, std::nullopt});
  constexpr std::array kinds{TileKind::Free, TileKind::LowWall, TileKind::Wall};
  return kinds[static_cast<std::size_t>(mesh.triangles[triangle].ground())];
}

const nav::MeshBuilder& bare_mesh_builder(const ObjectStore& store) {
  return store.map != nullptr ? *store.map->mesh_builder : nav::MeshBuilder::open_plane();
}

nav::MeshBuilder& own_mesh_builder(ObjectStore& store) {
  if (!store.mesh_builder)
    store.mesh_builder = std::make_unique<nav::MeshBuilder>(bare_mesh_builder(store).working_copy());
  return *store.mesh_builder;
}

/// An open plane with nothing on it needs no mesh.
const nav::Mesh* mesh_in_use(const ObjectStore& store) {
  if (store.map == nullptr && (!store.mesh_builder || store.mesh_builder->modifiers().empty())) return nullptr;
  return store.mesh_builder ? &store.mesh_builder->mesh() : &store.map->mesh_builder->mesh();
}

bool change_modifier(ObjectStore& store, std::uint64_t key, const std::optional<nav::Modifier>& modifier) {
  if (!modifier && !store.mesh_builder) return true;
  nav::MeshBuilder& mesh_builder = own_mesh_builder(store);
  const auto known = mesh_builder.modifiers().find(key);
  const std::optional<nav::Modifier> before =
      known != mesh_builder.modifiers().end() ? std::optional(known->second) : std::nullopt;
  if (before == modifier) return true;
  std::vector<nav::Modifier> both;
  if (before) both.push_back(*before);
  if (modifier) both.push_back(*modifier);

  crowd::Crowd& crowd = store.crowd;
  crowd::MeshChange mesh_change(crowd, both);
  if (before && before->fill.ground != nav::Ground::Floor) mesh_change.note_opening(*before);
  if (modifier && modifier->fill.ground == nav::Ground::Floor) mesh_change.note_opening(*modifier);
  const bool had_mesh = crowd.mesh != nullptr;
  mesh_builder.set_modifier(key, modifier);
  const std::optional<nav::MeshBuilder::Rebuilt> rebuilt = mesh_builder.rebuild();
  if (!rebuilt) {
    mesh_builder.set_modifier(key, before);
    mesh_builder.start_over(bare_mesh_builder(store));
  }
  const nav::Mesh* mesh = mesh_in_use(store);
  mesh_change.finish(mesh, store.map != nullptr ? &bare_mesh_builder(store).mesh() : nullptr,
                     rebuilt && had_mesh && mesh != nullptr ? &*rebuilt : nullptr);
  store.a_way_may_have_opened |= before || (modifier && modifier->fill.ground == nav::Ground::Floor);
  return rebuilt.has_value();
}

}  // namespace

std::vector<Vec> corners_of(const ObstacleDef& def, Up up) {
  const Vec origin = base::spot_of(def.position, up).ground;
  std::vector<Vec> corners;
  if (!def.outline.empty()) {
    const double turns = def.angle / (2 * base::pi);
    const Vec turn = base::direction_at((turns - std::floor(turns + 0.5)) * 2 * base::pi);
    for (const Vec2& corner : def.outline) corners.push_back(origin + rotated({corner.x, corner.y}, turn));
    return corners;
  }
  // A side that spans the angle a has corners that stick out by about r a² / 8.
  const double wanted = 2 * base::pi * std::sqrt(def.radius / (8 * circle_tolerance));
  const int sides = 4 * static_cast<int>(std::clamp(wanted + 3, fewest_sides, most_sides) / 4);
  const Vec half_turn = base::direction_at(base::pi / sides);
  Vec spoke = half_turn * (def.radius / half_turn.x);
  for (int side = 0; side < sides; ++side, spoke = rotated(rotated(spoke, half_turn), half_turn))
    corners.push_back(origin + spoke);
  return corners;
}

bool shape_obstacle(ObjectStore& store, std::uint32_t index, const ObstacleDef* def) {
  return change_modifier(store, first_obstacle_key + index,
                         def != nullptr ? std::optional(modifier_of(*def, store.up)) : std::nullopt);
}

bool set_tile(ObjectStore& store, std::uint32_t tile, TileKind kind) {
  const bool as_on_map = kind == kind_on_map(*store.map, tile);
  if (!change_modifier(store, tile,
                       as_on_map ? std::nullopt : std::optional(modifier_of(store.map->tiles, tile, kind))))
    return false;
  store.tiles[tile] = kind;
  if (as_on_map) store.tiles.erase(tile);
  return true;
}

TileKind tile_kind(const ObjectStore& store, std::uint32_t tile) {
  const auto changed = store.tiles.find(tile);
  return changed != store.tiles.end() ? changed->second : kind_on_map(*store.map, tile);
}

bool rebuild_ground(ObjectStore& store, const ObjectStore& source) {
  base::SortedMap<std::uint64_t, std::optional<nav::Modifier>> wanted;
  if (store.mesh_builder) {
    for (const auto& entry : store.mesh_builder->modifiers()) wanted[entry.first];
  }
  for (const auto& [tile, kind] : source.tiles) wanted[tile] = modifier_of(store.map->tiles, tile, kind);
  source.obstacles.for_each([&](std::uint32_t index) {
    wanted[first_obstacle_key + index] = modifier_of(source.obstacles[index].definition, store.up);
  });
  for (auto& [key, modifier] : wanted) own_mesh_builder(store).set_modifier(key, std::move(modifier));
  const std::optional<nav::MeshBuilder::Rebuilt> rebuilt =
      store.mesh_builder ? store.mesh_builder->rebuild() : nav::MeshBuilder::Rebuilt{};
  if (!rebuilt) store.mesh_builder.reset();
  store.crowd.mesh = mesh_in_use(store);
  store.crowd.links.forget_connections();
  return rebuilt.has_value();
}

}  // namespace npc::objects
