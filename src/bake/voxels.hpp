// From the faces in a tile to the voxels that can be stood on.
#pragma once

#include "bake/recast.hpp"
#include "bake/scenery.hpp"

namespace npc::bake {

/// `corner` is the low corner of the tile's border, from the grid's origin. The result is measured from there.
/// Null if memory runs out.
Owned<rcCompactHeightfield> find_floors(rcContext& context, const Scenery& scenery, const TileContents& tile,
                                        Vec3 corner);

}  // namespace npc::bake
