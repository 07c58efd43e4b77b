// How bodies carry themselves at a passage: where they wait, and which side they keep to.
#pragma once

#include "crowd/surroundings.hpp"

namespace npc::crowd {

/// The velocity of a body that waits its turn: up to the mouth, but out of the way of those who come out.
Vec waiting_velocity(const Crowd& crowd, Slot slot, Vec along_route);

/// Has a body that waits keep its distance from others who do, so that people can walk between them.
/// Well inside a passage, has it back out ahead of those with the turn.
void space_out(Crowd& crowd, Worker& worker, Slot slot, const Surroundings& surroundings);

/// The share of its wanted speed at which a body that has its turn keeps its place in the queue.
double queueing_share(const Crowd& crowd, Slot slot, const Surroundings& surroundings, Vec wanted);

/// The velocity of a body that shares a neck with oncoming traffic: through the right-hand half of it.
Vec lane_velocity(const Crowd& crowd, Slot slot, Vec along_route);

}  // namespace npc::crowd
