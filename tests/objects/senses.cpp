#include "support/catch.hpp"
#include "support/stage.hpp"

using namespace npc;
using npc::test::Stage;

namespace {

constexpr std::string_view barracks = R"(
    ###############
    #.............#
    #.g...~..a..f.#
    #.............#
    ####D#######..#
    #.............#
    #.b.c.........#
    ###############)";

AgentId spawn_guard(Stage& stage, Point position, Senses senses = {}) {
  senses.watches = {"thief"};
  return stage.spawn({.position = position, .senses = senses});
}

AgentId spawn_thief(Stage& stage, Point position) { return stage.spawn({.position = position, .tags = {"thief"}}); }

}  // namespace

TEST_CASE("A watcher sees its tags within range and field of view, over low walls but not through others") {
  Stage stage(barracks);
  const AgentId guard = spawn_guard(stage, stage.at('g'), {.sight_range = 8});
  const AgentId seen = spawn_thief(stage, stage.at('a'));
  spawn_thief(stage, stage.at('f'));
  spawn_thief(stage, {1.5, 2.5});
  spawn_thief(stage, {8.5, 6.5});
  const AgentId untagged = stage.spawn_at({5, 1.5});
  stage.run(2);
  REQUIRE(stage.count<Seen>() == 1);
  CHECK(stage.events<Seen>(guard)[0].target == seen);
  CHECK(stage.world.can_see(guard, untagged).value());
}

TEST_CASE("A shut door blocks sight, and a watcher remembers where it last saw somebody") {
  Stage stage(barracks);
  const DoorId door = stage.world.add_door({.position = stage.at('D')}).value();
  const AgentId guard = spawn_guard(stage, {4.5, 2.5}, {.field_of_view = 6.3F, .memory_seconds = 5});
  const AgentId thief = spawn_thief(stage, stage.at('c'));
  stage.run(1);
  CHECK(stage.count<Seen>() == 0);
  stage.world.set_door_state(door, DoorState::Open);
  stage.run(0.2);
  CHECK(stage.count<Seen>() == 1);
  stage.world.set_door_state(door, DoorState::Closed);
  stage.world.teleport(thief, stage.at('b'));
  stage.run(1);
  REQUIRE(stage.count<Lost>(guard) == 1);
  const std::vector<Sighting> known = stage.world.sightings(guard).value();
  REQUIRE(known.size() == 1);
  CHECK(stage.ground(known[0].position) == stage.at('c'));
  CHECK_FALSE(known[0].in_sight);
  stage.run(5);
  CHECK(stage.world.sightings(guard)->empty());
}

TEST_CASE("Noticing takes time, and a glimpse is not enough") {
  Stage stage;
  spawn_guard(stage, {0, 0}, {.notice_seconds = 1});
  const AgentId thief = spawn_thief(stage, {5, 0});
  stage.run(0.7);
  stage.world.teleport(thief, {-5, 0});
  stage.run(2);
  stage.world.teleport(thief, {5, 0});
  stage.run(0.9);
  CHECK(stage.count<Seen>() == 0);
  stage.run(0.4);
  CHECK(stage.count<Seen>() == 1);
  stage.world.remove(thief);
  stage.run(0.2);
  CHECK(stage.count<Lost>() == 1);
}

TEST_CASE("The game's sight test has the last word, and may not command the world") {
  Stage stage;
  spawn_guard(stage, {0, 0});
  const AgentId thief = spawn_thief(stage, {5, 0});
  bool crouches = true;
  stage.world.set_sight_test([&](const Agent& /*watcher*/, const Agent& target) {
    if (!crouches) CHECK(stage.world.remove(target.id).error().code == ErrorCode::WrongState);
    return !crouches;
  });
  stage.run(1);
  CHECK(stage.count<Seen>() == 0);
  crouches = false;
  stage.run(0.2);
  CHECK(stage.count<Seen>() == 1);
  CHECK(stage.world.contains(thief));
  CHECK_FALSE(stage.take_errors().empty());
}

TEST_CASE("Watchers look while they walk and while they wait, each in its own step") {
  Stage stage;
  for (int i = 0; i < 12; ++i) {
    const AgentId guard = spawn_guard(stage, {0, i - 6}, {.sight_range = 30});
    if (i % 2 == 0) stage.world.order(guard, GoTo{{9, i - 6}});
  }
  spawn_thief(stage, {20, 0});
  for (int step = 1; step <= 6; ++step) {
    stage.step();
    CHECK(stage.count<Seen>() <= 3 * step);
  }
  CHECK(stage.count<Seen>() == 12);
}

TEST_CASE("A noise carries round corners for its range, and less far through a shut door") {
  Stage stage(barracks);
  const AgentId listener = stage.spawn_at(stage.at('g'));
  const AgentId deaf = stage.spawn({.position = stage.at('c'), .senses = {.hearing = 0}});
  const auto is_heard = [&](float range) {
    const int before = stage.count<Heard>(listener);
    stage.world.make_noise({stage.at('b'), range, "crash"});
    stage.step();
    return stage.count<Heard>(listener) > before;
  };
  // 4 m in a straight line, and 5.24 m by the doorway.
  CHECK_FALSE(is_heard(5));
  CHECK(is_heard(5.5F));
  CHECK(stage.events<Heard>()[0].distance == Approx(5.243).margin(0.01));
  stage.world.add_door({.position = stage.at('D')}).value();
  CHECK_FALSE(is_heard(8));
  CHECK(is_heard(11));
  CHECK(stage.count<Heard>(deaf) == 0);
}

TEST_CASE("The thing in front is the nearest agent, item or door that is within reach and not behind a wall") {
  Stage stage(barracks);
  const AgentId player = stage.spawn({.position = {4.5, 3.3}, .facing = {0, 1}});
  CHECK_FALSE(stage.world.thing_in_front(player).value());
  stage.world.add_item({"behind", 1, {4.5, 2.7}}).value();
  const AgentId beyond = stage.spawn_at({4.5, 5});
  CHECK(stage.world.thing_in_front(player, 2).value() == Target(beyond));
  const DoorId door = stage.world.add_door({.position = stage.at('D')}).value();
  CHECK(stage.world.thing_in_front(player, 2).value() == Target(door));
  const ItemId coin = stage.world.add_item({"coin", 1, {4.6, 3.9}}).value();
  CHECK(stage.world.thing_in_front(player).value() == Target(coin));
  stage.world.teleport(player, {8.5, 3.6});
  stage.world.teleport(beyond, {8.5, 5.4});
  CHECK_FALSE(stage.world.thing_in_front(player, 2).value());
}
