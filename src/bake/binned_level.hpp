// A level made ready for voxelising: one list of triangles, binned into square tiles that are baked in turn.
#pragma once

#include "bake/checks.hpp"

#include <glm/common.hpp>

#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace npc::bake {

inline constexpr int tile_side = 64;   ///< Voxels. Some of Recast's steps are quadratic in a tile's corners.
inline constexpr int tile_border = 3;  ///< Voxels of its neighbours that a tile needs, to agree with them at its edge.
inline constexpr std::uint32_t faces_per_box = 12;

struct Face {
  std::array<Vec3, 3> corners{};  ///< From the grid's origin.
  Vec3 normal{0, 0, 0};
  bool is_level = false;  ///< No steeper than a floor may be, whether it looks up or down.
  bool is_walkable = false;
};

struct Grid {
  Position origin{0, 0, 0};
  float voxel_size = 0;
  float voxel_height = 0;
  int height = 0;  ///< Voxels, as are the next two.
  int climb = 0;
  int headroom = 0;
  int tiles_x = 0;
  int tiles_z = 0;
};

/// A floor is rounded up and a ceiling down, which between them take a voxel.
inline int voxels_of_headroom(double body_height, double voxel_height) {
  constexpr double rounding = 1e-3;
  return static_cast<int>(std::ceil(body_height / voxel_height - rounding)) - 1;
}

/// What reaches into one tile or its border.
struct TileContents {
  std::vector<std::uint32_t> triangles{};  ///< Indices of faces.
  std::vector<std::uint32_t> boxes{};      ///< Indices of their first faces.
};

struct BinnedLevel {
  LevelStats stats{};
  Grid grid{};
  std::vector<Face> faces{};
  std::vector<TileContents> tiles{};  ///< Row by row.
};

Result<BinnedLevel> prepare(const Level& level, const Settings& settings);

/// The lowest and the highest corner of a box round some triangles, of which there must be one.
template <class WithCorners>
auto bounds_of(std::span<const WithCorners> triangles) {
  std::pair bounds{triangles.front().corners[0], triangles.front().corners[0]};
  for (const WithCorners& triangle : triangles) {
    for (const auto corner : triangle.corners)
      bounds = {glm::min(bounds.first, corner), glm::max(bounds.second, corner)};
  }
  return bounds;
}

/// Between the game's axes and Recast's, either way.
inline Position swap_up(Position v, Up up) { return up == Up::Y ? v : Position(v.x, v.z, v.y); }

}  // namespace npc::bake
