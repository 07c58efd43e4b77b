// Keeping bodies out of each other and out of walls, by limiting each move before it is made.
#pragma once

#include "crowd/crowd.hpp"

namespace npc::crowd {

/// A body that is not crowded has clear space for two steps at its present or intended speed, plus this many metres in
/// which to speed up.
inline constexpr float contact_margin = 0.006F;

/// Whether `allowed_move` would change a move on account of other bodies.
bool is_held_by_bodies(Crowd& crowd, Worker& worker, Slot slot, Vec wanted);

/// The move nearest to the wanted one that walls and bodies allow, with a step out of any overlap added.
Vec allowed_move(Crowd& crowd, Worker& worker, Slot slot, Vec wanted);

/// Call between deciding and moving. Half of each gap is little when steps are long, so a queue would walk slower the
/// fewer steps a second there are. This tries each held move again, from the front of its queue back, with all the room
/// that the neighbours' final moves leave.
void close_up(Crowd& crowd);

}  // namespace npc::crowd
