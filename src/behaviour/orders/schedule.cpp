#include "behaviour/orders/settling.hpp"
#include "behaviour/runtime/conditions.hpp"
#include "behaviour/runtime/task_of.hpp"
#include "objects/facts.hpp"

#include <fmt/format.h>

namespace npc::behaviour {
namespace {

using objects::seconds_in_day;

/// One entry on one day.
struct Occurrence {
  std::int32_t entry = -1;
  double at = 0;  ///< On the clock's face, since day 1 began.

  static constexpr auto fields() {
    return record("Occurrence", field(1, "entry", &Occurrence::entry, as::between(-1, limits::list).since(2)),
                  field(2, "at", &Occurrence::at, as::between(-1e18, 1e18).since(2)));
  }
  bool operator==(const Occurrence&) const = default;
};

struct ScheduleTask {
  Schedule order;
  Occurrence current{};
  std::optional<Settled> settled{};  ///< The current entry only took it there.

  static constexpr auto fields() {
    return record("ScheduleTask", field(1, "order", &ScheduleTask::order, as::plain.since(2)),
                  field(2, "current", &ScheduleTask::current, as::plain.since(2)),
                  field(3, "settled", &ScheduleTask::settled, as::plain.since(2)));
  }
};

bool is_sound(TaskContext /*self*/, const ScheduleTask& task) {
  return task.current.entry < std::ssize(task.order.entries);
}

/// The latest time that the entry has started, which may be before day 1.
double latest_start(const ScheduleEntry& entry, double now) {
  constexpr double week = 7;
  const double at = objects::seconds_at_hour(entry.at);
  const double day = std::floor((now - at) / seconds_in_day);
  const double weekday = day - week * std::floor(day / week);
  double days_back = entry.days.empty() ? 0 : week;
  for (const Weekday one : entry.days) {
    const double back = weekday - static_cast<int>(one);
    days_back = std::min(days_back, back < 0 ? back + week : back);
  }
  return (day - days_back) * seconds_in_day + at;
}

/// It stands for as long as that occurrence does.
Roll roll_for(std::size_t index, double start) {
  return {base::scrambled(index) + std::bit_cast<std::uint64_t>(start)};
}

Occurrence due_now(TaskContext self, const Schedule& order) {
  const double now = clock_seconds(self.objects());
  Judge judge(self);
  Occurrence best;
  double next = base::infinity;
  // Backwards, so that the conditions of entries that are past are seldom read. Of two at one time, the first counts.
  for (std::size_t i = order.entries.size(); i-- > 0;) {
    const ScheduleEntry& entry = order.entries[i];
    const double start = latest_start(entry, now);
    next = std::min(next, start + seconds_in_day * (std::floor((now - start) / seconds_in_day) + 1));
    if ((best.entry < 0 || start >= best.at) && judge.holds(entry.when, roll_for(i, start)))
      best = {static_cast<std::int32_t>(i), start};
  }
  judge.note(step_at_clock(self.objects(), next));
  self.watch(judge.outlook());
  self.watch({.reads = objects::topic::clock});
  return best;
}

const ScheduleEntry& entry_of(const ScheduleTask& task) {
  return task.order.entries[static_cast<std::size_t>(task.current.entry)];
}

bool review(TaskContext self, ScheduleTask& task, std::optional<Step> /*set_aside_for*/) {
  if (due_now(self, task.order) != task.current) return true;
  return task.current.entry >= 0 && task.settled && is_unsettled(self, entry_of(task).order, *task.settled);
}

Next next_child(TaskContext self, ScheduleTask& task, std::optional<Outcome> last) {
  if (last == Outcome::Succeeded && task.current.entry >= 0 &&
      only_settles(self, entry_of(task).order, Besides::Nothing))
    task.settled = settle(self, entry_of(task).order);
  if (last) return {};
  task.settled.reset();
  task.current = due_now(self, task.order);
  if (task.current.entry < 0) return {};
  self.raise(Chose{.behaviour = Behaviour::Schedule, .index = task.current.entry, .name = entry_of(task).name});
  return {&entry_of(task).order};
}

void explain(TaskContext self, const ScheduleTask& task, Reason& reason) {
  const double now = clock_seconds(self.objects());
  for (std::size_t i = 0; i < task.order.entries.size(); ++i) {
    const ScheduleEntry& entry = task.order.entries[i];
    if (entry.when.empty()) continue;
    reason.considerations.push_back(
        {static_cast<int>(i), entry.when, Judge(self).holds(entry.when, roll_for(i, latest_start(entry, now)))});
  }
  reason.index = task.current.entry;
  if (reason.index < 0) return;
  const auto minutes = static_cast<int>(objects::seconds_at_hour(entry_of(task).at) / 60);
  reason.name =
      entry_of(task).name.empty() ? fmt::format("{:02}:{:02}", minutes / 60, minutes % 60) : entry_of(task).name;
}

}  // namespace

template <>
constexpr auto traits<Schedule> = container_traits<ScheduleTask>("schedule", nullptr, is_sound,
                                                                 {next_child, review, explain});
template const TaskKind& kind_of<Schedule>();

}  // namespace npc::behaviour

bool npc::Schedule::operator==(const Schedule& other) const { return entries == other.entries; }
