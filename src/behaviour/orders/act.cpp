#include "behaviour/orders/approach.hpp"
#include "behaviour/runtime/task_of.hpp"

namespace npc::behaviour {
namespace {

Progress on_start(TaskContext self, PlainTask<Act>& task, Start start) {
  const Act& act = task.order;
  if (start == Start::Fresh) {
    if (act.target && !locate_target(self, act.target)) return failed(Failure::TargetGone);
    self.raise(ActStarted{.name = act.name, .target = act.target, .text = act.text, .seconds = act.seconds});
  }
  return stand_for(self, start, act.seconds);
}

}  // namespace

// clang-format off
template <> constexpr Traits<PlainTask<Act>> traits<Act>{
    .label = "act", .colour = colours::speech, .is_tied_to_place = false, .validate = nullptr, .is_sound = nullptr,
    .on_start = on_start, .on_tick = ends_well, .on_trip_end = nullptr, .on_way_opened = nullptr,
    .on_body_change = nullptr, .on_suspend = nullptr, .amend = nullptr, .waiting = nullptr, .next_child = nullptr};
// clang-format on
template const TaskKind& kind_of<Act>();

}  // namespace npc::behaviour
