#include "base/area.hpp"

#include "support/catch.hpp"

using namespace npc::base;

namespace {

//  4 +-+
//    | |
//  1 | +-----+
//  0 +-------+
//    0 1     4
npc::Polygon ell(bool reversed) {
  npc::Polygon corners{{0, 0}, {4, 0}, {4, 1}, {1, 1}, {1, 4}, {0, 4}};
  if (reversed) std::reverse(corners.begin(), corners.end());
  return corners;
}

}  // namespace

TEST_CASE("A disc holds its rim, and knows the room to it") {
  const Area disc({1, 1}, 5);
  CHECK(disc.contains({4, 5}));
  CHECK_FALSE(disc.contains({4, 5.001}));
  CHECK(disc.room_ahead({1, 4}, {1, 0}) == Approx(4));
  CHECK(disc.touches({{-9, 5}, {9, 5}}));
  CHECK_FALSE(disc.touches({{-9, 7}, {9, 7}}));
}

TEST_CASE("A polygon of either winding knows its inside, and the room to its edge") {
  const npc::Polygon corners = ell(GENERATE(false, true));
  const Area area(corners);
  CHECK(area.contains({3, 0.5}));
  CHECK_FALSE(area.contains({2, 2}));
  CHECK(area.room_ahead({0.5, 0.5}, {1, 0}) == Approx(3.5));
  CHECK(area.room_ahead({0.5, 2}, {1, 0}) == Approx(0.5));
  CHECK(area.room_ahead({0, 2}, {1, 0}) == Approx(1));
  CHECK(area.room_ahead({0, 2}, {-1, 0}) == 0);
  CHECK(area.touches({{2, 2}, {2, -1}}));
  CHECK_FALSE(area.touches({{2, 2}, {3, 3}}));
}

TEST_CASE("Both loops of a polygon that crosses itself are inside") {
  const npc::Polygon bow{{0, 0}, {4, 2}, {4, 0}, {0, 2}};
  CHECK(Area(bow).contains({0.5, 1}));
  CHECK(Area(bow).contains({3.5, 1}));
  CHECK_FALSE(Area(bow).contains({2, 1.8}));
}

TEST_CASE("Random points spread evenly over an area, within a limit") {
  const npc::Polygon corners = ell(false);
  const Area area(corners);
  Random random;
  int in_the_arm = 0;
  for (int i = 0; i < 5'000; ++i) {
    const Vec point = area.random_point({{-9, -9}, {9, 2}}, random).value_or(Vec{9, 9});
    REQUIRE((area.contains(point) && point.y <= 2));
    if (point.y > 1) ++in_the_arm;
  }
  CHECK(in_the_arm == Approx(1'000).margin(100));
  CHECK_FALSE(area.random_point({{2, 2}, {3, 3}}, random));
}
