// The places where crowds are known to jam. Everybody has the default body.
#include "support/catch.hpp"
#include "support/crowd_scene.hpp"

#include <numbers>

using namespace npc;

namespace {

/// Two rooms of 20 x 20 m, joined along x by a passage round the origin.
Map rooms_joined_by(float length, float width) {
  const float end = length / 2;
  return Map::from_shapes({.floors = {box({-20 - end, -10}, {-end, 10}), box({end, -10}, {20 + end, 10}),
                                      box({-end - 1, -width / 2}, {end + 1, width / 2})}})
      .value();
}

/// Walkers 1.5 m apart, whose front rank starts at `front` and who each go `metres` along x.
void add_ranks(test::CrowdScene& scene, int ranks, int abreast, float front, float metres) {
  for (int rank = 0; rank < ranks; ++rank) {
    for (int file = 0; file < abreast; ++file) {
      const Vec2 start(front + std::copysign(1.5 * rank, front), 1.5 * file - 0.75 * (abreast - 1));
      scene.people.push_back({{.position = start}, start + Vec2{metres, 0}});
    }
  }
}

/// Each goal is its start times `goal_scale`.
test::CrowdScene ring_of(int people, float radius, float goal_scale) {
  test::CrowdScene scene{.map = Map::from_shapes({.floors = {box({-25, -25}, {25, 25})}}).value(), .people = {}};
  for (int i = 0; i < people; ++i) {
    const double angle = 2 * std::numbers::pi * i / people;
    const Vec2 start = Vec2(std::cos(angle), std::sin(angle)) * radius;
    scene.people.push_back({{.position = start}, start * goal_scale});
  }
  return scene;
}

test::CrowdOutcome check_all_arrive_within(float seconds, test::CrowdScene scene) {
  scene.seconds = seconds + 30;
  test::CrowdOutcome outcome = test::CrowdPlayer(scene).play();
  CHECK(outcome.missing == 0);
  CHECK(outcome.repeated == 0);
  CHECK(outcome.last_arrival < seconds);
  CHECK(outcome.at_rest);
  CHECK(outcome.overlap < 0.05F);
  CHECK(outcome.wall_depth < 0.01F);
  CHECK(outcome.speed_ratio < 1.5F);
  return outcome;
}

}  // namespace

TEST_CASE("A hundred on a circle all cross to the other side") { check_all_arrive_within(50, ring_of(100, 20, -1)); }

TEST_CASE("Fifty from all sides pack round one point") {
  // The last to arrive walk round the rim before they settle.
  for (const Agent& agent : check_all_arrive_within(30, ring_of(50, 15, 0)).last)
    CHECK(glm::length(test::ground(agent)) < 3.5F);
}

TEST_CASE("Fifty file through one door") {
  test::CrowdScene scene{.map = rooms_joined_by(0.4F, 1.2F), .people = {}};
  add_ranks(scene, 5, 10, -6, 18);
  check_all_arrive_within(55, scene);
}

TEST_CASE("Two crowds take turns at one door") {
  test::CrowdScene scene{.map = rooms_joined_by(0.4F, 1.2F), .people = {}};
  for (const float side : {-1.0F, 1.0F}) add_ranks(scene, 5, 5, 6 * side, -18 * side);
  check_all_arrive_within(90, scene);
}

TEST_CASE("Two groups take turns at a long corridor one body wide") {
  const int abreast = GENERATE(1, 5);
  CAPTURE(abreast);
  test::CrowdScene scene{.map = rooms_joined_by(10, 1), .people = {}};
  for (const float side : {-1.0F, 1.0F}) add_ranks(scene, 1, abreast, 10 * side, -20 * side);
  check_all_arrive_within(abreast == 1 ? 35 : 60, scene);
}

TEST_CASE("Idlers who fill a corridor let a walker through and go back to their spots") {
  test::CrowdScene scene{.map = rooms_joined_by(10, 2), .people = {}};
  const auto spot_of = [](std::size_t idler) {
    return Vec2(static_cast<float>(idler) - 4.5F, idler % 2 == 0 ? 0.3 : -0.3);
  };
  for (std::size_t i = 0; i < 10; ++i) scene.people.push_back({{.position = spot_of(i)}, std::nullopt});
  add_ranks(scene, 1, 1, -10, 20);
  const test::CrowdOutcome outcome = check_all_arrive_within(35, scene);
  for (std::size_t i = 0; i < 10; ++i) CHECK(glm::distance(test::ground(outcome.last[i]), spot_of(i)) < 0.06F);
}
