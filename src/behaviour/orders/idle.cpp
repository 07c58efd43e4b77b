#include "behaviour/runtime/task_of.hpp"

namespace npc::behaviour {
namespace {

Progress on_start(TaskContext self, PlainTask<Idle>& /*task*/, Start start) { return stand_for(self, start, -1); }

Waiting waiting(TaskContext /*self*/, const PlainTask<Idle>& /*task*/) { return {WaitReason::NoOrder}; }

}  // namespace

// clang-format off
template <> constexpr Traits<PlainTask<Idle>> traits<Idle>{
    .label = "idle", .colour = colours::standing, .is_tied_to_place = false, .validate = nullptr, .is_sound = nullptr,
    .on_start = on_start, .on_tick = nullptr, .on_trip_end = nullptr, .on_way_opened = nullptr,
    .on_body_change = nullptr, .on_suspend = nullptr, .amend = nullptr, .waiting = waiting,
    .on_end = nullptr, .container = nullptr};
// clang-format on
template const TaskKind& kind_of<Idle>();

}  // namespace npc::behaviour
