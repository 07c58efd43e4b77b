// Calls each task's hooks when something has happened.
#pragma once

#include "behaviour/runtime/agent_store.hpp"

namespace npc::behaviour {

/// Has those judge their conditions again for whom anything that they read may have changed.
void review_due_conditions(AgentStore& store);
/// Calls `on_tick` of each task that is due, and returns how many there were.
std::uint32_t tick_due_tasks(AgentStore& store);
/// Tells the tasks how their trips came out.
void report_trip_ends(AgentStore& store);
/// Call after changing the agent's speeds, size or place.
void report_body_change(Actor actor);
/// Ends the orders that aim at something which has just been removed.
void report_removal(AgentStore& store, const Target& removed);
/// Sets going again those who had given up at a door or a link that now lets them through.
void report_opened_ways(AgentStore& store);
/// Call after changing obstacles, tiles or links. Those who had no way set off if they have one now.
void report_changed_ground(AgentStore& store);

}  // namespace npc::behaviour
