#include "nav/build/height_mask.hpp"

#include "base/vectors.hpp"

namespace npc::nav {
namespace {

// Metres by which each facet is grown. Rounding moves a side by less than one step of the lattice.
constexpr double facet_overlap = 3 * lattice_step;

/// The part of a convex polygon where a linear function is positive.
template <class Function>
std::vector<Vec> where_positive(const std::vector<Vec>& corners, Function function) {
  std::vector<Vec> kept;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Vec from = corners[i];
    const Vec to = corners[(i + 1) % corners.size()];
    const double at_from = function(from);
    const double at_to = function(to);
    if (at_from > 0) kept.push_back(from);
    if ((at_from > 0) != (at_to > 0)) kept.push_back(from + (to - from) * (at_from / (at_from - at_to)));
  }
  return kept;
}

std::vector<Vec> grown_facet_within(const Facet& facet, Box box) {
  box = common(box, grown(facet.box(), facet_overlap));
  if (is_empty(box)) return {};
  std::vector<Vec> corners{box.low, {box.high.x, box.low.y}, box.high, {box.low.x, box.high.y}};
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec start = facet.corners[i];
    const Vec along = unit_or(Vec(facet.corners[(i + 1) % 3]) - start, {1, 0});
    corners = where_positive(corners, [&](Vec point) { return cross(along, point - start) + facet_overlap; });
  }
  return corners;
}

/// Empty if rounding leaves it no area, or turns it inside out.
std::vector<LatticePoint> rounded_piece(const std::vector<Vec>& corners) {
  std::vector<LatticePoint> points;
  points.reserve(corners.size());
  for (const Vec corner : corners) points.push_back(to_lattice(corner));
  std::int64_t area = 0;
  for (std::size_t i = 2; i < points.size(); ++i) area += side_of(points[0], points[i - 1], points[i]);
  if (area <= 0) points.clear();
  return points;
}

}  // namespace

std::vector<std::vector<LatticePoint>> floor_beyond_heights(const Layout& layout, ChunkId chunk, Box box, float bottom,
                                                            float top) {
  std::vector<std::uint32_t> beyond;
  layout.chunks[chunk].detail_mesh.for_each_in(box, [&](std::uint32_t index) {
    const std::array<float, 3>& heights = layout.facets[index].heights;
    if (std::any_of(heights.begin(), heights.end(), [&](float height) { return height < bottom || height > top; }))
      beyond.push_back(index);
  });
  base::sort_unique(beyond);

  // The mask reaches past the box, so that it does not leave a thin rim of the shape.
  box = common(grown(box, facet_overlap), layout.chunks[chunk].rect.box());
  std::vector<std::vector<LatticePoint>> pieces;
  for (const std::uint32_t index : beyond) {
    const Facet& facet = layout.facets[index];
    const std::vector<Vec> corners = grown_facet_within(facet, box);
    const auto add_where = [&](auto function) {
      std::vector<LatticePoint> piece = rounded_piece(where_positive(corners, function));
      if (!piece.empty()) pieces.push_back(std::move(piece));
    };
    const auto [lowest, highest] = std::minmax({facet.heights[0], facet.heights[1], facet.heights[2]});
    if (highest < bottom || lowest > top) {
      add_where([](Vec) { return 1.0; });
      continue;
    }
    if (lowest < bottom) add_where([&](Vec point) { return bottom - facet.plane_at(point); });
    if (highest > top) add_where([&](Vec point) { return facet.plane_at(point) - top; });
  }
  return pieces;
}

}  // namespace npc::nav
