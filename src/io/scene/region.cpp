#include "io/scene/region.hpp"

#include "base/vec.hpp"

#include <cmath>
#include <utility>

namespace npc::io {

Vec2 ground_of(const Point& point, Up up) { return {point.x, point.has_height && up == Up::Y ? point.z : point.y}; }

std::optional<float> height_of(const Point& point, Up up) {
  if (!point.has_height) return std::nullopt;
  return up == Up::Y ? point.y : point.z;
}

Point point_at(Vec2 ground, std::optional<float> height, Up up) {
  if (!height) return ground;
  return up == Up::Y ? Point(ground.x, *height, ground.y) : Point(ground.x, ground.y, *height);
}

Bounds extent_of(const Polygon& outline) {
  base::Box box;
  for (const Vec2 corner : outline) box = joined(box, base::Vec{corner.x, corner.y});
  return {{box.low.x, box.low.y}, {box.high.x, box.high.y}};
}

Region polygon_region(Polygon outline, std::optional<float> height, Up up) {
  const Bounds extent = extent_of(outline);
  return {point_at({(extent.low.x + extent.high.x) / 2, (extent.low.y + extent.high.y) / 2}, height, up),
          std::move(outline)};
}

Region circle_region(const Point& centre, float radius, Up up) {
  // Halving angles takes only square roots, which give the same bits everywhere. Sines do not.
  constexpr std::size_t corners = 32;
  Polygon outline{{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
  while (outline.size() < corners) {
    Polygon finer;
    for (std::size_t i = 0; i < outline.size(); ++i) {
      const Vec2 next = outline[(i + 1) % outline.size()];
      const float x = outline[i].x + next.x;
      const float y = outline[i].y + next.y;
      const float length = std::sqrt(x * x + y * y);
      finer.push_back(outline[i]);
      finer.emplace_back(x / length, y / length);
    }
    outline = std::move(finer);
  }
  const Vec2 middle = ground_of(centre, up);
  for (Vec2& corner : outline) corner = {middle.x + corner.x * radius, middle.y + corner.y * radius};
  return {centre, std::move(outline), radius};
}

}  // namespace npc::io
