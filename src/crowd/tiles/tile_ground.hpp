// Where a body on the grid has room, and which steps the ground, doors and terrain allow it. It knows no other bodies.
#pragma once

#include "crowd/crowd.hpp"

namespace npc::crowd {

inline nav::TileShape shape_of(const Crowd& crowd, const Body& body) {
  return {crowd.tiles.size, body.footprint, solid_radius(body)};
}
inline nav::TileGround tile_ground_of(const Crowd& crowd) { return {crowd.mesh, crowd.barriers.one_ways}; }
inline nav::TileCell cell_at(const Crowd& crowd, const Body& body, Tile tile) {
  return crowd.tiles.graph.cell(tile_ground_of(crowd), shape_of(crowd, body), tile);
}
/// The middle of the tile that it holds.
inline Vec middle_held_by(const Crowd& crowd, Slot slot) {
  return shape_of(crowd, crowd.bodies[slot]).middle(crowd.tiles.walkers[slot].tile);
}
constexpr nav::Directions directions_for(Movement movement) {
  return movement == Movement::Grid8 ? UINT8_MAX : nav::straight_directions;
}

/// A radius that stays within a footprint, and if that is of several tiles, nearly fills it.
double fitted_radius(double tile_size, int footprint, double radius);

Placement placement_on(const Crowd& crowd, const Body& body, Tile tile, float height);
/// The nearest tile that has room, within `reach` metres. One that no wall or one-way edge cuts off comes first.
std::optional<Tile> nearest_tile(const Crowd& crowd, const Body& body, Vec point, double reach);

/// Whether a step of a body of this shape leads into a door or through it.
bool meets_door(const nav::TileShape& shape, base::Segment step, base::Segment door);

struct StepCheck {
  enum class Result : std::uint8_t { Open, DoorOpens, Barred };

  Result result = Result::Open;
  std::uint32_t door = none;
};

StepCheck check_step(const Crowd& crowd, Slot slot, Tile from, Direction direction);
enum class ShutDoors : bool { Bar, OpenIfAllowed };

/// Those that need no plan: they lead through no shut door, into no teleport, and can be taken back.
nav::Directions plain_steps(const Crowd& crowd, Slot slot, Tile from, ShutDoors doors = ShutDoors::Bar);

}  // namespace npc::crowd
