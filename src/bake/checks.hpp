// Checks a bake's input. Each error names the likely cure.
#pragma once

#include <npc/bake.hpp>

#include <glm/vec3.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace npc::bake {

// What bounds the time and memory of a bake. docs/baking.md lists these.

inline constexpr std::size_t most_triangles = 10'000'000;  ///< A box counts as 12.
inline constexpr double most_columns = 64e6;               ///< Of voxels, seen from above.
inline constexpr double most_voxels_across = 32'768;       ///< Beyond this a float cannot resolve 1/100 of a voxel.
inline constexpr double most_voxels_high = 8'000;          ///< Recast has 13 bits for a height.
inline constexpr double most_coverage = 1e9;               ///< Columns, counted again for each triangle over them.
inline constexpr std::size_t most_tile_entries = 50'000'000;
inline constexpr std::size_t largest_file = std::size_t{512} << 20U;  ///< Bytes, with its buffers.
inline constexpr std::size_t most_face_corners = 1'000;

/// Metres, in Recast's axes: y is up, and x and z are the ground.
using Position = glm::vec<3, double, glm::packed_highp>;

/// Totals over a level's triangles. Areas are square metres.
struct LevelStats {
  Position low{0, 0, 0};
  Position high{0, 0, 0};
  std::size_t triangles = 0;  ///< Not counting degenerate ones.
  double area = 0;
  double facing_up = 0;         ///< Within the slope that can be walked.
  double facing_other_up = 0;   ///< Facing up if y and z were swapped, wound either way.
  double columns_covered = 0;   ///< Counted again for each triangle.
  double turned_up = 0;         ///< Wound face down, but taken for floor.
  Position turned_at{0, 0, 0};  ///< A corner of that, in the game's axes.
  bool may_be_roof = false;     ///< The floor may be the roof of a room that is wound the other way.
  bool may_be_block = false;    ///< It may be the underside of a block that is wound the other way.
};

/// Refuses numbers that are not finite or are out of range, and indices of no vertex.
Result<void> check_input(const Level& level, const Settings& settings);
/// Refuses an empty level, or one that needs too many voxels.
Result<void> check_size(const LevelStats& stats, const Level& level, const Settings& settings);

Error no_floor(const LevelStats& stats, const Level& level, const Settings& settings);
/// Warnings for a level that is within the limits, but seems to have other units, axes or winding.
std::vector<std::string> warnings_about(const LevelStats& stats, const Level& level);

Error refusal(ErrorCode code, std::string_view cause);

// tinyobjloader takes a word that is no number for zero, passes over a keyword that it does not know, and does not say
// which line it is on. So the spelling of vertices and faces is checked before it reads their values.

struct ObjStatements {
  std::string text{};                  ///< The vertices and faces alone, one to a line, with no comments.
  std::vector<std::uint32_t> lines{};  ///< Where each starts in the file, from 1.
  std::string mistake{};               ///< What is wrong with the last of them, if anything.
};

ObjStatements spell_check_obj(std::string_view text);

}  // namespace npc::bake
