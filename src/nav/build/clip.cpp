// Sutherland and Hodgman's method.
#include "nav/build/clip.hpp"

namespace npc::nav {
namespace {

/// A vertex, and the unclipped side that leaves it. Cuts use that side, so that rounding errors do not add up.
struct ClipCorner {
  LatticePoint at;
  LatticePoint side_from;
  LatticePoint side_to;
};

void keep_side(const std::vector<ClipCorner>& corners, CutLine cut, int sense, std::vector<ClipCorner>& kept) {
  kept.clear();
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const ClipCorner& corner = corners[i];
    const LatticePoint next = corners[(i + 1) % corners.size()].at;
    const bool is_inside = cut.side_of(corner.at) * sense >= 0;
    if (is_inside) kept.push_back(corner);
    if (is_inside == (cut.side_of(next) * sense >= 0)) continue;
    const Rect part = Rect::between(corner.at, next);
    const bool runs_along_a_cut = part.low.x == part.high.x || part.low.y == part.high.y;
    const LatticePoint point = runs_along_a_cut ? cut_point(corner.at, next, cut, part)
                                                : cut_point(corner.side_from, corner.side_to, cut, part);
    kept.push_back({point, corner.side_from, corner.side_to});
  }
}

}  // namespace

std::vector<LatticePoint> clipped(std::span<const LatticePoint> outline, Rect rect) {
  std::vector<ClipCorner> corners;
  std::vector<ClipCorner> spare;
  corners.reserve(outline.size());
  for (std::size_t i = 0; i < outline.size(); ++i)
    corners.push_back({outline[i], outline[i], outline[(i + 1) % outline.size()]});
  keep_side(corners, {true, rect.low.x}, 1, spare);
  keep_side(spare, {true, rect.high.x}, -1, corners);
  keep_side(corners, {false, rect.low.y}, 1, spare);
  keep_side(spare, {false, rect.high.y}, -1, corners);
  std::vector<LatticePoint> points;
  points.reserve(corners.size());
  for (const ClipCorner& corner : corners) points.push_back(corner.at);
  return points;
}

}  // namespace npc::nav
