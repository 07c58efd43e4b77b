// What `Choose` and `Schedule` share: an order that only takes an agent somewhere is done for as long as it stays
// there.
#pragma once

#include "behaviour/runtime/traits.hpp"

namespace npc::behaviour {

/// Where an agent was when such an order ended.
struct Settled {
  Vec position{};
  std::uint32_t jumps = 0;  ///< Its `Agenda::jumps` then.
  Vec goal{};               ///< Where the name that the order aims at stood for.

  static constexpr auto fields() {
    return record("Settled", field(1, "position", &Settled::position, as::in_world.since(2)),
                  field(2, "jumps", &Settled::jumps, as::plain.since(2)),
                  field(3, "goal", &Settled::goal, as::in_world.since(2)));
  }
};

enum class Besides : bool { Nothing, Signals };

/// Whether an order is one trip at most, and turning. Signals are steps that take no time, and no harm if repeated.
bool only_settles(TaskContext self, const Order& order, Besides besides);
Settled settle(TaskContext self, const Order& order);
/// Whether the agent has left that place, or the order now means another. If not, it watches for that.
bool is_unsettled(TaskContext self, const Order& order, const Settled& settled);

}  // namespace npc::behaviour
