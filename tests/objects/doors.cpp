#include "support/catch.hpp"
#include "support/stage.hpp"

using namespace npc;
using npc::test::Stage;

namespace {

// The door at D is the short way from a to b. The long way is by E.
constexpr std::string_view two_ways = R"(
    #############
    #.....#.....#
    #.a...D...b.#
    #.....#.....#
    #.....#.....#
    #.c...#...d.#
    #.....E.....#
    #############)";

constexpr std::string_view one_way = R"(
    #############
    #.....#.....#
    #.a...D...b.#
    #.....#.....#
    #############)";

DoorId door_at(Stage& stage, char mark, DoorDef def = {}) {
  def.position = stage.at(mark);
  return stage.world.add_door(def).value();
}

/// Also fails the test if a body is ever in a door that is not fully open.
void run_clear_of(Stage& stage, DoorId id, double seconds) {
  stage.run(seconds, [&] {
    const Door door = stage.world.door(id).value();
    for (const Agent& agent : stage.world.agents()) {
      const bool in_frame = std::abs(agent.position.x - door.from.x) < agent.radius - 0.01F &&
                            agent.position.y > std::min(door.from.y, door.to.y) &&
                            agent.position.y < std::max(door.from.y, door.to.y);
      if (in_frame && door.openness < 1) FAIL("a body is in a shut door at step " << stage.world.step_count());
    }
  });
}

}  // namespace

TEST_CASE("A door spans the narrowest gap at its position") {
  Stage stage(one_way);
  const Door door = stage.world.door(door_at(stage, 'D')).value();
  CHECK(door.from.x == Approx(6.5));
  CHECK(door.to.x == Approx(6.5));
  CHECK(std::abs(door.from.y - door.to.y) == Approx(1).margin(0.02));
  CHECK(stage.world.doors().size() == 1);
}

TEST_CASE("An agent opens a closed door on its way, waits for it, and walks on") {
  Stage stage(two_ways);
  const DoorId door = door_at(stage, 'D', {.opening_seconds = 2});
  const AgentId walker = stage.spawn_at(stage.at('a'));
  stage.world.order(walker, GoTo{stage.at('b')});
  run_clear_of(stage, door, 4);
  CHECK(stage.world.door(door)->openness > 0.2F);
  CHECK(stage.position(walker).x < 6.5F);
  run_clear_of(stage, door, 5);
  CHECK(stage.count<Arrived>(walker) == 1);
  CHECK(stage.count<DoorOpened>(walker) == 1);
  CHECK(stage.count<Blocked>() == 0);
  CHECK(stage.world.door(door)->state == DoorState::Open);
}

TEST_CASE("Walking past a door leaves it shut") {
  Stage stage(two_ways);
  stage.world.add_door({.position = {6, 2.5}, .span = {0, 1}}).value();
  const AgentId walker = stage.spawn_at({5.65, 1.5});
  stage.world.order(walker, GoTo{{5.65, 5}});
  REQUIRE(stage.run_until(walker, WalkState::Arrived, 5));
  CHECK(stage.count<DoorOpened>() == 0);
}

TEST_CASE("Those who may not open a door plan round it") {
  // In the middle of the doorway, and flush with either face of the wall.
  const float x = GENERATE(6.0F, 6.5F, 7.0F);
  const bool is_dog = GENERATE(true, false);
  Stage stage(two_ways);
  const DoorId door = stage.world
                          .add_door({.position = {x, 2.5},
                                     .span = {0, 1},
                                     .state = is_dog ? DoorState::Closed : DoorState::Locked,
                                     .key = "key"})
                          .value();
  const AgentId walker = stage.spawn({.position = {5.5, 1.5}, .opens_doors = !is_dog});
  stage.world.order(walker, GoTo{stage.at('b')});
  stage.step();
  CHECK(stage.world.remaining_distance(walker).value() > 10);
  run_clear_of(stage, door, 12);
  CHECK(stage.count<Arrived>() == 1);
  CHECK(stage.count<DoorOpened>() == 0);
}

