// What `Choose` and `Schedule` share: an order that only takes an agent somewhere is done for as long as it stays
// there.
#pragma once

#include "behaviour/runtime/task_context.hpp"
#include "schema/orders.hpp"

namespace npc::behaviour {

/// Whether all that takes any time in an order is one `GoTo` at most, and turning. Doing it again would change nothing.
inline bool only_settles(TaskContext self, const Order& order) {
  const auto* routine = std::get_if<Routine>(&order);
  const std::span<const Order> steps = routine != nullptr ? std::span(routine->steps) : std::span(&order, 1);
  std::size_t trips = 0;
  std::size_t turns = 0;
  for (const Order& step : steps) {
    if (std::holds_alternative<GoTo>(step)) {
      ++trips;
    } else if (std::holds_alternative<Face>(step)) {
      ++turns;
    } else if (!schema::takes_no_time(step, self.crowd().steps_per_second)) {
      return false;
    }
  }
  return trips <= 1 && trips + turns > 0;
}

inline bool has_left(TaskContext self, Vec place) {
  // Metres. Stepping aside for another takes less.
  constexpr double leeway = 1.5;
  return distance(self.body().position, place) > leeway;
}

}  // namespace npc::behaviour
