// Level of detail, and agents that are suspended.
#include "support/catch.hpp"
#include "support/rooms.hpp"
#include "support/stage.hpp"

#include <glm/geometric.hpp>

using namespace npc;
using test::Stage;

namespace {

struct Journey {
  double seconds = 0;
  std::vector<std::size_t> kinds_of_event;
  std::uint64_t awake_steps = 0;
};

/// Through a door and a small zone, round a wall and over a link.
Journey journey(bool is_coarse, int steps_per_second, bool run) {
  const Map map =
      Map::from_shapes({.floors = {box({0, 0}, {80, 20}), box({84, 0}, {120, 20})},
                        .walls = {box({20, 0}, {21, 9}), box({20, 10.2}, {21, 20}), box({50, 4}, {51, 20})}})
          .value();
  Stage stage({.map = map, .steps_per_second = steps_per_second});
  stage.world.add_door({.position = {20.5, 9.6}, .opening_seconds = 1, .closes_after = 1}).value();
  stage.world.add_zone({.area = box({35, 0}, {35.1, 20})}).value();
  stage.world.add_link({.from = {79, 10}, .to = {85, 10}}).value();
  const AgentId walker = stage.spawn_at({2, 2});
  if (is_coarse) stage.world.set_viewers({}).value();
  stage.world.order(walker, GoTo{.target = {115, 15}, .run = run});
  Journey result;
  stage.world.on_step([&](const World& world) { result.awake_steps += world.counters().awake; });
  REQUIRE(stage.run_until(walker, WalkState::Arrived, 200));
  CHECK(stage.world.detail_of(walker).value() == (is_coarse ? Detail::Coarse : Detail::Full));
  CHECK(stage.distance(walker, {115, 15}) < 0.01);
  result.seconds = stage.world.time();
  for (const Event& event : stage.log) result.kinds_of_event.push_back(event.index());
  return result;
}

}  // namespace

TEST_CASE("A coarse agent has the same events on its way, in nearly the same time and far fewer steps") {
  const int rate = GENERATE(10, 60);
  const bool run = GENERATE(false, true);
  CAPTURE(rate, run);
  const Journey full = journey(false, rate, run);
  const Journey coarse = journey(true, rate, run);
  CHECK(coarse.kinds_of_event == full.kinds_of_event);
  CHECK(full.kinds_of_event.size() == 7);
  CHECK(coarse.seconds == Approx(full.seconds).epsilon(0.05));
  CHECK(coarse.awake_steps < full.awake_steps / 3);
}

TEST_CASE("Orders that are given again and again do not slow a coarse agent down") {
  const int steps_between = GENERATE(1, 7, 30, 45, 100);
  CAPTURE(steps_between);
  Stage stage({.map = Map::from_shapes({.floors = {box({0, 0}, {200, 20})}}).value()});
  const AgentId walker = stage.spawn_at({2, 10});
  stage.world.set_viewers({}).value();
  for (int step = 0; step < 60 * 60; ++step) {
    if (step % steps_between == 0) stage.world.order(walker, GoTo{Vec2(190, 9 + step / steps_between % 3)});
    stage.world.step();
  }
  CHECK(stage.distance(walker, {2, 10}) == Approx(60 * AgentDef{}.walk_speed).epsilon(0.03));
}

TEST_CASE("Within a viewer's range nobody is coarse, jumps or overlaps, however the viewer moves") {
  const float speed = GENERATE(0.0F, 6.0F, 400.0F);
  CAPTURE(speed);
  World world = World::create({.map = test::rooms(65), .steps_per_second = 30}).value();
  for (int i = 0; i < 256; ++i) {
    const AgentId id =
        world.spawn({.position = {2 + 4 * (i % 16), 2 + 4 * (i / 16)}, .user_data = std::uint64_t(i)}).value();
    // Coarse agents that share a goal end up on top of each other.
    world.order(id, i % 2 == 0 ? Order(Wander{.radius = 20}) : Order(GoTo{{4 + 8 * (i % 7), 28}}));
  }
  constexpr float range = 10;
  std::vector<std::optional<Vec3>> seen_at(256);
  int coarse = 0;
  for (int step = 0; step < 900; ++step) {
    // The fastest cuts from place to place once a second.
    const float seconds = speed > 100 ? std::floor(static_cast<float>(step) / 30) : static_cast<float>(step) / 30;
    const Vec3 eye(std::abs(std::fmod(speed * seconds * 1.03F, 120.0F) - 60), 28, 0);
    world.set_viewers({{.position = eye, .range = range}}).value();
    world.step();
    std::vector<Agent> seen;
    for (const Agent& agent : world.agents()) {
      const std::optional<Vec3> before = std::exchange(seen_at[agent.user_data], std::nullopt);
      coarse += world.detail_of(agent.id).value() == Detail::Coarse ? 1 : 0;
      if (glm::distance(agent.position, eye) > range) continue;
      seen_at[agent.user_data] = agent.position;
      if (world.detail_of(agent.id).value() != Detail::Full) FAIL("it is coarse at step " << step);
      if (before && glm::distance(*before, agent.position) > 1.41F / 30) FAIL("it jumps at step " << step);
      for (const Agent& other : seen) {
        if (glm::distance(other.position, agent.position) < 0.69F) FAIL("two overlap at step " << step);
      }
      seen.push_back(agent);
    }
  }
  CHECK(coarse > 900 * 128);
  world.remove_viewers().value();
  for (const Agent& agent : world.agents()) CHECK(world.detail_of(agent.id).value() == Detail::Full);
}

