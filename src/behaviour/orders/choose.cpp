#include "base/checksum.hpp"
#include "behaviour/orders/settling.hpp"
#include "behaviour/runtime/conditions.hpp"
#include "behaviour/runtime/task_of.hpp"

#include <fmt/format.h>

namespace npc::behaviour {
namespace {

// Seconds that it rests when every option has failed, or when one is over that may soon need doing again.
constexpr double rest_seconds = 1;
// Options that it may start in one step, besides one try of each.
constexpr std::uint32_t most_instant_picks = 256;

struct OptionState {
  std::uint64_t key = 0;  ///< Of its cooldown in the agenda.
  Step failed_until = 0;

  static constexpr auto fields() {
    return record("OptionState", field(1, "key", &OptionState::key, as::plain.since(2)),
                  field(2, "failed_until", &OptionState::failed_until, as::plain.since(2)));
  }
};

struct ChooseTask {
  Choose order;
  base::Vector<OptionState> states{};  ///< Empty until it has started.
  bool repeats = false;
  std::uint32_t running = none;
  std::uint64_t running_salt = 0;    ///< The option under way keeps the roll that it was chosen with.
  std::optional<Settled> settled{};  ///< That option is over, and there is no need to do it again
  Step settled_until = never;        ///< before this.
  Step picked_at = 0;
  std::uint32_t picks = 0;  ///< In that step.

