#include "support/catch.hpp"
#include "support/stage.hpp"

#include <glm/geometric.hpp>

#include <algorithm>

using namespace npc;
using test::Stage;

namespace {

using Indices = std::vector<int>;

constexpr std::string_view fort = R"(
  ################
  #a...#....b#...#
  #....#.....#.s.#
  #....#.....#.t.#
  #..........#...#
  #d........c#...#
  ################)";

std::vector<Waypoint> square() { return {{4, 0}, {4, 4}, {0, 4}, {0, 0}}; }

template <class E>
Indices waypoints_of(const Stage& stage) {
  Indices indices;
  for (const E& event : stage.events<E>()) indices.push_back(event.waypoint);
  return indices;
}

/// Runs until this many more arrivals, and returns their waypoints.
Indices next_arrivals(Stage& stage, int count) {
  stage.log.clear();
  REQUIRE(stage.run_until([&] { return stage.count<Arrived>() == count; }, 20.0 * count));
  return waypoints_of<Arrived>(stage);
}

Vec2 heading_for(const Stage& stage, AgentId id) {
  const std::vector<Vec3> route = stage.world.route(id).value();
  REQUIRE_FALSE(route.empty());
  return stage.ground(route.back());
}

}  // namespace

TEST_CASE("Ten laps of four waypoints give 40 Arrived, in order, each naming its waypoint") {
  Stage stage;
  const AgentId guard = stage.spawn({});
  const std::vector<Waypoint> points = square();
  stage.world.order(guard, Patrol{.waypoints = points, .wait = 2});
  int expected = 0;
  stage.world.on<Arrived>([&](const Arrived& event) {
    REQUIRE(event.waypoint == expected++ % 4);
    const Point point = points.at(static_cast<std::size_t>(event.waypoint)).position;
    CHECK(event.target == Target{point});
    CHECK(stage.distance(guard, {point.x, point.y}) < 1e-4);
  });
  stage.run(10 * 4 * (2 + 4 / 1.4 + 0.2));
  CHECK(stage.log.size() == 40);
}

TEST_CASE("A patrol can go back and forth") {
  Stage stage;
  stage.world.order(stage.spawn({}), Patrol{.waypoints = square(), .mode = PatrolMode::BackAndForth});
  CHECK(next_arrivals(stage, 9) == Indices{0, 1, 2, 3, 2, 1, 0, 1, 2});
}

TEST_CASE("A patrol that goes once ends after its last wait") {
  Stage stage;
  const AgentId guard = stage.spawn({});
  stage.world.order(guard, Patrol{.waypoints = square(), .mode = PatrolMode::Once, .wait = 1});
  CHECK(next_arrivals(stage, 4) == Indices{0, 1, 2, 3});
  stage.run(0.9);
  CHECK(stage.agent(guard).behaviour == Behaviour::Patrol);
  stage.run(10);
  CHECK(stage.agent(guard).behaviour == Behaviour::Idle);
  CHECK(stage.state(guard) == WalkState::Arrived);
  CHECK(stage.log.size() == 4);
}

TEST_CASE("A random patrol visits every waypoint, and repeats one only if allowed") {
  const bool repeats = GENERATE(false, true);
  Stage stage;
  const PatrolMode mode = repeats ? PatrolMode::RandomWithRepeats : PatrolMode::Random;
  stage.world.order(stage.spawn({}), Patrol{.waypoints = square(), .mode = mode, .run = true});
  const Indices visits = next_arrivals(stage, 120);
  for (int index = 0; index < 4; ++index) CHECK(std::count(visits.begin(), visits.end(), index) > 15);
  CHECK((std::adjacent_find(visits.begin(), visits.end()) != visits.end()) == repeats);
}

TEST_CASE("A patrol waits at each point in the idle gait, for the point's own time or the default") {
  Stage stage;
  const AgentId guard = stage.spawn({});
  stage.world.order(guard, Patrol{.waypoints = {{3, 0}, {{6, 0}, 0.5F}, {{9, 0}, 0}}, .wait = 2});
  for (const int steps : {120, 30, 0, 120}) {
    next_arrivals(stage, 1);
    const Vec2 post = stage.position(guard);
    for (int step = 0; step < steps; ++step) {
      REQUIRE(stage.agent(guard).gait == Gait::Idle);
      stage.step();
      REQUIRE(stage.state(guard) == WalkState::Arrived);
      REQUIRE(stage.position(guard) == post);
    }
    stage.step();
    CHECK(stage.state(guard) == WalkState::OnWay);
  }
}

