// What a body that is off the grid has to know of those on it. These may be called in parallel.
#pragma once

#include "crowd/crowd.hpp"

namespace npc::crowd {

/// Whether the body could come into the way of a step that is under way, within this many metres.
bool is_near_tile_step(const Crowd& crowd, Slot slot, double metres);
/// Adds to `Worker::limits` the half-planes that keep it out of the way of those.
void limit_by_tile_steps(const Crowd& crowd, Worker& worker, Slot slot, double step_length);

}  // namespace npc::crowd
