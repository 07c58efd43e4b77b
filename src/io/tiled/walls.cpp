#include "io/tiled/walls.hpp"

#include "io/scene/level.hpp"

#include <fmt/format.h>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

namespace npc::io::tiled {
namespace {

constexpr double line_thickness = 0.01;  // Metres: the least that a map is sure to keep.
constexpr double hair = 1e-6;            // Cells: what rounding leaves of a difference that should be none.

/// Keeps the side of a line where `sign * (corner[axis] - edge)` is not negative (Sutherland and Hodgman).
std::vector<Pair> clipped(const std::vector<Pair>& corners, int axis, double edge, double sign) {
  std::vector<Pair> kept;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Pair from = corners[i];
    const Pair to = corners[(i + 1) % corners.size()];
    const bool is_inside = sign * (from[axis] - edge) >= 0;
    if (is_inside) kept.push_back(from);
    if (is_inside == (sign * (to[axis] - edge) >= 0)) continue;
    kept.push_back(from + (to - from) * ((edge - from[axis]) / (to[axis] - from[axis])));
    kept.back()[axis] = edge;
  }
  return kept;
}

bool is_near(Pair a, Pair b) { return std::abs(a.x - b.x) < hair && std::abs(a.y - b.y) < hair; }

std::vector<Pair> rectangle(Pair low, Pair high) { return {low, {high.x, low.y}, high, {low.x, high.y}}; }

}  // namespace

bool is_whole_cell(const Outline& outline) {
  const std::vector<Pair>& corners = outline.corners;
  if (!outline.is_closed || corners.size() != 4 || !is_near(corners[0] + corners[2], {1, 1})) return false;
  return std::ranges::all_of(rectangle({0, 0}, {1, 1}), [&](Pair wanted) {
    return std::ranges::any_of(corners, [&](Pair corner) { return is_near(corner, wanted); });
  });
}

Walls::Walls(CellBox bounds, const MapOptions& options)
    : bounds_(bounds), options_(options), blocked_(bounds.count()) {}

void Walls::add_square(Pair low) {
  const Pair nearest = glm::floor(low + 0.5);
  if (!is_near(low, nearest)) return add({rectangle(low, low + 1.0), true});
  const Pair cell = nearest - Pair(bounds_.x, bounds_.y);
  if (cell.x < 0 || cell.y < 0 || cell.x >= bounds_.width || cell.y >= bounds_.height) return;
  blocked_[static_cast<std::size_t>(cell.y * bounds_.width + cell.x)] = 1;
}

void Walls::add(const Outline& outline, Pair shift) {
  corners_ += std::max<std::size_t>(outline.corners.size() * (outline.is_closed ? 1 : 4), 1);
  if (is_full()) return;
  std::vector<Pair> corners = outline.corners;
  for (Pair& corner : corners) corner += shift;
  if (outline.is_closed) return add_polygon(std::move(corners));
  for (std::size_t i = 1; i < corners.size(); ++i) {
    if (is_near(corners[i - 1], corners[i])) continue;
    // Each piece overshoots its ends, so that joints are closed.
    const Pair along = glm::normalize(corners[i] - corners[i - 1]) * (line_thickness / 2 / options_.tile_size);
    const Pair across(-along.y, along.x);
    const Pair from = corners[i - 1] - along;
    const Pair to = corners[i] + along;
    add_polygon({from - across, to - across, to + across, from + across});
  }
}

void Walls::close_sides(std::span<const Pair> corners, Sides sides) {
  const Pair middle = (corners[0] + corners[2]) / 2.0;
  const Pair low(bounds_.x, bounds_.y);
  const Pair high = low + Pair(bounds_.width, bounds_.height);
  const double scale = options_.tile_size;
  // One past the limit is enough for the map to refuse them.
  for (std::size_t side = 0; side < sides.size() && one_ways_.size() <= limits::one_way_edges; ++side) {
    const Pair from = glm::clamp(corners[side], low, high) * scale;
    const Pair to = glm::clamp(corners[(side + 1) % sides.size()], low, high) * scale;
    if (!sides[side] || glm::distance(from, to) < line_thickness) continue;
    const Pair across = glm::normalize(Pair(from.y - to.y, to.x - from.x));
    one_ways_.push_back({from, to, glm::dot(across, from - middle * scale) > 0 ? across : -across});
  }
}

void Walls::add_polygon(std::vector<Pair> corners) {
  // What strays far outside would be past the limit on coordinates.
  const Pair low(bounds_.x, bounds_.y);
  const Pair high = low + Pair(bounds_.width, bounds_.height);
  for (int axis = 0; axis < 2; ++axis) corners = clipped(clipped(corners, axis, low[axis], 1), axis, high[axis], -1);
  if (corners.size() < 3) return;
  Polygon& polygon = polygons_.emplace_back();
  for (const Pair corner : corners) polygon.emplace_back(glm::clamp(corner, low, high) * double{options_.tile_size});
}

void Walls::add_cells_as_polygons() {
  auto next = blocked_.begin();
  for (int y = 0; y < bounds_.height && !is_full(); ++y) {
    const auto row = next;
    const auto end = row + bounds_.width;
    while ((next = std::find(next, end, 1)) != end) {
      const Pair low(next - row, y);
      next = std::find(next, end, 0);
      add({rectangle(low, Pair(next - row, y + 1)), true}, Pair(bounds_.x, bounds_.y));
    }
  }
}

Result<Map> Walls::build() {
  const float scale = options_.tile_size;
  if (!is_full() && polygons_.empty() && bounds_.x == 0 && bounds_.y == 0) {
    TileMapDef tiles{.width = bounds_.width,
                     .height = bounds_.height,
                     .tile_size = scale,
                     .blocked = std::move(blocked_),
                     .up = options_.up,
                     .elevation = options_.elevation,
                     .one_way = std::move(one_ways_)};
    paint_terrain(tiles, options_.terrain);
    return Map::from_tiles(tiles);
  }
  add_cells_as_polygons();
  if (is_full()) {
    return Error{ErrorCode::LimitExceeded,
                 fmt::format("the collision shapes have too many corners; the limit is {}", limits::map_corners)};
  }
  const Pair low(bounds_.x, bounds_.y);
  const Pair high = low + Pair(bounds_.width, bounds_.height);
  return Map::from_shapes({.floors = {box(low * double{scale}, high * double{scale})},
                           .walls = std::move(polygons_),
                           .up = options_.up,
                           .elevation = options_.elevation,
                           .terrain = options_.terrain,
                           .one_way = std::move(one_ways_),
                           .tile_size = scale});
}

}  // namespace npc::io::tiled
