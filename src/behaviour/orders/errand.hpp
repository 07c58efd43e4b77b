// What the orders have in common that walk to a target and then act.
#pragma once

#include "behaviour/orders/approach.hpp"
#include "behaviour/runtime/task_of.hpp"
#include "objects/items.hpp"

namespace npc::behaviour {

/// Metres beyond its edge that an agent reaches.
inline constexpr float arms_length = 0.4F;

/// Metres from the target at which the agent can act.
float reach_for(TaskContext self, const Target& target);
/// Succeeds if the agent is at the target, and turns it that way.
Progress arrive_at(TaskContext self, const Target& target, WalkState state);

/// For a target that is known to be there.
template <class Id, class T>
std::uint32_t index_in(const objects::Pool<Id, T>& pool, const Target& target) {
  return pool.index_of(*target.get_if<Id>()).value_or(none);
}
inline Slot slot_of(TaskContext self, const Target& target) {
  return self.objects().agent_ids.slot_of(*target.get_if<AgentId>()).value_or(none);
}
inline Progress result_of(const objects::Attempt& refused) { return refused ? failed(refused->reason) : succeeded; }

/// `Action` runs on arrival, or at once if the order has no target.
template <class O, Progress (*Action)(TaskContext, const O&)>
constexpr Traits<PlainTask<O>> errand_traits(const char* label) {
  const auto on_start = [](TaskContext self, PlainTask<O>& task, Start /*start*/) {
    const Target& target = task.order.target;
    return target ? approach(self, target, reach_for(self, target), task.order.run, crowd::OverLowWall::ByHand)
                  : Action(self, task.order);
  };
  const auto on_tick = [](TaskContext self, PlainTask<O>& task) {
    return keep_approaching(self, task.order.target, reach_for(self, task.order.target));
  };
  const auto on_trip_end = [](TaskContext self, PlainTask<O>& task, WalkState state) {
    const Progress progress = arrive_at(self, task.order.target, state);
    return progress.outcome == Outcome::Succeeded ? Action(self, task.order) : progress;
  };
  // clang-format off
  return {.label = label, .colour = colours::errand, .is_tied_to_place = false, .validate = nullptr,
          .is_sound = nullptr, .on_start = +on_start, .on_tick = +on_tick, .on_trip_end = +on_trip_end,
          .on_way_opened = nullptr, .on_body_change = keep_pace, .on_suspend = nullptr, .amend = nullptr,
          .waiting = nullptr, .on_end = nullptr, .container = nullptr};
  // clang-format on
}

}  // namespace npc::behaviour
