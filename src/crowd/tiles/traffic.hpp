// Getting past each other on the grid. A body that finds its next tile held tries, in this order:
//
//   1. to wait, if the other is moving on or both are in a queue;
//   2. a short way round, back onto its route;
//   3. to push the other a step towards a tile that is off its way, together with all who stand in between;
//   4. if there is no such tile, to give the other the right of way, and be pushed back itself.
//
// The third is priority inheritance with backtracking (Okumura and others, "PIBT", 2019), and the fourth is what that
// lacks in dead ends. So that little of this is needed, bodies also take turns at passages that are one body wide. What
// is still locked after all that is a knot, as for any body: see knots.hpp.
#pragma once

#include "crowd/tiles/tile_route.hpp"

namespace npc::crowd {

// In traffic.cpp.

/// For a body that stands on a middle, and has a route or an escape.
void walk_in_traffic(Crowd& crowd, Slot slot);
/// A cheap test for one that stands: whether it is held up just as it was, and not due to try anything. If so, this
/// counts its wait, and it has nothing to decide.
bool goes_on_waiting(Crowd& crowd, Slot slot);
/// A total order, with the slot. The higher goes first.
std::array<std::uint64_t, 2> rank_on_tiles(const Crowd& crowd, Slot slot);
/// One that has been held up for long, or is cornered, outranks all who have been so for less long.
void make_urgent(Crowd& crowd, Slot slot);

// In turn_taking.cpp.

/// Whether the body has to keep back from a passage just ahead. It also counts how long it has.
bool waits_for_passage(Crowd& crowd, Slot slot);
inline bool is_queueing(const Crowd& crowd, Slot slot) {
  return crowd.avoidance_states[slot].passage_turn == RightOfWay::Waiting;
}

// In making_way.cpp.

/// Whether it steps aside for others at all.
bool can_be_moved(const Crowd& crowd, Slot slot);

inline bool is_in_knot_plan(const Crowd& crowd, Slot slot) {
  return crowd.avoidance_states[slot].yielding->knot_role == KnotRole::Member;
}

enum class Push : std::uint8_t {
  Done,     ///< The body has set off.
  NotYet,   ///< Others are on the move, or have the right of way.
  NoRoom,   ///< The other cannot get out of the way, unless the body backs off.
  Refused,  ///< The other never steps aside.
};

/// Has whoever holds the next tile make way, and steps there.
Push push_past(Crowd& crowd, Slot slot, Direction direction, Slot holder, float pace);
/// After `NoRoom`: the other gets the right of way, and if it had nowhere to go, a place to step aside to.
void back_off_for(Crowd& crowd, Slot slot, Slot other);
/// Takes one plain step if it is clear, and keeps the way back to its route. Returns whether it has set off.
bool step_off_route(Crowd& crowd, Slot slot, Direction direction, float pace);
/// Has the body walk the path to a node of the latest flood, before it goes on with anything else.
void set_escape(Crowd& crowd, Slot slot, std::uint32_t node, Slot for_whom);
/// Whether the one that it made way for has yet to pass a point, within so many metres of its way.
bool is_still_making_way(Crowd& crowd, Slot slot, Vec point, double metres);
/// Has the body step aside for one that is off the grid.
void make_way_for(Crowd& crowd, Slot slot, Slot asker);

// In free_neighbours.cpp.

/// Call when a body has begun a step. Those off the grid who could come near it stop coasting.
void warn_free_bodies(Crowd& crowd, Slot slot);
/// Has a body that is off the grid take the one that waits for it as pressing.
void press_free_body(Crowd& crowd, Slot slot, Direction direction, Slot other);
/// Those off the grid who are held up by one on it get it to make way.
void hear_free_bodies(Crowd& crowd);

}  // namespace npc::crowd
