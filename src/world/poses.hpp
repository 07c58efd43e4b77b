// The gait and the facing that an agent is drawn with. Both depend on the steps before, which `crowd::Pose` remembers.
// The simulation never reads them.
//
// A pose is brought up to date only as the next step begins. Until then what is shown follows from the pose and the
// body as it is, so an agent that arrives and is sent on at once never breaks its stride.
#pragma once

#include "behaviour/runtime/agent_store.hpp"

namespace npc::world {

Gait gait_of(const behaviour::AgentStore& store, crowd::Slot slot);
/// Between its facings before and after the latest step, which are at a `blend` of 0 and 1.
base::Vec drawn_facing(const crowd::Crowd& crowd, crowd::Slot slot, double blend);

/// Call before a step.
void remember_poses(behaviour::AgentStore& store);
/// Call after its bodies have moved. Those that only coasted or slept cost nothing.
void note_changing_poses(crowd::Crowd& crowd);

}  // namespace npc::world
