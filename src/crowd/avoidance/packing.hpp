// Many bodies with one goal. Each stops against those who got there first, once there is no room left nearer to it.
#pragma once

#include "crowd/avoidance/neighbour_scan.hpp"

namespace npc::crowd {

/// Seconds without getting nearer, after which a body looks for its place at a pack.
inline constexpr float settle_after = 0.4F;

/// Ends the trip if the body is up against a pack round its goal, or against a body on it that will not move.
bool settle_with_others(Crowd& crowd, Slot slot, const NeighbourSet& nearby);

/// The velocity of a body that is working its way round a pack to where there is more room.
Vec circling_velocity(const AvoidanceState& avoidance, Vec towards_goal);

}  // namespace npc::crowd
