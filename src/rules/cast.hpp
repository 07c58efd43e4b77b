// The agents of a world, and what their rules have to work with.
#pragma once

#include "base/heap.hpp"
#include "rules/parking.hpp"
#include "rules/tasks.hpp"

#include <npc/events.hpp>

#include <vector>

namespace npc::rules {

/// An event as one agent's reactions see it.
struct Cue {
  Trigger trigger = Trigger::Seen;
  AgentId agent;
  Target subject{};
  std::string_view name{};  // what `Reaction::only` is compared with, or else
  AgentId tagged{};         // whose tags it is looked for among
};

struct Cast : objects::Setting {
  using Setting::Setting;

  base::Vector<Mind> minds;
  base::Vector<Behaviour> behaviours;
  base::Vector<Step> decide_at;  ///< The step in which each rule next has something to decide.
  Parking parking;
  /// Why the task that is ending failed, if it did. Set and taken within one call.
  std::optional<Failure> failure;

  base::SortedMap<Slot, std::vector<Reaction>> reactions;
  base::Vector<Event> unanswered;  ///< Events that reactions raised, which are reacted to in the next step.
  /// Watchers and whom they saw while a weightier reaction had them busy.
  base::Vector<std::pair<AgentId, AgentId>> noticed_while_busy;

  base::SortedMap<std::string, CustomRule, std::less<>> custom_rules;
  base::SortedSet<Slot> customised;  ///< All whose current order has a custom frame, and some whose order had.

  // Working memory of `react`.
  base::Vector<Event> answering;
  base::Vector<Cue> cues;

  [[nodiscard]] float pace(Slot slot, bool run) const {
    return run ? crowd.traits[slot].run_speed : crowd.traits[slot].walk_speed;
  }
  [[nodiscard]] Point point_at(Slot slot, Vec ground) const { return vector_at(slot, ground); }
  /// The rule sleeps for this long after the current step, and for one step at least.
  void decide_after(Slot slot, double seconds) { decide_at[slot] = crowd.now + 1 + crowd.steps_in(seconds); }

  void keep_unparked(Slot slot) {
    parking.unpark(*this, slot);
    roster[slot].is_aimed_at = true;
  }

  /// Raises `Arrived`, `NoWay` or `Blocked` for the agent's trip.
  void report(Slot slot, WalkState outcome, const Target& target, int waypoint = -1);
};

}  // namespace npc::rules
