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

}  // namespace npc::crowd
