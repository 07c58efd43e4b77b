#include "bake/checks.hpp"

#include "base/validate.hpp"

#include <npc/limits.hpp>

#include <fmt/format.h>
#include <glm/common.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace npc::bake {
namespace {

struct Range {
  const char* name;
  float value;
  float least;
  float most;
  const char* unit;
};

std::string text_of(Vec3 v) { return fmt::format("({}, {}, {})", v.x, v.y, v.z); }

Error invalid(std::string_view cause) { return refusal(ErrorCode::InvalidArgument, cause); }

Result<void> check_settings(const Level& level, const Settings& settings) {
  std::vector<Range> ranges{{"scale", level.scale, 1e-6F, 1e6F, "m to a unit"},
                            {"max_slope", settings.max_slope, 0, 1.4836F, "radians (85 degrees)"},
                            {"voxel_size", settings.voxel_size, 0.01F, 10, "m"},
                            {"voxel_height", settings.voxel_height, 0.005F, 10, "m"},
                            {"headroom", settings.headroom, 3 * settings.voxel_height, 250 * settings.voxel_height,
                             "m (3 to 250 times voxel_height)"},
                            {"step_height", settings.step_height, 0, settings.headroom, "m (the headroom)"},
                            {"smallest_island", settings.smallest_island, 0, 1e8F, "square metres"},
                            {"max_drop", settings.max_drop, 0, limits::body_height, "m"},
                            {"max_jump", settings.max_jump, 0, 20, "m"}};
  if (settings.body_heights.size() > limits::other_heights) {
    return refusal(ErrorCode::LimitExceeded, fmt::format("there are {} body_heights; the limit is {}",
                                                         settings.body_heights.size(), limits::other_heights));
  }
  for (const float height : settings.body_heights)
    ranges.push_back({"one of body_heights", height, 0, 250 * settings.voxel_height, "m (250 times voxel_height)"});
  for (const Range& range : ranges) {
    if (range.value >= range.least && range.value <= range.most) continue;
    return invalid(fmt::format("{} is {}; it must be from {:g} to {:g} {}", range.name, range.value, range.least,
                               range.most, range.unit));
  }
  if (level.up != Up::Y && level.up != Up::Z) return invalid("up must be Up::Y or Up::Z");
  return {};
}

std::string units_hint(const Level& level) {
  return level.scale == 1 ? "If it is modelled in centimetres, set scale to 0.01."
                          : fmt::format("Check the scale, which is {}; centimetres need 0.01.", level.scale);
}

/// Empty unless the level is broadest and flattest with the other axis up.
std::string axis_hint(const LevelStats& stats, const Level& level) {
  const Position size = stats.high - stats.low;
  if (stats.facing_other_up <= 2 * stats.facing_up || (stats.facing_up > 0 && size.y <= size.z)) return {};
  const char other = level.up == Up::Y ? 'Z' : 'Y';
  return fmt::format("The up axis may be wrong: {:.0f} square metres face {}, so if the level is {}-up, set up to {}.",
                     stats.facing_other_up, other, other, other);
}

std::string size_of(const LevelStats& stats) {
  const Position size = stats.high - stats.low;
  return fmt::format("the level is {:.5g} x {:.5g} m and {:.5g} m high", size.x, size.z, size.y);
}

}  // namespace

Error refusal(ErrorCode code, std::string_view cause) { return {code, fmt::format("bake: {}", cause)}; }

Result<void> check_input(const Level& level, const Settings& settings) {
  if (Result<void> sound = check_settings(level, settings); !sound) return sound;
  if (level.indices.size() % 3 != 0) {
    return invalid(fmt::format("there are {} indices; each triangle needs three", level.indices.size()));
  }
  if (const std::size_t count = level.indices.size() / 3 + 12 * level.boxes.size(); count > most_triangles) {
    return refusal(ErrorCode::LimitExceeded,
                   fmt::format("there are {} triangles, at 12 to a box; the limit is {}", count, most_triangles));
  }
  for (std::size_t i = 0; i < level.vertices.size(); ++i) {
    if (base::is_finite(level.vertices[i])) continue;
    return invalid(fmt::format("vertices[{}] is {}; it must be finite", i, text_of(level.vertices[i])));
  }
  for (std::size_t i = 0; i < level.indices.size(); ++i) {
    if (level.indices[i] < level.vertices.size()) continue;
    return invalid(fmt::format("indices[{}] is {}, which is out of range; there are {} vertices, counted from 0", i,
                               level.indices[i], level.vertices.size()));
  }
  for (std::size_t i = 0; i < level.boxes.size(); ++i) {
    const Box& one = level.boxes[i];
    if (base::is_finite(one.low) && base::is_finite(one.high) && base::is_finite(one.rotation)) continue;
    return invalid(fmt::format("boxes[{}] is {} to {}, turned by {}; all must be finite", i, text_of(one.low),
                               text_of(one.high), text_of(one.rotation)));
  }
  return {};
}

