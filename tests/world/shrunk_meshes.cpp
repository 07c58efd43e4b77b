// Navigation meshes that another tool has already shrunk by its agent's radius.
#include "support/catch.hpp"
#include "support/stage.hpp"

using namespace npc;
using test::Stage;

namespace {

/// Two rooms of 10 x 10 m, and a door of 1.2 m in the wall of 0.2 m between them, all shrunk by 0.5 m.
Map shrunk_rooms(float shrunk_by) {
  SurfaceDef def{.shrunk_by = shrunk_by};
  for (const Polygon& floor :
       {box({0.5, 0.5}, {9.5, 9.5}), box({9.5, 4.9F}, {10.7F, 5.1F}), box({10.7F, 0.5}, {19.7F, 9.5})}) {
    const auto first = static_cast<std::uint32_t>(def.vertices.size());
    for (const Vec2 corner : floor) def.vertices.emplace_back(corner.x, corner.y, 0);
    def.polygons.push_back({first, first + 1, first + 2, first + 3});
  }
  return Map::load(Map::from_surface(def)->save()).value();
}

}  // namespace

TEST_CASE("On a shrunk mesh a body fits wherever it fits the real level") {
  const auto [shrunk_by, radius, fits] = GENERATE(std::tuple(0.0F, 0.35F, false), std::tuple(0.5F, 0.35F, true),
                                                  std::tuple(0.5F, 0.59F, true), std::tuple(0.5F, 0.65F, false));
  const Map map = shrunk_rooms(shrunk_by);
  CHECK(Pathfinder(map).find({2, 2}, {18, 8}, radius)->reaches_goal == fits);
  Stage stage({.map = map});
  const AgentId id = stage.spawn({.position = {2, 2}, .radius = radius});
  stage.world.order(id, GoTo{{18, 8}});
  CHECK(stage.run_until(id, fits ? WalkState::Arrived : WalkState::NoWay));
}

TEST_CASE("On a shrunk mesh a crowd gets through the door both ways") {
  Stage stage({.map = shrunk_rooms(0.5F)});
  for (int i = 0; i < 12; ++i) {
    const float y = 2 + std::floor(static_cast<float>(i) / 2);
    stage.world.order(stage.spawn_at({i % 2 == 0 ? 3 : 17, y}), GoTo{{i % 2 == 0 ? 18 : 2, y}});
  }
  CHECK(stage.run_until([&] { return stage.count<Arrived>() == 12; }, 50));
}

TEST_CASE("On a shrunk mesh bodies keep their whole radius from obstacles and doors") {
  Stage stage({.map = shrunk_rooms(0.5F)});
  stage.world.add_obstacle({.position = {5, 5}, .outline = box({-1, -1}, {1, 1})}).value();
  stage.world.add_door({.position = {10.1F, 5}, .state = DoorState::Locked}).value();
  const AgentId id = stage.spawn_at({2, 5});
  stage.world.order(id, GoTo{{15, 5}});
  stage.run(15, [&] {
    const Vec2 place = stage.position(id);
    REQUIRE(stage.distance(id, glm::clamp(place, 4.0F, 6.0F)) > 0.34F);
    REQUIRE(place.x < 10.1F - 0.34F);
  });
  CHECK(stage.state(id) == WalkState::NoWay);
}

TEST_CASE("On a shrunk mesh one who hugs a wall is still seen") {
  Stage stage({.map = shrunk_rooms(0.5F)});
  const AgentId guard = stage.spawn({.position = {2, 2}});
  const AgentId player = stage.spawn({.position = {8, 2}, .moved_by_host = true});
  stage.world.set_position(player, {9.7F, 2});
  CHECK(stage.world.can_see(guard, player).value());
  stage.world.set_position(player, {10.5F, 2});
  CHECK_FALSE(stage.world.can_see(guard, player).value());
}

TEST_CASE("On a shrunk mesh one who hugs a wall is open to rays and blows") {
  Stage stage({.map = shrunk_rooms(0.5F)});
  const AgentId player = stage.spawn({.position = {5, 2}, .moved_by_host = true});
  stage.world.set_position(player, {5, 0.35F});
  CHECK(stage.world.is_ray_clear({5, 5}, {5, 0.35F}).value());
  CHECK(stage.world.is_ray_clear({5, 0.35F}, {5, 5}).value());
  CHECK_FALSE(stage.world.is_ray_clear({9.7F, 2}, {10.5F, 2}).value());
  stage.world.order(stage.spawn_at({5, 5}), Chase{player});
  stage.run(4);
  CHECK(stage.count<Attacked>() >= 2);
}
