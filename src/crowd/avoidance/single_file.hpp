// Making room for a player where there is no getting past. The cheapest dodge keeps only just ahead of whoever presses,
// and down a file of bodies those delays add up until the player feels them. So the whole file backs away in step.
//
//     #######################
//       <-- (c)(b)(a)(player)
//     #######################
#pragma once

#include "crowd/avoidance/right_of_way.hpp"

namespace npc::crowd {

inline bool makes_room_for_player(const AvoidanceState& avoidance) {
  return right_of_way_of(avoidance.inherited_rank) == RightOfWay::Player;
}

/// A velocity, cut down to the body's top speed.
Vec within_top_speed(const Crowd& crowd, Slot slot, Vec velocity);

/// If the walls are too close together for the presser to get past, makes the body's dodge that one's velocity.
bool try_to_back_away(Crowd& crowd, Worker& worker, Slot slot, Slot presser, Vec their_velocity);

/// Starts the followers beyond a body that makes room for a player backing away too, ahead of their next scans.
void pass_down_the_file(Crowd& crowd, Slot slot);

}  // namespace npc::crowd
