#include "behaviour/orders/settling.hpp"

#include "behaviour/runtime/named_targets.hpp"
#include "objects/things.hpp"
#include "schema/orders.hpp"

namespace npc::behaviour {
namespace {

// Metres. Stepping aside for another takes less.
constexpr double settled_leeway = 1.5;

std::span<const Order> steps_of(const Order& order) {
  const auto* routine = std::get_if<Routine>(&order);
  return routine != nullptr ? std::span(routine->steps) : std::span(&order, 1);
}

/// Zero unless its trip aims at a name.
Vec named_goal_of(TaskContext self, const Order& order) {
  for (const Order& step : steps_of(order)) {
    const auto* trip = std::get_if<GoTo>(&step);
    const auto* name = trip != nullptr ? trip->target.get_if<std::string>() : nullptr;
    if (name == nullptr) continue;
    self.watch({.reads = objects::topic::named(*name)});
    return position_of(self.objects(), look_up(self, *name, {})).value_or(base::Location{}).ground;
  }
  return {};
}

}  // namespace

bool only_settles(TaskContext self, const Order& order, Besides besides) {
  const auto is_sum = [](const Set& set) { return !set.formula.empty(); };
  std::size_t trips = 0;
  std::size_t turns = 0;
  for (const Order& step : steps_of(order)) {
    if (std::holds_alternative<GoTo>(step) ||
        (besides == Besides::Signals && std::holds_alternative<OperateDoor>(step))) {
      ++trips;
    } else if (std::holds_alternative<Face>(step)) {
      ++turns;
    } else if (besides == Besides::Nothing || !schema::takes_no_time(step, self.crowd().steps_per_second) ||
               schema::has_order<Set>(step, is_sum)) {
      return false;
    }
  }
  return trips <= 1 && trips + turns > 0;
}

Settled settle(TaskContext self, const Order& order) {
  return {self.body().position, actor_of(self).agenda().jumps, named_goal_of(self, order)};
}

bool is_unsettled(TaskContext self, const Order& order, const Settled& settled) {
  return actor_of(self).agenda().jumps != settled.jumps ||
         distance(self.body().position, settled.position) > settled_leeway ||
         distance(named_goal_of(self, order), settled.goal) > settled_leeway;
}

}  // namespace npc::behaviour
