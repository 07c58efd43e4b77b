#include "behaviour/orders/errand.hpp"

namespace npc::behaviour {
namespace {

/// One that meant to stand on the far side of a door, and was stopped by that very door, is as near as it needs to be.
bool is_at_door(TaskContext self, const Target& target) {
  const auto* id = target.get_if<DoorId>();
  const std::optional<std::uint32_t> door = id != nullptr ? self.objects().doors.index_of(*id) : std::nullopt;
  return door && self.crowd().barriers[*door].is_at(self.body().height) &&
         distance_squared(self.objects().doors[*door].line, self.body().position) <
             base::squared(self.body().radius + arms_length);
}

}  // namespace

float reach_for(TaskContext self, const Target& target) {
  if (target.get_if<DoorId>() != nullptr) return 0;
  const auto* agent = target.get_if<AgentId>();
  const std::optional<Slot> other = agent != nullptr ? self.objects().agent_ids.slot_of(*agent) : std::nullopt;
  return self.body().radius + arms_length + (other ? self.crowd().bodies[*other].radius : 0);
}

Progress arrive_at(TaskContext self, const Target& target, WalkState state) {
  // Another may have got there earlier in the same step.
  const std::optional<base::Location> spot = locate_target(self, target);
  if (!spot) return failed(Failure::TargetGone);
  if (state == WalkState::NoWay && is_at_door(self, target)) {
    state = WalkState::Arrived;
    stand(self.crowd(), self.slot(), state);
  }
  self.report_trip(state, target);
  if (state == WalkState::Arrived)
    turn_to(self.crowd(), self.slot(), unit_or(spot->ground - self.body().position, self.body().facing));
  return after_trip(state);
}

}  // namespace npc::behaviour
