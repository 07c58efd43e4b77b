#include "support/catch.hpp"
#include "support/stage.hpp"

using namespace npc;
using npc::test::Stage;

TEST_CASE("A sentry that has looked into a noise goes back to its post, and faces as it did") {
  Stage stage({.avoidance = GENERATE(true, false)});
  const Order response = GENERATE(Order(Routine{{GoTo{}, Wait{1}}}), Order(Face{}));
  const Order own = GENERATE(Order(Patrol{{{0, 0}}}), Order(Patrol{.waypoints = {{0, 0}}, .stop_within = 0.3F}),
                             Order(Patrol{.waypoints = {{0, 0}, {0, 9}}, .wait = 60}), Order(Routine{{Wait{60}}}));
  const AgentId sentry = stage.spawn({.facing = {0, 1}, .reactions = {{Trigger::Heard, response}}});
  stage.world.order(sentry, own);
  stage.run(1);
  for (const double delay : {7.0, 16.0}) {  // The second noise comes while it is on its way back.
    stage.world.make_noise({{5, -2}, 20});
    stage.run(delay);
  }
  CHECK(stage.distance(sentry, {0, 0}) < 0.31F);
  CHECK(stage.agent(sentry).facing.y == Approx(1));
  CHECK(stage.world.current_order(sentry).value() == own);
}

TEST_CASE("One that was standing turns back after a talk") {
  Stage stage;
  const AgentId smith = stage.spawn({.facing = {0, 1}});
  stage.world.order(smith, GENERATE(Order(Idle{}), Order(Act{"hammer"}), Order(Patrol{{{0, 0}}})));
  stage.world.order(stage.spawn_at({4, 0}), Talk{.target = smith, .seconds = 2});
  REQUIRE(stage.run_until([&] { return stage.count<TalkEnded>() == 1; }));
  CHECK(stage.agent(smith).facing.x > 0.9F);
  stage.run(1);
  CHECK(stage.agent(smith).facing.y == Approx(1));
}

TEST_CASE("What the game does to an agent on purpose is not undone") {
  Stage stage;
  const AgentId sentry = stage.spawn({.facing = {0, 1}, .reactions = {{Trigger::Heard, Wait{1}}}});
  stage.world.order(sentry, Wait{60});
  SECTION("A turn") {
    stage.world.interrupt(sentry, Face{.direction = {1, 0}});
    stage.run(3);
    CHECK(stage.agent(sentry).facing.x == Approx(1));
  }
  SECTION("A walk") {
    stage.world.interrupt(sentry, GoTo{{3, 0}});
    stage.run(8);
    CHECK(stage.distance(sentry, {3, 0}) < 0.01F);
  }
  SECTION("A teleport") {
    stage.world.make_noise({});
    stage.step();
    stage.world.teleport(sentry, {9, 9});
    stage.run(5);
    CHECK(stage.distance(sentry, {9, 9}) < 0.01F);
  }
}

