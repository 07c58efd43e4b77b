#include "support/catch.hpp"
#include "support/levels.hpp"
#include "support/stage.hpp"

#include <glm/geometric.hpp>

#include <set>

using namespace npc;
using test::Stage;

namespace {

constexpr std::string_view house = R"(
  ##################
  #.......#...#....#
  #..a....#.s.#..b.#
  #...##..#####....#
  #...##...........#
  #.......~~~~~....#
  ##################)";

Wander four_directions(float radius) { return {.radius = radius, .style = WanderStyle::FourDirections}; }

}  // namespace

TEST_CASE("A wanderer walks to spots round its home, and pauses at each") {
  Stage stage;
  const AgentId sheep = stage.spawn_at({20, 30});
  stage.world.order(sheep, Wander{.radius = 4, .shortest_pause = 1, .longest_pause = 2});
  CHECK(stage.state(sheep) == WalkState::OnWay);
  std::set<int> pauses;
  int paused = 0;
  stage.run(300, [&] {
    REQUIRE(stage.distance(sheep, {20, 30}) <= 4.001);
    if (stage.state(sheep) == WalkState::Arrived) {
      REQUIRE(stage.agent(sheep).gait == Gait::Idle);
      ++paused;
    } else if (paused > 0) {
      pauses.insert(std::exchange(paused, 0));
    }
  });
  REQUIRE(pauses.size() > 20);
  CHECK(*pauses.begin() >= 60);
  CHECK(*pauses.rbegin() <= 121);
  CHECK(stage.count<Arrived>() > 50);
}

TEST_CASE("A wanderer picks only spots that it can reach") {
  Stage stage(house);
  const AgentId sheep = stage.spawn_at(stage.at('a'));
  stage.world.order(sheep, Wander{.radius = 30, .shortest_pause = 0, .longest_pause = 0, .run = true});
  float furthest = 0;
  stage.world.on<Arrived>([&](const Arrived& event) {
    const Point spot = *event.target.get_if<Point>();
    CHECK(stage.distance(sheep, {spot.x, spot.y}) < 0.01);
    furthest = std::max(furthest, spot.x);
  });
  stage.run(200, [&] { REQUIRE(stage.state(sheep) != WalkState::Stopped); });
  CHECK(stage.count<Arrived>() > 50);
  CHECK(stage.count<NoWay>() == 0);
  CHECK(furthest > 15);
}

TEST_CASE("Neither style of wandering drifts over hours") {
  const WanderStyle style = GENERATE(WanderStyle::Spots, WanderStyle::FourDirections);
  const Vec2 home = GENERATE(Vec2(0, 0), Vec2(9'990, -9'990));
  Stage stage({.steps_per_second = 10});
  const AgentId sheep = stage.spawn_at(home);
  stage.world.order(sheep, Wander{.radius = 5, .style = style});
  constexpr int seconds = 3 * 3'600;
  Vec2 sum(0);
  float furthest = 0;
  for (int second = 0; second < seconds; ++second) {
    stage.world.run_for(1);
    sum += stage.position(sheep) - home;
    furthest = std::max(furthest, stage.distance(sheep, home));
  }
  CHECK(furthest == Approx(4.95).margin(0.052));
  CHECK(glm::length(sum) / seconds < 0.3);
}

TEST_CASE("A wanderer given an area walks into it and stays") {
  const WanderStyle style = GENERATE(WanderStyle::Spots, WanderStyle::FourDirections);
  Stage stage(house);
  const AgentId sheep = stage.spawn_at(stage.at('a'));
  stage.world.order(sheep, Wander{.style = style, .area = box({14, 2}, {20, 5})});
  REQUIRE(stage.run_until([&] { return stage.position(sheep).x > 14 && stage.speed(sheep) == 0; }));
  float walked = 0;
  stage.run(200, [&] {
    const Vec2 at = stage.position(sheep);
    REQUIRE((at.x >= 14 && at.y >= 2 && at.y <= 5));
    walked += stage.speed(sheep) / 60;
  });
  CHECK(walked > 50);
}

TEST_CASE("A wanderer keeps to an area that is not convex") {
  const WanderStyle style = GENERATE(WanderStyle::Spots, WanderStyle::FourDirections);
  Stage stage({.map = GENERATE(Map{}, Map::from_shapes({.floors = {box({-20, -20}, {20, 20})}}).value())});
  const AgentId sheep = stage.spawn_at({1, 1});
  stage.world.order(sheep, Wander{.style = style, .area = {{0, 0}, {10, 0}, {10, 2}, {2, 2}, {2, 10}, {0, 10}}});
  Vec2 furthest(0);
  stage.run(400, [&] {
    const Vec2 at = stage.position(sheep);
    REQUIRE((std::min(at.x, at.y) >= 0 && std::min(at.x, at.y) <= 2.001 && std::max(at.x, at.y) <= 10));
    furthest = glm::max(furthest, at);
  });
  CHECK(std::min(furthest.x, furthest.y) > 7);
}

