// Notices when a route that can still be walked may no longer be a good one: a way has opened, or the game has thrown
// the body aside.
//
// No search is run to find out. The straight lines to and from an opening bound what it could save, and only a body
// that could save much plans again, when the planner has time to spare.
#pragma once

#include "base/bits.hpp"
#include "base/heap.hpp"
#include "crowd/body.hpp"

namespace npc::crowd {

struct Crowd;

/// A way that has opened, from somewhere in one box to somewhere in another.
struct Shortcut {
  base::Box entry;
  base::Box exit;
  double cost = 0;  ///< Of getting from the one to the other, in metres of walking.
  /// The narrowest gap, in metres, on the way round an obstacle that has gone. A body that fits through it could
  /// already pass close by, and so gains at most `most_saved` metres.
  double way_round = 0;
  double most_saved = infinity;
};

/// A body that will not move, and where it stood when another planned a long way round it.
struct AwaitedBlocker {
  Slot slot = 0;
  Vec position;
};

struct Shortcuts {
  base::Bits may_gain;  ///< Bodies that are to plan again.
  base::SortedMap<Slot, base::Vector<AwaitedBlocker>> awaited;
};

/// Whether the body is walking a route that the shortcut could make much shorter.
bool could_gain_much(const Crowd& crowd, Slot slot, const Shortcut& shortcut);
void offer_shortcut(Crowd& crowd, Slot slot, const Shortcut& shortcut);
void offer_shortcut_to_all(Crowd& crowd, const Shortcut& shortcut);
/// A link as a shortcut, in the direction that starts at one of its ends.
Shortcut shortcut_by_link(const Crowd& crowd, std::uint32_t link, std::size_t start);

/// Call when the body has been given a route that goes round another body.
void await_blocker(Crowd& crowd, Slot slot, Slot blocker);
/// Offers the places that awaited bodies have left.
void review_blockers(Crowd& crowd);

/// Call before the game moves a body by this much.
void note_throw(Crowd& crowd, Slot slot, Vec by);
/// Whether it is far enough off its course that another way may be shorter.
bool has_been_thrown(const Crowd& crowd, Slot slot);

}  // namespace npc::crowd