TEST_CASE("With no other way it says NoWay once at the door, and sets off when that changes") {
  const int change = GENERATE(0, 1, 2, 3);
  Stage stage(one_way);
  const DoorId door = door_at(stage, 'D', {.state = DoorState::Locked, .key = "key"});
  const AgentId walker = stage.spawn_at(stage.at('a'));
  stage.world.order(walker, GoTo{stage.at('b')});
  run_clear_of(stage, door, 6);
  CHECK(stage.state(walker) == WalkState::NoWay);
  CHECK(stage.distance(walker, stage.at('D')) < 0.6F);
  const std::uint64_t plans = stage.plans(walker);
  stage.run(10);
  CHECK(stage.plans(walker) == plans);

  if (change == 0) stage.world.set_door_state(door, DoorState::Open);
  if (change == 1) stage.world.set_door_state(door, DoorState::Closed);
  if (change == 2) stage.world.add_to_inventory(walker, {"key"});
  if (change == 3) stage.world.remove(door);
  REQUIRE(stage.run_until(walker, WalkState::Arrived, 6));
  CHECK(stage.count<NoWay>() == 1);
  CHECK(stage.count<Arrived>() == 1);
}

TEST_CASE("A door locked in an agent's face reroutes it, and one in the frame gets through") {
  const float locked_at = GENERATE(5.5F, 6.3F, 6.6F);
  Stage stage(two_ways);
  const DoorId door = door_at(stage, 'D', {.state = DoorState::Open});
  const AgentId walker = stage.spawn_at(stage.at('a'));
  stage.world.order(walker, GoTo{stage.at('b')});
  REQUIRE(stage.run_until([&] { return stage.position(walker).x >= locked_at; }));
  stage.world.set_door_state(door, DoorState::Locked);
  const bool in_frame = locked_at > 6;
  CHECK(stage.world.door(door)->openness == (in_frame ? 1 : 0));
  run_clear_of(stage, door, 4);
  CHECK(stage.count<Arrived>() == (in_frame ? 1 : 0));
  run_clear_of(stage, door, 10);
  CHECK(stage.count<Arrived>() == 1);
  CHECK(stage.world.door(door)->openness == 0);
  CHECK(stage.count<DoorClosed>() == 1);
}

TEST_CASE("Toggling a door does not disturb a patrol that does not use it") {
  std::vector<Vec2> ends;
  for (const bool toggles : {false, true}) {
    Stage stage(two_ways);
    const DoorId door = door_at(stage, 'D');
    const AgentId guard = stage.spawn_at(stage.at('c'));
    stage.world.order(guard, Patrol{{stage.at('a'), stage.at('c')}});
    for (int i = 0; i < 30; ++i) {
      if (toggles) stage.world.set_door_state(door, static_cast<DoorState>(i % 3));
      stage.run(0.4);
    }
    ends.push_back(stage.position(guard));
    ends.emplace_back(stage.plans(guard), 0);
  }
  CHECK(ends[0] == ends[2]);
  CHECK(ends[1] == ends[3]);
}

TEST_CASE("A door closes by itself to what it was, but never on a body") {
  Stage stage(one_way);
  const DoorId door = door_at(stage, 'D', {.state = DoorState::Locked, .key = "key", .closes_after = 1});
  const AgentId warden = stage.spawn({.position = stage.at('a'), .inventory = {{"key"}}});
  stage.world.order(warden, GoTo{stage.at('D')});
  run_clear_of(stage, door, 15);
  CHECK(stage.count<Arrived>() == 1);
  CHECK(stage.world.door(door)->openness == 1);
  stage.world.order(warden, GoTo{stage.at('b')});
  run_clear_of(stage, door, 5);
  CHECK(stage.world.door(door)->state == DoorState::Locked);
  REQUIRE(stage.count<DoorClosed>() == 1);
  CHECK(stage.events<DoorClosed>()[0].locked);
}

TEST_CASE("A locked door stops the player, at any speed") {
  Stage stage(one_way);
  const DoorId door = door_at(stage, 'D', {.state = DoorState::Locked});
  const AgentId player = stage.spawn({.position = stage.at('a'), .run_speed = 200, .acceleration = instant});
  stage.world.order(player, PlayerControlled{});
  stage.world.steer(player, {1, 0}, true);
  run_clear_of(stage, door, 2);
  CHECK(stage.position(player).x == Approx(6.15).margin(0.01));
}

