// Facing apart from travel. The crowd knows nothing of it: a body turns and walks as it always does, and a gaze only
// stands in for its facing in what the agent senses and what the game is shown.
#pragma once

#include "objects/object_store.hpp"

namespace npc::objects {

/// With no target, it looks ahead again. Negative seconds are for good.
void look_at(ObjectStore& store, Slot slot, const Target& target, double seconds);
/// The same for a moment, unless it has been told to look at something.
void glance_at(ObjectStore& store, Slot slot, const Target& target);
/// For an order that needs the agent's eyes: ends any look at another target than this.
void stop_looking_elsewhere(ObjectStore& store, Slot slot, const Target& target);
/// Turns it at once. A walker goes on its way, and keeps that facing for a moment. A look at a target then goes on.
void set_facing(ObjectStore& store, Slot slot, Vec direction);
/// Call in each step, once the bodies have moved.
void turn_gazes(ObjectStore& store);

}  // namespace npc::objects
