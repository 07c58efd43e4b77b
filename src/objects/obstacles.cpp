#include "objects/obstacles.hpp"

#include "base/trig.hpp"
#include "crowd/upheaval.hpp"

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

nav::Stamp stamp_of(const ObstacleDef& def, Up up) {
  nav::Stamp stamp{{def.low ? nav::Ground::Low : nav::Ground::Solid, nav::Tier::Obstacle}, {}};
  for (const Vec corner : corners_of(def, up)) stamp.outline.push_back(nav::to_lattice(corner));
  if (const std::optional<float> base = base::spot_of(def.position, up).height) {
    stamp.bottom = *base - obstacle_headroom;
    stamp.top = *base + def.height;
  }
  return stamp;
}

nav::Stamp stamp_of(const detail::TileGrid& grid, std::uint32_t tile, TileKind kind) {
  constexpr std::array grounds{nav::Ground::Floor, nav::Ground::Solid, nav::Ground::Low};
  const std::size_t x = tile % grid.width;
  const std::size_t y = tile / grid.width;
  const auto corner = [&](std::size_t right, std::size_t up) { return nav::tile_corner(x + right, y + up, grid.size); };
  return {{grounds[static_cast<std::size_t>(kind)], nav::Tier::Tile},
          {corner(0, 0), corner(1, 0), corner(1, 1), corner(0, 1)}};
}

TileKind kind_on_map(const detail::MapData& map, std::uint32_t tile) {
  const std::vector<nav::LatticePoint> square = stamp_of(map.tiles, tile, TileKind::Free).outline;
  const nav::Mesh& mesh = map.workshop->mesh();
  const nav::TriangleId triangle = nav::locate(mesh, {(to_metres(square[0]) + to_metres(square[2])) / 2, std::nullopt});
  constexpr std::array kinds{TileKind::Free, TileKind::LowWall, TileKind::Wall};
  return kinds[static_cast<std::size_t>(mesh.triangles[triangle].ground())];
}

const nav::Workshop& bare_workshop(const Setting& setting) {
  return setting.map != nullptr ? *setting.map->workshop : nav::Workshop::open_plane();
}

nav::Workshop& own_workshop(Setting& setting) {
  if (!setting.workshop) setting.workshop = std::make_unique<nav::Workshop>(bare_workshop(setting).working_copy());
  return *setting.workshop;
}

/// An open plane with nothing on it needs no mesh.
const nav::Mesh* mesh_in_use(const Setting& setting) {
  if (setting.map == nullptr && (!setting.workshop || setting.workshop->stamps().empty())) return nullptr;
  return setting.workshop ? &setting.workshop->mesh() : &setting.map->workshop->mesh();
}

bool change_stamp(Setting& setting, std::uint64_t key, const std::optional<nav::Stamp>& stamp) {
  if (!stamp && !setting.workshop) return true;
  nav::Workshop& workshop = own_workshop(setting);
  const auto known = workshop.stamps().find(key);
  const std::optional<nav::Stamp> before =
      known != workshop.stamps().end() ? std::optional(known->second) : std::nullopt;
  if (before == stamp) return true;
  std::vector<nav::Stamp> both;
  if (before) both.push_back(*before);
  if (stamp) both.push_back(*stamp);

  crowd::Crowd& crowd = setting.crowd;
  crowd::Upheaval upheaval(crowd, both);
  const bool had_mesh = crowd.mesh != nullptr;
  workshop.set_stamp(key, stamp);
  const std::optional<nav::Workshop::Rebuilt> rebuilt = workshop.rebuild();
  if (!rebuilt) {
    workshop.set_stamp(key, before);
    workshop.start_over(bare_workshop(setting));
  }
  const nav::Mesh* mesh = mesh_in_use(setting);
  upheaval.settle(mesh, setting.map != nullptr ? &bare_workshop(setting).mesh() : nullptr,
                  rebuilt && had_mesh && mesh != nullptr ? &*rebuilt : nullptr);
  setting.a_way_may_have_opened |= before || (stamp && stamp->paint.ground == nav::Ground::Floor);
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

bool shape_obstacle(Setting& setting, std::uint32_t index, const ObstacleDef* def) {
  return change_stamp(setting, first_obstacle_key + index,
                      def != nullptr ? std::optional(stamp_of(*def, setting.up)) : std::nullopt);
}

bool set_tile(Setting& setting, std::uint32_t tile, TileKind kind) {
  const bool as_on_map = kind == kind_on_map(*setting.map, tile);
  if (!change_stamp(setting, tile, as_on_map ? std::nullopt : std::optional(stamp_of(setting.map->tiles, tile, kind))))
    return false;
  setting.tiles[tile] = kind;
  if (as_on_map) setting.tiles.erase(tile);
  return true;
}

TileKind tile_kind(const Setting& setting, std::uint32_t tile) {
  const auto changed = setting.tiles.find(tile);
  return changed != setting.tiles.end() ? changed->second : kind_on_map(*setting.map, tile);
}

bool rebuild_ground(Setting& setting) {
  base::SortedMap<std::uint64_t, std::optional<nav::Stamp>> wanted;
  if (setting.workshop) {
    for (const auto& entry : setting.workshop->stamps()) wanted[entry.first];
  }
  for (const auto& [tile, kind] : setting.tiles) wanted[tile] = stamp_of(setting.map->tiles, tile, kind);
  setting.obstacles.for_each([&](std::uint32_t index) {
    wanted[first_obstacle_key + index] = stamp_of(setting.obstacles[index], setting.up);
  });
  for (auto& [key, stamp] : wanted) own_workshop(setting).set_stamp(key, std::move(stamp));
  const std::optional<nav::Workshop::Rebuilt> rebuilt =
      setting.workshop ? setting.workshop->rebuild() : nav::Workshop::Rebuilt{};
  if (!rebuilt) setting.workshop.reset();
  setting.crowd.mesh = mesh_in_use(setting);
  setting.crowd.links.forget_hops();
  return rebuilt.has_value();
}

}  // namespace npc::objects
