// The one budget for all of a world's searching. It is counted in work, roughly triangles crossed, and is so much for
// each simulated second, whatever the step rate.
//
// Routes are the planner's to search for. The rest, such as the way that a noise takes or the choice of a refuge, is
// searched for on the side, and may take half the budget. What either overspends is taken off the following steps.
#pragma once

#include "crowd/body.hpp"

namespace npc::crowd {

struct Crowd;

struct SearchBudget {
  std::uint64_t debt = 0;       ///< The planner's.
  std::uint64_t side_work = 0;  ///< Not paid for yet.
  /// Of those that were refused a search on the side: since when the first has waited, in the step before and in this.
  Step first_refused = UINT64_MAX;
  Step first_refused_now = UINT64_MAX;
};

/// Work that may still be done on the side before the next step's planning.
std::uint64_t spare_work(const Crowd& crowd);
/// Whether one that has wanted to search on the side since this step may do so now. Those who wait take turns.
bool may_search_on_the_side(Crowd& crowd, Step since);
/// Pays for the work on the side, and returns what the planner may do in this step.
std::uint64_t open_budget(Crowd& crowd);
void close_budget(Crowd& crowd, std::uint64_t allowed, std::uint64_t spent);

}  // namespace npc::crowd
