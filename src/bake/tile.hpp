// The steps that bake one tile.
#pragma once

#include "bake/poly_mesh.hpp"
#include "bake/recast.hpp"

#include <optional>
#include <tuple>

namespace npc::bake {

struct TilePolygons {
  Owned<rcPolyMesh> mesh;
  Owned<rcPolyMeshDetail> detail;
};

/// By tile, and a hash of the floor voxels that they were made from. Most tiles are the same for every headroom, and
/// making polygons is most of the work.
using KnownTiles = std::map<std::tuple<int, int, std::size_t>, std::optional<TilePolygons>>;

/// Runs the steps below, and adds the tile's floor to `result`.
Result<void> bake_tile(const BinnedLevel& binned, const TileContents& contents, glm::ivec2 tile, KnownTiles& known,
                       PolyMesh& result);

/// `corner` is the low corner of the tile's border, from the grid's origin. The result is measured from there.
/// Null if memory runs out. It adds the tile's own to `ceilings`.
Owned<rcCompactHeightfield> find_floors(rcContext& context, const BinnedLevel& binned, const TileContents& tile,
                                        Vec3 corner, Ceilings& ceilings);

/// Partitions the floor voxels into regions, which it stores in them, and traces their contours. Null if there are too
/// many regions, or memory runs out.
Owned<rcContourSet> build_contours(rcContext& context, rcCompactHeightfield& floors);

/// Simplifies an exact contour, and only ever takes floor away. Recast's own simplifier errs to both sides, which on a
/// floor that is not eroded would put bodies into walls, and open holes in thin ones.
void simplify_walls(rcContour& contour);

}  // namespace npc::bake
