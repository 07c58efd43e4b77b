#include "base/random.hpp"
#include "support/catch.hpp"
#include "support/random_maps.hpp"
#include "support/stage.hpp"

using namespace npc;
using npc::test::Stage;

namespace {

constexpr std::string_view two_doors = R"(
    ###############
    #a.....n.....b#
    #......#......#
    #......#......#
    #c.....f.....d#
    ###############)";

ObstacleDef crate_at(Point position) { return {.position = position, .outline = box({-0.5, -0.5}, {0.5, 0.5})}; }

}  // namespace

TEST_CASE("Only those whose route an obstacle is on plan again") {
  Stage stage(two_doors);
  const AgentId upper = stage.spawn_at(stage.at('a'));
  const AgentId lower = stage.spawn_at(stage.at('c'));
  stage.world.order(upper, GoTo{stage.at('b')});
  stage.world.order(lower, GoTo{stage.at('d')});
  stage.run(1);
  stage.world.add_obstacle(crate_at(stage.at('n'))).value();
  stage.run(15, [&] { CHECK(stage.distance(upper, stage.at('n')) > 0.84); });
  CHECK(stage.count<Arrived>() == 2);
  CHECK(stage.plans(upper) == 2);
  CHECK(stage.plans(lower) == 1);
}

TEST_CASE("Those with no way set off when an obstacle moves or goes, or a tile is freed") {
  Stage stage(two_doors);
  const ObstacleId crate = stage.world.add_obstacle(crate_at(stage.at('n'))).value();
  stage.world.set_tile(7, 4, TileKind::LowWall);
  const AgentId walker = stage.spawn_at(stage.at('a'));
  const AgentId guard = stage.spawn_at(stage.at('c'));
  stage.world.order(walker, GoTo{stage.at('b')});
  stage.world.order(guard, Patrol{{stage.at('d')}});
  stage.run(10);
  CHECK(stage.count<NoWay>() == 2);
  stage.world.remove(stage.world.add_obstacle(crate_at({11, 3})).value());
  stage.run(1);
  CHECK(stage.plans(walker) == 1);

  const int opening = GENERATE(0, 1, 2);
  if (opening == 0) stage.world.remove(crate);
  if (opening == 1) stage.world.move_obstacle(crate, {11, 3});
  if (opening == 2) stage.world.set_tile(7, 4, TileKind::Free);
  stage.run(20);
  CHECK(stage.count<Arrived>() == 2);
  CHECK(stage.count<NoWay>() == 2);
}

TEST_CASE("A wall of the map itself can be freed, and blocked again") {
  Stage stage({.map = Map::from_ascii("..#..").value()});
  CHECK(stage.world.tile_kind(2, 0).value() == TileKind::Wall);
  stage.world.set_tile(2, 0, TileKind::Free);
  CHECK(stage.world.tile_kind(2, 0).value() == TileKind::Free);
  CHECK(stage.world.find_path({0.5, 0.5}, {4.5, 0.5})->reaches_goal);
  stage.world.set_tile(2, 0, TileKind::Wall);
  CHECK_FALSE(stage.world.find_path({0.5, 0.5}, {4.5, 0.5})->reaches_goal);
}

TEST_CASE("A body under a new obstacle is eased out, at a walk and through no wall") {
  Stage stage(two_doors);
  const AgentId sleeper = stage.spawn_at({6.5, 3});
  stage.world.add_obstacle({.position = {5.8, 3}, .outline = box({-1.2, -0.9}, {1.2, 0.9})}).value();
  Vec2 before = stage.position(sleeper);
  stage.run(3, [&] { CHECK(stage.distance(sleeper, std::exchange(before, stage.position(sleeper))) < 1.41 / 60); });
  CHECK(stage.position(sleeper).x < 7);
  CHECK(std::abs(stage.position(sleeper).y - 3) > 1.24);
  CHECK(stage.log.empty());
}

TEST_CASE("Obstacles on an open plane are walked round, and block sight unless they are low") {
  const bool low = GENERATE(false, true);
  Stage stage;
  const AgentId walker = stage.spawn_at({0, 0, 7});
  const AgentId other = stage.spawn_at({9, 0});
  const ObstacleId pillar = stage.world.add_obstacle({.position = {4, 0}, .radius = 1, .low = low}).value();
  CHECK(stage.world.can_see(walker, other).value() == low);
  stage.world.order(walker, Patrol{{{8, 0}, {0, 0}}});
  stage.run(15, [&] { CHECK(stage.distance(walker, {4, 0}) > 1.34); });
  stage.world.remove(pillar);
  stage.run(12);
  CHECK(stage.count<Arrived>() == 4);
  CHECK(stage.agent(walker).position.z == 7);
}

TEST_CASE("One world's obstacles do not touch another on the same map") {
  Stage stage(two_doors);
  const World other = World::create({.map = stage.world.map()}).value();
  stage.world.add_obstacle(crate_at(stage.at('n'))).value();
  CHECK(stage.world.find_path(stage.at('a'), stage.at('b'))->length > 13);
  CHECK(other.find_path(stage.at('a'), stage.at('b'))->length == 12);
  CHECK(Pathfinder(stage.world.map()).find(stage.at('a'), stage.at('b'))->length == 12);
}

