// Finds the steps, options and entries that can never be reached.
#include "io/scene/read_orders.hpp"

#include <algorithm>

namespace npc::io {
namespace {

/// Whether it goes on until something replaces it, for as long as all goes well.
bool never_ends(const Order& order) {
  if (const auto* routine = std::get_if<Routine>(&order))
    return (routine->loop && routine->on_failure == OnFailure::Skip) || std::ranges::any_of(routine->steps, never_ends);
  if (const auto* patrol = std::get_if<Patrol>(&order)) return patrol->mode != PatrolMode::Once;
  if (const auto* occupy = std::get_if<Occupy>(&order)) return occupy->seconds < 0;
  if (const auto* choice = std::get_if<Choose>(&order)) return choice->repeat == Repeat::Forever;
  constexpr std::array endless{Behaviour::Idle,     Behaviour::Wander, Behaviour::PlayerControlled,
                               Behaviour::Schedule, Behaviour::Potter, Behaviour::FormUp};
  return std::ranges::count(endless, schema::behaviour_of(order)) > 0;
}

bool never_fails(const Order& order) {
  if (const auto* routine = std::get_if<Routine>(&order))
    return routine->on_failure == OnFailure::Skip || std::ranges::all_of(routine->steps, never_fails);
  if (const auto* limited = std::get_if<Until>(&order)) return std::ranges::all_of(limited->order, never_fails);
  constexpr std::array sure{Behaviour::Idle,     Behaviour::Wander, Behaviour::PlayerControlled,
                            Behaviour::Schedule, Behaviour::Potter, Behaviour::Wait,
                            Behaviour::Say,      Behaviour::Emit,   Behaviour::Patrol};
  return std::ranges::count(sure, schema::behaviour_of(order)) > 0;
}

bool always_holds(std::string_view when) { return when.empty() || trimmed(when) == "true"; }
bool never_holds(std::string_view when) { return trimmed(when) == "false"; }

bool hides(const ScheduleEntry& earlier, const ScheduleEntry& entry) {
  const auto has_day = [&](Weekday day) { return std::ranges::count(earlier.days, day) > 0; };
  return earlier.at == entry.at && always_holds(earlier.when) &&
         (earlier.days.empty() || (!entry.days.empty() && std::ranges::all_of(entry.days, has_day)));
}

}  // namespace

void warn_of_dead_steps(Reader& reader, const Routine& routine, std::span<const Origin> origins) {
  const auto last = static_cast<std::size_t>(std::ranges::find_if(routine.steps, never_ends) - routine.steps.begin());
  if (last + 1 >= origins.size()) return;
  reader.warn(origins[last + 1],
              "this step is never reached, since the {} before it never ends; give that a `for` or an `until`",
              word_of(schema::behaviour_of(routine.steps[last])));
}

void warn_of_dead_steps(Reader& reader, const Choose& choice, std::span<const Origin> origins) {
  bool is_hidden = false;
  for (std::size_t i = 0; i < origins.size(); ++i) {
    const Option& option = choice.options[i];
    if (is_hidden) {
      reader.warn(origins[i], "this option is never reached, since one before it has no condition and never fails");
    } else if (never_holds(option.when) || option.weight == 0) {
      reader.warn(origins[i], "this option is never reached, since its {}",
                  option.weight == 0 ? "weight is 0" : "condition is false");
    }
    is_hidden = is_hidden || (choice.by == ChooseBy::Order && always_holds(option.when) && never_fails(option.order) &&
                              (option.cooldown == 0 || never_ends(option.order)));
  }
}

void warn_of_dead_steps(Reader& reader, const Schedule& schedule, std::span<const Origin> origins) {
  for (std::size_t i = 0; i < origins.size(); ++i) {
    const ScheduleEntry& entry = schedule.entries[i];
    if (never_holds(entry.when)) {
      reader.warn(origins[i], "this entry is never reached, since its condition is false");
    } else if (std::ranges::any_of(std::span(schedule.entries).first(i),
                                   [&](const ScheduleEntry& one) { return hides(one, entry); })) {
      reader.warn(origins[i], "this entry is never reached, since one before it has the same time and no condition");
    }
  }
}

}  // namespace npc::io
