#include "crowd/neighbour_grid.hpp"

#include "base/random.hpp"
#include "support/catch.hpp"

using namespace npc;
using base::Vec;

TEST_CASE("The grid finds the neighbours that a test of every pair finds, and grants no room that is taken") {
  const double centre = GENERATE(0.0, -9900.0);
  const double half_width = GENERATE(3.0, 12.0, 60.0);
  const double largest = GENERATE(0.4, 1.5);
  CAPTURE(centre, half_width, largest);
  base::Random random = base::Random::stream(1, 0);
  std::vector<crowd::Body> bodies(300);
  for (crowd::Body& body : bodies) {
    const Vec offset{random.between(-half_width, half_width), random.between(-half_width, half_width)};
    body.position = base::PackedVec(Vec{centre, centre} + offset);
    body.radius = static_cast<float>(random.between(0, largest));
    body.pace = body.coast.pace = static_cast<float>(random.between(1, 6));
    body.present = true;
  }
  crowd::NeighbourGrid grid;
  grid.rebuild(bodies, std::vector<crowd::Traits>(bodies.size()), 1.0 / 60);

  constexpr double reach = 2.5;
  int with_room = 0;
  for (crowd::Slot slot = 0; slot < bodies.size(); ++slot) {
    const crowd::Body& body = bodies[slot];
    std::vector<crowd::Slot> expected;
    double least_gap = base::infinity;
    for (crowd::Slot other = 0; other < bodies.size(); ++other) {
      const double to_edge = distance(body.position, bodies[other].position) - bodies[other].radius;
      if (to_edge < reach) expected.push_back(other);
      if (other != slot) least_gap = std::min(least_gap, to_edge - body.radius);
    }
    std::vector<crowd::Slot> found;
    grid.for_each_near(body.position, reach, [&](const auto& entry, Vec) { found.push_back(entry.slot); });
    std::sort(found.begin(), found.end());
    REQUIRE(found == expected);
    REQUIRE(grid.elbow_room(slot) <= std::max(least_gap, 0.0));
    with_room += grid.elbow_room(slot) > 0 ? 1 : 0;
  }
  if (half_width > 50 && largest < 0.5) CHECK(with_room > 200);
}
