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

TEST_CASE("It keeps clear of all that it would flee") {
  Stage stage;
  const bool is_ordered = GENERATE(false, true);
  const AgentId hare =
      stage.spawn({.senses = {.watches = {"wolf"}},
                   .reactions = is_ordered ? std::vector<Reaction>{} : std::vector<Reaction>{{Trigger::Seen, Flee{}}}});
  const AgentId first = stage.spawn({.position = {2, 0}, .tags = {"wolf"}});
  const AgentId second = stage.spawn({.position = {-GENERATE(5.0, 8.0), GENERATE(0.0, 0.8)}, .tags = {"wolf"}});
  if (is_ordered) stage.world.order(hare, Flee{first});
  stage.run(12, [&] {
    REQUIRE(stage.distance(hare, first) > 1.9F);
    REQUIRE(stage.distance(hare, second) > 2.9F);
  });
  CHECK(stage.distance(hare, first) >= 10);
  CHECK(stage.distance(hare, second) >= 8);
}

TEST_CASE("At bay it says so once, and as a reaction it lets the agent get back to its orders") {
  Stage stage({.map = Map::from_shapes({.floors = {box({0, 0}, {5, 5})}}).value()});
  const AgentId hen = stage.spawn({.position = {2, 2}, .reactions = {{Trigger::Heard, Flee{}}}});
  stage.world.order(hen, Wait{100});
  stage.world.make_noise({{1, 1}});
  REQUIRE(stage.run_until(hen, WalkState::NoWay, 5));
  CHECK(stage.world.waiting(hen)->reason == WaitReason::NoWay);
  CHECK(stage.count<NoWay>() == 1);
  CHECK(stage.run_until([&] { return stage.agent(hen).behaviour == Behaviour::Wait; }, 10));
}

TEST_CASE("One that has escaped flees again when the threat comes after it, though it never lost sight of it") {
  Stage stage;
  const AgentId deer = stage.spawn({.senses = {.watches = {"wolf"}, .sight_range = 30, .field_of_view = 6.3F},
                                    .reactions = {{Trigger::Seen, Flee{.distance = 6}}}});
  const AgentId wolf = stage.spawn({.position = {10, 0}, .tags = {"wolf"}});
  stage.run(5);
  CHECK(stage.count<Escaped>() == 1);
  stage.world.order(wolf, Follow{deer});
  stage.run(20, [&] { REQUIRE(stage.distance(deer, wolf) > 4); });
  CHECK(stage.count<Seen>() == 1);
}

TEST_CASE("One that the game moves also says when it is at bay") {
  Stage stage({.map = Map::from_shapes({.floors = {box({0, 0}, {6, 6})}}).value(), .steps_per_second = 30});
  const AgentId hen = stage.spawn({.position = {3, 3}, .moved_by_host = true});
  stage.world.order(hen, Flee{{1, 1}});
  for (int frame = 0; frame < 150; ++frame) stage.host_frame(1.0 / 30);
  CHECK(stage.state(hen) == WalkState::NoWay);
  CHECK(stage.count<NoWay>() == 1);
}
