// What bounds the time and memory of a bake. docs/baking.md lists these.
#pragma once

#include <cstddef>

namespace npc::bake {

inline constexpr std::size_t most_triangles = 10'000'000;  ///< A box counts as 12.
inline constexpr double most_columns = 64e6;               ///< Of voxels, seen from above.
inline constexpr double most_voxels_across = 32'768;       ///< Beyond this a float cannot tell a hundredth of one.
inline constexpr double most_voxels_high = 8'000;          ///< Recast has 13 bits for a height.
inline constexpr double most_coverage = 1e9;               ///< Columns, counted again for each triangle over them.
inline constexpr std::size_t most_tile_entries = 50'000'000;
inline constexpr std::size_t largest_obj = std::size_t{512} << 20U;  ///< Bytes.
inline constexpr std::size_t most_face_corners = 1'000;

}  // namespace npc::bake
