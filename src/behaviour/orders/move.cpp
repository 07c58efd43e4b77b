#include "behaviour/runtime/task_of.hpp"

namespace npc::behaviour {
namespace {

struct MoveTask {
  Move order;
  base::Spot goal{};

  static constexpr auto fields() {
    return record("MoveTask", field(1, "order", &MoveTask::order), field(2, "goal", &MoveTask::goal));
  }
};

void validate(TaskContext self, const Move& order, base::Validator& valid) {
  if (is_zero(self.spot_of(order.direction).ground))
    valid.fail(ErrorCode::InvalidArgument, "Move::direction has no length along the ground; give it some");
}

base::Spot goal_for(TaskContext self, const Move& order) {
  const Vec direction = self.spot_of(order.direction).ground;
  const Vec goal = nearest_in(base::box_round({}, limits::coordinate),
                              self.body().position + direction / length(direction) * order.distance);
  // It stays on the floor that leads that way, up or down.
  nav::Place end = place_of(self.crowd(), self.slot());
  if (self.crowd().has_floors() && end.triangle != none) end = place_along(*self.crowd().mesh, end, goal);
  return {goal, height_or(self.crowd().mesh, end, self.body().height)};
}

Progress on_start(TaskContext self, MoveTask& task, Start start) {
  if (start == Start::Fresh) task.goal = goal_for(self, task.order);
  start_trip(self.crowd(), self.slot(), {.goal = task.goal}, self.pace(task.order.run));
  return running;
}

Progress on_trip_end(TaskContext self, MoveTask& task, WalkState state) {
  self.report_trip(state, self.objects().vector_at(task.goal));
  return after_trip(state);
}

}  // namespace

// clang-format off
template <> constexpr Traits<MoveTask> traits<Move>{
    .label = "move", .colour = colours::trip, .is_tied_to_place = true, .validate = validate, .is_sound = nullptr,
    .on_start = on_start, .on_tick = nullptr, .on_trip_end = on_trip_end, .on_way_opened = nullptr,
    .on_body_change = keep_pace, .on_suspend = nullptr, .amend = nullptr, .waiting = nullptr, .next_child = nullptr};
// clang-format on
template const TaskKind& kind_of<Move>();

}  // namespace npc::behaviour
