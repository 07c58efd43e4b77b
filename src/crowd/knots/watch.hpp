// Notices a trip that gains no ground, whether the body stands still or is driven to and fro.
#pragma once

#include "crowd/crowd.hpp"

namespace npc::crowd {

/// Whether the body's trip is now bound for somewhere quite different.
bool has_goal_moved(const Crowd& crowd, Slot slot, Vec before);

/// Asks for another plan for a body, as soon as may be.
void note_dropped_plan(Crowd& crowd, Slot slot, Step since);

}  // namespace npc::crowd
