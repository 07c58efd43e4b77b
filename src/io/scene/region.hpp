// What a scene can say about where: a point, a polygon or a circle.
#pragma once

#include <npc/map.hpp>

#include <optional>

namespace npc::io {

struct Region {
  Point middle{};
  Polygon outline{};  ///< Empty for a mere point. A circle has one too.
  float radius = 0;   ///< Metres, if it is a circle.
};

Vec2 ground_of(const Point& point, Up up);
std::optional<float> height_of(const Point& point, Up up);
Point point_at(Vec2 ground, std::optional<float> height, Up up);

Bounds extent_of(const Polygon& outline);

/// Its middle is that of the box round it.
Region polygon_region(Polygon outline, std::optional<float> height, Up up);
Region circle_region(const Point& centre, float radius, Up up);

}  // namespace npc::io