TEST_CASE("A leashed guard comes back over a link, also after a restore on the way") {
  Stage stage(R"(
      ##############
      #.g.a~b....t.#
      ##############)");
  REQUIRE(
      stage.world.add_link({.from = stage.at('a'), .to = stage.at('b'), .kind = LinkKind::Teleport, .two_way = true}));
  const AgentId guard = stage.spawn(
      {.position = stage.at('g'), .senses = {.watches = {"thief"}}, .reactions = {{Trigger::Seen, Chase{.leash = 6}}}});
  stage.spawn({.position = stage.at('t'), .tags = {"thief"}});
  REQUIRE(stage.run_until([&] { return stage.count<ChaseEnded>() == 1; }, 10));
  stage.run(1);
  REQUIRE(stage.world.restore(stage.world.save()));
  stage.run(12);
  CHECK(stage.distance(guard, stage.at('g')) < 0.01F);
  CHECK(stage.agent(guard).facing.x == Approx(1));
  CHECK(stage.count<ChaseEnded>() == 1);
}

TEST_CASE("A patroller faces as its waypoint says while it stands there") {
  Stage stage;
  const AgentId guard = stage.spawn({});
  Patrol patrol{.waypoints = {{{3, 0}, 2, {0, -5}}}, .mode = GENERATE(PatrolMode::Loop, PatrolMode::Once)};
  if (GENERATE(false, true)) patrol.waypoints.emplace_back(3, 6);
  stage.world.order(guard, patrol);
  REQUIRE(stage.run_until([&] { return stage.count<Arrived>() == 1; }));
  stage.run(1);
  CHECK(stage.agent(guard).facing.y == Approx(-1));
}

TEST_CASE("A sentry whose routine only stands and turns walks all the way back to its post") {
  Stage stage({.steps_per_second = 20});
  const AgentId sentry = stage.spawn({.reactions = {{Trigger::Heard, GoTo{}}}});
  const Order own = GENERATE(Order(Routine{{Face{{}, {0, 1}}, Wait{2}, Face{{}, {0, -1}}, Wait{2}}, true}),
                             Order(Routine{{Say{"All is well"}, Wait{1}}, true}), Order(Wait{3}));
  stage.world.order(sentry, own);
  stage.run(1);
  stage.world.make_noise({{8, 0}});
  REQUIRE(stage.run_until([&] { return stage.count<Arrived>() == 1; }, 8));
  stage.run(3);
  REQUIRE(stage.world.restore(stage.world.save()));
  stage.run(5);
  CHECK(stage.distance(sentry, {0, 0}) < 0.01F);
  CHECK(stage.count<Arrived>() == 1);
}

TEST_CASE("An idle guard that the game moves keeps to its leash, comes back and faces as it did") {
  Stage stage({.steps_per_second = 20});
  const AgentId guard = stage.spawn({.facing = {0.6, 0.8},
                                     .moved_by_host = true,
                                     .senses = {.watches = {"thief"}},
                                     .reactions = {{Trigger::Seen, Chase{.leash = 6}}}});
  for (const float side : {0.0F, 1.0F})
    stage.world.order(stage.spawn({.position = {3, side}, .tags = {"thief"}}), GoTo{{100, side}});
  for (int frame = 0; frame < 400; ++frame) {
    stage.host_frame(0.05);
    REQUIRE(stage.distance(guard, {0, 0}) < 7.5F);
  }
  CHECK(stage.distance(guard, {0, 0}) < 0.11F);
  CHECK(stage.agent(guard).facing.y == Approx(0.8));
}

TEST_CASE("One that has fled its post stays away for as long as it knows the threat to be there") {
  Stage stage({.steps_per_second = 20});
  const AgentId clerk = stage.spawn({.senses = {.watches = {"wolf"}, .field_of_view = GENERATE(2.1F, 6.3F)},
                                     .reactions = {{Trigger::Seen, Flee{.distance = 6}}}});
  stage.world.order(clerk, Wait{100});
  const AgentId wolf = stage.spawn({.position = {2, 0}, .tags = {"wolf"}});
  stage.run(20);
  CHECK(stage.count<Escaped>() == 1);
  CHECK(stage.distance(clerk, wolf) >= 6);
  stage.world.remove(wolf);
  stage.run(5);
  CHECK(stage.distance(clerk, {0, 0}) < 0.01F);
}

TEST_CASE("A reaction to arriving is not set off again by the order that it returns to") {
  Stage stage({.steps_per_second = 20});
  const AgentId sentry = stage.spawn({.reactions = {{Trigger::Arrived, Say{"Here", GENERATE(0.0F, 1.0F)}}}});
  const AgentId captain = stage.spawn_at({4, 0});
  const Order own = GENERATE(false, true) ? Order(Follow{captain}) : Order(Patrol{{{2, 0}}});
  stage.world.order(sentry, own);
  stage.run(10);
  CHECK(stage.count<Said>() == 1);
  CHECK(stage.world.current_order(sentry).value() == own);
}

TEST_CASE("A wanderer that is cut off from its home says so once, and goes back when it can") {
  Stage stage(R"(
      ##############
      #.....#......#
      #.h...d....o.#
      #.....#......#
      ##############)",
              {.steps_per_second = 20});
  const DoorId door = stage.world.add_door({.position = stage.at('d'), .state = DoorState::Locked}).value();
  const AgentId cow = stage.spawn_at(stage.at('o'));
  stage.world.order(
      cow,
      Wander{.radius = 2, .style = GENERATE(WanderStyle::Spots, WanderStyle::FourDirections), .home = stage.at('h')});
  stage.run(15);
  CHECK(stage.count<NoWay>() == 1);
  CHECK(stage.state(cow) == WalkState::NoWay);
  stage.world.set_door_state(door, DoorState::Open);
  CHECK(stage.run_until([&] { return stage.distance(cow, stage.at('h')) <= 2; }, 12));
}
