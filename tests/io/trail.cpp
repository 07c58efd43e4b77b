#include "io/replay/trail.hpp"
#include "support/catch.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <random>

namespace {

using npc::Vec2;
using npc::io::Trail;

float distance_to(const Trail& trail, Vec2 point) {
  float nearest = glm::distance(trail.points().front().position, point);
  for (std::size_t i = 1; i < trail.points().size(); ++i) {
    const Vec2 start = trail.points()[i - 1].position;
    const Vec2 line = trail.points()[i].position - start;
    const float share = std::clamp(glm::dot(point - start, line) / std::max(glm::dot(line, line), 1e-12F), 0.0F, 1.0F);
    nearest = std::min(nearest, glm::distance(start + share * line, point));
  }
  return nearest;
}

}  // namespace

TEST_CASE("A straight walk is two points of trail, and the way back a third") {
  Trail trail;
  for (int i = 0; i <= 1000; ++i) trail.walk_to(Vec2(i, i) * 0.01F);
  CHECK(trail.points().size() == 2);
  for (int i = 1000; i >= 500; --i) trail.walk_to(Vec2(i, i) * 0.01F);
  REQUIRE(trail.points().size() == 3);
  CHECK(trail.points()[1].position.x == Approx(10).margin(Trail::tolerance));
  CHECK(trail.points()[2].position.x == Approx(5));
}

TEST_CASE("A trail keeps near every position of a winding walk, with far fewer points") {
  std::mt19937 random(GENERATE(1U, 2U, 3U));
  std::vector<Vec2> walk{{0, 0}};
  float angle = 0;
  while (walk.size() < 2000) {
    angle += (static_cast<float>(random() % 201) - 100) * (random() % 50 == 0 ? 0.03F : 0.002F);
    walk.push_back(walk.back() + Vec2(std::cos(angle), std::sin(angle)) * 0.02F);
  }
  Trail trail;
  for (const Vec2 position : walk) trail.walk_to(position);

  float farthest = 0;
  for (const Vec2 position : walk) farthest = std::max(farthest, distance_to(trail, position));
  CHECK(farthest <= Trail::tolerance);
  CHECK(trail.points().size() < walk.size() / 4);
}

TEST_CASE("A trail that forgets its older half still ends at the agent, and goes on") {
  Trail trail;
  for (int i = 0; i < 10; ++i) trail.walk_to(Vec2(i, i % 2));
  trail.forget_older_half();
  REQUIRE(trail.points().size() == 5);
  CHECK(trail.points().front().after_jump);
  CHECK(trail.points().back().position == Vec2(9, 1));

  for (int i = 0; i < 5; ++i) trail.forget_older_half();
  trail.walk_to({10, 2});
  REQUIRE(trail.points().size() == 2);
  CHECK(trail.points().front().position == Vec2(9, 1));
}
