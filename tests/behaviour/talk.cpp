#include "support/catch.hpp"
#include "support/stage.hpp"

using namespace npc;
using npc::test::Stage;

TEST_CASE("Two who talk pause and face each other, and both go on afterwards") {
  const bool is_timed = GENERATE(true, false);
  Stage stage;
  const AgentId gossip = stage.spawn({});
  const AgentId baker = stage.spawn_at({4, 0});
  stage.world.order(gossip, GoTo{{0, -30}});
  stage.world.order(baker, Patrol{{{4, 3}, {4, -3}}});
  stage.world.interrupt(gossip, Talk{baker, is_timed ? 3.0F : -1.0F});
  REQUIRE(stage.run_until([&] { return stage.count<TalkStarted>(gossip) == 1; }, 20));
  stage.run(1);
  const Vec2 paused_at = stage.position(baker);
  stage.run(1.9);
  CHECK(stage.position(baker) == paused_at);
  CHECK(stage.agent(baker).behaviour == Behaviour::Talk);
  const Vec2 between = (paused_at - stage.position(gossip)) / stage.distance(gossip, baker);
  CHECK(stage.agent(gossip).facing.x == Approx(between.x).margin(0.01));
  CHECK(stage.agent(baker).facing.y == Approx(-between.y).margin(0.01));
  if (!is_timed) stage.world.end_talk(baker);
  stage.run(0.2);
  CHECK(stage.count<TalkEnded>(gossip) == 1);
  CHECK(stage.count<TalkEnded>() == 1);
  CHECK(stage.agent(gossip).behaviour == Behaviour::GoTo);
  CHECK(stage.agent(baker).behaviour == Behaviour::Patrol);
}

TEST_CASE("A talk ends once for both, however one party leaves it") {
  const int how = GENERATE(0, 1, 2, 3);
  const bool beginner_leaves = GENERATE(true, false);
  Stage stage;
  const AgentId first = stage.spawn({});
  const AgentId second = stage.spawn_at({1, 0});
  for (const AgentId id : {first, second}) stage.world.order(id, Wait{100});
  stage.world.interrupt(first, Talk{second});
  stage.run(1);
  const AgentId leaver = beginner_leaves ? first : second;
  if (how == 0) stage.world.remove(leaver);
  if (how == 1) stage.world.order(leaver, GoTo{{9, 9}});
  if (how == 2) stage.world.interrupt(leaver, Wait{0.5F});
  if (how == 3) stage.world.resume(leaver);
  CHECK(stage.agent(beginner_leaves ? second : first).behaviour == Behaviour::Wait);
  stage.run(2);
  CHECK(stage.count<TalkStarted>() == 1);
  CHECK(stage.count<TalkEnded>() == 1);
}

TEST_CASE("Two sent to talk to each other have one talk, and a third is told that they are busy") {
  Stage stage;
  const AgentId first = stage.spawn({});
  const AgentId second = stage.spawn_at({4, 0});
  const AgentId third = stage.spawn_at({0, 6});
  stage.world.order(first, Talk{second, 8});
  stage.world.order(second, Talk{first, 8});
  stage.world.order(third, Talk{first});
  stage.run(20);
  CHECK(stage.count<TalkStarted>() == 1);
  REQUIRE(stage.count<OrderFailed>(third) == 1);
  CHECK(stage.events<OrderFailed>()[0].reason == Failure::Busy);
  CHECK(stage.agent(second).behaviour == Behaviour::Idle);
}

TEST_CASE("A patrol interrupted by a talk and then by a chase goes on to the point it was heading for") {
  Stage stage;
  const AgentId guard = stage.spawn({});
  stage.world.order(guard, Patrol{{{0, 0}, {3, 0}, {3, 3}, {3, 20}}});
  REQUIRE(stage.run_until([&] { return stage.count<Arrived>() == 3; }));
  stage.run(1);
  stage.world.interrupt(guard, Talk{stage.spawn_at({4, 5})});
  CHECK(stage.agent(guard).behaviour == Behaviour::Talk);
  stage.run(2);
  const AgentId thief = stage.spawn_at({8, 5});
  stage.world.interrupt(guard, Chase{thief});
  CHECK(stage.agent(guard).behaviour == Behaviour::Chase);
  REQUIRE(stage.run_until([&] { return stage.count<Attacked>() == 1; }));
  stage.world.remove(thief);
  stage.log.clear();
  REQUIRE(stage.run_until([&] { return stage.count<Arrived>() == 1; }));
  CHECK(stage.events<Arrived>()[0].waypoint == 3);
}