TEST_CASE("A patrol with no waits never drops into the idle gait") {
  const float within = GENERATE(0.0F, 0.5F);
  const PatrolMode mode = GENERATE(PatrolMode::Loop, PatrolMode::BackAndForth);
  const float agility = GENERATE(8.0F, instant);
  CAPTURE(within, mode, agility);
  Stage stage;
  const AgentId guard = stage.spawn({.acceleration = agility, .turn_rate = agility});
  stage.world.order(guard, Patrol{.waypoints = square(), .mode = mode, .stop_within = within});
  stage.run(30, [&] { REQUIRE(stage.agent(guard).gait == Gait::Walk); });
  CHECK(stage.count<Arrived>() >= 8);
}

TEST_CASE("A waypoint counts as reached from its arrival radius") {
  const float wait = GENERATE(0.0F, 1.0F);
  Stage stage;
  stage.world.order(stage.spawn({}), Patrol{.waypoints = square(), .wait = wait, .stop_within = 1});
  CHECK(next_arrivals(stage, 6) == Indices{0, 1, 2, 3, 0, 1});
  for (const Arrived& event : stage.events<Arrived>()) CHECK(event.distance == Approx(0.985).margin(0.016));
}

TEST_CASE("While it waits, a patroller turns to face the way that it will set off") {
  const bool faces = GENERATE(true, false);
  Stage stage(fort);
  const AgentId guard = stage.spawn_at({4.5, 3.5});
  stage.world.order(guard, Patrol{.waypoints = {{4.5, 1.5}, stage.at('b')}, .wait = 2, .face_next_leg = faces});
  next_arrivals(stage, 1);
  stage.run(1);
  // The next point is straight to the right, behind the wall. The way there leads down.
  CHECK(stage.agent(guard).facing.y == Approx(faces ? 1 : -1).margin(0.02));
}

TEST_CASE("An unreachable waypoint is reported and skipped") {
  Stage stage(fort);
  const AgentId guard = stage.spawn_at(stage.at('d'));
  const auto [mode, expected] = GENERATE(table<PatrolMode, Indices>({{PatrolMode::Loop, {0, 2, 3, 0, 2}},
                                                                     {PatrolMode::BackAndForth, {0, 2, 3, 2, 0}},
                                                                     {PatrolMode::Once, {0, 2, 3}}}));
  stage.world.order(guard, Patrol{{stage.at('a'), stage.at('s'), stage.at('b'), stage.at('c')}, mode});
  CHECK(next_arrivals(stage, static_cast<int>(expected.size())) == expected);
  CHECK(waypoints_of<NoWay>(stage) == (mode == PatrolMode::Once ? Indices{1} : Indices{1, 1}));
}

TEST_CASE("A patrol with no reachable waypoint reports each once, and starts when it is put among them") {
  const PatrolMode mode =
      GENERATE(PatrolMode::Loop, PatrolMode::BackAndForth, PatrolMode::Random, PatrolMode::RandomWithRepeats);
  Stage stage(fort);
  const AgentId guard = stage.spawn_at(stage.at('d'));
  stage.world.order(guard, Patrol{{stage.at('s'), stage.at('t')}, mode});
  stage.run(10);
  CHECK(stage.count<NoWay>() == 2);
  CHECK(stage.state(guard) == WalkState::NoWay);
  CHECK(stage.plans(guard) == 2);
  if (GENERATE(true, false)) {
    stage.world.teleport(guard, {13, 5});
  } else {
    stage.world.set_position(guard, {13, 5});
  }
  const Indices visits = next_arrivals(stage, 10);
  CHECK(std::count(visits.begin(), visits.end(), 0) * std::count(visits.begin(), visits.end(), 1) > 0);
}

