#include "support/catch.hpp"
#include "support/stage.hpp"

using namespace npc;
using test::Stage;

TEST_CASE("An act raises its event once, and lasts until the game finishes it, even across a save") {
  Stage stage;
  World& world = stage.world;
  const ObstacleId anvil = world.add_obstacle({.position = {3, 0}, .radius = 0.5F, .name = "anvil"}).value();
  const AgentId smith = stage.spawn({});
  world.order(smith, Routine{{Act{"hammer", "anvil", "Clang"}, Say{"Done"}}});
  stage.run(20);
  REQUIRE(world.restore(world.save()));
  world.interrupt(smith, Wait{1});
  stage.run(20);
  CHECK(stage.events<ActStarted>() == std::vector{ActStarted{smith, 0, 1, "hammer", anvil, "Clang"}});
  CHECK(stage.count<Said>() == 0);

  REQUIRE(world.finish(smith, Behaviour::Act));
  stage.step();
  CHECK(stage.count<Said>() == 1);
}

TEST_CASE("An act with seconds ends by itself") {
  Stage stage;
  const AgentId id = stage.spawn({});
  stage.world.order(id, Act{.name = "bow", .seconds = 2});
  stage.run(1.9);
  CHECK(stage.agent(id).behaviour == Behaviour::Act);
  stage.run(0.2);
  CHECK(stage.agent(id).behaviour == Behaviour::Idle);
}

TEST_CASE("An act fails if the game says so, or if its target has gone before it starts") {
  Stage stage;
  const AgentId id = stage.spawn({});
  const AgentId king = stage.spawn_at({3, 0});
  stage.world.order(id, Routine{{Act{"kneel", king}, Act{"beg", king}}});
  stage.world.remove(king);
  stage.world.finish(id, Behaviour::Act, Outcome::Failed);
  stage.step();
  const std::vector<OrderFailed> failures = stage.events<OrderFailed>();
  REQUIRE(failures.size() == 2);
  CHECK(failures[0].reason == Failure::GameFailed);
  CHECK(failures[1].reason == Failure::TargetGone);
  CHECK(stage.count<ActStarted>() == 1);
}

TEST_CASE("An act needs a name") {
  World world = World::create({.on_error = [](const Error& /*error*/) {}}).value();
  CHECK(world.order(world.spawn({}).value(), Act{}).error().code == ErrorCode::InvalidArgument);
}
