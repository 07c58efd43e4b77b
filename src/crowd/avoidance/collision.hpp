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

/// The same for a body that may also take the room that those `ahead` leave in this step, whose next velocities must be
/// final. Nothing if it overlaps another.
std::optional<Vec> allowed_move_behind(Crowd& crowd, Worker& worker, FileMove move, std::span<const FileMove> ahead);

}  // namespace npc::crowd
