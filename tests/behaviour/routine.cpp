#include "support/catch.hpp"
#include "support/stage.hpp"

using namespace npc;
using npc::test::Stage;

TEST_CASE("A routine runs its orders in turn, and looped it does not drift") {
  Stage stage;
  const AgentId crier = stage.spawn({});
  const Routine round{
      {Move{{1, 0}, 3}, Wait{2}, Face{.direction = {0, 1}}, Say{"Hear ye", 1}, Emit{"cried"}, Move{{-2, 0}, 3}}, true};
  stage.world.order(crier, round);
  REQUIRE(stage.run_until([&] { return stage.count<Said>() == 1; }));
  CHECK(stage.position(crier).x == Approx(3));
  CHECK(stage.agent(crier).facing.y == Approx(1));
  CHECK(stage.events<Said>()[0].text == "Hear ye");
  CHECK(stage.events<Said>()[0].step - stage.events<Arrived>()[0].step >= 120);
  CHECK(stage.agent(crier).behaviour == Behaviour::Routine);
  CHECK(stage.world.current_order(crier).value() == Order(round));
  REQUIRE(stage.run_until([&] { return stage.world.order(crier, round) && stage.count<Emitted>() == 20; }, 300));
  CHECK(stage.events<Emitted>()[0].step - stage.events<Said>()[0].step == 60);
  CHECK(stage.distance(crier, {3, 0}) < 1e-4F);
}

TEST_CASE("A step that finds no way is reported, and the routine skips it or stops") {
  const OnFailure choice = GENERATE(OnFailure::Skip, OnFailure::Stop);
  Stage stage(R"(
      ########
      #a..#.x#
      ########)");
  const AgentId walker = stage.spawn_at(stage.at('a'));
  stage.world.order(walker, Routine{{Say{"Off"}, GoTo{stage.at('x')}, Say{"Back"}}, false, choice});
  stage.run(5);
  REQUIRE(stage.count<OrderFailed>() == 1);
  CHECK(stage.events<OrderFailed>()[0].reason == Failure::NoWay);
  CHECK(stage.events<OrderFailed>()[0].routine_step == 1);
  CHECK(stage.events<OrderFailed>()[0].behaviour == Behaviour::GoTo);
  CHECK(stage.count<Said>() == (choice == OnFailure::Skip ? 2 : 1));
  REQUIRE(stage.count<RoutineEnded>() == 1);
  CHECK(stage.events<RoutineEnded>()[0].completed == (choice == OnFailure::Skip));
  CHECK(stage.agent(walker).behaviour == Behaviour::Idle);
}

TEST_CASE("A nested routine that is interrupted goes on in the middle of its wait") {
  Stage stage;
  const AgentId id = stage.spawn({});
  stage.world.order(id, Routine{{Routine{{Say{"one"}, Wait{2}, Say{"two"}}}, Say{"three"}}});
  stage.run(1.5);
  stage.world.interrupt(id, Routine{{Wait{100}, Say{"never"}}});
  stage.run(5);
  stage.world.resume(id);
  stage.run(0.4);
  CHECK(stage.count<Said>() == 1);
  stage.run(0.2);
  REQUIRE(stage.count<Said>() == 3);
  CHECK(stage.events<Said>()[2].text == "three");
}

TEST_CASE("A routine of instant steps that loops for ever is refused, or stopped") {
  Stage stage;
  const AgentId id = stage.spawn({});
  CHECK_FALSE(stage.world.order(id, Routine{{Say{"again"}, Routine{{Emit{"again"}, Wait{0}}}}, true}));
  CHECK_FALSE(stage.world.order(id, Routine{}));
  Order deep = Wait{};
  for (int i = 0; i < 20; ++i) deep = Routine{{deep}};
  CHECK(stage.world.order(id, deep).error().code == ErrorCode::LimitExceeded);
  CHECK(stage.take_errors().size() == 3);

  stage.world.order(id, Routine{{Drop{"nothing"}, Say{"again"}}, true});
  stage.run(1);
  CHECK(stage.count<Said>() == 1);
  CHECK(stage.events<OrderFailed>().back().reason == Failure::EndlessLoop);
}

TEST_CASE("The end of a routine says how many of its steps failed") {
  Stage stage;
  const OnFailure on_failure = GENERATE(OnFailure::Skip, OnFailure::Stop);
  stage.world.order(stage.spawn({}), Routine{{Drop{"coin"}, Wait{0.1F}, Drop{"key"}}, false, on_failure});
  stage.run(1);
  REQUIRE(stage.count<RoutineEnded>() == 1);
  CHECK(stage.events<RoutineEnded>()[0].completed == (on_failure == OnFailure::Skip));
  CHECK(stage.events<RoutineEnded>()[0].failed_steps == (on_failure == OnFailure::Skip ? 2 : 1));
}

TEST_CASE("Face ends on a target that keeps moving") {
  Stage stage({.steps_per_second = 20});
  const AgentId dog = stage.spawn({});
  const AgentId hare = stage.spawn_at({-2, 2});
  stage.world.order(hare, Patrol{.waypoints = {{2, 2}, {2, -2}, {-2, -2}, {-2, 2}}, .stop_within = 0.5F, .run = true});
  stage.world.order(dog, Face{hare});
  stage.run(1);
  CHECK(stage.agent(dog).behaviour == Behaviour::Idle);
}
