#pragma once

#include "support/boxes.hpp"

#include <npc/bake.hpp>

namespace npc::test {

/// Boxes on rolling ground, as a 3D level. Their corners have to lie on whole multiples of `Hills::cell`.
struct Hills {
  static constexpr int cell = 2;

  Boxes boxes;

  /// Slopes reach about 14 degrees.
  static float height_at(Vec2 point) { return 2 * std::sin(point.x / 9) * std::cos(point.y / 13); }

  /// A wall is a hole in the ground.
  [[nodiscard]] bake::Level level(Up up) const {
    bake::Level triangles{.up = up};
    const glm::ivec2 cells((boxes.floor.high - boxes.floor.low) / float{cell});
    for (int i = 0; i < cells.x * cells.y; ++i) {
      const Vec2 low = boxes.floor.low + Vec2(cell * glm::ivec2(i % cells.x, i / cells.x));
      const auto covers = [&](const Rectangle& wall) {
        return wall.low.x <= low.x && low.x < wall.high.x && wall.low.y <= low.y && low.y < wall.high.y;
      };
      if (std::ranges::any_of(boxes.walls, covers)) continue;
      for (const Vec2 corner : {Vec2(0, 0), {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}}) {
        // With y up, the same order of corners would face down.
        const Vec2 point = low + float{cell} * (up == Up::Z ? corner : Vec2(corner.y, corner.x));
        const float height = height_at(point);
        triangles.indices.push_back(static_cast<std::uint32_t>(triangles.vertices.size()));
        triangles.vertices.push_back(up == Up::Z ? Vec3(point, height) : Vec3(point.x, height, point.y));
      }
    }
    return triangles;
  }

  [[nodiscard]] Map map() const { return bake::to_map(level(Up::Z)).value(); }
};

}  // namespace npc::test
