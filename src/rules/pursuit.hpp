// Going after another agent, which several behaviours share.
#pragma once

#include "rules/targets.hpp"

namespace npc::rules {

/// The slot of the agent that the target names. If it has been removed, this raises `TargetGone` and stops the body.
std::optional<Slot> find_leader(Actor actor, const Target& target);

/// Metres between centres at which the agent has caught up: `wanted`, or touching if that is further.
float catching_distance(Actor actor, Slot leader, float wanted);

void set_off_after(Actor actor, Slot leader, float wanted_distance, bool run);

/// The same, but the plan waits if the agent has only just had one.
void set_off_again(Actor actor, Slot leader, float wanted_distance, bool run);

/// Plans again when the leader has moved far enough. Call in every step of the trip.
void keep_after(Actor actor, Slot leader);

/// Sets off for a target of any kind, to stop within this many metres of it. Over if the target has gone.
Ending approach(Actor actor, const Target& target, float within, bool run);
/// Keeps that trip up with a target that can move or go. Call from `decide`.
Ending keep_approaching(Actor actor, const Target& target, float within);

}  // namespace npc::rules
