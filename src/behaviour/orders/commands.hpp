// What the world's commands do to particular orders. Each is defined in its order's file.
#pragma once

#include "behaviour/runtime/agent_store.hpp"

namespace npc::behaviour {

/// These two count an order that is set aside.
bool has_patrol(Actor actor);
bool is_players(Actor actor);

void edit_patrol(Actor actor, const std::vector<Waypoint>& waypoints);
void steer_player(Actor actor, Vec direction, bool run);
/// Ends the agent's `PlayerControlled`, even if that is set aside.
void release_from_player(Actor actor);
/// Ends the agent's talk, if it is in one.
void end_talk(Actor actor);

/// Call in each step. Stops the leaders of formations who have stragglers, and sends them on again.
void wait_for_stragglers(AgentStore& store);
/// Has none of them wait, until the next such call.
void release_leaders(AgentStore& store);
/// Call before an agent is removed for good. If it leads a formation, another takes over.
void pass_on_lead(Actor leader);
/// Takes an agent that is leaving the world out of its formation.
void leave_formation(Actor actor);
/// Where that order would take the agent. `work` gets what the search has cost.
std::optional<base::Location> best_place(TaskContext self, const Reposition& order, std::uint64_t& work);

/// Lists the agent among `AgentStore::meeters` for each `Meet` in an order, or in all of its own.
void note_meetings(Actor actor, const Order& order);
void note_meetings(Actor actor);
/// Call in each step. Meetings that never took place would otherwise pile up.
void prune_meetings(AgentStore& store);
/// For one at a `Meet`: whether nobody is yet to come.
bool has_everybody_come(Actor actor);

/// What custom rules need of their world.
struct RuleHost {
  const World& world;
  std::function<Agent(Slot)> view;
  std::function<Error(const Error&)> refuse;
};

/// Calls each rule that is not asleep.
void run_custom_rules(AgentStore& store, const RuleHost& host);
/// The names of the custom behaviours that the order uses and the store lacks.
std::vector<std::string> missing_behaviours(const AgentStore& store, const Order& order);

// For an agent that has come from another world, and has just been given its order again.

bool has_talked(Task& task);
void carry_steering(Task& before, Actor actor);
/// Null unless the order is a `Custom` one.
RuleMemory* carry_rule_memory(std::span<Task> before, Actor actor);

}  // namespace npc::behaviour
