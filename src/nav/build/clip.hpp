// Clips outlines along horizontal and vertical lattice lines.
#pragma once

#include "nav/lattice.hpp"

#include <span>
#include <vector>

namespace npc::nav {

/// A vertical or horizontal line.
struct CutLine {
  bool fixes_x = true;
  std::int32_t value = 0;

  /// Negative on its low side.
  [[nodiscard]] std::int32_t side_of(LatticePoint p) const { return (fixes_x ? p.x : p.y) - value; }
};

/// The lattice point nearest to where the line through `a` and `b` meets the cut, kept within `bounds`. It is the same
/// from either end. `a` and `b` must differ along the axis that the cut fixes.
inline LatticePoint cut_point(LatticePoint a, LatticePoint b, CutLine cut, Rect bounds) {
  if (cut.side_of(b) < cut.side_of(a)) std::swap(a, b);
  const auto along_cut = [&](std::int32_t from, std::int32_t to) {
    return from + round_divide(std::int64_t{to - from} * -cut.side_of(a), cut.side_of(b) - cut.side_of(a));
  };
  return bounds.nearest(cut.fixes_x ? LatticePoint{cut.value, along_cut(a.y, b.y)}
                                    : LatticePoint{along_cut(a.x, b.x), cut.value});
}

/// Clips an outline to a rectangle. Every point inside keeps its winding number.
std::vector<LatticePoint> clipped(std::span<const LatticePoint> outline, Rect rect);

}  // namespace npc::nav
