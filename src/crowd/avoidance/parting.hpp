// Undoes heaps. Two bodies that overlap simply back off each other, but in a heap or a corner those moves cancel out.
// There, all but one of the standing bodies are each given a free place, and walk to it through the others.
#pragma once

#include "crowd/crowd.hpp"

namespace npc::crowd {

/// Whether this step lists the standing bodies that overlap another, in `Worker::overlapping`.
inline bool looks_for_heaps(const Crowd& crowd) {
  // Scan periods. Long enough for most pairs to have backed off.
  constexpr Step look_every = 3;
  return crowd.now % (look_every * crowd.scan_period) == 0;
}

/// Starts a body that has just been added parting, if it is on top of several others. A heap of solid bodies would cost
/// the square of their number in each step.
void part_from_heap(Crowd& crowd, Slot slot);
/// Starts those listed bodies parting that need to, and gives places to as many as the step's budget allows.
void part_heaps(Crowd& crowd);

/// Makes the body solid again. Call `wake` afterwards.
inline void stop_parting(Crowd& crowd, Slot slot) {
  if (crowd.parting.erase(slot) == 0) return;
  crowd.avoidance_states[slot].forget(&YieldState::is_parting);
  // Or its new neighbours would dodge its last stride.
  crowd.views[slot].velocity = crowd.views[slot].intent = {};
}

}  // namespace npc::crowd
