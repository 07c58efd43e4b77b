// Local avoidance by sampling velocity obstacles, as in RVO and Detour's obstacle avoidance query. A body scores a
// pattern of velocities by how deeply and how soon each would take it into a neighbour, and by how far each is from its
// preferred velocity. It takes the cheapest.
#pragma once

#include "crowd/avoidance/lanes.hpp"

namespace npc::crowd {

/// Metres per second. A faster body skips fewer scans, and makes those in its way scan too.
inline constexpr float brisk_pace = 2;

struct AvoidanceResult {
  Slot presser = none;    ///< The highest in rank of those with right of way who are about to touch the body.
  bool queueing = false;  ///< It is close behind somebody who goes first.
  bool is_clear = true;   ///< The velocity that it has chosen runs into nobody, as far ahead as it looks.
};

/// Sets the body's dodge and its inherited rank, and wakes those who stand in its way. `preferred` is its velocity with
/// nobody about, and `remaining` the metres before it stops.
AvoidanceResult avoid_neighbours(Crowd& crowd, Worker& worker, Slot slot, const NeighbourSet& nearby, Vec preferred,
                                 float remaining, const std::optional<Lane>& lane);

}  // namespace npc::crowd
