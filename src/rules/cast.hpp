// The agents of a world, and what their rules have to work with.
#pragma once

#include "crowd/crowd.hpp"
#include "rules/roster.hpp"
#include "rules/tasks.hpp"

#include <npc/events.hpp>

#include <vector>

namespace npc::rules {

struct Cast {
  crowd::Crowd crowd;
  Roster roster;
  Up up = Up::Z;
  std::vector<Mind> minds{};
  std::vector<Behaviour> behaviours{};
  std::vector<Step> decide_at{};  ///< The step in which each rule next has something to decide.
  std::vector<Event> raised{};    ///< For the world to deliver.

  [[nodiscard]] float pace(Slot slot, bool run) const {
    return run ? crowd.traits[slot].run_speed : crowd.traits[slot].walk_speed;
  }
  [[nodiscard]] Point point_at(Slot slot, Vec ground) const {
    return base::game_vector(ground, crowd.bodies[slot].height, up);
  }
  /// The rule sleeps for this long after the current step, and for one step at least.
  void decide_after(Slot slot, double seconds) { decide_at[slot] = crowd.now + 1 + crowd.steps_in(seconds); }

  template <class E>
  void raise(Slot slot, E event) {
    event.agent = roster.id_of(slot);
    event.user_data = roster[slot].user_data;
    raised.emplace_back(event);
  }
  /// Raises `Arrived`, `NoWay` or `Blocked` for the agent's trip.
  void report(Slot slot, WalkState outcome, const Target& target, int waypoint = -1);
};

}  // namespace npc::rules
