#include "support/catch.hpp"
#include "support/stage.hpp"

#include <glm/geometric.hpp>

#include <set>

using namespace npc;
using test::Stage;

namespace {

constexpr std::string_view rooms = R"(
  ################
  #a....#...#....#
  #.....#.b.#..s.#
  #.....#...#....#
  #.........######
  #.........#
  ###########)";

}  // namespace

TEST_CASE("A 5 m walk ends with one Arrived, and the agent never moves again") {
  Stage stage;
  const AgentId walker = stage.spawn({.user_data = 42});
  stage.world.order(walker, GoTo{{3, 4}});
  REQUIRE(stage.run_until(walker, WalkState::Arrived));
  const Agent arrived = stage.agent(walker);
  const std::uint64_t step = stage.world.step_count();
  CHECK(stage.distance(walker, {3, 4}) < 1e-4);
  CHECK(stage.world.time() == Approx(5 / 1.4).margin(0.3));

  stage.run(10, [&] {
    const Agent now = stage.agent(walker);
    REQUIRE((now.position == arrived.position && now.facing == arrived.facing && now.velocity == Vec3(0)));
  });
  REQUIRE(stage.log.size() == 1);
  const Arrived event = stage.events<Arrived>(walker).at(0);
  CHECK(event.user_data == 42);
  CHECK(event.step == step);
  CHECK(event.target == Target{3, 4});
  CHECK(event.waypoint == -1);
  CHECK(stage.agent(walker).behaviour == Behaviour::Idle);
  CHECK(stage.agent(walker).gait == Gait::Idle);
  CHECK(stage.state(walker) == WalkState::Arrived);
}

TEST_CASE("Every arrival radius gives one Arrived, from on the goal, on the rim and far off") {
  const float within = GENERATE(0.0F, 0.01F, 0.5F, 2.0F);
  const bool on_a_map = GENERATE(false, true);
  for (const float away : {0.0F, within, 10.0F}) {
    CAPTURE(within, away, on_a_map);
    Stage stage({.map = on_a_map ? Map::from_shapes({.floors = {box({-20, -20}, {20, 20})}}).value() : Map{}});
    const AgentId walker = stage.spawn({});
    stage.world.order(walker, GoTo{.target = {away, 0}, .stop_within = within});
    stage.run(12);
    REQUIRE(stage.log.size() == 1);
    CHECK(stage.distance(walker, {away, 0}) == Approx(std::min(within, away)).margin(0.005));
    CHECK(stage.events<Arrived>().at(0).distance <= within + 1e-5);
  }
}

TEST_CASE("A new order shows in the very next query") {
  Stage stage({.map = GENERATE(Map{}, Map::from_shapes({.floors = {box({-30, -30}, {30, 30})}}).value())});
  const AgentId walker = stage.spawn({});
  stage.world.order(walker, GoTo{{5, 0}});
  REQUIRE(stage.run_until(walker, WalkState::Arrived));
  CHECK(stage.world.remaining_distance(walker).value() == 0);
  CHECK(stage.world.route(walker)->empty());

  stage.world.order(walker, GoTo{{5, 20}});
  CHECK(stage.state(walker) == WalkState::OnWay);
  CHECK(stage.agent(walker).behaviour == Behaviour::GoTo);
  CHECK(stage.world.remaining_distance(walker).value() == Approx(20));
  CHECK(stage.world.current_order(walker).value() == Order{GoTo{{5, 20}}});
}

