#include "support/catch.hpp"
#include "support/stage.hpp"

using namespace npc;
using npc::test::Stage;

namespace {

constexpr std::string_view cellar = R"(
    ######################
    #..........#.........#
    #.g.....t..#.......h.#
    #..........#.........#
    #..........#.........#
    #....................#
    ######################)";

}  // namespace

TEST_CASE("A chaser closes in on a runaway and attacks once in each cooldown") {
  Stage stage;
  const AgentId thief = stage.spawn_at({6, 0});
  const AgentId guard = stage.spawn({});
  stage.world.order(thief, GoTo{{100, 0}});
  stage.world.order(guard, Chase{.target = thief, .cooldown = 2});
  stage.run(12);
  const std::vector<Attacked> attacks = stage.events<Attacked>(guard);
  REQUIRE(attacks.size() >= 4);
  for (std::size_t i = 1; i < attacks.size(); ++i) {
    CHECK(attacks[i].step - attacks[i - 1].step >= 120);
    CHECK(attacks[i].distance <= 1);
  }
  CHECK(stage.count<Arrived>(guard) == 0);
}

TEST_CASE("A shooter stands while its target is in range and in sight, and moves when it is not") {
  Stage stage(cellar);
  const AgentId thief = stage.spawn_at(stage.at('t'));
  const AgentId archer = stage.spawn({.position = stage.at('g'), .facing = {-1, 0}});
  stage.world.order(archer, Chase{.target = thief, .attack_range = 8, .shoots = true});
  stage.run(3.5);
  CHECK(stage.count<Attacked>() == 4);
  CHECK(stage.distance(archer, stage.at('g')) < 0.01F);
  CHECK(stage.agent(archer).facing.x == Approx(1));
  stage.world.order(thief, GoTo{{13, 4}});
  stage.run(12);
  CHECK(stage.distance(archer, stage.at('g')) > 2);
  CHECK(stage.distance(archer, thief) > 1.5F);
  CHECK(stage.events<Attacked>().back().step > stage.world.step_count() - 70);
}

TEST_CASE("A chaser that loses its target searches where it last saw it, and gives up") {
  Stage stage(cellar);
  const AgentId thief = stage.spawn_at(stage.at('t'));
  const AgentId guard = stage.spawn({.position = stage.at('g'), .senses = {.sight_range = 6.5F, .lose_seconds = 0.2F}});
  stage.world.order(guard, Chase{.target = thief, .search_seconds = 4});
  stage.run(0.3);
  stage.world.teleport(thief, stage.at('h'));
  REQUIRE(stage.run_until([&] { return stage.distance(guard, stage.at('t')) < 0.5F; }, 5));
  const double search_began = stage.world.time();
  REQUIRE(stage.run_until([&] { return stage.count<ChaseEnded>() == 1; }, 10));
  CHECK(stage.world.time() - search_began == Approx(4).margin(0.5));
  CHECK(stage.count<Lost>() == 1);
  CHECK(stage.count<Attacked>() == 0);
  CHECK_FALSE(stage.events<ChaseEnded>()[0].leashed);
}

TEST_CASE("A leash ends a chase") {
  Stage stage;
  const AgentId thief = stage.spawn_at({5, 0});
  const AgentId dog = stage.spawn({});
  stage.world.order(thief, GoTo{.target = {100, 0}, .run = true});
  stage.world.order(dog, Chase{.target = thief, .leash = 6});
  stage.run(6);
  REQUIRE(stage.count<ChaseEnded>() == 1);
  CHECK(stage.events<ChaseEnded>()[0].leashed);
  CHECK(stage.position(dog).x == Approx(6.5).margin(1));
}
