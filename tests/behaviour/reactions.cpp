#include "support/catch.hpp"
#include "support/stage.hpp"

using namespace npc;
using npc::test::Stage;

TEST_CASE("A reaction aims at the event's subject within a step, and the old order resumes") {
  Stage stage;
  const AgentId guard = stage.spawn({.reactions = {{Trigger::Heard, Routine{{GoTo{}, Say{"Who's there?"}}}, "crash"}}});
  stage.world.order(guard, Patrol{{{0, 0}, {0, 9}}});
  stage.world.make_noise({{3, 3}, 10, "birdsong"});
  stage.step();
  CHECK(stage.agent(guard).behaviour == Behaviour::Patrol);
  stage.world.make_noise({{3, 0}, 10, "crash"});
  stage.step();
  CHECK(stage.agent(guard).behaviour == Behaviour::Routine);
  REQUIRE(stage.run_until([&] { return stage.count<Said>() == 1; }));
  CHECK(stage.distance(guard, {3, 0}) < 0.01F);
  CHECK(stage.agent(guard).behaviour == Behaviour::Patrol);
}

TEST_CASE("A reaction interrupts only those of lower priority, and a sighting waits its turn") {
  Stage stage;
  const AgentId guard = stage.spawn({.senses = {.watches = {"thief"}},
                                     .reactions = {{Trigger::Seen, Say{"Halt"}, "thief", 1},
                                                   {Trigger::Heard, Wait{2}, "", 1},
                                                   {Trigger::Heard, Say{"Fire"}, "bell", 2}}});
  stage.world.make_noise({});
  stage.step();
  stage.spawn({.position = {4, 0}, .tags = {"thief"}});
  stage.run(1);
  stage.world.make_noise({});
  stage.world.make_noise({.name = "bell"});
  stage.run(0.5);
  REQUIRE(stage.count<Said>() == 1);
  CHECK(stage.agent(guard).behaviour == Behaviour::Wait);
  stage.run(0.7);
  REQUIRE(stage.count<Said>() == 2);
  CHECK(stage.events<Said>()[1].text == "Halt");

  stage.world.set_reactions(guard, {});
  stage.world.make_noise({});
  stage.step();
  CHECK(stage.agent(guard).behaviour == Behaviour::Idle);
}

TEST_CASE("A victim flees its attacker, and its alarm brings the others") {
  Stage stage;
  const Reaction come{Trigger::Emitted, GoTo{.stop_within = 2}, "help"};
  const AgentId victim = stage.spawn({.reactions = {{Trigger::Attacked, Routine{{Emit{"help"}, Flee{}}}}, come}});
  const AgentId ally = stage.spawn({.position = {-9, 9}, .reactions = {come}});
  stage.world.order(stage.spawn_at({2, 0}), Chase{.target = victim, .run = false});
  REQUIRE(stage.run_until([&] { return stage.count<Emitted>() == 1; }));
  stage.step();
  CHECK(stage.world.current_order(ally).value() == Order(GoTo{victim, 2}));
  CHECK(stage.run_until([&] { return stage.count<Escaped>(victim) == 1; }, 10));
  CHECK(stage.count<OrderFailed>() == 0);
}

TEST_CASE("Reactions that set each other off take a step each, and a subject of the wrong kind is reported") {
  Stage stage;
  const AgentId echo = stage.spawn({.reactions = {{Trigger::Emitted, Emit{"echo"}}, {Trigger::Heard, Follow{}}}});
  stage.world.order(echo, Emit{"echo"});
  stage.world.make_noise({});
  stage.step(10);
  CHECK(stage.count<Emitted>() == 11);
  REQUIRE(stage.count<OrderFailed>() == 1);
  CHECK(stage.events<OrderFailed>()[0].reason == Failure::WrongTarget);
  CHECK_FALSE(stage.world.set_reactions(echo, {{Trigger::Seen, Wait{-1}}}));
  CHECK(stage.take_errors().size() == 1);
}

TEST_CASE("A guard spots a thief, chases him, loses him, searches and returns to his round") {
  Stage stage;
  const AgentId guard = stage.spawn({.senses = {.watches = {"thief"}}, .reactions = {{Trigger::Seen, Chase{}}}});
  stage.world.order(guard, Patrol{.waypoints = {{0, 0}, {6, 0}, {6, 6}}, .mode = PatrolMode::Random, .wait = 1});
  const AgentId thief = stage.spawn({.position = {9, 4}, .tags = {"thief"}});
  REQUIRE(stage.run_until([&] { return stage.count<Attacked>() == 2; }));
  stage.world.teleport(thief, {90, 90});
  REQUIRE(stage.run_until([&] { return stage.count<ChaseEnded>() == 1; }));
  CHECK(stage.count<Seen>() == 1);
  CHECK(stage.count<Lost>() == 1);
  CHECK(stage.agent(guard).behaviour == Behaviour::Patrol);
}
