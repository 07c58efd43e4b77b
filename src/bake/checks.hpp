// What is wrong with a bake's input, and what the likely cure is.
#pragma once

#include <npc/bake.hpp>

#include <glm/vec3.hpp>

#include <string>
#include <vector>

namespace npc::bake {

/// Metres, in Recast's axes: y is up, and x and z are the ground.
using Position = glm::vec<3, double, glm::packed_highp>;

/// What a level's triangles add up to. Areas are square metres.
struct Survey {
  Position low{0, 0, 0};
  Position high{0, 0, 0};
  std::size_t triangles = 0;  ///< Not counting degenerate ones.
  double area = 0;
  double facing_up = 0;  ///< Within the slope that can be walked.
  double facing_down = 0;
  double facing_other_up = 0;  ///< Were z up in place of y, or the reverse.
  double columns_covered = 0;  ///< Counted again for each triangle.
};

/// Numbers that are not finite or are out of range, and indices of no vertex.
Result<void> check_input(const Level& level, const Settings& settings);
/// A level with nothing in it, or one that needs too many voxels.
Result<void> check_size(const Survey& survey, const Level& level, const Settings& settings);

Error no_floor(const Survey& survey, const Level& level, const Settings& settings);
/// Signs that a level which is within the limits has other units or another axis up.
std::vector<std::string> doubts_about(const Survey& survey, const Level& level);

Error refusal(ErrorCode code, std::string_view cause);

}  // namespace npc::bake
