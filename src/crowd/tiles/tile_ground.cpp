#include "crowd/tiles/tile_ground.hpp"

#include "crowd/locomotion/ground.hpp"

namespace npc::crowd {
namespace {

// Tiles between the disc of a large body and the sides of its footprint, at most. The disc then still touches every
// tile of the largest footprint.
constexpr double footprint_margin = 0.15;
// Tiles by which a footprint may overlap a door that it only passes.
constexpr double door_overlap = 0.1;
// Tiles from a point within which one is looked for, at most.
constexpr double widest_look = 32;

bool leads_onto_banned_tile(const Crowd& crowd, Slot slot, Tile from, Direction direction) {
  if (!has_bans(crowd, slot)) return false;
  const auto is_banned_at = [&](Tile tile) {
    return terrain_costs(crowd, slot)[cell_at(crowd, crowd.bodies[slot], tile).terrain] == nav::QueryFilter::banned;
  };
  const auto leads_to_ban = [&](int turn) { return is_banned_at(neighbour(from, nav::turned(direction, turn))); };
  return !is_banned_at(from) &&
         (leads_to_ban(0) || (nav::is_diagonal(direction) && (leads_to_ban(1) || leads_to_ban(-1))));
}

}  // namespace

double fitted_radius(double tile_size, int footprint, double radius) {
  const double half = footprint / 2.0;
  return std::clamp(radius, footprint > 1 ? (half - footprint_margin) * tile_size : 0, half * tile_size);
}

Placement placement_on(const Crowd& crowd, const Body& body, Tile tile, float height) {
  const Vec middle = shape_of(crowd, body).middle(tile);
  const nav::Place place{middle, crowd.mesh != nullptr ? nav::locate(*crowd.mesh, {middle, std::nullopt}) : none};
  return {place, height_or(crowd.mesh, place, height)};
}

std::optional<Tile> nearest_tile(const Crowd& crowd, const Body& body, Vec point, double reach) {
  const nav::TileShape shape = shape_of(crowd, body);
  const Tile own = shape.tile_at(point);
  const auto is_walled_off = [&](Tile tile) {
    if (crowd.mesh == nullptr || shape.middle(tile) == point) return false;
    return crowd.barriers.one_ways->first_stop({point, shape.middle(tile)}) ||
           !depth_in_wall(*crowd.mesh, placement_on(crowd, body, tile, 0).place, {point, std::nullopt});
  };
  if (cell_at(crowd, body, own).has_room && !is_walled_off(own)) return own;
  std::optional<Tile> best;
  std::pair least{true, infinity};
  const auto rings = static_cast<std::int32_t>(std::min(reach / shape.tile_size + 1, widest_look));
  for (std::int32_t ring = 0; ring <= rings && (least.first || (ring - 1) * shape.tile_size < least.second); ++ring) {
    nav::for_each_tile(own - Tile{ring, ring}, own + Tile{ring, ring}, [&](Tile tile) {
      const double gap = distance(shape.middle(tile), point);
      if (std::max(std::abs(tile.x - own.x), std::abs(tile.y - own.y)) != ring || gap > reach + shape.tile_size ||
          !cell_at(crowd, body, tile).has_room)
        return;
      const std::pair worth{is_walled_off(tile), gap};
      if (worth < least) best = tile;
      least = std::min(least, worth);
    });
  }
  return best;
}

bool meets_door(const nav::TileShape& shape, base::Segment step, base::Segment door) {
  const double reach = (shape.footprint / 2.0 - door_overlap) * shape.tile_size;
  if (!closer_than(door, step, reach)) return false;
  const double before = distance_squared(door, step.from);
  return before >= reach * reach || crosses(door, step) || distance_squared(door, step.to) < before;
}

StepCheck check_step(const Crowd& crowd, Slot slot, Tile from, Direction direction) {
  using Result = StepCheck::Result;
  const Body& body = crowd.bodies[slot];
  if (!nav::has(cell_at(crowd, body, from).steps & directions_for(body.movement), direction) ||
      leads_onto_banned_tile(crowd, slot, from, direction))
    return {Result::Barred};
  StepCheck check;
  if (crowd.barriers.empty()) return check;
  const nav::TileShape shape = shape_of(crowd, body);
  const base::Segment step = shape.step(from, direction);
  for (const std::uint32_t door : crowd.barriers.near(grown(box_of(step), shape.footprint * shape.tile_size / 2))) {
    if (!meets_door(shape, step, crowd.barriers[door].line)) continue;
    if (crowd.barriers.bars(body, slot, door)) return {Result::Barred, door};
    if (crowd.barriers[door].shut) check = {Result::DoorOpens, door};
  }
  return check;
}

nav::Directions plain_steps(const Crowd& crowd, Slot slot, Tile from, ShutDoors doors) {
  const Body& body = crowd.bodies[slot];
  const nav::TileShape shape = shape_of(crowd, body);
  const nav::Directions on_ground = cell_at(crowd, body, from).steps & directions_for(body.movement);
  if (!crowd.barriers.has_lines() && crowd.teleports.empty() && !body.uses_terrain) return on_ground;
  nav::Directions steps = 0;
  for (const std::uint32_t bit : SetBits(on_ground)) {
    const auto direction = static_cast<Direction>(bit);
    const StepCheck::Result result = check_step(crowd, slot, from, direction).result;
    if (nav::has(cell_at(crowd, body, neighbour(from, direction)).steps, nav::opposite(direction)) &&
        (doors == ShutDoors::Bar ? result == StepCheck::Result::Open : result != StepCheck::Result::Barred) &&
        !meets_teleport(crowd, slot, shape.step(from, direction), {shape.middle(from), body.height}))
      steps |= nav::bit_for(direction);
  }
  return steps;
}

}  // namespace npc::crowd