TEST_CASE("A runner who meets a running viewer never strides into its range") {
  for (int start = 0; start < 40; ++start) {
    CAPTURE(start);
    Stage stage;
    const AgentId runner = stage.spawn_at({60 + 0.3 * start, 0});
    stage.world.order(runner, GoTo{.target = {-100, 0}, .run = true});
    for (int step = 0; step < 400; ++step) {
      const Vec2 camera(0.1 * step, 0);
      const Vec3 before = stage.world.agent(runner)->position;
      stage.world.set_viewers({{camera, 15}}).value();
      stage.world.step();
      if (stage.distance(runner, camera) > 15) continue;
      REQUIRE(glm::distance(before, stage.world.agent(runner)->position) < 0.1F);
    }
  }
}

TEST_CASE("A chaser does not catch one as fast as itself just because nobody is watching") {
  Stage stage;
  const AgentId prey = stage.spawn_at({4, 0});
  const AgentId hunter = stage.spawn_at({0, 0});
  stage.world.set_viewers({}).value();
  stage.world.order(prey, GoTo{.target = {500, 0}, .run = true});
  stage.world.order(hunter, Chase{prey});
  stage.run(30);
  CHECK(stage.count<Attacked>() == 0);
  CHECK(stage.distance(hunter, prey) == Approx(4).margin(0.5));
}

TEST_CASE("A coarse walker takes as long as any other over strips of slow and fast ground") {
  const float speed = GENERATE(0.05F, 3.0F);
  ShapeMapDef field{.floors = {box({0, 0}, {60, 10})}};
  for (int x = 5; x < 55; x += 7) field.terrain.push_back({"strip", box({x, 0}, {x + 1.5, 10})});
  const auto seconds = [&](bool is_coarse) {
    Stage stage({.map = Map::from_shapes(field).value()});
    const AgentId walker = stage.spawn({.position = {1, 5}, .terrain = {{.kind = "strip", .speed = speed}}});
    if (is_coarse) stage.world.set_viewers({}).value();
    stage.world.order(walker, GoTo{{59, 5}});
    REQUIRE(stage.run_until(walker, WalkState::Arrived, 400));
    return stage.world.time();
  };
  CHECK(seconds(true) == Approx(seconds(false)).epsilon(0.1));
}

TEST_CASE("A coarse walker enters a zone that is only a band of heights on a ramp") {
  const Map ramp =
      Map::from_surface({.vertices = {{0, 0, 0}, {40, 0, 16}, {40, 4, 16}, {0, 4, 0}}, .polygons = {{0, 1, 2, 3}}})
          .value();
  Stage stage({.map = ramp});
  stage.world.add_zone({.area = box({0, 0}, {40, 4}), .bottom = 8, .top = 8.2F}).value();
  stage.world.set_viewers({}).value();
  for (int i = 0; i < 10; ++i) stage.world.order(stage.spawn_at({1 + 0.83 * i, 2}), GoTo{{38, 2}});
  stage.run(30);
  CHECK(stage.count<ZoneEntered>() == 10);
  CHECK(stage.count<ZoneLeft>() == 10);
}

