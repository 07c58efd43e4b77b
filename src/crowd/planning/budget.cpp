#include "crowd/planning/budget.hpp"

#include "crowd/crowd.hpp"

namespace npc::crowd {
namespace {

// Work for each second. It grows with the crowd, so searching stays a steady share of a step.
constexpr std::uint64_t base_work = 1'500'000;
constexpr std::uint64_t work_per_body = 900;
// Taken off for each body that is not coasting, as none is after new orders. That evens out step times.
constexpr std::uint64_t work_per_decider = 540;
// However deep the planner is in debt, it has one part in this many, for short searches.
constexpr std::uint64_t least_parts = 8;
// Debts of more than one part in this many of a second's work are forgiven.
constexpr std::uint64_t debt_parts = 4;

std::uint64_t work_per_second(const Crowd& crowd) { return base_work + work_per_body * crowd.bodies.size(); }

std::uint64_t side_share(const Crowd& crowd) {
  return work_per_second(crowd) / (2 * static_cast<std::uint64_t>(crowd.steps_per_second));
}

}  // namespace

std::uint64_t spare_work(const Crowd& crowd) {
  return side_share(crowd) - std::min(side_share(crowd), crowd.budget.side_work);
}

bool may_search_on_the_side(Crowd& crowd, Step since) {
  SearchBudget& budget = crowd.budget;
  if (spare_work(crowd) > 0 && since - std::min(since, crowd.scan_period) <= budget.first_refused) return true;
  budget.first_refused_now = std::min(budget.first_refused_now, since);
  return false;
}

std::uint64_t open_budget(Crowd& crowd) {
  SearchBudget& budget = crowd.budget;
  budget.first_refused = std::exchange(budget.first_refused_now, UINT64_MAX);
  const std::uint64_t side_paid = std::min(budget.side_work, side_share(crowd));
  budget.side_work = std::min(budget.side_work - side_paid, work_per_second(crowd) / debt_parts);

  std::uint64_t deciders = 0;
  for (std::uint32_t word = 0; word < crowd.awake.words(); ++word) {
    if (const base::Bits::Word deciding = crowd.awake.word(word) & ~crowd.coasting.word(word); deciding != 0)
      deciders += static_cast<std::uint64_t>(std::popcount(deciding));
  }
  const std::uint64_t whole =
      (work_per_second(crowd) - work_per_decider * deciders) / static_cast<std::uint64_t>(crowd.steps_per_second);
  const std::uint64_t own = whole - std::min(side_paid, whole / 2);
  const std::uint64_t repaid = std::min(budget.debt, own - whole / least_parts);
  budget.debt -= repaid;
  return own - repaid;
}

void close_budget(Crowd& crowd, std::uint64_t allowed, std::uint64_t spent) {
  crowd.budget.debt =
      std::min(crowd.budget.debt + spent - std::min(spent, allowed), work_per_second(crowd) / debt_parts);
}

}  // namespace npc::crowd