Result<void> check_size(const LevelStats& stats, const Level& level, const Settings& settings) {
  if (stats.triangles == 0)
    return invalid("there is no walkable surface: the level has no triangle or box with any area");
  const auto too_large = [&](std::string_view cause, std::string_view cure) {
    return refusal(ErrorCode::LimitExceeded, fmt::format("{}. {} Otherwise {}.", cause, units_hint(level), cure));
  };
  const Position voxels =
      (stats.high - stats.low) / Position(settings.voxel_size, settings.voxel_height, settings.voxel_size);
  const double excess =
      std::max(std::sqrt(voxels.x * voxels.z / most_columns), std::max(voxels.x, voxels.z) / most_voxels_across);
  const auto enough = [](double size) { return std::ceil(size * 100) / 100; };
  if (excess > 1) {
    return too_large(
        fmt::format("{}, which needs a voxel grid of {:.0f} x {:.0f}; the limit is {:.0f} columns, and {} on a side",
                    size_of(stats), voxels.x, voxels.z, most_columns, most_voxels_across),
        fmt::format("raise voxel_size to {:g}, or leave out distant scenery", enough(settings.voxel_size * excess)));
  }
  if (voxels.y > most_voxels_high) {
    return too_large(fmt::format("{}, which needs a voxel grid {:.0f} high; the limit is {}", size_of(stats), voxels.y,
                                 most_voxels_high),
                     fmt::format("check the up axis, or raise voxel_height to {:g}",
                                 enough(settings.voxel_height * voxels.y / most_voxels_high)));
  }
  const Position reach = glm::max(glm::abs(stats.low), glm::abs(stats.high));
  if (const double farthest = std::max({reach.x, reach.y, reach.z}); farthest > limits::coordinate) {
    return too_large(
        fmt::format("the level reaches {:.6g} m from the origin; the limit is {} m", farthest, limits::coordinate),
        "move it nearer");
  }
  if (stats.columns_covered > most_coverage) {
    return too_large(
        fmt::format(
            "the triangles lie over each other so much that they cover {:.0f} columns of voxels; the limit is {:.0f}",
            stats.columns_covered, most_coverage),
        "raise voxel_size, or bake simpler geometry");
  }
  return {};
}

Error no_floor(const LevelStats& stats, const Level& level, const Settings& settings) {
  std::string cause = "there is no walkable surface: ";
  if (stats.facing_up == 0) {
    cause += fmt::format("nothing faces up to within max_slope ({:.3g} radians).", settings.max_slope);
  } else {
    cause += fmt::format(
        "{}, and no floor in it has {} m of headroom over {} square metres (smallest_island). Check its scale.",
        size_of(stats), settings.headroom, settings.smallest_island);
  }
  if (const std::string hint = axis_hint(stats, level); !hint.empty()) cause += " " + hint;
  return invalid(cause);
}

std::vector<std::string> warnings_about(const LevelStats& stats, const Level& level) {
  std::vector<std::string> warnings;
  if (const std::string hint = axis_hint(stats, level); !hint.empty()) warnings.push_back(hint);
  if (stats.turned_up > 0) {
    warnings.push_back(
        fmt::format("The winding seems to be reversed: {:.5g} square metres that face down are taken for floor, as at "
                    "({:.2f}, {:.2f}, {:.2f}).",
                    stats.turned_up, stats.turned_at.x, stats.turned_at.y, stats.turned_at.z));
  }
  if (stats.may_be_roof && !level.is_clockwise) {
    warnings.emplace_back(
        "The level is taken for a solid block, with the floor on top. If it is a room that is wound clockwise, set "
        "is_clockwise (npc-sim: --clockwise).");
  }
  if (stats.may_be_block && !level.is_clockwise) {
    warnings.emplace_back(
        "The level is taken for a sealed room, with the floor inside. If it is a solid block that is wound clockwise, "
        "set is_clockwise (npc-sim: --clockwise).");
  }
  // A room that is small enough to pass the limits in centimetres is still very tall, with huge triangles.
  constexpr double tall = 150;
  constexpr double huge_triangle = 1'000;
  if (stats.high.y - stats.low.y > tall && stats.area > huge_triangle * static_cast<double>(stats.triangles)) {
    warnings.push_back(fmt::format("The scale may be wrong: {}. {}", size_of(stats), units_hint(level)));
  }
  return warnings;
}

}  // namespace npc::bake