TEST_CASE("A patrol of one reachable point is a post, to which the guard returns") {
  Stage stage(fort);
  const AgentId guard = stage.spawn_at(stage.at('d'));
  Patrol patrol{.waypoints = {stage.at('a')}, .wait = 1};
  if (GENERATE(false, true)) patrol.waypoints.emplace_back(stage.at('s'));
  stage.world.order(guard, patrol);
  stage.run(GENERATE(3.5, 20));
  CHECK(stage.count<Arrived>() == 1);
  SECTION("after a teleport") { stage.world.teleport(guard, stage.at('c')); }
  SECTION("after an errand") { stage.world.interrupt(guard, GoTo{stage.at('c')}); }
  stage.run(30);
  CHECK(stage.distance(guard, stage.at('a')) < 0.01);
  CHECK(stage.events<Arrived>().back().waypoint == 0);
}

TEST_CASE("The waypoints of a running patrol can be edited") {
  Stage stage;
  const AgentId guard = stage.spawn({});
  stage.world.order(guard, Patrol{square()});
  next_arrivals(stage, 2);
  stage.run(1);
  REQUIRE(heading_for(stage, guard) == Vec2(0, 4));

  SECTION("it keeps heading for a point that is still listed") {
    const std::uint64_t plans = stage.plans(guard);
    stage.world.set_waypoints(guard, {{9, 9}, {4, 0}, {4, 4}, {0, 4}, {0, 0}});
    CHECK(stage.plans(guard) == plans);
    CHECK(next_arrivals(stage, 3) == Indices{3, 4, 0});
    CHECK(std::get<Patrol>(stage.world.current_order(guard).value()).waypoints.size() == 5);
  }
  SECTION("if that point is dropped, it makes for the one after") {
    stage.world.set_waypoints(guard, {{4, 0}, {4, 4}, {0, 0}});
    CHECK(heading_for(stage, guard) == Vec2(0, 0));
  }
  SECTION("also when the point before is dropped with it") {
    stage.world.set_waypoints(guard, {{0, 0}, {7, 7}, {8, 8}});
    CHECK(heading_for(stage, guard) == Vec2(0, 0));
  }
  SECTION("if every point moves, it follows its own") {
    stage.world.set_waypoints(guard, {{5, 0}, {5, 4}, {1, 4}, {1, 0}});
    CHECK(heading_for(stage, guard) == Vec2(1, 4));
  }
  SECTION("a wholly different list starts from its first point") {
    stage.world.set_waypoints(guard, {{7, 7}, {8, 8}, {9, 9}});
    CHECK(heading_for(stage, guard) == Vec2(7, 7));
  }
  SECTION("a patrol that is set aside can be edited too") {
    stage.world.interrupt(guard, Idle{});
    stage.world.set_waypoints(guard, {{4, 0}, {4, 4}, {0, 0}});
    CHECK(stage.state(guard) == WalkState::Stopped);
    stage.world.resume(guard);
    CHECK(heading_for(stage, guard) == Vec2(0, 0));
  }
}

TEST_CASE("An edit on the way back keeps a back-and-forth patrol going back") {
  Stage stage;
  const AgentId guard = stage.spawn({});
  stage.world.order(guard, Patrol{square(), PatrolMode::BackAndForth});
  next_arrivals(stage, 4);
  stage.run(1);
  stage.world.set_waypoints(guard, {{4, 0}, {4, 4}, {0, 0}});
  CHECK(next_arrivals(stage, 3) == Indices{1, 0, 1});
}

TEST_CASE("A point added during a wait is the next one, and the wait is served in full") {
  const PatrolMode mode = GENERATE(PatrolMode::Loop, PatrolMode::Once);
  Stage stage;
  const AgentId guard = stage.spawn({});
  stage.world.order(guard, Patrol{.waypoints = {{2, 0}, {4, 0}}, .mode = mode, .wait = 2});
  next_arrivals(stage, 2);
  stage.world.set_waypoints(guard, {{2, 0}, {4, 0}, {4, 3}});
  stage.run(2);
  CHECK(stage.state(guard) == WalkState::Arrived);
  CHECK(stage.agent(guard).facing.y == Approx(1));
  CHECK(next_arrivals(stage, 1) == Indices{2});
}
