// The polygons of all tiles, and how they are sewn into one surface.
#pragma once

#include "bake/scenery.hpp"

#include <array>
#include <cstdint>
#include <map>
#include <vector>

namespace npc::bake {

struct Corner {
  glm::ivec2 column{0, 0};  ///< Voxels from the grid's origin.
  float height = 0;         ///< Metres above it.
};

struct Patch {
  std::vector<std::uint32_t> corners{};
  std::vector<std::array<Vec3, 3>> detail{};  ///< From the grid's origin.
};

/// A side of a patch that lies on the line between two tiles.
struct Hem {
  std::uint32_t patch = 0;
  std::uint32_t low = 0;  ///< The corner that comes first along the line.
  std::uint32_t high = 0;
  /// For each voxel along it, the floor's height in voxels, or -1 where there is no stepping across.
  std::vector<int> heights{};
};

/// Where one tile meets the next.
struct Seam {
  int along = 0;  ///< The component of `Corner::column` that varies.
  std::array<std::vector<Hem>, 2> sides{};
};

struct Patchwork {
  std::vector<Corner> corners{};
  std::vector<Patch> patches{};
  std::map<std::array<int, 3>, Seam> seams{};  ///< By `along`, and the x and z of the second tile.
};

/// Gives the patches on the two sides of each seam the same corners, since the core joins only whole edges.
void sew_seams(Patchwork& work, const Grid& grid);

/// `least_area` is in square voxels.
void drop_small_islands(Patchwork& work, double least_area);

}  // namespace npc::bake
