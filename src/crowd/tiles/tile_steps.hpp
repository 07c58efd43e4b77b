// Moving the bodies that are on the grid. In each of the world's steps, those who stand on a middle choose their next
// step, in order of right of way, and then all who have one under way go on.
#pragma once

#include "crowd/tiles/tile_route.hpp"

namespace npc::crowd {

void move_tile_walkers(Crowd& crowd);

/// Sets off at a pace, unless somebody is in the way, who is then returned. Behind one who is leaving the tile, the
/// step may take up to `stretch` times as long.
std::optional<Obstruction> try_step(Crowd& crowd, Slot slot, Direction direction, float pace, double stretch = 1);
/// Sets off whoever is there, to take at least so many of the world's steps.
void begin_step(Crowd& crowd, Slot slot, Direction direction, float pace, std::uint32_t least_steps = 0);

/// The stride of a coarse body: walks it along its route for these seconds, but no more than `most` metres. Returns the
/// seconds that are left.
double stride_on_tiles(Crowd& crowd, Slot slot, double seconds, double most);

// In tile_steering.cpp.

/// Call when the player's direction may have changed.
void note_steering(Crowd& crowd, Slot slot, float turn_seconds);
void take_steered_step(Crowd& crowd, Slot slot);

}  // namespace npc::crowd
