#include "support/catch.hpp"
#include "support/stage.hpp"

using namespace npc;

TEST_CASE("A runner that swings wide of a bend, and ends up behind a wall, finds its way again") {
  //   start
  //     \   |goal /
  //      \  |    /   the runner may overshoot the mouth, and slide up the outside of this wall
  //       \_|  /
  const bool avoided = GENERATE(true, false);
  for (int shift = 0; shift < 10; ++shift) {
    CAPTURE(avoided, shift);
    const float tip = 0.35F + 0.02F * static_cast<float>(shift);
    const Polygon block{{-3, 1.6F}, {-0.2F, 0}, {0, 0}, {0, 4}, {-3, 4}};
    const Polygon sliver{{tip, 0.2F}, {tip + 1.6F, 2.6F}, {tip + 1.5F, 2.6F}};
    test::Stage stage({.map = Map::from_shapes({.floors = {box({-9, -3}, {4, 4})}, .walls = {block, sliver}}).value()});
    const AgentId runner = stage.spawn({.position = {-8, 3.5}, .radius = 0.15F, .avoided = avoided});
    stage.world.order(runner, GoTo{.target = {0.35, 1.6}, .run = true});
    CHECK(stage.run_until(runner, WalkState::Arrived, 20));
  }
}

TEST_CASE("A body arrives at a goal that a bump in the wall keeps it a hair from") {
  const Map map =
      Map::from_shapes({.floors = {box({-3, 0}, {3, 3})}, .walls = {box({-0.02, -1}, {0.02, 0.003})}}).value();
  test::Stage stage({.map = map, .avoidance = GENERATE(true, false)});
  const AgentId walker = stage.spawn_at({-2, 1});
  stage.world.order(walker, GoTo{{0.01, 0}});
  CHECK(stage.run_until(walker, WalkState::Arrived, 3));
}
