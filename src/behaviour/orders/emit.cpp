#include "behaviour/runtime/task_of.hpp"

namespace npc::behaviour {
namespace {

Progress on_start(TaskContext self, PlainTask<Emit>& task, Start /*start*/) {
  self.raise(Emitted{.name = task.order.name, .range = task.order.range});
  if (task.order.range >= 0) return succeeded;
  // In a realm it is raised on this map alone, but reacted to on all.
  objects::ObjectStore& store = self.objects();
  for_each_sharing(store, [&](objects::ObjectStore& each) {
    auto& other = static_cast<AgentStore&>(each);
    if (&other != &store && !other.emit_listeners.empty()) other.unanswered.push_back(store.raised.back());
  });
  return succeeded;
}

}  // namespace

// clang-format off
template <> constexpr Traits<PlainTask<Emit>> traits<Emit>{
    .label = "emit", .colour = colours::speech, .is_tied_to_place = false, .validate = nullptr, .is_sound = nullptr,
    .on_start = on_start, .on_tick = nullptr, .on_trip_end = nullptr, .on_way_opened = nullptr,
    .on_body_change = nullptr, .on_suspend = nullptr, .amend = nullptr, .waiting = nullptr,
    .on_end = nullptr, .container = nullptr};
// clang-format on
template const TaskKind& kind_of<Emit>();

}  // namespace npc::behaviour
