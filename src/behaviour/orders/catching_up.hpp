// Catching up by teleport, for `Follow::teleport_beyond`.
#pragma once

#include "behaviour/runtime/task_context.hpp"

namespace npc::behaviour {

/// Whether it is more than these metres behind, in a straight line or by its route. It looks twice a second.
bool is_left_behind(TaskContext self, Slot leader, float metres);
/// Puts it down behind its leader. False unless that is on a floor, with room nearer than where the agent is.
bool teleport_to_leader(TaskContext self, Slot leader);

}  // namespace npc::behaviour
