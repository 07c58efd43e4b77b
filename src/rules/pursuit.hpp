// Going after another agent, which Follow and GoTo share.
#pragma once

#include "rules/rule.hpp"

namespace npc::rules {

/// Complains unless the id names another agent of this world.
void validate_leader(Actor actor, AgentId leader, base::Validator& valid);

/// The slot of the agent that the target names. If it has been removed, this raises `TargetGone` and stops the body.
std::optional<Slot> find_leader(Actor actor, const Target& target);

/// Metres between centres at which the agent has caught up: `wanted`, or touching if that is further.
float catching_distance(Actor actor, Slot leader, float wanted);

void set_off_after(Actor actor, Slot leader, float wanted_distance, bool run);

/// The same, but the plan waits if the agent has only just had one.
void set_off_again(Actor actor, Slot leader, float wanted_distance, bool run);

/// Plans again when the leader has moved far enough. Call in every step of the trip.
void keep_after(Actor actor, Slot leader);

}  // namespace npc::rules
