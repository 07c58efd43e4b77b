// Keeping to a place beside another agent that moves, for formations and for packs.
#pragma once

#include "behaviour/runtime/task_context.hpp"

namespace npc::behaviour {

/// Steers the agent for one step towards a place that moves at this velocity, at no more than `top_pace`. Once it
/// is there and the place stands, it stands too. False, with nothing changed, unless it can walk straight there.
bool keep_station(TaskContext self, Slot other, const base::Location& place, Vec velocity, float top_pace);

/// Where a body of the agent's size ends up that walks from a place by this offset, if walls stop it.
nav::Place walk_by(TaskContext self, nav::Place from, Vec offset);

/// The other's place on the agent's own floors, where the agent would fit. Nothing if there is none nearby.
std::optional<nav::Place> place_beside(TaskContext self, Slot other);

}  // namespace npc::behaviour
