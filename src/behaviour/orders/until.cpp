#include "behaviour/runtime/conditions.hpp"
#include "behaviour/runtime/task_of.hpp"

namespace npc::behaviour {
namespace {

struct UntilTask {
  Until order;
  std::optional<Step> began{};  ///< As if it had never been interrupted.

  void shift_steps(std::int64_t by) { began = shifted(std::max<Step>(1, began.value_or(0)), by); }
  static constexpr auto fields() {
    return record("UntilTask", field(1, "order", &UntilTask::order, as::plain.since(2)),
                  field(2, "began", &UntilTask::began, as::counter.since(2)));
  }
};

Step end_of(TaskContext self, const UntilTask& task) {
  return task.order.seconds < 0 ? never : task.began.value_or(0) + self.crowd().steps_in(task.order.seconds);
}

Roll roll_of(TaskContext self, const UntilTask& task) { return roll_each_second(self, 0, task.began.value_or(0)); }

bool review(TaskContext self, UntilTask& task, std::optional<Step> set_aside_for) {
  task.began = std::min(self.crowd().now, task.began.value_or(0) + set_aside_for.value_or(0));
  Judge judge(self);
  if (self.crowd().now >= end_of(self, task) ||
      (!task.order.condition.empty() && judge.holds(task.order.condition, roll_of(self, task))))
    return true;
  judge.note(end_of(self, task));
  self.watch(judge.outlook());
  return false;
}

Next next_child(TaskContext self, UntilTask& task, std::optional<Outcome> last) {
  if (task.began) return {.progress = {last.value_or(Outcome::Succeeded)}};
  task.began = self.crowd().now;
  return review(self, task, std::nullopt) ? Next{.progress = succeeded} : Next{&task.order.order.front()};
}

void explain(TaskContext self, const UntilTask& task, Reason& reason) {
  const std::string& condition = task.order.condition;
  if (!condition.empty())
    reason.considerations.push_back({-1, condition, Judge(self).holds(condition, roll_of(self, task))});
  if (task.order.seconds >= 0)
    reason.considerations.push_back({-1, "for", seconds_until(self.crowd(), end_of(self, task))});
}

}  // namespace

template <>
constexpr auto traits<Until> = container_traits<UntilTask>("until", nullptr, nullptr, {next_child, review, explain});
template const TaskKind& kind_of<Until>();

}  // namespace npc::behaviour

bool npc::Until::operator==(const Until& other) const {
  return seconds == other.seconds && condition == other.condition && order == other.order;
}
