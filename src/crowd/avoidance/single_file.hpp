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

inline bool is_in_players_file(const Body& body, const AvoidanceState& avoidance) {
  return (body.drive == Drive::Steer || makes_room_for_player(avoidance)) && !body.moved_by_host;
}

/// A velocity, cut down to the body's top speed.
Vec within_top_speed(const Crowd& crowd, Slot slot, Vec velocity);

/// If the walls are too close together for the presser to get past, makes the body's dodge that one's velocity.
bool try_to_back_away(Crowd& crowd, Worker& worker, Slot slot, Slot presser, Vec their_velocity);

/// Starts the followers beyond a body that makes room for a player backing away too, ahead of their next scans.
void pass_down_the_file(Crowd& crowd, Slot slot);

/// Call between deciding and moving. A body closes only half of a gap in a step, so a file would have to spread out by
/// two strides a body before the player had its pace. This lets each, from the far end on, take the room that those
/// ahead are leaving.
void move_files_in_step(Crowd& crowd);

}  // namespace npc::crowd
