// What a body has underfoot: the height of its floor, and the terrain there.
#pragma once

#include "crowd/crowd.hpp"

namespace npc::crowd {

/// If not, no body needs to `follow_ground`.
inline bool has_uneven_ground(const Crowd& crowd) {
  return crowd.mesh != nullptr && (crowd.mesh->is_surface || !crowd.terrain_users.empty());
}
/// The square of a body's speed along its slope, for this velocity across the ground.
inline double speed_squared_on_slope(const Crowd& crowd, Slot slot, Vec velocity) {
  const std::uint32_t facet = crowd.boundaries[slot].facet;
  return facet != none && crowd.has_floors() && facet < crowd.mesh->layout->facets.size()
             ? crowd.mesh->layout->facets[facet].speed_squared(velocity)
             : length_squared(velocity);
}
/// The share of the body's pace in a direction that goes across the ground, and not up or down.
inline double ground_share(const Crowd& crowd, Slot slot, Vec direction) {
  const double along = speed_squared_on_slope(crowd, slot, direction);
  return along > length_squared(direction) ? std::sqrt(length_squared(direction) / along) : 1;
}
/// Updates the triangle, height and speed factor of a body that has just moved, and slows it on a slope.
void follow_ground(Crowd& crowd, Slot slot);
/// Sets `Body::speed_factor` from the terrain underfoot.
void update_speed_factor(Crowd& crowd, Slot slot);
void update_speed_factor_at(Crowd& crowd, Slot slot, nav::TriangleId triangle);
/// Whether some terrain changes its speed.
bool has_speeds(const Crowd& crowd, Slot slot);

/// Returns whether the rules differ from the body's old ones. If so, its trip is planned again.
bool set_terrain_rules(Crowd& crowd, Slot slot, std::span<const TerrainRule> rules);
/// The cost of each kind of terrain to this body, for planning. Empty if all cost the same.
std::span<const float> terrain_costs(const Crowd& crowd, Slot slot);
bool has_bans(const Crowd& crowd, Slot slot);
/// Whether the body's rules keep it off a place.
bool is_banned(const Crowd& crowd, Slot slot, nav::Place place);
/// Metres that its centre can go along a unit direction before it comes to banned ground, up to `most`.
double room_before_ban(const Crowd& crowd, Slot slot, Vec direction, double most);
/// Adds to `Worker::limits` the half-planes that keep the body's centre off banned ground.
void limit_by_bans(Crowd& crowd, Worker& worker, Slot slot, double step_length);

/// Whether the body could go straight to a spot: through no gap too narrow for it, over no banned ground, and up
/// no one-way edge.
bool can_walk_straight(const Crowd& crowd, Slot slot, const Location& to);
/// The triangle at the end of such a walk from any place on the mesh, or `none` if it could not.
nav::TriangleId walk_straight(const Crowd& crowd, Slot slot, nav::Place place, const Location& to);
inline bool can_walk_straight(const Crowd& crowd, Slot slot, nav::Place place, const Location& to) {
  return walk_straight(crowd, slot, place, to) != none;
}

}  // namespace npc::crowd
