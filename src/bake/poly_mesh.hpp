// The polygons of all tiles, and how they are stitched into one surface.
#pragma once

#include "bake/binned_level.hpp"
#include "bake/union_find.hpp"

#include <array>
#include <cstdint>
#include <map>
#include <vector>

namespace npc::bake {

struct Corner {
  glm::ivec2 column{0, 0};  ///< Voxels from the grid's origin.
  float height = 0;         ///< Metres above it.
};

struct Poly {
  std::vector<std::uint32_t> corners{};
  std::vector<std::array<Vec3, 3>> detail{};  ///< From the grid's origin.
};

/// A side of a polygon that lies on the line between two tiles.
struct SeamEdge {
  std::uint32_t poly = 0;
  std::uint32_t low = 0;  ///< The corner that comes first along the line.
  std::uint32_t high = 0;
  /// For each voxel along it, the floor's height in voxels, or -1 where there is no stepping across.
  std::vector<int> heights{};
};

/// Where one tile meets the next.
struct Seam {
  int along = 0;  ///< The component of `Corner::column` that varies.
  std::array<std::vector<SeamEdge>, 2> sides{};
};

/// Voxels of headroom from which a floor counts as under the open sky. Recast has 8 bits for it.
inline constexpr std::size_t open_sky = 250;

/// For each number of voxels of headroom, how many columns of floor have just that.
using Ceilings = std::array<std::uint64_t, open_sky + 1>;

struct PolyMesh {
  Ceilings ceilings{};  ///< Of all that could be floor, however low.
  std::vector<Corner> corners{};
  std::vector<Poly> polys{};
  std::map<std::array<int, 3>, Seam> seams{};  ///< By `along`, and the x and z of the second tile.
};

/// Gives the polygons on the two sides of each seam the same corners, since the core joins only whole edges.
void stitch_seams(PolyMesh& mesh, const Grid& grid);

/// Groups the polygons that are joined by their edges.
UnionFind find_islands(const PolyMesh& mesh);

/// Leaves out each polygon for whose index `is_dropped` says so.
template <class IsDropped>
void drop_polys(PolyMesh& mesh, IsDropped is_dropped) {
  std::vector<Poly> kept;
  for (std::uint32_t poly = 0; poly < mesh.polys.size(); ++poly) {
    if (!is_dropped(poly)) kept.push_back(std::move(mesh.polys[poly]));
  }
  mesh.polys = std::move(kept);
}

/// In square voxels.
double area_of(const PolyMesh& mesh, const Poly& poly);

/// `least_area` is in square voxels.
void drop_small_islands(PolyMesh& mesh, double least_area);

}  // namespace npc::bake
