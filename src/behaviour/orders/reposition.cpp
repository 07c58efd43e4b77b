#include "behaviour/orders/approach.hpp"
#include "behaviour/orders/commands.hpp"
#include "behaviour/orders/place_query.hpp"
#include "behaviour/runtime/task_of.hpp"

namespace npc::behaviour {
namespace {

struct RepositionTask {
  Reposition order;
  Step waits_since = never;  ///< For its turn to search.

  void shift_steps(std::int64_t by) { waits_since = shifted(waits_since, by); }

  static constexpr auto fields() {
    return record("RepositionTask", field(1, "order", &RepositionTask::order, as::plain.since(2)),
                  field(2, "waits_since", &RepositionTask::waits_since, as::plain.since(2)));
  }
};

// Seconds between looks at whether the place that it is bound for still serves.
constexpr double place_review_interval = 0.5;

Progress choose_place(TaskContext self, RepositionTask& task) {
  crowd::Crowd& crowd = self.crowd();
  task.waits_since = std::min(task.waits_since, crowd.now);
  if (!may_search(self, task.waits_since)) {
    self.tick_at(crowd.now + 1);
    return running;
  }
  task.waits_since = never;
  const std::optional<base::Location> place = best_place(self, task.order, crowd.budget.side_work);
  if (!place) {
    self.stand();
    return failed(Failure::NoWay);
  }
  start_trip(crowd, self.slot(), {*place}, self.pace(task.order.run));
  self.tick_after(place_review_interval);
  return running;
}

Progress on_start(TaskContext self, RepositionTask& task, Start /*start*/) {
  self.stand();
  task.waits_since = never;
  return choose_place(self, task);
}

Progress on_tick(TaskContext self, RepositionTask& task) {
  if (task.waits_since != never || self.body().drive != crowd::Drive::Route) return choose_place(self, task);
  self.tick_after(place_review_interval);
  const bool serves = self.body().in_traversal || still_serves(self, task.order, self.trip().target.goal);
  return serves ? running : choose_place(self, task);
}

Progress on_trip_end(TaskContext self, RepositionTask& /*task*/, WalkState state) {
  self.report_trip(state, self.objects().vector_at(self.trip().target.goal));
  return state == WalkState::NoWay ? failed(Failure::NoWay) : after_trip(state);
}

Waiting waiting(TaskContext /*self*/, const RepositionTask& /*task*/) { return {WaitReason::Plan}; }

}  // namespace

// clang-format off
template <> constexpr Traits<RepositionTask> traits<Reposition>{
    .label = "reposition", .colour = colours::trip, .is_tied_to_place = false, .validate = nullptr,
    .is_sound = nullptr, .on_start = on_start, .on_tick = on_tick, .on_trip_end = on_trip_end, .on_way_opened = nullptr,
    .on_body_change = keep_pace, .on_suspend = nullptr, .amend = nullptr, .waiting = waiting, .on_end = nullptr,
    .container = nullptr};
// clang-format on
template const TaskKind& kind_of<Reposition>();

}  // namespace npc::behaviour
