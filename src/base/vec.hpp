// Ground vectors for the simulation. They are not glm's, because the linker may pick the game's copy of an inline
// glm function, compiled with other floating-point flags.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace npc::base {

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double pi = std::numbers::pi;

/// Doubles, because a float is only good to 1 mm at 10 km, and a slow walker moves less than that in a step.
struct Vec {
  double x = 0;
  double y = 0;

  bool operator==(const Vec&) const = default;
};

constexpr Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y}; }
constexpr Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y}; }
constexpr Vec operator-(Vec a) { return {-a.x, -a.y}; }
constexpr Vec operator*(Vec a, double k) { return {a.x * k, a.y * k}; }
constexpr Vec operator/(Vec a, double k) { return {a.x / k, a.y / k}; }
constexpr Vec& operator+=(Vec& a, Vec b) { return a = a + b; }
constexpr Vec& operator-=(Vec& a, Vec b) { return a = a - b; }

/// Half the size, for storing directions, velocities and lattice points.
struct PackedVec {
  float x = 0;
  float y = 0;

  constexpr PackedVec() = default;
  constexpr PackedVec(Vec v) : x(static_cast<float>(v.x)), y(static_cast<float>(v.y)) {}
  constexpr operator Vec() const { return {x, y}; }
};

constexpr double squared(double x) { return x * x; }
constexpr double dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y; }
/// Positive when `b` points to the left of `a`.
constexpr double cross(Vec a, Vec b) { return a.x * b.y - a.y * b.x; }
constexpr Vec left_of(Vec a) { return {-a.y, a.x}; }
constexpr double length_squared(Vec a) { return dot(a, a); }
constexpr bool is_zero(Vec a) { return a.x == 0 && a.y == 0; }
inline double length(Vec a) { return std::sqrt(dot(a, a)); }
inline double distance(Vec a, Vec b) { return length(b - a); }

/// `turn` is the cosine and sine of the angle.
constexpr Vec rotated(Vec a, Vec turn) { return {a.x * turn.x - a.y * turn.y, a.x * turn.y + a.y * turn.x}; }

inline Vec unit_or(Vec a, Vec fallback) {
  const double size = length(a);
  return size > 1e-12 ? a / size : fallback;
}

inline Vec no_longer_than(Vec a, double most) {
  const double size_squared = length_squared(a);
  return size_squared > most * most ? a * (most / std::sqrt(size_squared)) : a;
}

struct Segment {
  Vec from;
  Vec to;
};

inline Vec nearest_on(Segment segment, Vec p) {
  const Vec along = segment.to - segment.from;
  const double projected = dot(p - segment.from, along);
  if (projected <= 0) return segment.from;
  const double whole = length_squared(along);
  return projected >= whole ? segment.to : segment.from + along * (projected / whole);
}

inline double distance_squared(Segment segment, Vec p) { return length_squared(p - nearest_on(segment, p)); }

/// Whether each has its ends strictly on both sides of the other.
constexpr bool crosses(Segment a, Segment b) {
  const Vec along_a = a.to - a.from;
  const Vec along_b = b.to - b.from;
  return cross(along_a, b.from - a.from) * cross(along_a, b.to - a.from) < 0 &&
         cross(along_b, a.from - b.from) * cross(along_b, a.to - b.from) < 0;
}

inline bool closer_than(Segment a, Segment b, double reach) {
  const double limit = reach * reach;
  return distance_squared(a, b.from) < limit || distance_squared(a, b.to) < limit || crosses(a, b) ||
         distance_squared(b, a.from) < limit || distance_squared(b, a.to) < limit;
}

/// Starts empty.
struct Box {
  Vec low{infinity, infinity};
  Vec high{-infinity, -infinity};
};

constexpr Box joined(Box a, Box b) {
  return {{std::min(a.low.x, b.low.x), std::min(a.low.y, b.low.y)},
          {std::max(a.high.x, b.high.x), std::max(a.high.y, b.high.y)}};
}
constexpr Box joined(Box a, Vec p) { return joined(a, Box{p, p}); }
constexpr Box common(Box a, Box b) {
  return {{std::max(a.low.x, b.low.x), std::max(a.low.y, b.low.y)},
          {std::min(a.high.x, b.high.x), std::min(a.high.y, b.high.y)}};
}
constexpr Box box_round(Vec centre, double reach) { return {centre - Vec{reach, reach}, centre + Vec{reach, reach}}; }
constexpr Box grown(Box box, double by) { return {box.low - Vec{by, by}, box.high + Vec{by, by}}; }
constexpr Box box_of(Segment line) { return joined(Box{line.from, line.from}, line.to); }
constexpr bool is_empty(Box box) { return box.low.x > box.high.x || box.low.y > box.high.y; }
constexpr Vec nearest_in(Box box, Vec p) {
  return {std::clamp(p.x, box.low.x, box.high.x), std::clamp(p.y, box.low.y, box.high.y)};
}

/// Half the size, for a box whose corners are exact as floats.
struct PackedBox {
  PackedVec low;
  PackedVec high;

  constexpr PackedBox(Box box = {}) : low(box.low), high(box.high) {}
  constexpr operator Box() const { return {low, high}; }
};

}  // namespace npc::base
