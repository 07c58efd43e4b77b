// Who gives way to whom.
//
// Bodies are never pushed. Each stops short of the others by itself, and one that lacks right of way walks aside. A
// body presses another when it has right of way and is about to touch it. The one that is pressed inherits the
// presser's rank, so those behind it make room too, and the highest rank in any jam gets through. This is priority
// inheritance, after Okumura and others' PIBT.
#pragma once

#include "crowd/crowd.hpp"

namespace npc::crowd {

/// Updates the parts of a body's `NeighbourView` that change only at a scan or a command: its rank, queue and flags.
void publish_right_of_way(Crowd& crowd, Slot slot);

/// Whether a trip has lost so much time that the body stops queueing behind the others, and has them make room. A queue
/// that is fed from two sides may serve one alone for many minutes. One that is near its goal only has to get across
/// the queue, which costs the others little, so it waits less.
inline bool is_starving(const Crowd& crowd, Slot slot) {
  constexpr float seconds_near_goal = 150;
  constexpr float near_goal = 15;  // metres
  const float lost = crowd.avoidance_states[slot].lost_seconds;
  return lost > seconds_near_goal && (crowd.trips[slot].remaining < near_goal || lost > crowd.starving_after);
}

/// The rank that a body gets by making room for one of this rank.
inline Rank inherit_rank(Rank rank) { return (rank & inheritance_mask) == 0 ? 0 : rank - 1; }
inline RightOfWay right_of_way_of(Rank rank) { return static_cast<RightOfWay>(rank >> right_of_way_shift); }

/// Whether they have settled at the goal that I am making for.
inline bool has_settled_at_my_goal(const Crowd& crowd, Slot me, Slot them) {
  if (!crowd.views[them].has_settled() || crowd.bodies[me].drive != Drive::Route) return false;
  // One that comes to talk or to use its hands has to get right there, and has no use for its place afterwards.
  if (crowd.trips[me].options.over_low_wall != OverLowWall::LastResort ||
      crowd.trips[them].options.over_low_wall != OverLowWall::LastResort)
    return false;
  const MoveTarget& mine = crowd.trips[me].target;
  const MoveTarget& theirs = crowd.trips[them].target;
  return mine.leader == theirs.leader && (mine.leader != none || mine.goal.ground == theirs.goal.ground);
}

}  // namespace npc::crowd
