#include "behaviour/orders/commands.hpp"
#include "behaviour/runtime/reactions.hpp"
#include "behaviour/runtime/task_of.hpp"
#include "behaviour/runtime/task_stack.hpp"

namespace npc::behaviour {
namespace {

// Seconds that a looped routine rests after a lap in which every step failed, so that it does not flood the game.
constexpr double rest_after_failed_lap = 1;

struct RoutineTask {
  Routine order;
  std::uint32_t next = 0;  ///< The step after the one that is under way.
  Step lap_began = 0;
  bool lap_succeeded = false;      ///< In any step.
  std::uint32_t failed_steps = 0;  ///< In this lap.

  void shift_steps(std::int64_t by) { lap_began = shifted(lap_began, by); }
  static constexpr auto fields() {
    return record("RoutineTask", field(1, "order", &RoutineTask::order), field(2, "next", &RoutineTask::next),
                  field(3, "lap_began", &RoutineTask::lap_began),
                  field(4, "lap_succeeded", &RoutineTask::lap_succeeded),
                  field(5, "failed_steps", &RoutineTask::failed_steps, as::between(0, limits::routine_steps).since(2)));
  }
};

/// Other endless loops are found as they run.
void validate(TaskContext self, const Routine& order, base::Validator& valid) {
  const auto is_instant = [&](const Order& step) { return schema::takes_no_time(step, self.crowd().steps_per_second); };
  if (order.loop && !valid.allows_outdated() && std::all_of(order.steps.begin(), order.steps.end(), is_instant))
    valid.fail(ErrorCode::InvalidArgument,
               "the routine loops for ever and none of its steps takes any time; add a Wait");
}

bool is_sound(TaskContext /*self*/, const RoutineTask& task) {
  return task.next <= task.order.steps.size() && task.failed_steps <= task.next;
}

Next end_routine(TaskContext self, const RoutineTask& task, Outcome outcome) {
  self.raise(
      RoutineEnded{.completed = outcome == Outcome::Succeeded, .failed_steps = static_cast<int>(task.failed_steps)});
  return {.progress = {outcome}};
}

Next next_child(TaskContext self, RoutineTask& task, std::optional<Outcome> last) {
  const Step now = self.crowd().now;
  for (const Order& step : last ? std::span<Order>() : std::span(task.order.steps)) note_meetings(actor_of(self), step);
  if (last == Outcome::Failed && task.next > 0) ++task.failed_steps;
  if (last == Outcome::Failed && task.order.on_failure == OnFailure::Stop)
    return end_routine(self, task, Outcome::Failed);
  if (last == Outcome::Succeeded && task.next > 0) task.lap_succeeded = true;
  if (task.next == task.order.steps.size()) {
    if (!task.order.loop || actor_of(self).store.is_skipping) return end_routine(self, task, Outcome::Succeeded);
    if (task.lap_began == now) {
      self.raise(OrderFailed{.reason = Failure::EndlessLoop, .behaviour = Behaviour::Routine});
      return end_routine(self, task, Outcome::Failed);
    }
    // A reaction that has lost its point lets the agent get back to its own orders.
    if (is_in_plain_reaction(actor_of(self)) && (!task.lap_succeeded || has_lost_subject(self)))
      return end_routine(self, task, Outcome::Failed);
    task.next = task.failed_steps = 0;
    if (!std::exchange(task.lap_succeeded, false))
      return {.stand_until = now + self.crowd().steps_in(rest_after_failed_lap)};
  }
  if (task.next == 0) task.lap_began = now;
  return {&task.order.steps[task.next++]};
}

void explain(TaskContext /*self*/, const RoutineTask& task, Reason& reason) {
  reason.index = static_cast<int>(task.next) - 1;
}

}  // namespace

template <>
constexpr auto traits<Routine> = container_traits<RoutineTask>("routine", validate, is_sound,
                                                               {next_child, nullptr, explain});
template const TaskKind& kind_of<Routine>();

int routine_step_of(const Task& task) {
  const auto* routine = task.get_if<RoutineTask>();
  return routine != nullptr ? static_cast<int>(routine->next) - 1 : -1;
}

std::span<const Order> steps_ahead(const Task& task) {
  const auto* routine = task.get_if<RoutineTask>();
  if (routine == nullptr) return {};
  return std::span(routine->order.steps).subspan(routine->order.loop ? 0 : routine->next);
}

bool is_muted_routine(const Task& task) {
  const auto* routine = task.get_if<RoutineTask>();
  return routine != nullptr && routine->order.muted;
}

}  // namespace npc::behaviour

bool npc::Routine::operator==(const Routine& other) const {
  return loop == other.loop && on_failure == other.on_failure && muted == other.muted && steps == other.steps;
}
