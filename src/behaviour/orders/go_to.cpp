#include "behaviour/orders/approach.hpp"
#include "behaviour/runtime/task_of.hpp"

namespace npc::behaviour {
namespace {

using GoToTask = PlainTask<GoTo>;

// A goal that moves by less than this share of the distance to it is still the same trip.
constexpr double same_trip_share = 0.1;

void plan_for_moved_goal(TaskContext self, const crowd::MoveTarget& target) {
  amend_trip(self.crowd(), self.slot(), target);
  if (self.trip().goal_has_moved) self.tick_soon();
}

Progress on_start(TaskContext self, GoToTask& task, Start /*start*/) {
  return approach(self, task.order.target, task.order.stop_within, task.order.run);
}

bool amend(TaskContext self, GoToTask& task, const GoTo& order) {
  const auto* point = order.target.get_if<Point>();
  const crowd::MoveTarget& move_target = self.trip().target;
  if (point == nullptr || task.order.target.get_if<Point>() == nullptr || self.trip().state != WalkState::OnWay)
    return false;
  const base::Location goal = self.location_of(*point);
  const double moved = distance(goal.ground, move_target.goal.ground);
  const bool changes_floor =
      self.crowd().has_floors() &&
      std::abs(goal.height.value_or(0) - move_target.goal.height.value_or(0)) > nav::storey_tolerance;
  if (changes_floor || moved > same_trip_share * distance(self.body().position, goal.ground)) return false;
  task.order = order;
  keep_pace(self, task);
  plan_for_moved_goal(self, {goal, order.stop_within});
  return true;
}

Progress on_tick(TaskContext self, GoToTask& task) {
  if (self.trip().goal_has_moved) plan_for_moved_goal(self, self.trip().target);
  return keep_approaching(self, task.order.target, task.order.stop_within);
}

Progress on_trip_end(TaskContext self, GoToTask& task, WalkState state) {
  if (self.trip().goal_has_moved) return on_start(self, task, Start::Resumed);
  self.report_trip(state, task.order.target);
  return after_trip(state);
}

}  // namespace

// clang-format off
template <> constexpr Traits<GoToTask> traits<GoTo>{
    .label = "go to", .colour = colours::trip, .is_tied_to_place = false, .validate = nullptr, .is_sound = nullptr,
    .on_start = on_start, .on_tick = on_tick, .on_trip_end = on_trip_end, .on_way_opened = nullptr,
    .on_body_change = keep_pace, .on_suspend = nullptr, .amend = amend, .waiting = nullptr,
    .on_end = nullptr, .container = nullptr};
// clang-format on
template const TaskKind& kind_of<GoTo>();

}  // namespace npc::behaviour
