#include "base/random.hpp"
#include "crowd/crowd.hpp"
#include "support/catch.hpp"

#include <set>

using namespace npc;
using base::Vec;
using crowd::Slot;

namespace {

double gap_between(const crowd::Crowd& crowd, Slot a, Slot b) {
  return distance(crowd.views[a].position, crowd.views[b].position) - crowd.bodies[a].radius - crowd.bodies[b].radius;
}

void check_queries(crowd::Crowd& crowd) {
  constexpr double reach = 2.5;
  for (Slot slot = 0; slot < crowd.bodies.size(); slot += 5) {
    std::set<Slot> expected;
    for (Slot other = 0; other < crowd.bodies.size(); ++other) {
      if (crowd.collide(slot, other) && gap_between(crowd, slot, other) + crowd.bodies[slot].radius < reach)
        expected.insert(other);
    }
    std::multiset<Slot> found;
    for_each_near(crowd, slot, crowd.views[slot].position, reach, [&](Slot other, Vec) { found.insert(other); });
    REQUIRE(std::equal(found.begin(), found.end(), expected.begin(), expected.end()));
  }
}

/// Returns how many bodies are said to be crowded.
std::size_t check_pairs(crowd::Crowd& crowd) {
  crowd::Worker& worker = crowd.workers.front();
  const auto slots = static_cast<Slot>(crowd.bodies.size());
  if (!crowd.kernels->list_pairs(crowd, worker, 0, slots)) return slots;
  crowd.kernels->test_pairs(crowd, worker);
  const std::set<Slot> crowded(worker.crowded.begin(), worker.crowded.end());
  int missed = 0;
  for (Slot slot = 0; slot < slots; ++slot) {
    for (Slot other = 0; other < slots && !crowded.contains(slot); ++other)
      missed += crowd.collide(slot, other) && gap_between(crowd, slot, other) < crowd::most_contact_range ? 1 : 0;
  }
  REQUIRE(missed == 0);
  return crowded.size();
}

}  // namespace

TEST_CASE("However old the grid is, it finds what a test of every pair finds") {
  const double centre = GENERATE(0.0, -9900.0);
  const double half_width = GENERATE(3.0, 12.0, 60.0);
  const double largest = GENERATE(0.4, 8.0);
  CAPTURE(centre, half_width, largest);
  base::Random random = base::Random::stream(1, 0);
  const auto offset = [&](double most) { return Vec{random.between(-most, most), random.between(-most, most)}; };
  crowd::Crowd crowd(nullptr, 60, true);
  for (Slot slot = 0; slot < 200; ++slot) {
    crowd::Body body;
    body.radius = static_cast<float>(random.between(0, slot % 50 == 0 ? largest : 0.4));
    add_body(crowd, slot, body, {.layers = 1 + random.below(3)});
    place_body(crowd, slot, {Vec{centre, centre} + offset(half_width)}, 0);
    crowd.views[slot].intent = Vec{5, 0};
  }

  for (int round = 0; round < 8; ++round) {
    check_queries(crowd);
    const std::size_t crowded = check_pairs(crowd);
    if (half_width > 50 && largest < 0.5) CHECK(crowded < 20);
    // Some are moved twice.
    for (Slot move = 0; move < 203; ++move)
      displace(crowd, move % 200, {{crowd.bodies[move % 200].position + offset(0.03)}, 0});
    crowd.grid.note_step(0);
  }
}
