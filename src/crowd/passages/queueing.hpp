// How bodies move at a passage: where they wait, and which side they keep to.
#pragma once

#include "crowd/avoidance/neighbour_scan.hpp"

namespace npc::crowd {

/// The velocity of a body that waits its turn: up to the mouth, but out of the way of those who come out.
Vec waiting_velocity(const Crowd& crowd, Slot slot, Vec along_route);

/// Sets `YieldState::spacing`. A waiting body keeps its distance from others who wait, so that people can pass between
/// them. Well inside a passage, it backs out ahead of those with the turn.
void space_out(Crowd& crowd, Worker& worker, Slot slot, const NeighbourSet& nearby);

/// The share of its preferred speed at which a body that has its turn keeps its headway in the queue.
double queueing_share(const Crowd& crowd, Slot slot, const NeighbourSet& nearby, Vec preferred);

}  // namespace npc::crowd
