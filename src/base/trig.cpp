#include "base/trig.hpp"

namespace npc::base {

Vec direction_at(double angle) {
  // Taylor series on a quarter of the angle, where they converge quickly, then doubled twice.
  const double x = angle / 4;
  const double x2 = x * x;
  double cosine = 1;
  double sine = 1;
  for (int n = 14; n > 0; n -= 2) {
    cosine = 1 - cosine * x2 / (n * (n - 1));
    sine = 1 - sine * x2 / (n * (n + 1));
  }
  const Vec quarter{cosine, sine * x};
  const Vec half = rotated(quarter, quarter);
  return rotated(half, half);
}

double angle_of(Vec v) {
  if (is_zero(v)) return 0;
  // Adding the length to x halves the angle. Two halvings bring it within reach of the arctangent series.
  Vec reduced{std::abs(v.x), v.y};
  reduced.x += length(reduced);
  reduced.x += length(reduced);
  const double t = reduced.y / reduced.x;
  const double t2 = t * t;
  double series = 0;
  for (int n = 31; n > 0; n -= 2) series = 1.0 / n - t2 * series;
  const double angle = 4 * t * series;
  if (v.x >= 0) return angle;
  return (v.y >= 0 ? pi : -pi) - angle;
}

}  // namespace npc::base
