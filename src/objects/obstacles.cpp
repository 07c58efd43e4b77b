#include "objects/obstacles.hpp"

#include "base/trig.hpp"
#include "crowd/planning/mesh_names.hpp"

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

/// The outline with a margin all round. It may cross itself, but only where it winds the same way twice.
std::vector<Vec> with_margin(std::vector<Vec> corners, double margin) {
  double area = 0;
  for (std::size_t i = 2; i < corners.size(); ++i) area += cross(corners[i - 1] - corners[0], corners[i] - corners[0]);
  if (area < 0) std::ranges::reverse(corners);
  std::vector<Vec> outline;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Vec corner = corners[i];
    const Vec in = unit_or(corner - corners[(i + corners.size() - 1) % corners.size()], {1, 0});
    const Vec out = unit_or(corners[(i + 1) % corners.size()] - corner, in);
    outline.push_back(corner - left_of(in) * margin);
    // Round an outer corner, and by way of an inner one itself.
    const Vec middle = unit_or(in - out, -left_of(in));
    const Vec tip = cross(in, out) >= 0 ? corner + middle * margin : corner;
    outline.insert(outline.end(), {tip, corner - left_of(out) * margin});
  }
  return outline;
}

nav::Modifier modifier_of(const ObjectStore& store, const ObstacleDef& def) {
  const Up up = store.up;
  const double margin = store.crowd.shrunk_by;
  nav::Modifier modifier{{def.low ? nav::Ground::Low : nav::Ground::Solid, nav::FillLayer::Obstacle}, {}};
  for (const Vec corner : margin > 0 ? with_margin(corners_of(def, up), margin) : corners_of(def, up))
    modifier.outline.push_back(nav::to_lattice(corner));
  if (const std::optional<float> base = base::location_of(def.position, up).height) {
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

std::optional<nav::Modifier> modifier_of(const ObjectStore& store, std::uint32_t tile, TileKind kind) {
  return kind == kind_on_map(*store.map, tile) ? std::nullopt
                                               : std::optional(modifier_of(store.map->tiles, tile, kind));
}

std::optional<nav::Modifier> present_modifier(const ObjectStore& store, std::uint64_t key) {
  if (!store.mesh_builder) return std::nullopt;
  const auto known = store.mesh_builder->modifiers().find(key);
  return known != store.mesh_builder->modifiers().end() ? std::optional(known->second) : std::nullopt;
}

using Modifiers = base::SortedMap<std::uint64_t, std::optional<nav::Modifier>>;

Modifiers modifiers_of(const ObjectStore& store, const BuiltGround& built) {
  Modifiers modifiers;
  for (const auto& [tile, kind] : built.tiles) modifiers[tile] = modifier_of(store, tile, kind);
  for (const auto& [index, def] : built.obstacles)
    modifiers[first_obstacle_key + index] = def ? std::optional(modifier_of(store, *def)) : std::nullopt;
  return modifiers;
}

/// Nothing if every id in the mesh is new.
std::optional<nav::MeshBuilder::Rebuilt> rebuild(ObjectStore& store) {
  std::optional<nav::MeshBuilder::Rebuilt> rebuilt = store.mesh_builder->rebuild();
  if (!rebuilt) store.mesh_builder->start_over(bare_mesh_builder(store));
  if (store.crowd.mesh == nullptr || mesh_in_use(store) == nullptr) rebuilt.reset();
  return rebuilt;
}

/// Builds the crowd's mesh with some modifiers in place of the present ones, which are left to be built. If that
/// fails, the world is left with no mesh of its own.
bool build_in_place_of(ObjectStore& store, Modifiers modifiers) {
  const auto swap = [&] {
    for (auto& [key, modifier] : modifiers)
      own_mesh_builder(store).set_modifier(key, std::exchange(modifier, present_modifier(store, key)));
  };
  swap();
  const std::optional<nav::MeshBuilder::Rebuilt> rebuilt =
      store.mesh_builder ? store.mesh_builder->rebuild() : nav::MeshBuilder::Rebuilt{};
  const bool is_built = rebuilt.has_value();
  if (!is_built) store.mesh_builder.reset();
  change_mesh(store.crowd, mesh_in_use(store), rebuilt);
  if (is_built) swap();
  return is_built;
}

void begin_preview(ObjectStore& store) {
  if (!std::exchange(store.preview.is_shown, true)) list_mesh_names(store.crowd, store.preview.names);
  store.preview.change.reset();
  store.preview.is_outdated = false;
}

void locate_bodies(ObjectStore& store) {
  crowd::MeshChange(store.crowd, {}, {}).switch_mesh(store.crowd, mesh_in_use(store), std::nullopt);
}

/// Tells the builder of a change, unless that would take the mesh past the limits.
bool change_modifier(ObjectStore& store, std::uint64_t key, const std::optional<nav::Modifier>& modifier) {
  const std::optional<nav::Modifier> before = present_modifier(store, key);
  nav::MeshBuilder& builder = own_mesh_builder(store);
  builder.set_modifier(key, modifier);
  store.preview.is_outdated = true;
  if (!builder.is_surely_within_limits()) {
    begin_preview(store);
    const bool is_built = builder.rebuild().has_value();
    if (!is_built) {
      builder.set_modifier(key, before);
      builder.start_over(bare_mesh_builder(store));
    }
    locate_bodies(store);
    if (!is_built) {
      end_preview(store);
      return false;
    }
  }
  store.news.a_way_may_have_opened |= before || (modifier && modifier->fill.ground == nav::Ground::Floor);
  return true;
}

}  // namespace

std::vector<Vec> corners_of(const ObstacleDef& def, Up up) {
  const Vec origin = base::location_of(def.position, up).ground;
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
  const std::uint64_t key = first_obstacle_key + index;
  store.obstacle_outlines.is_stale = true;
  const std::optional<nav::Modifier> modifier = def != nullptr ? std::optional(modifier_of(store, *def)) : std::nullopt;
  if (modifier == present_modifier(store, key)) return true;
  const auto [built, is_new] = store.built.obstacles.try_emplace(index);
  if (is_new && store.obstacles.contains(index)) built->second = store.obstacles[index].definition;
  if (change_modifier(store, key, modifier)) return true;
  if (is_new) store.built.obstacles.erase(built);
  return false;
}

bool set_tile(ObjectStore& store, std::uint32_t tile, TileKind kind) {
  const TileKind before = tile_kind(store, tile);
  if (kind == before) return true;
  const auto [built, is_new] = store.built.tiles.try_emplace(tile, before);
  const std::optional<nav::Modifier> modifier = modifier_of(store, tile, kind);
  if (!change_modifier(store, tile, modifier)) {
    if (is_new) store.built.tiles.erase(built);
    return false;
  }
  store.tiles[tile] = kind;
  if (!modifier) store.tiles.erase(tile);
  return true;
}

void preview_ground(ObjectStore& store) {
  if (store.built.is_current() || (store.preview.is_shown && !store.preview.is_outdated)) return;
  if (store.preview.is_shown) {
    begin_preview(store);
    rebuild(store);
    return locate_bodies(store);
  }
  std::vector<nav::Modifier> changes;
  std::vector<nav::Modifier> openings;
  for (const auto& [key, before] : modifiers_of(store, store.built)) {
    const std::optional<nav::Modifier> after = present_modifier(store, key);
    if (before == after) continue;
    if (before) changes.push_back(*before);
    if (after) changes.push_back(*after);
    if (before && before->fill.ground != nav::Ground::Floor) openings.push_back(*before);
    if (after && after->fill.ground == nav::Ground::Floor) openings.push_back(*after);
  }
  begin_preview(store);
  crowd::MeshChange& change = store.preview.change.emplace(store.crowd, changes, openings);
  std::optional<nav::MeshBuilder::Rebuilt> rebuilt = rebuild(store);
  change.switch_mesh(store.crowd, mesh_in_use(store), std::move(rebuilt));
}

void end_preview(ObjectStore& store) {
  if (!std::exchange(store.preview.is_shown, false)) return;
  store.preview.change.reset();
  // It was built before, and has the chunks that it had then, so every name is there.
  build_in_place_of(store, modifiers_of(store, store.built));
  static_cast<void>(apply_mesh_names(store.crowd, store.preview.names));
  for (crowd::LocalBoundary& boundary : store.crowd.boundaries) {
    if (store.crowd.mesh == nullptr) boundary.triangle = none;
  }
  store.crowd.planner.note_copied();
}

void prepare_ground(ObjectStore& store) {
  if (store.preview.is_outdated || !store.preview.change) end_preview(store);
  preview_ground(store);
}

void commit_ground(ObjectStore& store) {
  if (store.built.is_current()) return;
  prepare_ground(store);
  // A search cannot resume in another mesh.
  store.crowd.planner.restart_search(store.crowd);
  std::optional<crowd::MeshChange> change = std::exchange(store.preview.change, std::nullopt);
  store.preview.is_shown = false;
  store.built = {};
  if (change) change->finish(store.crowd, store.map != nullptr ? &bare_mesh_builder(store).mesh() : nullptr);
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
    wanted[first_obstacle_key + index] = modifier_of(store, source.obstacles[index].definition);
  });
  for (auto& [key, modifier] : wanted) own_mesh_builder(store).set_modifier(key, std::move(modifier));
  store.preview.is_shown = false;
  store.preview.change.reset();
  return build_in_place_of(store, modifiers_of(store, source.built));
}

}  // namespace npc::objects