TEST_CASE("Nobody arrives at a leader through a shut door") {
  Stage stage(one_way);
  const DoorId door = door_at(stage, 'D');
  const AgentId master = stage.spawn_at({7.2, 2.5});
  const AgentId dog = stage.spawn({.position = stage.at('a'), .opens_doors = false});
  stage.world.order(dog, Follow{master, 2});
  run_clear_of(stage, door, 8);
  CHECK(stage.state(dog) == WalkState::NoWay);
  stage.world.operate_door(master, door);
  CHECK(stage.run_until(dog, WalkState::Arrived, 3));
}

TEST_CASE("A patrol that was locked in goes on when the door opens") {
  Stage stage(one_way);
  const DoorId door = door_at(stage, 'D', {.state = DoorState::Locked});
  const AgentId guard = stage.spawn_at(stage.at('a'));
  stage.world.order(guard, Patrol{{stage.at('a'), stage.at('b')}});
  stage.run(10);
  CHECK(stage.count<NoWay>() == 1);
  stage.world.set_door_state(door, DoorState::Open);
  CHECK(stage.run_until([&] { return stage.distance(guard, stage.at('b')) < 0.1F; }, 15));
}

TEST_CASE("A gate that stands free on an open plane is walked round") {
  Stage stage;
  const DoorId door = stage.world.add_door({.position = {0, 0}, .span = {0, 4}, .state = DoorState::Locked}).value();
  const AgentId walker = stage.spawn_at({-3, 0});
  stage.world.order(walker, GoTo{{3, 0}});
  run_clear_of(stage, door, 8);
  CHECK(stage.count<Arrived>() == 1);
}

TEST_CASE("An agent can be sent to lock a door, and is told if it has no key") {
  Stage stage(one_way);
  const DoorId door = door_at(stage, 'D', {.state = DoorState::Open, .key = "key"});
  const AgentId warden = stage.spawn_at(stage.at('a'));
  stage.world.order(warden, OperateDoor{door, DoorState::Locked});
  stage.run(5);
  REQUIRE(stage.count<OrderFailed>() == 1);
  CHECK(stage.events<OrderFailed>()[0].reason == Failure::NoKey);
  CHECK(stage.world.operate_door(warden, door, DoorState::Locked).error().code == ErrorCode::NotHeld);
  CHECK(stage.take_errors().size() == 1);
  stage.world.add_to_inventory(warden, {"key"});
  stage.world.order(warden, OperateDoor{door, DoorState::Locked});
  stage.run(2);
  CHECK(stage.world.door(door)->state == DoorState::Locked);
  CHECK(stage.count<DoorClosed>(warden) == 1);
}

TEST_CASE("Two groups get through one self-closing door") {
  Stage stage(two_ways);
  door_at(stage, 'E', {.state = DoorState::Locked});
  const DoorId door = door_at(stage, 'D', {.closes_after = 0.5F});
  for (int i = 0; i < 8; ++i) {
    const Vec2 west{2 + i % 2, 2 + i / 2};
    const Vec2 east{13 - west.x, west.y};
    stage.world.order(stage.spawn_at(west), GoTo{east});
    stage.world.order(stage.spawn_at(east), GoTo{west});
  }
  run_clear_of(stage, door, 70);
  CHECK(stage.count<Arrived>() == 16);
}

TEST_CASE("A bad door is refused with the cause") {
  Stage stage(one_way);
  const std::uint64_t before = stage.world.state_hash();
  CHECK(stage.world.add_door({.position = {50, 50}}).error().code == ErrorCode::OffMap);
  CHECK(stage.world.add_door({.position = {6.5, 1.5}}).error().code == ErrorCode::OffMap);
  CHECK(stage.world.add_door({.position = stage.at('D'), .opening_seconds = -1}).error().code ==
        ErrorCode::InvalidArgument);
  CHECK(stage.world.set_door_state({}, DoorState::Open).error().code == ErrorCode::UnknownId);
  CHECK(stage.take_errors().size() == 4);
  CHECK(stage.world.state_hash() == before);
}