TEST_CASE("A wanderer that is teleported away walks back to its home") {
  const WanderStyle style = GENERATE(WanderStyle::Spots, WanderStyle::FourDirections);
  Stage stage(house);
  const AgentId sheep = stage.spawn_at(stage.at('a'));
  stage.world.order(sheep, Wander{.radius = 1.5F, .style = style});
  stage.run(GENERATE(0.1, 3));
  stage.world.teleport(sheep, stage.at('b'));
  stage.run(20);
  CHECK(stage.distance(sheep, stage.at('a')) <= 1.5);
}

TEST_CASE("A wanderer whose home is out of reach says NoWay once, and starts when it is put there") {
  Stage stage(house);
  const AgentId sheep = stage.spawn_at(stage.at('a'));
  stage.world.order(sheep, Wander{.radius = 1, .home = stage.at('s')});
  stage.run(20);
  CHECK(stage.log.size() == 1);
  CHECK(stage.state(sheep) == WalkState::NoWay);

  stage.world.teleport(sheep, stage.at('s'));
  stage.run(20);
  CHECK(stage.count<Arrived>() > 3);
  for (const Arrived& event : stage.events<Arrived>()) CHECK(event.target.get_if<Point>()->x > 9);
}

TEST_CASE("The classic wanderer moves exactly along the axes, and turns away at walls and bounds") {
  const float agility = GENERATE(8.0F, instant);
  const Up up = GENERATE(Up::Z, Up::Y);
  Stage stage(house, {.seed = 3}, up);
  const AgentId sprite = stage.spawn({.position = stage.at('a'), .acceleration = agility, .turn_rate = agility});
  stage.world.order(sprite, four_directions(4));
  std::set<SpriteDirection> directions;
  Vec2 last = stage.at('a');
  int still = 0;
  stage.run(300, [&] {
    const Vec2 at = stage.position(sprite);
    REQUIRE((at.x == last.x || at.y == last.y));
    REQUIRE(stage.distance(sprite, stage.at('a')) <= 4);
    still = at == last ? still + 1 : 0;
    REQUIRE(still < 60);
    if (still == 0) directions.insert(four_way(stage.agent(sprite).facing));
    last = at;
  });
  CHECK(directions.size() == 4);
  CHECK(stage.log.empty());
}

