#include "behaviour/runtime/conditions.hpp"
#include "behaviour/runtime/journeys.hpp"
#include "behaviour/runtime/task_of.hpp"
#include "objects/facts.hpp"

namespace npc::behaviour {
namespace {

void validate(TaskContext /*self*/, const Set& order, base::Validator& valid) {
  if (std::ranges::count(std::array{order.value != Value{}, !order.formula.empty(), static_cast<bool>(order.target)},
                         true) > 1)
    valid.fail(ErrorCode::InvalidArgument, "Set has more than one of a value, a formula and a target; keep one");
}

Progress on_start(TaskContext self, PlainTask<Set>& task, Start /*start*/) {
  const Set& order = task.order;
  objects::ObjectStore& store = self.objects();
  const bool is_own = find_fact(facts_of(store, self.slot()), order.name) != nullptr;
  const Slot owner = is_own ? self.slot() : none;
  if (!has_room_for_fact(store, owner, order.name)) return failed(Failure::NoRoom);
  Value value = order.target ? Value(order.target) : order.value;
  if (!order.formula.empty()) value = Judge(self).value(order.formula, {self.random().next()});
  set_fact(store, owner, order.name, value, frame_of(actor_of(self)));
  self.raise(FactSet{
      .name = order.name, .value = fact_known_to(store, self.slot(), order.name)->fact.value, .is_own = is_own});
  return succeeded;
}

}  // namespace

// clang-format off
template <> constexpr Traits<PlainTask<Set>> traits<Set>{
    .label = "set", .colour = colours::other, .is_tied_to_place = false, .validate = validate, .is_sound = nullptr,
    .on_start = on_start, .on_tick = nullptr, .on_trip_end = nullptr, .on_way_opened = nullptr,
    .on_body_change = nullptr, .on_suspend = nullptr, .amend = nullptr, .waiting = nullptr, .on_end = nullptr,
    .container = nullptr};
// clang-format on
template const TaskKind& kind_of<Set>();

}  // namespace npc::behaviour
