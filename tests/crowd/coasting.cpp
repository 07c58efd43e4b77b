// A walker holds its course between looks round. None of that may show.
#include "support/catch.hpp"
#include "support/stage.hpp"

using namespace npc;
using test::Stage;

namespace {

constexpr std::string_view hall = R"(
  ######################
  #....................#
  #....................#
  #.a................b.#
  #....................#
  #....................#
  ######################)";

/// A walker at full pace, `steps` after some look round.
AgentId set_off(Stage& stage, int steps) {
  const AgentId walker = stage.spawn({.position = stage.at('a'), .acceleration = instant, .turn_rate = instant});
  stage.world.order(walker, GoTo{stage.at('b')});
  stage.step(60 + steps);
  REQUIRE(stage.speed(walker) == Approx(1.4));
  return walker;
}

}  // namespace

TEST_CASE("A walker heeds a command in the very next step, whenever it last looked round") {
  const int steps = GENERATE(range(0, 6));
  CAPTURE(steps);
  Stage stage(hall);
  const AgentId walker = set_off(stage, steps);
  Vec2 expected{0, 0};
  SECTION("a new goal") {
    stage.world.order(walker, GoTo{stage.at('a')});
    expected = {-1.4F, 0};
  }
  SECTION("a run to the same goal") {
    stage.world.order(walker, GoTo{.target = stage.at('b'), .run = true});
    expected = {4, 0};
  }
  SECTION("a new speed") {
    stage.world.set_speeds(walker, 0.5F, 4);
    expected = {0.5F, 0};
  }
  SECTION("a halt") { stage.world.halt(walker); }
  stage.step();
  CHECK(stage.agent(walker).velocity.x == Approx(expected.x).margin(1e-3));
}

TEST_CASE("A walker never steps into a body that appears just ahead of it") {
  const int steps = GENERATE(range(0, 6));
  CAPTURE(steps);
  Stage stage(hall);
  const AgentId walker = set_off(stage, steps);
  const AgentId post = stage.spawn({.position = stage.position(walker) + Vec2{0.72F, 0}, .immovable = true});
  float nearest = 1;
  stage.run(1, [&] { nearest = std::min(nearest, stage.distance(walker, post)); });
  CHECK(nearest > 0.699F);
}

TEST_CASE("A walker stops at the edge of the ring round its goal, however quick it is") {
  const float speed = GENERATE(1.4F, 9.0F, 30.0F);
  const int steps = GENERATE(range(0, 6));
  CAPTURE(speed, steps);
  Stage stage(hall);
  stage.step(steps);
  const AgentId walker = stage.spawn({.position = stage.at('a'), .walk_speed = speed, .acceleration = instant});
  stage.world.order(walker, GoTo{.target = stage.at('b'), .stop_within = 3});
  REQUIRE(stage.run_until(walker, WalkState::Arrived, 15));
  CHECK(stage.distance(walker, stage.at('b')) == Approx(3).margin(0.01));
}

TEST_CASE("A body whose pace falls to next to nothing in mid-turn keeps a whole facing") {
  Stage stage;
  const AgentId walker = stage.spawn({.turn_rate = 1});
  stage.world.order(walker, GoTo{{100, 30}});
  stage.run(0.1);
  stage.world.set_speeds(walker, 1e-19F, 1e-19F);
  stage.run(1, [&] {
    const Vec3 facing = stage.agent(walker).facing;
    REQUIRE(std::hypot(facing.x, facing.y) == Approx(1));
  });
}
