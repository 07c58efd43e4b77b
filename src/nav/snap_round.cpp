#include "nav/snap_round.hpp"
#include "base/sorted.hpp"

#include <algorithm>
#include <cstdlib>
#include <tuple>

namespace npc::nav {
namespace {

// Two divisions, and its share of sorting.
constexpr std::uint64_t crossing_effort = 40;

struct Span {
  LatticePoint low;  // the lesser end, so also the leftmost
  LatticePoint high;
  std::int32_t bottom = 0;
  std::int32_t top = 0;

  explicit Span(const Stroke& stroke)
      : low(std::min(stroke.from, stroke.to)),
        high(std::max(stroke.from, stroke.to)),
        bottom(std::min(low.y, high.y)),
        top(std::max(low.y, high.y)) {}
  auto operator<=>(const Span&) const = default;
};

using base::sort_unique;

bool add_crossings(const std::vector<Span>& spans, std::size_t most_points, Effort& effort,
                   std::vector<LatticePoint>& points) {
  for (std::size_t i = 0; i < spans.size(); ++i) {
    const Span& a = spans[i];
    for (std::size_t j = i + 1; j < spans.size() && spans[j].low.x < a.high.x; ++j) {
      const Span& b = spans[j];
      effort.spend(1);
      if (b.bottom >= a.top || b.top <= a.bottom) continue;
      const std::int64_t low_side = side_of(b.low, b.high, a.low);
      const std::int64_t high_side = side_of(b.low, b.high, a.high);
      if (!opposite_signs(low_side, high_side)) continue;
      if (!opposite_signs(side_of(a.low, a.high, b.low), side_of(a.low, a.high, b.high))) continue;
      effort.spend(crossing_effort);
      points.push_back({a.low.x + round_divide((a.high.x - a.low.x) * low_side, low_side - high_side),
                        a.low.y + round_divide((a.high.y - a.low.y) * low_side, low_side - high_side)});
    }
    if (effort.is_used_up()) return false;
    if (points.size() <= 2 * most_points) continue;
    sort_unique(points);
    if (points.size() > most_points) return false;
  }
  sort_unique(points);
  return points.size() <= most_points;
}

/// Whether the stroke's line meets the square of all that rounds to `p`. The square owns its low corner only.
bool passes_through(const Stroke& stroke, LatticePoint p) {
  const std::int64_t dx = stroke.to.x - stroke.from.x;
  const std::int64_t dy = stroke.to.y - stroke.from.y;
  const std::int64_t twice_side = 2 * side_of(stroke.from, stroke.to, p);
  return std::abs(twice_side) < std::abs(dx) + std::abs(dy) || twice_side == dx - dy;
}

}  // namespace

bool snap_round(std::vector<Stroke>& strokes, std::size_t most_points, Effort& effort) {
  std::vector<Span> spans;
  std::vector<LatticePoint> points;
  spans.reserve(strokes.size());
  points.reserve(2 * strokes.size());
  for (const Stroke& stroke : strokes) {
    spans.emplace_back(stroke);
    points.push_back(stroke.from);
    points.push_back(stroke.to);
  }
  sort_unique(spans);
  sort_unique(points);
  if (points.size() > most_points || !add_crossings(spans, most_points, effort, points)) return false;

  // Many strokes lying along each other multiply the pieces without adding points.
  const std::size_t most_pieces = 16 * most_points;
  std::vector<Stroke> pieces;
  std::vector<LatticePoint> met;
  for (const Stroke& stroke : strokes) {
    const Span span(stroke);
    met.clear();
    auto p = std::lower_bound(points.begin(), points.end(), LatticePoint{span.low.x, span.bottom});
    for (const LatticePoint last{span.high.x, span.top}; p != points.end() && *p <= last; ++p) {
      effort.spend(1);
      if (p->y >= span.bottom && p->y <= span.top && passes_through(stroke, *p)) met.push_back(*p);
    }
    std::sort(met.begin(), met.end(), [&](LatticePoint a, LatticePoint b) {
      return std::tuple(along(stroke.from, stroke.to, a), a) < std::tuple(along(stroke.from, stroke.to, b), b);
    });
    for (std::size_t i = 1; i < met.size(); ++i) pieces.push_back({met[i - 1], met[i], stroke.owner});
    if (pieces.size() > most_pieces || effort.is_used_up()) return false;
  }
  strokes = std::move(pieces);
  return true;
}

}  // namespace npc::nav
