// The player on the grid.
#include "support/grid_stage.hpp"

using namespace npc;
using test::GridStage;

namespace {

void press(GridStage& stage, AgentId id, Vec2 direction, int steps = 1) {
  stage.world.steer(id, direction);
  stage.step(steps);
  stage.world.steer(id, {0, 0});
}

}  // namespace

TEST_CASE("A tap takes a whole step, and a held key walks on without a pause") {
  GridStage stage("pa...b..");
  const AgentId hero = stage.player('p');
  press(stage, hero, {1, 0});
  stage.run(2);
  CHECK(stage.is_at(hero, 'a'));
  stage.world.steer(hero, {1, 0.3F});
  stage.run(1.9, [&] { CHECK(stage.speed(hero) == Approx(2)); });
  stage.world.steer(hero, {0, 0});
  stage.run(2);
  CHECK(stage.is_at(hero, 'b'));
  CHECK(stage.count<Stepped>(hero) == 5);
}

TEST_CASE("A press that comes during a step is remembered") {
  GridStage stage("p..\n.a.");
  const AgentId hero = stage.player('p');
  press(stage, hero, {1, 0});
  stage.step(10);
  press(stage, hero, {0, 1}, GENERATE(0, 2));
  stage.run(2);
  CHECK(stage.steps_of(hero) == std::vector<TileIndex>{{1, 0}, {1, 1}});
}

TEST_CASE("A short press in a new direction only turns the player") {
  GridStage stage("p.\na.");
  const AgentId hero = stage.player('p', {.turn_seconds = 0.1F});
  press(stage, hero, {0, 1}, 3);
  stage.run(1);
  CHECK(stage.is_at(hero, 'p'));
  CHECK(stage.agent(hero).facing == Vec3(0, 1, 0));
  press(stage, hero, {0, 1});
  stage.run(1);
  CHECK(stage.is_at(hero, 'a'));
  press(stage, hero, {0, -1}, 10);
  stage.run(1);
  CHECK(stage.is_at(hero, 'p'));
}

TEST_CASE("The player bumps into things once for each press, and hears what they are") {
  GridStage stage(R"(
      ###.#
      .o#d#
      ##np.
      ###c#)");
  const AgentId hero = stage.player('p');
  const AgentId clerk = stage.walker('n', {.immovable = true, .movement = Movement::Grid4});
  const ObstacleId crate = stage.world.add_obstacle({.position = stage.at('c'), .radius = 0.4F}).value();
  const DoorId door = stage.world.add_door({.position = stage.at('d'), .state = DoorState::Locked}).value();
  for (const Vec2 way : {Vec2(-1, 0), Vec2(0, 1), Vec2(0, -1)}) {
    press(stage, hero, way, 100);
    CHECK(stage.is_at(hero, 'p'));
    CHECK(Vec2(stage.agent(hero).facing) == way);
  }
  press(stage, hero, {1, 0}, 100);
  const std::vector<Bumped> bumps = stage.events<Bumped>(hero);
  REQUIRE(bumps.size() == 4);
  CHECK(bumps[0].target == Target(clerk));
  CHECK(bumps[1].target == Target(crate));
  CHECK(bumps[2].target == Target(door));
  CHECK(bumps[3].target == Target());
  CHECK(bumps[0].tile == TileIndex{2, 2});
  CHECK(bumps[3].tile == TileIndex{5, 2});
}

TEST_CASE("A handler that stops the player at a step stops it on that tile") {
  GridStage stage("p..g...");
  const AgentId hero = stage.player('p');
  stage.world.on<Stepped>([&](const Stepped& event) {
    if (event.tile.x == 3) stage.world.halt(hero);
  });
  stage.world.steer(hero, {1, 0});
  stage.run(4);
  CHECK(stage.is_at(hero, 'g'));
}

TEST_CASE("The query says who is on a tile, free or not") {
  GridStage stage("p.f");
  const AgentId hero = stage.player('p');
  const AgentId cat = stage.spawn_at(stage.at('f'));
  CHECK(stage.world.agents_on_tile(0, 0).value() == std::vector{hero});
  CHECK(stage.world.agents_on_tile(1, 0)->empty());
  CHECK(stage.world.agents_on_tile(2, 0).value() == std::vector{cat});
  press(stage, hero, {1, 0});
  CHECK(stage.world.agents_on_tile(1, 0).value() == std::vector{hero});
  CHECK(stage.world.agents_on_tile(0, 0)->empty());
}

TEST_CASE("An idler in a corridor cannot shut the player in") {
  GridStage stage(R"(
      ####.##
      p.n...g
      #######)");
  const AgentId hero = stage.player('p');
  stage.walker('n');
  stage.world.steer(hero, {1, 0});
  CHECK(stage.run_until([&] { return stage.is_at(hero, 'g'); }, 15));
}

TEST_CASE("A remembered press does not outlast a teleport") {
  GridStage stage("p..a\n....");
  const AgentId hero = stage.player('p');
  press(stage, hero, {1, 0}, 5);
  press(stage, hero, {0, 1});
  stage.world.teleport(hero, stage.at('a'));
  stage.run(2);
  CHECK(stage.is_at(hero, 'a'));
}
