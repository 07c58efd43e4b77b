// Map corners lie on a lattice of 1/1024 m. A power of two makes every lattice point within the coordinate limit
// exact as a float, and the cross product of two differences exact as a double, so side-of-line tests never err.
#pragma once

#include "base/vec.hpp"

#include <compare>
#include <cstdint>

namespace npc::nav {

using base::Box;
using base::infinity;
using base::PackedBox;
using base::PackedVec;
using base::Segment;
using base::Vec;

inline constexpr std::int32_t lattice_per_metre = 1024;
inline constexpr double lattice_step = 1.0 / lattice_per_metre;

struct LatticePoint {
  std::int32_t x = 0;
  std::int32_t y = 0;

  auto operator<=>(const LatticePoint&) const = default;
};

constexpr std::int64_t floor_divide(std::int64_t numerator, std::int64_t denominator) {
  const std::int64_t quotient = numerator / denominator;
  const bool rounded_up = numerator % denominator != 0 && (numerator < 0) != (denominator < 0);
  return rounded_up ? quotient - 1 : quotient;
}

/// Divides to the nearest integer. Halves round up.
constexpr std::int32_t round_divide(std::int64_t numerator, std::int64_t denominator) {
  return static_cast<std::int32_t>(floor_divide(2 * numerator + denominator, 2 * denominator));
}

inline std::int32_t to_lattice(double metres) {
  // The offset makes the value positive, so that the cast rounds down.
  constexpr std::int64_t offset = std::int64_t{1} << 30;
  const double shifted = metres * lattice_per_metre + (static_cast<double>(offset) + 0.5);
  return static_cast<std::int32_t>(static_cast<std::int64_t>(shifted) - offset);
}
inline LatticePoint to_lattice(Vec p) { return {to_lattice(p.x), to_lattice(p.y)}; }
constexpr Vec to_metres(LatticePoint p) { return {p.x * lattice_step, p.y * lattice_step}; }
inline Vec snapped(Vec p) { return to_metres(to_lattice(p)); }

/// An axis-aligned rectangle that includes its borders.
struct Rect {
  LatticePoint low;
  LatticePoint high;

  static constexpr Rect between(LatticePoint a, LatticePoint b) {
    return {{std::min(a.x, b.x), std::min(a.y, b.y)}, {std::max(a.x, b.x), std::max(a.y, b.y)}};
  }
  [[nodiscard]] constexpr LatticePoint nearest(LatticePoint p) const {
    return {std::clamp(p.x, low.x, high.x), std::clamp(p.y, low.y, high.y)};
  }
  [[nodiscard]] constexpr bool contains(LatticePoint p) const { return nearest(p) == p; }
  /// The rectangle must contain `p`.
  [[nodiscard]] constexpr bool has_on_border(LatticePoint p) const {
    return p.x == low.x || p.x == high.x || p.y == low.y || p.y == high.y;
  }
  [[nodiscard]] constexpr Box box() const { return {to_metres(low), to_metres(high)}; }
};

/// Positive when `c` is to the left of the line from `a` to `b`.
constexpr std::int64_t side_of(LatticePoint a, LatticePoint b, LatticePoint c) {
  return std::int64_t{b.x - a.x} * (c.y - a.y) - std::int64_t{b.y - a.y} * (c.x - a.x);
}

/// The dot product of a→b and a→c.
constexpr std::int64_t along(LatticePoint a, LatticePoint b, LatticePoint c) {
  return std::int64_t{b.x - a.x} * (c.x - a.x) + std::int64_t{b.y - a.y} * (c.y - a.y);
}

constexpr bool opposite_signs(std::int64_t a, std::int64_t b) { return (a < 0 && b > 0) || (a > 0 && b < 0); }

/// Whether `d` is strictly inside the circle through the anticlockwise `a`, `b` and `c`. Exact.
constexpr bool in_circle(LatticePoint a, LatticePoint b, LatticePoint c, LatticePoint d) {
  // The determinant needs over 100 bits. Doubles give its sign when it is large; when it is small, it fits in 64
  // bits, and wrapping arithmetic gives all of it.
  double rough = 0;
  std::uint64_t wrapped = 0;
  const auto add_term = [&](LatticePoint lifted, LatticePoint p, LatticePoint q) {
    const std::int64_t lift = along(d, lifted, lifted);
    const std::int64_t area = side_of(d, p, q);
    rough += static_cast<double>(lift) * static_cast<double>(area);
    wrapped += static_cast<std::uint64_t>(lift) * static_cast<std::uint64_t>(area);
  };
  add_term(a, b, c);
  add_term(b, c, a);
  add_term(c, a, b);
  if (rough > 0x1p60 || rough < -0x1p60) return rough > 0;
  return static_cast<std::int64_t>(wrapped) > 0;
}

}  // namespace npc::nav
