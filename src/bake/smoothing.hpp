// Straightens the staircases that voxels make of slanting walls.
#pragma once

#include "bake/recast.hpp"

namespace npc::bake {

/// Drops corners from an exact outline. It only ever takes floor away: Recast's own simplifier strays to both sides,
/// which on a floor that has not been shrunk would put bodies into walls, and open holes in thin ones.
void smooth_walls(rcContour& contour);

}  // namespace npc::bake
