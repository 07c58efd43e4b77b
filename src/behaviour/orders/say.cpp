#include "behaviour/runtime/task_of.hpp"

namespace npc::behaviour {
namespace {

Progress on_start(TaskContext self, PlainTask<Say>& task, Start start) {
  if (start == Start::Fresh) self.raise(Said{.text = task.order.text});
  return stand_for(self, start, task.order.seconds);
}

}  // namespace

// clang-format off
template <> constexpr Traits<PlainTask<Say>> traits<Say>{
    .label = "say", .colour = colours::speech, .is_tied_to_place = false, .validate = nullptr, .is_sound = nullptr,
    .on_start = on_start, .on_tick = ends_well, .on_trip_end = nullptr, .on_way_opened = nullptr,
    .on_body_change = nullptr, .on_suspend = nullptr, .amend = nullptr, .waiting = nullptr,
    .on_end = nullptr, .container = nullptr};
// clang-format on
template const TaskKind& kind_of<Say>();

}  // namespace npc::behaviour
