#include "behaviour/orders/approach.hpp"
#include "behaviour/runtime/task_of.hpp"

namespace npc::behaviour {
namespace {

struct ActTask {
  Act order;
  bool is_over = false;  ///< Or it never began.

  static constexpr auto fields() {
    return record("ActTask", field(1, "order", &ActTask::order),
                  field(2, "is_over", &ActTask::is_over, as::plain.since(2)));
  }
};

Progress on_start(TaskContext self, ActTask& task, Start start) {
  const Act& act = task.order;
  if (start == Start::Fresh) {
    task.is_over = act.target && !locate_target(self, act.target);
    if (task.is_over) return failed(Failure::TargetGone);
    self.raise(ActStarted{.name = act.name, .target = act.target, .text = act.text, .seconds = act.seconds});
  }
  return stand_for(self, start, act.seconds);
}

void on_end(TaskContext self, ActTask& task, bool has_succeeded) {
  if (!std::exchange(task.is_over, true)) self.raise(ActEnded{.name = task.order.name, .completed = has_succeeded});
}

}  // namespace

// clang-format off
template <> constexpr Traits<ActTask> traits<Act>{
    .label = "act", .colour = colours::speech, .is_tied_to_place = false, .validate = nullptr, .is_sound = nullptr,
    .on_start = on_start, .on_tick = ends_well, .on_trip_end = nullptr, .on_way_opened = nullptr,
    .on_body_change = nullptr, .on_suspend = nullptr, .amend = nullptr, .waiting = nullptr, .on_end = on_end,
    .container = nullptr};
// clang-format on
template const TaskKind& kind_of<Act>();

}  // namespace npc::behaviour