TEST_CASE("Suspending either party ends a talk") {
  const bool is_starter = GENERATE(false, true);
  Stage stage;
  const AgentId starter = stage.spawn_at({0, 0});
  const AgentId partner = stage.spawn_at({1, 0});
  stage.world.order(starter, Talk{partner});
  REQUIRE(stage.run_until([&] { return stage.count<TalkStarted>() > 0; }, 5));
  stage.world.set_suspended(is_starter ? starter : partner, true).value();
  stage.run(0.1);
  CHECK(stage.world.agent(is_starter ? partner : starter)->behaviour == Behaviour::Idle);
}

TEST_CASE("A coarse agent goes round a new obstacle, and stops at a door that has been locked") {
  Stage stage({.map = Map::from_shapes({.floors = {box({0, 0}, {60, 4})}}).value()});
  const DoorId door = stage.world.add_door({.position = {40, 2}, .state = DoorState::Open}).value();
  stage.world.set_viewers({}).value();
  const AgentId walker = stage.spawn_at({2, 2});
  stage.world.order(walker, GoTo{{58, 2}});
  stage.run(5);
  stage.world.add_obstacle({.position = {10.5, 2}, .radius = 0.8F}).value();
  stage.run(10, [&] { REQUIRE(stage.distance(walker, {10.5, 2}) > 1.1); });
  stage.world.set_door_state(door, DoorState::Locked);
  REQUIRE(stage.run_until(walker, WalkState::NoWay));
  CHECK(stage.position(walker).x == Approx(39.5).margin(0.2));
}

TEST_CASE("The player, and a body that the game moves, are never coarse") {
  Stage stage;
  const AgentId player = stage.spawn_at({0, 0});
  const AgentId moved = stage.spawn({.position = {5, 0}, .moved_by_host = true});
  const AgentId other = stage.spawn_at({10, 0});
  stage.world.order(player, PlayerControlled{});
  stage.world.set_viewers({{.position = {500, 0}}}).value();
  stage.run(1);
  CHECK(stage.world.detail_of(player).value() == Detail::Full);
  CHECK(stage.world.detail_of(moved).value() == Detail::Full);
  CHECK(stage.world.detail_of(other).value() == Detail::Coarse);
  stage.world.teleport(other, {490, 0}).value();
  CHECK(stage.world.detail_of(other).value() == Detail::Full);
}

TEST_CASE("A bad viewer is refused, and the viewers stay as they were") {
  Stage stage;
  const AgentId id = stage.spawn_at({0, 0});
  CHECK_FALSE(stage.world.set_viewers({{.position = {500, 0}}, {.range = -1}}));
  CHECK_THAT(stage.take_errors().at(0).message, Catch::Contains("range"));
  stage.run(1);
  CHECK(stage.world.detail_of(id).value() == Detail::Full);
}

TEST_CASE("A suspended agent does nothing and is in nobody's way, and then goes on with its order") {
  const bool drops_working_state = GENERATE(false, true);
  Stage stage({.map = Map::from_shapes({.floors = {box({0, 0}, {30, 1})}}).value()});
  const AgentId sleeper = stage.spawn({.position = {10, 0.5},
                                       .senses = {.watches = {"thief"}, .field_of_view = 6.3F},
                                       .reactions = {{.on = Trigger::Emitted, .order = Say{"What?"}}}});
  stage.world.order(sleeper, Routine{{GoTo{{14, 0.5}}, Wait{1}, GoTo{{12, 0.5}}}});
  stage.run(1);
  stage.world.set_suspended(sleeper, true).value();
  const Vec2 place = stage.position(sleeper);
  stage.world.restore(stage.world.save(), {.drop_working_state = drops_working_state}).value();

  const AgentId thief = stage.spawn({.position = {1, 0.5}, .tags = {"thief"}});
  stage.world.order(thief, Routine{{Emit{"hey"}, GoTo{{29, 0.5}}}});
  stage.world.make_noise({.position = {10, 0.5}}).value();
  REQUIRE(stage.run_until(thief, WalkState::Arrived, 21));
  CHECK(stage.position(sleeper) == place);
  CHECK(stage.agent(sleeper).gait == Gait::Idle);
  CHECK(stage.world.waiting(sleeper)->reason == WaitReason::Suspended);
  CHECK(stage.world.definition(sleeper)->suspended);
  CHECK(stage.count<Seen>() + stage.count<Heard>(sleeper) + stage.count<Said>() == 0);

  stage.world.set_suspended(sleeper, false).value();
  CHECK(stage.world.detail_of(sleeper).value() == Detail::Full);
  stage.run(8);
  CHECK(stage.count<Arrived>(sleeper) == 2);
}
