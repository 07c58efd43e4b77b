// Walking in another's footsteps, for `Follow::trail`.
#pragma once

#include "behaviour/runtime/task_context.hpp"

namespace npc::behaviour {

/// Where the one in front has been and the agent has yet to go, oldest first. It is empty until the agent has come up
/// behind that one, and again if it loses the trail.
using Footsteps = std::vector<base::Location>;

inline constexpr std::size_t most_footsteps = 1'000;

/// One step of it. False if the agent is not on the trail, and so has to make its own way to the one in front.
bool walk_in_footsteps(TaskContext self, Slot ahead, Footsteps& footsteps, float wanted_distance);

}  // namespace npc::behaviour
