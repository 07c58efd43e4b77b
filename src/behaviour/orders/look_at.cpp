#include "behaviour/orders/approach.hpp"
#include "behaviour/runtime/task_of.hpp"
#include "objects/gazes.hpp"

namespace npc::behaviour {
namespace {

Progress on_start(TaskContext self, PlainTask<LookAt>& task, Start /*start*/) {
  if (task.order.target && !locate_target(self, task.order.target)) return failed(Failure::TargetGone);
  look_at(self.objects(), self.slot(), task.order.target, task.order.seconds);
  return succeeded;
}

}  // namespace

// clang-format off
template <> constexpr Traits<PlainTask<LookAt>> traits<LookAt>{
    .label = "look at", .colour = colours::standing, .is_tied_to_place = false, .validate = nullptr,
    .is_sound = nullptr, .on_start = on_start, .on_tick = nullptr, .on_trip_end = nullptr, .on_way_opened = nullptr,
    .on_body_change = nullptr, .on_suspend = nullptr, .amend = nullptr, .waiting = nullptr, .on_end = nullptr,
    .container = nullptr};
// clang-format on
template const TaskKind& kind_of<LookAt>();

}  // namespace npc::behaviour