TEST_CASE("An agent walks or runs round walls, along the route that it reports") {
  const bool run = GENERATE(false, true);
  Stage stage(rooms);
  const AgentId walker = stage.spawn_at(stage.at('a'));
  stage.world.order(walker, GoTo{.target = stage.at('b'), .run = run});
  stage.step();
  const std::vector<Vec3> route = stage.world.route(walker).value();
  REQUIRE(route.size() > 2);
  CHECK(route.front() == stage.agent(walker).position);
  CHECK(stage.ground(route.back()) == stage.at('b'));

  const float planned = stage.world.remaining_distance(walker).value();
  float left = planned;
  float walked = 0;
  float fastest = 0;
  Vec2 last = stage.position(walker);
  std::set<Gait> gaits;
  stage.run(10, [&] {
    walked += stage.distance(walker, std::exchange(last, stage.position(walker)));
    fastest = std::max(fastest, stage.speed(walker));
    gaits.insert(stage.agent(walker).gait);
    const float before = std::exchange(left, stage.world.remaining_distance(walker).value());
    REQUIRE(left <= before + 0.01F);
  });
  CHECK(stage.count<Arrived>() == 1);
  CHECK(walked == Approx(planned).epsilon(0.05));
  CHECK(fastest == Approx(run ? 4 : 1.4));
  CHECK(gaits.contains(Gait::Run) == run);
}

TEST_CASE("With no way there, an agent goes as near as it can and says NoWay once") {
  Stage stage(rooms);
  const AgentId walker = stage.spawn_at(stage.at('a'));
  stage.world.order(walker, GoTo{stage.at('s')});
  stage.run(30);
  REQUIRE(stage.log.size() == 1);
  CHECK(stage.events<NoWay>().at(0).distance == Approx(3.85).margin(0.02));
  CHECK(stage.distance(walker, {9.65F, 2.5F}) < 0.02);
  CHECK(stage.state(walker) == WalkState::NoWay);
  CHECK(stage.agent(walker).behaviour == Behaviour::GoTo);
  CHECK(stage.plans(walker) == 1);

  SECTION("and the order stays live") {
    stage.world.teleport(walker, {12, 2});
    CHECK(stage.run_until(walker, WalkState::Arrived));
  }
  SECTION("also when the game carries it over the wall") {
    stage.world.set_position(walker, {12, 2});
    CHECK(stage.run_until(walker, WalkState::Arrived));
  }
}

TEST_CASE("A goal a little inside a wall is reached from the nearest place that fits") {
  Stage stage(rooms);
  const AgentId walker = stage.spawn_at(stage.at('a'));
  stage.world.order(walker, GoTo{{3, 0.8}});
  REQUIRE(stage.run_until(walker, WalkState::Arrived));
  CHECK(stage.distance(walker, {3, 1.35F}) < 0.02);
}

TEST_CASE("An arrival radius does not reach through a wall") {
  Stage stage(rooms);
  const AgentId walker = stage.spawn_at({5.5, 1.5});
  stage.world.order(walker, GoTo{.target = {7.5, 1.5}, .stop_within = 2.5F});
  REQUIRE(stage.run_until(walker, WalkState::Arrived));
  CHECK(stage.position(walker).x > 7);
}

TEST_CASE("Going to an agent ends on catching it, or when it is removed") {
  Stage stage;
  const AgentId chaser = stage.spawn({});
  const AgentId quarry = stage.spawn_at({5, 0});
  stage.world.order(quarry, GoTo{{5, 100}});
  const float within = GENERATE(0.0F, 1.0F);
  stage.world.order(chaser, GoTo{.target = quarry, .stop_within = within, .run = true});
  SECTION("caught") {
    REQUIRE(stage.run_until(chaser, WalkState::Arrived, 5));
    CHECK(stage.distance(chaser, quarry) <= std::max(within, 0.77F));
    REQUIRE(stage.run_until([&] { return stage.speed(chaser) == 0; }, 0.25));
    const Vec2 caught_at = stage.position(chaser);
    stage.run(5);
    CHECK(stage.position(chaser) == caught_at);
    CHECK(stage.events<Arrived>(chaser).at(0).target == Target{quarry});
  }
  SECTION("removed") {
    stage.run(0.5);
    stage.world.remove(quarry);
    CHECK(stage.state(chaser) == WalkState::Stopped);
    stage.run(2);
    CHECK(stage.count<TargetGone>(chaser) == 1);
  }
  CHECK(stage.log.size() == 1);
  CHECK(stage.agent(chaser).behaviour == Behaviour::Idle);
}
