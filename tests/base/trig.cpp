#include "base/trig.hpp"

#include "support/catch.hpp"

using namespace npc::base;

TEST_CASE("Sine, cosine and arctangent agree with the standard library all round the circle") {
  double worst_direction = 0;
  double worst_angle = 0;
  for (int i = -5'000; i <= 5'000; ++i) {
    const double angle = pi * i / 5'000;
    const Vec exact{std::cos(angle), std::sin(angle)};
    worst_direction = std::max(worst_direction, distance(direction_at(angle), exact));
    for (const double size : {1e-9, 1.0, 2e4}) {
      worst_angle = std::max(worst_angle, std::abs(angle_of(exact * size) - std::atan2(exact.y, exact.x)));
    }
  }
  CHECK(worst_direction < 1e-13);
  CHECK(worst_angle < 1e-13);
}

TEST_CASE("The angle between two vectors is positive to the left, and zero for no vector") {
  CHECK(angle_between({2, 0}, {0, 5}) == Approx(pi / 2));
  CHECK(angle_between({0, 5}, {2, 0}) == Approx(-pi / 2));
  CHECK(angle_between({1, 0}, {-1, 0}) == Approx(pi));
  CHECK(angle_between({1, 0}, {}) == 0);
}
