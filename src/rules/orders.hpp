// Giving orders, setting them aside, and running each agent's rule.
#pragma once

#include "rules/rule.hpp"

namespace npc::rules {

void validate_order(Actor actor, const Order& order, base::Validator& valid);
/// The name of a custom behaviour that the order uses and the cast lacks, or null.
const std::string* missing_behaviour(const Cast& cast, const Order& order);
Order order_of(const Mind& mind);
/// Whether the agent is carrying out exactly this order now.
bool is_live(Actor actor, const Order& order);

void give_order(Actor actor, const Order& order);
void interrupt(Actor actor, const Order& order, int reaction_priority = not_a_reaction);
/// Ends the current order, and takes up the latest that was set aside, or stands.
void end_order(Actor actor);
/// Ends the agent's `PlayerControlled`, even if that is set aside.
void release_from_player(Actor actor);
void edit_patrol(Actor actor, const std::vector<Waypoint>& waypoints);
/// Call after changing the agent's speeds, size or place.
void refit(Actor actor);
/// Ends the orders that aim at something which has just been removed.
void release_aimed_at(Cast& cast, const Target& removed);
/// Sets going again those who had given up at a door that now lets them through.
void heed_opened_ways(Cast& cast);
/// Call after changing obstacles, tiles or links. Those who had no way set off if they have one now.
void heed_changed_ground(Cast& cast);
/// Ends the agent's talk, if it is in one.
void end_talk(Actor actor);

/// Whether the agent is in the one step that it spends at a waypoint with no wait.
bool passes_a_waypoint(const Cast& cast, Slot slot);

/// Runs the rule of each agent that has something to decide.
/// Returns how many there were.
std::uint32_t decide_all(Cast& cast);
/// Tells the rules how the step's trips came out.
void conclude_trips(Cast& cast);

}  // namespace npc::rules
