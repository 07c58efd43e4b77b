#include "bake/heights.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

namespace npc::bake {
namespace {

/// Nothing if the point is more than `reach` outside the face, seen from above.
std::optional<double> height_on(const Face& face, Vec3 point, double reach) {
  std::array<Position, 3> arms{};
  for (std::size_t i = 0; i < 3; ++i) arms[i] = Position(face.corners[i]) - Position(point.x, 0, point.z);
  for (const int axis : {0, 2}) {
    const auto [low, high] = std::minmax({arms[0][axis], arms[1][axis], arms[2][axis]});
    if (low > reach || high < -reach) return std::nullopt;
  }
  std::array<double, 3> weights{};
  for (std::size_t i = 0; i < 3; ++i) {
    const Position& a = arms[(i + 1) % 3];
    const Position& b = arms[(i + 2) % 3];
    weights[i] = a.x * b.z - a.z * b.x;
  }
  const double total = weights[0] + weights[1] + weights[2];
  if (total == 0) return std::nullopt;
  double height = 0;
  for (std::size_t i = 0; i < 3; ++i) {
    const Position side = arms[(i + 1) % 3] - arms[(i + 2) % 3];
    if ((total > 0 ? weights[i] : -weights[i]) < -reach * std::hypot(side.x, side.z)) return std::nullopt;
    height += arms[i].y * weights[i] / total;
  }
  return height;
}

}  // namespace

TrueHeights::TrueHeights(const Scenery& scenery, const TileContents& tile) : grid_(scenery.grid) {
  const auto add = [&](std::uint32_t index) {
    if (scenery.faces[index].is_walkable) floors_.push_back(&scenery.faces[index]);
  };
  for (const std::uint32_t index : tile.triangles) add(index);
  for (const std::uint32_t first : tile.boxes) {
    for (std::uint32_t side = 0; side < faces_per_box; ++side) add(first + side);
  }
}

float TrueHeights::under(Vec3 point) const {
  // The voxel may belong to the next step of a stair, or have been raised by something low that lies on the floor.
  const double lowest = point.y - static_cast<double>(grid_.climb + 2) * grid_.voxel_height;
  const double highest = point.y + 2.0 * grid_.voxel_height;
  for (const double reach : {grid_.voxel_size / 50.0, double{grid_.voxel_size}}) {
    std::optional<double> best;
    for (const Face* face : floors_) {
      const std::optional<double> height = height_on(*face, point, reach);
      if (height && *height >= lowest && *height <= highest && (!best || *height > *best)) best = height;
    }
    if (best) return static_cast<float>(*best);
  }
  return point.y - grid_.voxel_height / 2;
}

}  // namespace npc::bake
