#include "base/vectors.hpp"
#include "nav/build/delaunay.hpp"

#include <algorithm>
#include <cstdlib>
#include <tuple>

namespace npc::nav {
namespace {

// The budget that one crossing takes: two divisions, and its share of sorting.
constexpr std::uint64_t crossing_cost = 40;

struct Span {
  LatticePoint low;  // the lesser end, so also the leftmost
  LatticePoint high;
  std::int32_t bottom = 0;
  std::int32_t top = 0;

  explicit Span(const Constraint& edge)
      : low(std::min(edge.from, edge.to)),
        high(std::max(edge.from, edge.to)),
        bottom(std::min(low.y, high.y)),
        top(std::max(low.y, high.y)) {}
  auto operator<=>(const Span&) const = default;
};

using base::sort_unique;

bool add_crossings(const std::vector<Span>& spans, std::size_t most_points, BuildBudget& budget,
                   std::vector<LatticePoint>& points) {
  for (std::size_t i = 0; i < spans.size(); ++i) {
    const Span& a = spans[i];
    for (std::size_t j = i + 1; j < spans.size() && spans[j].low.x < a.high.x; ++j) {
      const Span& b = spans[j];
      budget.spend(1);
      if (b.bottom >= a.top || b.top <= a.bottom) continue;
      const std::int64_t low_side = side_of(b.low, b.high, a.low);
      const std::int64_t high_side = side_of(b.low, b.high, a.high);
      if (!opposite_signs(low_side, high_side)) continue;
      if (!opposite_signs(side_of(a.low, a.high, b.low), side_of(a.low, a.high, b.high))) continue;
      budget.spend(crossing_cost);
      points.push_back({a.low.x + round_divide((a.high.x - a.low.x) * low_side, low_side - high_side),
                        a.low.y + round_divide((a.high.y - a.low.y) * low_side, low_side - high_side)});
    }
    if (budget.is_used_up()) return false;
    if (points.size() <= 2 * most_points) continue;
    sort_unique(points);
    if (points.size() > most_points) return false;
  }
  sort_unique(points);
  return points.size() <= most_points;
}

/// Whether the line meets the hot pixel of `p`: the square that rounds to it, which owns only its low corner.
bool passes_through(const Constraint& edge, LatticePoint p) {
  const std::int64_t dx = edge.to.x - edge.from.x;
  const std::int64_t dy = edge.to.y - edge.from.y;
  const std::int64_t twice_side = 2 * side_of(edge.from, edge.to, p);
  return std::abs(twice_side) < std::abs(dx) + std::abs(dy) || twice_side == dx - dy;
}

}  // namespace

void sort_along(LatticePoint from, LatticePoint to, std::vector<LatticePoint>& points) {
  std::sort(points.begin(), points.end(), [&](LatticePoint a, LatticePoint b) {
    return std::tuple(along(from, to, a), a) < std::tuple(along(from, to, b), b);
  });
}

bool snap_round(std::vector<Constraint>& constraints, std::size_t most_points, BuildBudget& budget) {
  std::vector<Span> spans;
  std::vector<LatticePoint> points;
  spans.reserve(constraints.size());
  points.reserve(2 * constraints.size());
  for (const Constraint& edge : constraints) {
    spans.emplace_back(edge);
    points.push_back(edge.from);
    points.push_back(edge.to);
  }
  sort_unique(spans);
  sort_unique(points);
  if (points.size() > most_points || !add_crossings(spans, most_points, budget, points)) return false;

  // Many constraints lying along each other multiply the pieces without adding points.
  const std::size_t most_pieces = 16 * most_points;
  std::vector<Constraint> pieces;
  std::vector<LatticePoint> met;
  for (const Constraint& edge : constraints) {
    const Span span(edge);
    met.clear();
    auto p = std::lower_bound(points.begin(), points.end(), LatticePoint{span.low.x, span.bottom});
    for (const LatticePoint last{span.high.x, span.top}; p != points.end() && *p <= last; ++p) {
      budget.spend(1);
      if (p->y >= span.bottom && p->y <= span.top && passes_through(edge, *p)) met.push_back(*p);
    }
    sort_along(edge.from, edge.to, met);
    for (std::size_t i = 1; i < met.size(); ++i) pieces.push_back({met[i - 1], met[i], edge.owner});
    if (pieces.size() > most_pieces || budget.is_used_up()) return false;
  }
  constraints = std::move(pieces);
  return true;
}

}  // namespace npc::nav
