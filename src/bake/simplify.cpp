// Straightens the staircases that voxels make of slanting walls.
#include "bake/tile.hpp"

#include <glm/vec2.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <tuple>
#include <vector>

namespace npc::bake {
namespace {

/// Voxels. The staircase of a straight wall is up to the square root of two deep.
constexpr double deepest_hollow = 1.5;

struct ContourVertex {
  glm::ivec2 at;
  int height = 0;
  int beyond = 0;  ///< The region across the side that starts here, or 0 for a wall.
};

/// Negative if `c` is on the floor's side of the line from `a` to `b`.
int twice_area(glm::ivec2 a, glm::ivec2 b, glm::ivec2 c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

int dot_of(glm::ivec2 a, glm::ivec2 b) { return a.x * b.x + a.y * b.y; }

double gap_squared(glm::ivec2 point, glm::ivec2 a, glm::ivec2 b) {
  if (dot_of(point - a, b - a) <= 0) return dot_of(point - a, point - a);
  if (dot_of(point - b, a - b) <= 0) return dot_of(point - b, point - b);
  const double area = twice_area(a, b, point);
  return area * area / dot_of(b - a, b - a);
}

/// Douglas and Peucker's method, with no tolerance on the floor's side. Appends what is kept, less the last corner.
void simplify_stretch(std::span<const ContourVertex> wall, std::vector<ContourVertex>& kept) {
  const glm::ivec2 from = wall.front().at;
  const glm::ivec2 to = wall.back().at;
  std::size_t jutting = 0;
  std::size_t hollow = 0;
  int most_jut = 0;
  double most_depth = deepest_hollow * deepest_hollow;
  for (std::size_t i = 1; i + 1 < wall.size(); ++i) {
    if (const int jut = -twice_area(from, to, wall[i].at); jut > most_jut) {
      most_jut = jut;
      jutting = i;
    }
    if (const double depth = gap_squared(wall[i].at, from, to); depth > most_depth) {
      most_depth = depth;
      hollow = i;
    }
  }
  const std::size_t split = jutting != 0 ? jutting : hollow;
  if (split == 0) {
    kept.push_back(wall.front());
    return;
  }
  simplify_stretch(wall.first(split + 1), kept);
  simplify_stretch(wall.subspan(split), kept);
}

/// Whether the ring runs clockwise, and neither crosses nor touches itself.
bool is_simple(std::span<const ContourVertex> ring) {
  const auto at = [&](std::size_t index) { return ring[index % ring.size()].at; };
  const auto parts = [](glm::ivec2 a, glm::ivec2 b, glm::ivec2 c, glm::ivec2 d) {
    return twice_area(a, b, c) * twice_area(a, b, d) < 0;
  };
  int area = 0;
  for (std::size_t i = 0; i < ring.size(); ++i) {
    area += twice_area({0, 0}, at(i), at(i + 1));
    for (std::size_t j = i + 2; j < i + ring.size(); ++j) {
      const bool crosses = parts(at(i), at(i + 1), at(j), at(j + 1)) && parts(at(j), at(j + 1), at(i), at(i + 1));
      if (crosses || gap_squared(at(j), at(i), at(i + 1)) == 0) return false;
    }
  }
  return area < 0;
}

}  // namespace

void simplify_walls(rcContour& contour) {
  const std::span numbers(contour.verts, 4 * static_cast<std::size_t>(contour.nverts));
  std::vector<ContourVertex> exact;
  for (std::size_t i = 0; i < numbers.size(); i += 4) {
    // This drops the flags too. With them Recast would remove corners to suit Detour's tiles, by a step that can fail.
    exact.push_back({{numbers[i], numbers[i + 2]}, numbers[i + 1], numbers[i + 3] & RC_CONTOUR_REG_MASK});
  }
  // It starts at a corner that must stay: beside another region, or failing that, an outermost one.
  const auto rank = [](const ContourVertex& one) { return std::tuple(one.beyond == 0, one.at.x, one.at.y); };
  std::rotate(exact.begin(), std::ranges::min_element(exact, {}, rank), exact.end());
  exact.push_back(exact.front());

  std::vector<ContourVertex> kept;
  for (std::size_t first = 0, last = 1; last < exact.size(); ++last) {
    if (last + 1 < exact.size() && exact[first].beyond == 0 && exact[last].beyond == 0) continue;
    simplify_stretch(std::span(exact).subspan(first, last - first + 1), kept);
    first = last;
  }
  exact.pop_back();

  // The two sides of a thin strip may have met.
  const std::vector<ContourVertex>& ring = is_simple(kept) ? kept : exact;
  contour.nverts = static_cast<int>(ring.size());
  for (std::size_t i = 0; i < ring.size(); ++i) {
    std::ranges::copy(std::array{ring[i].at.x, ring[i].height, ring[i].at.y, ring[i].beyond}, &numbers[4 * i]);
  }
}

}  // namespace npc::bake
