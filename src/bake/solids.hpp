// Triangles have no inside, so the ground that runs under a pillar or a wall comes out of the voxels as floor.
#pragma once

#include "bake/poly_mesh.hpp"

namespace npc::bake {

/// Drops each island that lies wholly inside solids, on ground that carries on outside them.
void drop_floors_in_solids(PolyMesh& mesh, const BinnedLevel& level);

}  // namespace npc::bake
