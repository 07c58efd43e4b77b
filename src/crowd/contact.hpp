// Keeping bodies out of each other and out of walls, by limiting each move before it is made.
#pragma once

#include "crowd/crowd.hpp"

namespace npc::crowd {

/// A body that is not crowded has room round it for two strides at the speed that it has or intends, and these metres
/// more, in which it can speed up.
inline constexpr float elbow_margin = 0.006F;

/// Whether `allowed_move` would change a move on account of other bodies.
bool is_held_by_bodies(Crowd& crowd, Worker& worker, Slot slot, Vec wanted);

/// The move nearest to the wanted one that walls and bodies allow, with a step out of any overlap added.
Vec allowed_move(Crowd& crowd, Worker& worker, Slot slot, Vec wanted);

}  // namespace npc::crowd
