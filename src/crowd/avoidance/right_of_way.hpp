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
/// that is fed from two sides may serve one alone for many minutes. Few lose this long, so it hardly slows the rest.
inline bool is_starving(const AvoidanceState& avoidance) {
  constexpr float starving_seconds = 200;
  return avoidance.lost_seconds > starving_seconds;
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
