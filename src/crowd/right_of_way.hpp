// Who gives way to whom.
//
// Bodies are never pushed. Each stops short of the others by itself, and one that lacks right of way moves off on
// its own feet. To do that it borrows the rank of the body that presses it, so those behind it make room too, and
// the highest rank in any knot always gets through. This is priority inheritance, after Okumura and others' PIBT.
#pragma once

#include "crowd/crowd.hpp"

namespace npc::crowd {

/// Works out the parts of a body's signal that change only when it thinks or gets a command.
void publish_standing(Crowd& crowd, Slot slot);

/// The rank that a body gets by making room for one of this rank.
Rank lent(Rank rank);
Standing standing_of(Rank rank);

/// Between a body and a neighbour. kernels/observe.hpp works it out.
enum class Precedence : std::uint8_t {
  Theirs,
  Mine,
  Behind,  ///< Mine, and they are only following.
  Firm,    ///< They will not make room, whatever the ranks.
};

/// Whether they have settled at the goal that I am making for.
inline bool has_settled_at_my_goal(const Crowd& crowd, Slot me, Slot them) {
  if (!crowd.signals[them].has_settled() || crowd.bodies[me].drive != Drive::Route) return false;
  const Errand& mine = crowd.trips[me].errand;
  const Errand& theirs = crowd.trips[them].errand;
  return mine.leader == theirs.leader && (mine.leader != none || mine.goal.ground == theirs.goal.ground);
}

}  // namespace npc::crowd