TEST_CASE("A crowd keeps arriving while a crate is dragged through it") {
  Stage stage({.map = Map::from_shapes({.floors = {box({0, 0}, {40, 12})}}).value()});
  for (int i = 0; i < 20; ++i)
    stage.world.order(stage.spawn_at({2 + i / 10, 1.5 + i % 10}), GoTo{{37 + i / 10, 10.5 - i % 10}});
  const ObstacleId crate = stage.world.add_obstacle(crate_at({30, 6})).value();
  for (int step = 0; step < 400; ++step) {
    stage.world.move_obstacle(crate, {30 - 0.05 * step, 6}, 0.01F * static_cast<float>(step));
    stage.step(3);
  }
  stage.run(20);
  CHECK(stage.count<Arrived>() == 20);
}

TEST_CASE("After any additions and removals, paths are those of a world that was only given what is left") {
  test::for_random_maps(30, [](test::RandomMap& made) {
    World worn = World::create({.map = made.map}).value();
    std::vector<ObstacleId> ids;
    for (int change = 0; change < 40; ++change) {
      const auto size = static_cast<float>(made.random.between(0.1, 2) * made.unit);
      ObstacleDef def{
          .position = made.any_point(), .radius = size, .angle = static_cast<float>(change), .low = change % 5 == 0};
      if (change % 2 == 0) def.outline = box(Vec2(0), {size, size / 2});
      if (ids.empty() || made.random.below(5) < 3) {
        if (std::abs(def.position.x) < 9'900 && std::abs(def.position.y) < 9'900)
          ids.push_back(worn.add_obstacle(def).value());
      } else {
        std::swap(ids[made.random.below(static_cast<std::uint32_t>(ids.size()))], ids.back());
        CHECK(worn.remove(ids.back()));
        ids.pop_back();
      }
    }
    World fresh = World::create({.map = made.map}).value();
    for (const Obstacle& obstacle : worn.obstacles()) fresh.add_obstacle(obstacle.definition).value();
    for (int trip = 0; trip < 20; ++trip) {
      const Vec2 from = made.any_point();
      const Vec2 to = made.any_point();
      const float radius = made.any_radius();
      const auto path_in = [&](const World& world) {
        const Result<Path> path = world.find_path(from, to, radius);
        return path ? path->points : std::vector<Vec3>{};
      };
      CHECK(path_in(worn) == path_in(fresh));
    }
  });
}

TEST_CASE("Bad obstacles and tiles are refused with the cause") {
  Stage stage(two_doors);
  const auto says = [](const auto& result, std::string_view words) {
    return !result && result.error().message.find(words) != std::string::npos;
  };
  CHECK(says(stage.world.add_obstacle({.position = {3, 3}}), "covers no ground"));
  CHECK(says(stage.world.add_obstacle({.position = {3, 3}, .radius = -1}), "radius"));
  CHECK(says(stage.world.move_obstacle({}, {3, 3}), "obstacle's id"));
  CHECK(says(stage.world.set_tile(15, 0, TileKind::Wall), "x is 15"));
  CHECK(stage.world.obstacles().empty());
  CHECK(stage.take_errors().size() == 4);
  Stage plane;
  CHECK(says(plane.world.set_tile(0, 0, TileKind::Wall), "not made from tiles"));
  CHECK(plane.take_errors().size() == 1);
}

TEST_CASE("Of ways that are equally long for a point, a body takes the same among crates as among walls") {
  // Pillars in rows make many such ways, which differ in length for a body.
  constexpr std::uint32_t side = 48;
  base::Random random = base::Random::stream(GENERATE(1U, 2U, 3U), 0);
  TileMapDef tiles{.width = side, .height = side, .blocked = std::vector<std::uint8_t>(std::size_t{side} * side)};
  const auto centre_of = [](std::uint32_t tile) { return Vec2(tile % side, tile / side) + 0.5F; };
  for (std::uint32_t tile = 0; tile < side * side; ++tile)
    tiles.blocked[tile] = tile % side % 4 < 2 && tile / side % 4 < 2 ? 1 : 0;
  World world = World::create({.map = Map::from_tiles(tiles).value()}).value();
  const auto any_free_tile = [&] {
    for (;;) {
      if (const std::uint32_t tile = random.below(side * side); tiles.blocked[tile] == 0) return tile;
    }
  };
  for (int change = 0; change < 40; ++change) {
    const std::uint32_t tile = any_free_tile();
    const ObstacleId crate =
        world.add_obstacle({.position = centre_of(tile), .outline = box({-0.5, -0.5}, {0.5, 0.5})}).value();
    if (change % 4 == 0) {
      tiles.blocked[tile] = 1;
    } else {
      world.remove(crate).value();
    }
  }

  Pathfinder afresh(Map::from_tiles(tiles).value());
  for (int trip = 0; trip < 200; ++trip) {
    const Vec2 from = centre_of(any_free_tile());
    const Vec2 to = centre_of(any_free_tile());
    CAPTURE(from.x, from.y, to.x, to.y);
    CHECK(world.find_path(from, to)->length == Approx(afresh.find(from, to)->length).margin(0.001));
  }
}