  void shift_steps(std::int64_t by) {
    for (OptionState& state : states) state.failed_until = shifted(state.failed_until, by);
    settled_until = shifted(settled_until, by);
    picked_at = shifted(picked_at, by);
  }
  static constexpr auto fields() {
    using T = ChooseTask;
    constexpr schema::Spec added = as::plain.since(2);
    return record("ChooseTask", field(1, "order", &T::order, added), field(2, "states", &T::states, added),
                  field(3, "repeats", &T::repeats, added), field(4, "running", &T::running, added),
                  field(5, "running_salt", &T::running_salt, added), field(6, "settled", &T::settled, added),
                  field(7, "settled_until", &T::settled_until, added), field(8, "picked_at", &T::picked_at, added),
                  field(9, "picks", &T::picks, added));
  }
};

void validate(TaskContext /*self*/, const Choose& order, base::Validator& valid) {
  for (std::size_t i = 0; i < order.options.size(); ++i) {
    const Option& option = order.options[i];
    const auto refuse = [&](std::string_view complaint) {
      valid.fail(ErrorCode::InvalidArgument, fmt::format("Choose::options[{}] {}", i, complaint));
    };
    if (order.by == ChooseBy::Score && option.score.empty()) refuse("has no score, and the choice is by score");
    if (order.by != ChooseBy::Score && !option.score.empty()) refuse("has a score, but the choice is not by score");
    if (order.by != ChooseBy::Chance && option.weight != Option{}.weight)
      refuse("has a weight, but the choice is not by chance");
  }
}

bool is_sound(TaskContext /*self*/, const ChooseTask& task) {
  return task.states.size() == task.order.options.size() &&
         (task.running == none ? !task.settled : task.running < task.states.size());
}

/// Whether nothing waits for the choice, which is the innermost parent, to end.
bool is_alone(TaskContext self) {
  const Agenda& agenda = actor_of(self).agenda();
  if (agenda.parents.size() == 1) return agenda.suspended.empty();
  const Task& parent = agenda.parents[agenda.parents.size() - 2];
  return parent.is(kind_of(Behaviour::Schedule)) || parent.is(kind_of(Behaviour::Until));
}

void set_up(TaskContext self, ChooseTask& task) {
  task.repeats = task.order.repeat == Repeat::IfAlone ? is_alone(self) : task.order.repeat == Repeat::Forever;
  for (const Option& option : task.order.options) {
    OptionState& state = task.states.emplace_back();
    if (option.cooldown == 0) continue;
    base::ByteWriter out(self.objects().salt_bytes);
    schema::Encoder(out, schema::Encoder::For::Hash).value(option);
    state.key = base::checksum(out.written());
  }
}

Step cooled_at(TaskContext self, const ChooseTask& task, std::uint32_t index) {
  if (task.order.options[index].cooldown == 0) return 0;
  const auto& cooldowns = actor_of(self).agenda().cooldowns;
  const auto* found = std::ranges::find(cooldowns, task.states[index].key, &std::pair<std::uint64_t, Step>::first);
  return found != cooldowns.end() ? found->second : 0;
}

void start_cooldown(TaskContext self, const ChooseTask& task) {
  const float seconds = task.order.options[task.running].cooldown;
  if (seconds == 0) return;
  const Step now = self.crowd().now;
  const std::uint64_t key = task.states[task.running].key;
  auto& cooldowns = actor_of(self).mind().agenda.edit().cooldowns;
  const auto is_needless = [&](const auto& entry) { return entry.second <= now || entry.first == key; };
  cooldowns.erase(std::remove_if(cooldowns.begin(), cooldowns.end(), is_needless), cooldowns.end());
  cooldowns.push_back({key, now + std::max<Step>(1, self.crowd().steps_in(seconds))});
}

Roll roll_of_option(TaskContext self, const ChooseTask& task, std::uint32_t index) {
  if (index == task.running) return {task.running_salt};
  return roll_each_second(self, base::scrambled(task.picks) + index, task.picked_at);
}

bool is_open(TaskContext self, ChooseTask& task, std::uint32_t index, Judge& judge) {
  const Option& option = task.order.options[index];
  const bool is_running = index == task.running;
  if (is_running && option.sticks && !task.settled) return true;
  if (!judge.holds(option.when, roll_of_option(self, task, index))) {
    // When its condition comes to hold again, things may well have changed.
    task.states[index].failed_until = 0;
    return false;
  }
  const Step ready_at = is_running ? 0 : std::max(task.states[index].failed_until, cooled_at(self, task, index));
  if (ready_at > self.crowd().now) judge.note(ready_at);
  return ready_at <= self.crowd().now && option.weight > 0;
}

std::uint32_t best_by_score(TaskContext self, ChooseTask& task, Judge& judge) {
  std::uint32_t best = none;
  Term best_score;
  for (std::uint32_t i = 0; i < task.states.size(); ++i) {
    if (!is_open(self, task, i, judge)) continue;
    Term score = judge.term(task.order.options[i].score, roll_of_option(self, task, i));
    if (i == task.running) score.number += task.order.margin;
    const double lead = best == none ? 1 : judge.lead(score, best_score);
    if (lead < 0 || (lead == 0 && i != task.running)) continue;
    best = i;
    best_score = score;
  }
  return best;
}

/// By chance, it only draws if `draws`, and otherwise gives any that is open.
std::uint32_t best_option(TaskContext self, ChooseTask& task, bool draws) {
  Judge judge(self);
  std::uint32_t best = none;
  if (task.order.by == ChooseBy::Score) {
    best = best_by_score(self, task, judge);
  } else if (task.order.by == ChooseBy::Chance && task.running != none) {
    best = is_open(self, task, task.running, judge) ? task.running : none;
  } else {
    double weights = 0;
    for (std::uint32_t i = 0; i < task.states.size() && (best == none || (draws && task.order.by == ChooseBy::Chance));
         ++i) {
      if (!is_open(self, task, i, judge)) continue;
      // Each takes the place of those before it by its share of the weight so far.
      weights += task.order.options[i].weight;
      if (best == none || self.random().between(0, weights) < task.order.options[i].weight) best = i;
    }
  }
  self.watch(judge.outlook());
  return best;
}

bool review(TaskContext self, ChooseTask& task, std::optional<Step> /*set_aside_for*/) {
  if (task.settled) {
    if (self.crowd().now >= task.settled_until ||
        is_unsettled(self, task.order.options[task.running].order, *task.settled))
      return true;
    self.watch({.until = task.settled_until});
  }
  return best_option(self, task, false) != task.running;
}

/// With nothing else to do, it gives those that have failed another try soon.
Next wait_for_option(TaskContext self, ChooseTask& task) {
  if (!task.repeats || actor_of(self).store.is_skipping) return {.progress = failed(Failure::NoOption)};
  const Step soon = self.crowd().now + std::max<Step>(1, self.crowd().steps_in(rest_seconds));
  for (OptionState& state : task.states) {
    state.failed_until = std::min(state.failed_until, soon);
    if (state.failed_until > self.crowd().now) self.watch({.until = state.failed_until});
  }
  return {};
}

/// Whether it would go on for ever if the option that has just ended well in no time were chosen again.
bool is_endless(const ChooseTask& task, std::uint32_t again) {
  const auto any = [](const Set&) { return true; };
  const Option& option = task.order.options[again];
  return task.order.by != ChooseBy::Chance && option.when.find("chance") == std::string::npos &&
         !schema::has_order<Set>(option.order, any);
}

/// A better option that had failed gets another try whenever there is a choice to make anyway.
void forget_failures(ChooseTask& task) {
  for (OptionState& state : task.states) state.failed_until = 0;
}

/// Stays with an option that has nothing left to do, in place of starting it again.
void rest_on(TaskContext self, ChooseTask& task, const Option& option) {
  const bool may_lapse = task.order.by == ChooseBy::Chance || self.trip().target.leader != none ||
                         schema::has_order<OperateDoor>(option.order, [](const OperateDoor&) { return true; });
  task.settled = settle(self, option.order);
  task.settled_until = may_lapse ? self.crowd().now + std::max<Step>(1, self.crowd().steps_in(rest_seconds)) : never;
  self.watch({.until = task.settled_until});
}

Next next_child(TaskContext self, ChooseTask& task, std::optional<Outcome> last) {
  const Step now = self.crowd().now;
  if (task.states.empty()) set_up(self, task);
  const bool was_running = task.running != none && !task.settled;
  if (was_running) start_cooldown(self, task);
  const bool has_succeeded = was_running && last == Outcome::Succeeded;
  if (has_succeeded && (!task.repeats || actor_of(self).store.is_skipping)) return {.progress = succeeded};
  if (has_succeeded && task.picked_at != now) forget_failures(task);
  if (was_running && last == Outcome::Failed)
    task.states[task.running].failed_until = now + std::max<Step>(1, self.crowd().steps_in(task.order.retry_after));

  // One that is replaced is weighed as it was in the review, and keeps its roll.
  const bool is_replaced = was_running && !last && task.order.by != ChooseBy::Chance;
  const std::uint32_t before = is_replaced ? task.running : std::exchange(task.running, none);
  const bool took_no_time = task.picked_at == now && task.picks > 0;
  if (last || task.picks == 0) {
    task.picks = took_no_time ? task.picks + 1 : 1;
    task.picked_at = now;
  }
  task.settled.reset();
  const std::uint32_t best = best_option(self, task, true);
  if (best != none) task.running_salt = roll_of_option(self, task, best).salt;
  task.running = best;
  // Scores are to be watched from the side of the new option.
  if (best != before && task.order.by == ChooseBy::Score) self.watch({.until = now + 1});
  if (best == none) return wait_for_option(self, task);

  const Option& option = task.order.options[best];
  if (has_succeeded && best == before && only_settles(self, option.order, Besides::Signals)) {
    rest_on(self, task, option);
    return {};
  }
  if (task.picks > most_instant_picks + task.states.size()) return {.progress = failed(Failure::EndlessLoop)};
  if (has_succeeded && took_no_time && best == before && is_endless(task, best)) {
    if (task.states.size() == 1) return {.progress = failed(Failure::EndlessLoop)};
    self.raise(OrderFailed{.reason = Failure::EndlessLoop, .behaviour = schema::behaviour_of(option.order)});
    return next_child(self, task, Outcome::Failed);
  }
  self.raise(Chose{.behaviour = Behaviour::Choose, .index = static_cast<int>(best), .name = option.name});
  return {&option.order};
}

void on_end(TaskContext self, ChooseTask& task, bool /*has_succeeded*/) {
  if (task.running != none && !task.settled) start_cooldown(self, task);
}

void explain(TaskContext self, const ChooseTask& task, Reason& reason) {
  for (std::uint32_t i = 0; i < task.states.size(); ++i) {
    const Option& option = task.order.options[i];
    const Roll roll = roll_of_option(self, task, i);
    const auto add = [&](const std::string& text, const Value& value) {
      reason.considerations.push_back({static_cast<int>(i), text, value});
    };
    if (!option.when.empty()) add(option.when, Judge(self).holds(option.when, roll));
    if (!option.score.empty()) add(option.score, Judge(self).term(option.score, roll).number);
    if (const float left = seconds_until(self.crowd(), cooled_at(self, task, i)); left > 0) add("cooldown", left);
    if (const float left = seconds_until(self.crowd(), task.states[i].failed_until); left > 0) add("failed", left);
  }
  if (task.running == none) return;
  reason.index = static_cast<int>(task.running);
  reason.name = task.order.options[task.running].name;
}

}  // namespace

template <>
constexpr auto traits<Choose> = container_traits<ChooseTask>("choose", validate, is_sound,
                                                             {next_child, review, explain}, nullptr, on_end);
template const TaskKind& kind_of<Choose>();

}  // namespace npc::behaviour

bool npc::Choose::operator==(const Choose& other) const {
  return by == other.by && margin == other.margin && repeat == other.repeat && retry_after == other.retry_after &&
         options == other.options;
}
