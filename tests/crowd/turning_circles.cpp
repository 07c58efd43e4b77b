// Bodies with a turning circle.
#include "base/random.hpp"
#include "support/catch.hpp"
#include "support/stage.hpp"

#include <glm/geometric.hpp>

#include <cmath>

using namespace npc;
using test::Stage;

namespace {

constexpr float horse_circle = 3;

AgentDef horse_at(Vec2 position, Vec2 facing = {1, 0}) {
  return {.position = position, .facing = facing, .radius = 0.6F, .turning_radius = horse_circle};
}

/// Follows a horse step by step, up to the last half metre.
struct Ride {
  float tightest = 1e9F;  ///< Metres of radius, while it moves.
  float most_slip = 0;    ///< The sine of the angle between its facing and its way.
  int pivots = 0;         ///< Steps in which it turned on the spot.

  Ride(Stage& stage, AgentId horse, Vec2 goal) {
    stage.world.order(horse, GoTo{.target = goal, .run = true});
    Agent last = stage.agent(horse);
    REQUIRE(stage.run_until([&] {
      const Agent now = stage.agent(horse);
      const Vec3 moved = now.position - last.position;
      const float turn = std::abs(glm::cross(std::exchange(last, now).facing, now.facing).z);
      const bool counts = stage.distance(horse, goal) > 0.5F;
      if (counts && glm::length(moved) > 0.005F) {
        tightest = std::min(tightest, glm::length(moved) / std::max(turn, 1e-9F));
        most_slip = std::max(most_slip, std::abs(glm::cross(now.facing, glm::normalize(moved)).z));
      } else if (counts && turn > 0.01F) {
        ++pivots;
      }
      return now.walk_state == WalkState::Arrived;
    }));
  }
};

}  // namespace

TEST_CASE("In the open a horse gets anywhere without turning tighter than its circle") {
  const Vec2 goal = GENERATE(Vec2{-10, 0}, Vec2{0, 2}, Vec2{1, -3}, Vec2{-1, 0.5}, Vec2{4, 4}, Vec2{0, 6});
  Stage stage;
  const Ride ride(stage, stage.spawn(horse_at({0, 0})), goal);
  CHECK(ride.tightest > 0.98F * horse_circle);
  CHECK(ride.most_slip < 0.01F);
  CHECK(ride.pivots == 0);
  CHECK(stage.world.time() < 10);
}

TEST_CASE("A horse's route takes a corner on its circle") {
  Stage stage({.map = Map::from_shapes({.floors = {box({0, 0}, {30, 30})}, .walls = {box({0, 6}, {24, 30})}}).value()});
  const AgentId horse = stage.spawn(horse_at({2, 5}));
  stage.world.order(horse, GoTo{{25, 28}});
  stage.step();
  const std::vector<Vec3> route = stage.world.route(horse).value();
  REQUIRE(route.size() > 4);
  for (std::size_t i = 3; i + 1 < route.size(); ++i) {
    const Vec3 in = route[i - 1] - route[i - 2];
    const Vec3 out = route[i] - route[i - 1];
    CHECK(glm::cross(glm::normalize(in), glm::normalize(out)).z < 0.15F);
  }
  const Ride ride(stage, horse, {25, 28});
  CHECK(ride.tightest > 0.98F * horse_circle);
  CHECK(ride.pivots == 0);
}

TEST_CASE("Horses pass each other and a bystander on their circles") {
  Stage stage;
  const AgentId other = stage.spawn(horse_at({30, 0}, {-1, 0}));
  stage.spawn({.position = {24, 0}, .immovable = true});
  stage.world.order(other, GoTo{.target = {-5, 0}, .run = true});
  const Ride ride(stage, stage.spawn(horse_at({0, 0})), {36, 0});
  CHECK(ride.tightest > 0.9F * horse_circle);
  CHECK(ride.most_slip < 0.21F);
  CHECK(stage.world.time() < 14);
  CHECK(stage.run_until(other, WalkState::Arrived, 5));
}

TEST_CASE("Where its circle has no room, a horse turns on the spot and still gets there") {
  Stage stage(R"(
    ################
    #..............#
    #..............#
    ###########..###
    #.......#......#
    #.......#......#
    #..............#
    #..............#
    ################)");
  base::Random random = base::Random::stream(GENERATE(1U, 2U), 0);
  const AgentId horse = stage.spawn(horse_at({3, 2}, {-1, 0}));
  for (int trip = 0; trip < 8; ++trip) {
    const Vec3 goal = stage.world.map().random_point({.from = {3, 2}, .radius = 0.6F, .seed = random.next()}).value();
    stage.world.order(horse, GoTo{.target = goal, .run = trip % 2 == 0});
    REQUIRE(stage.run_until(horse, WalkState::Arrived, 45));
  }
}
