// The trainer who sees along a line of tiles.
#include "support/grid_stage.hpp"

using namespace npc;
using test::GridStage;

namespace {

AgentId trainer_at(GridStage& stage, char mark) {
  return stage.walker(
      mark, {.senses = {.watches = {"player"}, .notice_seconds = 0, .sight_line = 4}, .movement = Movement::Grid4});
}

}  // namespace

TEST_CASE("Sight along a line covers just so many tiles ahead") {
  GridStage stage("........\n.t......\n........");
  const AgentId trainer = trainer_at(stage, 't');
  const AgentId hero = stage.walker(Vec2(0.5, 0.5));
  for (int y = 0; y < 3; ++y) {
    for (int x = 0; x < 8; ++x) {
      if (x == 1 && y == 1) continue;
      CAPTURE(x, y);
      stage.world.teleport(hero, Vec2(x, y) + 0.5F);
      CHECK(stage.world.can_see(trainer, hero).value() == (y == 1 && x >= 2 && x <= 5));
    }
  }
}

TEST_CASE("A line of sight ends at a wall or a shut door, but not at a low wall") {
  const auto [art, is_seen] = GENERATE(std::pair("t.#p", false), std::pair("t.~p", true), std::pair("t.dp", false));
  GridStage stage(art);
  if (art[2] == 'd') stage.world.add_door({.position = stage.at('d')});
  const AgentId trainer = trainer_at(stage, 't');
  stage.player('p');
  stage.run(1);
  CHECK(stage.count<Seen>(trainer) == (is_seen ? 1 : 0));
}

TEST_CASE("Nobody crosses a line of sight unseen, at any speed or rate of steps") {
  const float speed = GENERATE(1.0F, 9.0F, 70.0F, 500.0F);
  const int rate = GENERATE(5, 60);
  const Movement movement = GENERATE(Movement::Grid4, Movement::Grid8, Movement::Free);
  const float column = GENERATE(1.5F, 4.5F, 5.5F);
  CAPTURE(speed, rate, movement, column);
  GridStage stage("......\n......\n......\nt.....\n......\n......\n......", {.steps_per_second = rate});
  const AgentId trainer = trainer_at(stage, 't');
  const AgentId hero = stage.spawn({.position = {column, 0.5},
                                    .walk_speed = speed,
                                    .run_speed = speed,
                                    .acceleration = instant,
                                    .avoided = false,
                                    .tags = {"player"},
                                    .movement = movement});
  stage.world.order(hero, GoTo{Vec2(column, 6.5)});
  stage.run(8);
  CHECK(stage.count<Seen>(trainer) == (column < 5 ? 1 : 0));
}

TEST_CASE("A trainer who spots the player stops it on the line, and walks up") {
  GridStage stage("....p\n.....\nt..ns\n.....");
  const AgentId trainer = trainer_at(stage, 't');
  const AgentId hero = stage.player('p');
  stage.world.set_reactions(trainer, {{Trigger::Seen, Talk{}}});
  stage.world.on<Seen>([&](const Seen&) { stage.world.halt(hero); });
  stage.world.steer(hero, {0, 1});
  REQUIRE(stage.run_until([&] { return stage.count<TalkStarted>(trainer) > 0; }, 5));
  stage.run(0.5);
  CHECK(stage.is_at(hero, 's'));
  CHECK(stage.is_at(trainer, 'n'));
}
