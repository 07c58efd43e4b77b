#include "support/catch.hpp"
#include "support/stage.hpp"

using namespace npc;
using test::Stage;

namespace {

constexpr std::string_view pillar_hall = R"(
  ##############
  #.........#..#
  #.........#..#
  #.b.a#...w#..#
  #.........#..#
  #.........#..#
  #.........#..#
  #.........#..#
  #............#
  ##############)";

}  // namespace

TEST_CASE("A Move into a wall stops at it, on its line, and says NoWay") {
  const auto [mark, metres, stop] = GENERATE(table<char, float, float>(
      {{'a', 1, 4.65F}, {'a', 0.5F, 4.65F}, {'a', 1.6F, 4.65F}, {'b', 3, 4.65F}, {'w', 2, 9.65F}, {'w', 30, 9.65F}}));
  CAPTURE(mark, metres);
  Stage stage(pillar_hall);
  const AgentId walker = stage.spawn_at(stage.at(mark));
  stage.world.order(walker, Move{{1, 0}, metres});
  stage.run(4, [&] { REQUIRE(stage.position(walker).y == Approx(3.5).margin(0.001)); });
  CHECK(stage.position(walker).x == Approx(stop).margin(0.01));
  CHECK(stage.state(walker) == WalkState::NoWay);
  REQUIRE(stage.log.size() == 1);
  CHECK(stage.events<NoWay>().at(0).distance == Approx(stage.at(mark).x + metres - stop).margin(0.01));
}

TEST_CASE("A Move goes round a pillar to a goal beyond it") {
  Stage stage(pillar_hall);
  const AgentId walker = stage.spawn_at(stage.at('a'));
  stage.world.order(walker, Move{{1, 0}, 2});
  REQUIRE(stage.run_until(walker, WalkState::Arrived, 6));
  CHECK(stage.distance(walker, {6.5, 3.5}) < 0.001);
}

TEST_CASE("A routine goes on from the wall that stopped its Move") {
  Stage stage(pillar_hall);
  const AgentId walker = stage.spawn_at(stage.at('a'));
  stage.world.order(walker, Routine{{Move{{1, 0}, 1}, Move{{1, 0}, 1}, Move{{-1, 0}, 2}}});
  stage.run(6);
  CHECK(stage.count<OrderFailed>() == 2);
  CHECK(stage.distance(walker, {2.65, 3.5}) < 0.01);
}

TEST_CASE("A Move stops at a crate that is put on its goal, and finishes when that goes") {
  Stage stage;
  const AgentId walker = stage.spawn({});
  stage.world.order(walker, Move{{1, 0}, 5});
  stage.run(GENERATE(0, 1));
  const ObstacleId crate = stage.world.add_obstacle({.position = {5, 0}, .outline = box({-1, -0.3}, {1, 0.3})}).value();
  stage.run(6);
  CHECK(stage.distance(walker, {3.65, 0}) < 0.05);
  CHECK(stage.count<NoWay>() == 1);
  stage.world.remove(crate);
  stage.run(3);
  CHECK(stage.distance(walker, {5, 0}) < 0.001);
  CHECK(stage.count<Arrived>() == 1);
}

TEST_CASE("A Move onto a teleport zone arrives") {
  Stage stage(pillar_hall);
  stage.world.add_zone({.area = box({3, 3}, {4, 4}), .teleport_to = Point{12, 2}}).value();
  const AgentId walker = stage.spawn_at(stage.at('b'));
  stage.world.order(walker, Move{{1, 0}, 1});
  stage.run(3);
  CHECK(stage.count<Arrived>() == 1);
  CHECK(stage.position(walker) == Vec2(12, 2));
}

TEST_CASE("A Move takes no long way round a locked door, a teleport or a body, and goes on when that has gone") {
  const std::string_view bar = GENERATE("door", "teleport", "body");
  const bool has_link = GENERATE(false, true);
  CAPTURE(bar, has_link);
  Stage stage("...#...\n.a.g.b.\n...#...\n...#...\n...#...\n...#...\n...#...\n...#...\n...#...\n.......");
  World& world = stage.world;
  // Any link makes the search a coarse one.
  if (has_link) world.add_link({.from = {0.5, 9.5}, .to = {0.5, 8.5}}).value();
  const Vec2 gap = stage.at('g');
  std::function<void()> clear;
  if (bar == "door") {
    clear = [&, id = world.add_door({.position = gap, .state = DoorState::Locked}).value()] { world.remove(id); };
  } else if (bar == "teleport") {
    clear = [&, id = world.add_zone({.area = tile(3, 1), .teleport_to = Point{6, 9}}).value()] { world.remove(id); };
  } else {
    clear = [&, id = stage.spawn({.position = gap, .immovable = true})] { world.remove(id); };
  }
  const AgentId walker = stage.spawn_at(stage.at('a'));
  world.order(walker, Move{{1, 0}, 4});
  REQUIRE(world.restore(world.save()));
  stage.run(6, [&] { REQUIRE(stage.distance(walker, gap) <= 2); });
  CHECK(stage.state(walker) == (bar == "body" ? WalkState::Blocked : WalkState::NoWay));
  clear();
  REQUIRE(stage.run_until(walker, WalkState::Arrived, 5));
  CHECK(stage.distance(walker, stage.at('b')) < 0.001);
}

TEST_CASE("A move stops on its line before a body that holds its goal, and goes on when that has gone") {
  Stage stage(GENERATE(WorldDef{}, WorldDef{.map = Map::from_shapes({.floors = {box({-5, -5}, {5, 5})}}).value()}));
  const AgentId hero = stage.spawn({});
  const AgentId statue = stage.spawn({.position = {2, 0.2}, .immovable = true});
  stage.world.order(hero, Move{{1, 0}, 2});
  if (GENERATE(true, false)) {
    stage.run(3);
    CHECK(stage.count<NoWay>() == 1);
    CHECK(stage.position(hero).x == Approx(1.3).margin(0.05));
    CHECK(stage.position(hero).y == Approx(0).margin(0.05));
  }
  CHECK(stage.count<Arrived>() == 0);
  stage.world.remove(statue);
  REQUIRE(stage.run_until([&] { return stage.count<Arrived>() == 1; }, 4));
  CHECK(stage.distance(hero, {2, 0}) < 0.01F);
}
