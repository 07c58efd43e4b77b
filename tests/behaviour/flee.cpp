#include "support/catch.hpp"
#include "support/stage.hpp"

using namespace npc;
using npc::test::Stage;

TEST_CASE("An agent flees straight away on open ground, and ends when it is safe") {
  Stage stage;
  const AgentId hare = stage.spawn_at({2, 0});
  stage.world.order(hare, Flee{{0, 0}, 10});
  stage.run(5);
  CHECK(stage.count<Escaped>(hare) == 1);
  CHECK(stage.position(hare).x == Approx(11).margin(1));
  CHECK(stage.position(hare).y == Approx(0).margin(0.01));
  CHECK(stage.agent(hare).behaviour == Behaviour::Idle);
}

TEST_CASE("It takes the way out, not the corner that lies straight away from the threat") {
  Stage stage(R"(
      #########################
      #.......#################
      #.h.....#################
      #.......#################
      #...w...#################
      #.......#################
      #.......#################
      #.#######################
      #.......................#
      #.......................#
      #########################)",
              {.seed = GENERATE(range<std::uint64_t>(0, 5))});
  const AgentId wolf = stage.spawn_at(stage.at('w'));
  const AgentId hare = stage.spawn_at(stage.at('h'));
  stage.world.order(hare, Flee{wolf, 10});
  REQUIRE(stage.run_until([&] { return stage.count<Escaped>() == 1; }, 12));
  CHECK(stage.position(hare).y > 8);
}

TEST_CASE("It keeps ahead of a slower pursuer in a room that it cannot leave") {
  Stage stage({.map = Map::from_shapes({.floors = {box({0, 0}, {14, 14})}}).value()});
  const AgentId wolf = stage.spawn_at({5, 5});
  const AgentId hare = stage.spawn_at({7, 7});
  stage.world.order(wolf, Follow{hare});
  stage.world.order(hare, Flee{wolf, 30});
  stage.run(60, [&] { REQUIRE(stage.distance(wolf, hare) > 1); });
  CHECK(stage.agent(hare).behaviour == Behaviour::Flee);
}
