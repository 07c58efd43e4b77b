// For drawing: lays the mesh over the heights, which its own triangles know nothing of.
#pragma once

#include "nav/mesh.hpp"

#include <vector>

namespace npc::nav {

/// Triangles that cover one of the mesh and follow the floor. It stays whole where the floor under it is a plane.
std::vector<Facet> draped(const Mesh& mesh, TriangleId triangle);

}  // namespace npc::nav