TEST_CASE("The classic wanderer picks again after a random 0 to 5 s, even if its speed keeps changing") {
  const bool tires = GENERATE(false, true);
  Stage stage;
  const AgentId sprite = stage.spawn({.acceleration = instant, .turn_rate = instant});
  stage.world.order(sprite, four_directions(5'000));
  constexpr int seconds = 1'500;
  int turns = 0;
  Vec3 facing(1, 0, 0);
  stage.run(seconds, [&] {
    if (tires) stage.world.set_speeds(sprite, stage.world.step_count() % 2 == 0 ? 1.4F : 1.3F, 4);
    turns += std::exchange(facing, stage.agent(sprite).facing) == stage.agent(sprite).facing ? 0 : 1;
  });
  // A pick comes every 2.5 s on average, and three in four are turns.
  CHECK(turns == Approx(0.75 * seconds / 2.5).epsilon(0.12));
}

TEST_CASE("A wanderer with no room stands") {
  const WanderStyle style = GENERATE(WanderStyle::Spots, WanderStyle::FourDirections);
  Stage stage(house);
  const AgentId sheep = stage.spawn_at(stage.at('a'));
  stage.world.order(sheep, Wander{.radius = 0, .style = style});
  stage.run(20, [&] { REQUIRE(stage.position(sheep) == stage.at('a')); });
}

TEST_CASE("Where a wanderer goes depends on the seed, and not on agents spawned after it") {
  const auto end_point = [](std::uint64_t seed, bool with_company) {
    Stage stage({.seed = seed});
    stage.world.order(stage.spawn({}), Wander{});
    if (with_company) stage.world.order(stage.spawn_at({100, 0}), Wander{});
    stage.run(30);
    return (*stage.world.agents().begin()).position;
  };
  CHECK(end_point(1, false) == end_point(1, true));
  CHECK(end_point(1, false) != end_point(2, false));
}

TEST_CASE("A wanderer beside a long wall keeps to its own side") {
  const std::string_view barrier = GENERATE("wall", "wall with a locked door", "river");
  const bool has_area = GENERATE(false, true);
  CAPTURE(barrier, has_area);
  ShapeMapDef map{.floors = {box({-10, -30}, {10, 30})}, .walls = {box({1, -25}, {1.5, 25})}};
  if (barrier == "wall with a locked door") map.walls = {box({1, -25}, {1.5, -1}), box({1, 1}, {1.5, 25})};
  if (barrier == "river") map.terrain = {{.kind = "water", .area = std::exchange(map.walls, {}).front()}};
  Stage stage({.map = Map::from_shapes(map).value(), .steps_per_second = 10});
  if (map.walls.size() == 2) stage.world.add_door({.position = {1.25, 0}, .span = {0, 2}, .state = DoorState::Locked});
  const AgentId sheep = stage.spawn({.terrain = {{.kind = "water", .banned = true}}});
  stage.world.order(sheep, Wander{.radius = 4, .area = has_area ? box({-2.8, -2.8}, {2.8, 2.8}) : Polygon{}});
  stage.run(200, [&] { REQUIRE((stage.distance(sheep, {0, 0}) <= 4.001 && stage.position(sheep).x < 1)); });
  CHECK(stage.count<Arrived>() > 30);
}

TEST_CASE("A wanderer that is put on the far side of a wall goes back to the side that its home is on") {
  const ShapeMapDef map{.floors = {box({-10, -30}, {10, 30})}, .walls = {box({1, -10}, {1.5, 10})}};
  Stage stage({.map = Map::from_shapes(map).value(), .steps_per_second = 10});
  const AgentId sheep = stage.spawn_at({GENERATE(2.5, 4.5), 0});
  stage.world.order(sheep, Wander{.radius = 4, .home = Point{0, 0}});
  stage.run(25);
  stage.run(60, [&] { REQUIRE((stage.distance(sheep, {0, 0}) <= 4.001 && stage.position(sheep).x < 1)); });
}

TEST_CASE("A wanderer under a gallery stays on its floor") {
  Stage stage({.map = Map::from_surface(test::hall_with_gallery()).value(), .steps_per_second = 10});
  const AgentId sheep = stage.spawn_at({10, 5.5, 3});
  stage.world.order(sheep, Wander{.radius = 4, .home = Point{10, 5.5, 0}});
  stage.run(60);
  stage.run(100, [&] { REQUIRE((stage.distance(sheep, {10, 5.5}) <= 4.001 && stage.agent(sheep).position.z == 0)); });
}

TEST_CASE("A wanderer that is locked out of its home roams on its own side of the door") {
  Stage stage("#########\n#.h.#...#\n#.....w.#\n#...#...#\n#########", {.steps_per_second = 10});
  stage.world.add_door({.position = {4.5, 2.5}, .state = DoorState::Locked}).value();
  const AgentId sheep = stage.spawn_at(stage.at('w'));
  stage.world.order(sheep, Wander{.radius = 6, .home = Point{stage.at('h')}});
  stage.run(60);
  CHECK(stage.count<Arrived>() > 10);
}

TEST_CASE("Wanderers who jostle each other out of bounds come back on their own side of a wall") {
  const ShapeMapDef map{.floors = {box({-10, -30}, {10, 30})}, .walls = {box({1, -25}, {1.5, 25})}};
  Stage stage({.map = Map::from_shapes(map).value(), .steps_per_second = 10});
  const Wander order{.radius = 4, .area = GENERATE(Polygon{}, box({-2, -2}, {6, 2}))};
  std::vector<AgentId> herd(6);
  for (AgentId& sheep : herd) stage.world.order(sheep = stage.spawn({}), order);
  float furthest = 0;
  stage.run(150, [&] {
    for (const AgentId sheep : herd) furthest = std::max(furthest, stage.distance(sheep, {0, 0}));
  });
  CHECK(furthest < 5);
}

TEST_CASE("A wanderer takes no long way round a teleport or a body that fills a gap in a wall") {
  const ShapeMapDef map{.floors = {box({-10, -30}, {10, 30})},
                        .walls = {box({1, -25}, {1.5, -0.5}), box({1, 0.5}, {1.5, 25})}};
  Stage stage({.map = Map::from_shapes(map).value(), .steps_per_second = 10});
  if (GENERATE(false, true)) {
    stage.spawn({.position = {1.25, 0}, .immovable = true});
  } else {
    stage.world.add_zone({.area = box({1, -0.5}, {1.5, 0.5}), .teleport_to = Point{9, 29}}).value();
  }
  const AgentId sheep = stage.spawn({});
  stage.world.order(sheep, Wander{.radius = 4});
  stage.run(200, [&] { REQUIRE(stage.distance(sheep, {0, 0}) <= 4.001); });
  CHECK(stage.count<Arrived>() > 20);
}

TEST_CASE("A wanderer on the far side of a wall goes round a teleport on its long way home") {
  const ShapeMapDef map{.floors = {box({-10, -30}, {10, 10})}, .walls = {box({1, -10}, {1.5, 10})}};
  Stage stage({.map = Map::from_shapes(map).value(), .steps_per_second = 10});
  stage.world.add_zone({.centre = {1.25, -10}, .radius = 1, .teleport_to = Point{9, 9}}).value();
  const AgentId sheep = stage.spawn_at({2.5, 0});
  stage.world.order(sheep, Wander{.radius = 4, .home = Point{0, 0}});
  REQUIRE(stage.run_until(sheep, WalkState::Arrived, 25));
  CHECK(stage.position(sheep).x < 1);
}
