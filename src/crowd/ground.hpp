// What a body has underfoot: the height of its floor, and the terrain there.
#pragma once

#include "crowd/crowd.hpp"

namespace npc::crowd {

/// If not, no body needs to `tread`.
inline bool has_uneven_ground(const Crowd& crowd) {
  return crowd.mesh != nullptr && (crowd.mesh->is_surface || !crowd.terrain_users.empty());
}
/// Follows a body that has moved over slopes or terrain.
void tread(Crowd& crowd, Slot slot);
/// The same, but its height is left as it is.
void feel_terrain(Crowd& crowd, Slot slot);

/// Returns whether they are new to the body, whose trip is then planned again.
bool set_terrain_rules(Crowd& crowd, Slot slot, std::span<const TerrainRule> rules);
/// For planning.
std::span<const float> terrain_costs(const Crowd& crowd, Slot slot);
bool has_bans(const Crowd& crowd, Slot slot);
/// Whether the body's rules keep it off a place.
bool is_banned(const Crowd& crowd, Slot slot, nav::Place place);
/// Metres that its centre can go along a unit direction before it comes to banned ground, up to `most`.
double room_before_ban(const Crowd& crowd, Slot slot, Vec direction, double most);
/// Adds to `Worker::limits` what keeps its centre off banned ground.
void limit_by_bans(Crowd& crowd, Worker& worker, Slot slot, double stride);

/// Whether the body could go straight to a spot: through no gap too narrow for it, and over no banned ground.
bool can_walk_straight(const Crowd& crowd, Slot slot, const Spot& to);
/// The same on a mesh, given `place_of` the body.
bool can_walk_straight(const Crowd& crowd, Slot slot, nav::Place place, const Spot& to);

}  // namespace npc::crowd
