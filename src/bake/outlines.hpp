// From a tile's floor voxels to simple outlines.
#pragma once

#include "bake/recast.hpp"

namespace npc::bake {

/// Gives each floor voxel its region too. Null if there are too many regions, or memory runs out.
Owned<rcContourSet> outline_floors(rcContext& context, rcCompactHeightfield& floors);

}  // namespace npc::bake
