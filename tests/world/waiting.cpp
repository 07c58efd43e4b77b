#include "support/catch.hpp"
#include "support/stage.hpp"

#include <set>

namespace {

using namespace npc;
using test::Stage;

constexpr std::string_view two_rooms = R"(
    ###########
    #....#....#
    #.a..d..b.#
    #....#....#
    ###########)";

Waiting wait_of(const Stage& stage, AgentId id) { return stage.world.waiting(id).value(); }

bool comes_to(Stage& stage, AgentId id, WaitReason reason) {
  return stage.run_until([&] { return wait_of(stage, id).reason == reason; }, 30);
}

}  // namespace

TEST_CASE("An agent waits for an order, then for its route, then for nothing until it arrives") {
  Stage stage(two_rooms);
  const AgentId agent = stage.spawn_at(stage.at('a'));
  CHECK(wait_of(stage, agent) == Waiting{WaitReason::NoOrder});
  stage.world.order(agent, GoTo{stage.at('b')});
  CHECK(wait_of(stage, agent) == Waiting{WaitReason::Plan});
  std::set<WaitReason> on_the_way;
  stage.run(10, [&] {
    if (stage.state(agent) == WalkState::OnWay) on_the_way.insert(wait_of(stage, agent).reason);
  });
  CHECK(on_the_way == std::set{WaitReason::NotWaiting});
  CHECK(wait_of(stage, agent) == Waiting{WaitReason::NoOrder});
  stage.world.remove(agent);
  CHECK(stage.world.waiting(agent).error().code == ErrorCode::UnknownId);
}

TEST_CASE("An agent names the door that it waits for or cannot open") {
  Stage stage(two_rooms);
  const DoorId door =
      stage.world.add_door({.position = stage.at('d'), .state = DoorState::Locked, .opening_seconds = 2}).value();
  const AgentId agent = stage.spawn_at(stage.at('a'));
  if (GENERATE(true, false)) {
    stage.world.order(agent, GoTo{stage.at('b')});
  } else {
    stage.world.order(agent, PlayerControlled{});
    CHECK(wait_of(stage, agent) == Waiting{WaitReason::Steering});
    stage.world.steer(agent, {1, 0});
  }
  stage.run(5);
  CHECK(wait_of(stage, agent) == Waiting{WaitReason::DoorBarred, door});
  stage.world.set_door_state(door, DoorState::Closed);
  REQUIRE(comes_to(stage, agent, WaitReason::DoorOpening));
  CHECK(wait_of(stage, agent).target == Target(door));
  CHECK(wait_of(stage, agent).seconds_left == Approx(2).margin(0.1));
  CHECK(comes_to(stage, agent, WaitReason::NotWaiting));
}

TEST_CASE("An agent says whether walls or a body keep it from its goal") {
  Stage stage(two_rooms);
  const AgentId agent = stage.spawn_at(stage.at('a'));
  const AgentId keeper = stage.spawn({.position = stage.at('d'), .immovable = true});
  stage.world.order(agent, GoTo{stage.at('b')});
  stage.run(15);
  CHECK(wait_of(stage, agent) == Waiting{WaitReason::Bodies, keeper});
  stage.world.remove(keeper);
  stage.world.set_radius(agent, 0.8F);
  stage.run(15);
  CHECK(wait_of(stage, agent) == Waiting{WaitReason::NoWay});
}

TEST_CASE("Of two who meet at a corridor, one waits its turn") {
  Stage stage(R"(
      ##################
      #....########....#
      #.a............b.#
      #....########....#
      ##################)");
  const AgentId first = stage.spawn_at(stage.at('a'));
  const AgentId second = stage.spawn_at(stage.at('b'));
  stage.world.order(first, GoTo{stage.at('b')});
  stage.run(0.5);
  stage.world.order(second, GoTo{stage.at('a')});
  CHECK(comes_to(stage, second, WaitReason::Turn));
}

TEST_CASE("A pause says how long it has left") {
  Stage stage;
  const AgentId agent = stage.spawn({});
  stage.world.order(agent, Patrol{.waypoints = {{1, 0}, {2, 0}}, .wait = 3});
  REQUIRE(comes_to(stage, agent, WaitReason::Waypoint));
  stage.run(1);
  CHECK(wait_of(stage, agent).seconds_left == Approx(2).margin(0.05));
  stage.world.order(agent, Routine{{Wait{5}}});
  CHECK(wait_of(stage, agent).reason == WaitReason::Pause);
  CHECK(stage.world.current_step(agent).value() == Order(Wait{5}));
  CHECK(wait_of(stage, agent).seconds_left == Approx(5).margin(0.05));
}

TEST_CASE("Talkers and followers name the other agent") {
  Stage stage;
  const AgentId first = stage.spawn({});
  const AgentId second = stage.spawn_at({4, 0});
  stage.world.order(first, Follow{second, 2});
  REQUIRE(comes_to(stage, first, WaitReason::CloseEnough));
  CHECK(wait_of(stage, first).target == Target(second));
  stage.world.interrupt(first, Talk{second});
  REQUIRE(comes_to(stage, first, WaitReason::Talk));
  CHECK(wait_of(stage, second) == Waiting{WaitReason::Talk, first});
}

TEST_CASE("An agent with no speed, or that the game forgets to move, says so") {
  Stage stage;
  const AgentId lame = stage.spawn({.walk_speed = 0});
  const AgentId hosted = stage.spawn({.position = {0, 5}, .moved_by_host = true});
  for (const AgentId agent : {lame, hosted}) stage.world.order(agent, GoTo{{9, 9}});
  stage.run(2);
  CHECK(wait_of(stage, lame).reason == WaitReason::NoSpeed);
  CHECK(wait_of(stage, hosted).reason == WaitReason::Host);
}
