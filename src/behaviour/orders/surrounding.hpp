// How those who chase one quarry share it: by turns, if only so many may strike, and from all sides.
#pragma once

#include "behaviour/runtime/task_context.hpp"

namespace npc::behaviour {

/// Whether the agent may strike now. If not, and it is ready to, it waits in line. Call in each step of a hunt.
bool has_turn(TaskContext self, objects::PackMember& own, int most_attackers, bool is_ready);

/// Where the agent belongs on its ring of this radius, from the quarry, or the next step round to there. Nothing if it
/// has the quarry to itself, or the ring is full.
std::optional<Vec> place_on_ring(TaskContext self, const objects::PackMember& own, Slot quarry, double radius);

}  // namespace npc::behaviour
