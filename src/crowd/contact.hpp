// Keeping bodies out of each other and out of walls, by limiting each move before it is made.
#pragma once

#include "crowd/crowd.hpp"

namespace npc::crowd {

/// The move nearest to the wanted one that walls and bodies allow, with a step out of any overlap added.
Vec allowed_move(Crowd& crowd, Slot slot, Vec wanted);

}  // namespace npc::crowd
