// Sight, rays and noise on baked levels.
#include "base/no_destructor.hpp"
#include "support/catch.hpp"
#include "support/stage.hpp"

#include <npc/bake.hpp>

using namespace npc;
using test::Stage;

namespace {

/// A hall with z up: a balcony 3 m high along x = 0..3, a wall 1.1 m high at x = 10, a pit at x = 14..16, and a full
/// wall at x = 20 with a doorway at y = 4..6.
const Map& hall_with_balcony() {
  static const base::NoDestructor<Map> map(Map::load(bake::to_map({.boxes = {{{0, 0, -1}, {14, 10, 0}},
                                                                             {{16, 0, -1}, {24, 10, 0}},
                                                                             {{0, 0, 2.8}, {3, 10, 3}},
                                                                             {{10, 0, 0}, {10.2, 10, 1.1}},
                                                                             {{20, 0, 0}, {20.2, 4, 4}},
                                                                             {{20, 6, 0}, {20.2, 10, 4}}}},
                                                                  {.voxel_size = 0.2F})
                                                         ->save())
                                               .value());
  return *map;
}

AgentId person_at(Stage& stage, Vec3 position) {
  return stage.spawn({.position = position, .senses = {.sight_range = 30, .field_of_view = 6.3F}});
}

bool sees(Stage& stage, Vec3 from, Vec3 to) {
  return stage.world.can_see(person_at(stage, from), person_at(stage, to)).value();
}

}  // namespace

TEST_CASE(
    "On a baked map sight goes down from a balcony, over a low wall and across a pit, but not through floors or "
    "walls") {
  Stage stage({.map = hall_with_balcony()});
  CHECK(sees(stage, {2.5, 1, 3}, {8, 1, 0}));
  CHECK(sees(stage, {8, 2, 0}, {2.5, 2, 3}));
  CHECK(sees(stage, {9, 3, 0}, {11, 3, 0}));
  CHECK(sees(stage, {13, 4, 0}, {17, 4, 0}));
  CHECK_FALSE(sees(stage, {1, 5, 3}, {1.5, 6, 0}));
  CHECK_FALSE(sees(stage, {18, 1, 0}, {22, 1, 0}));
}

TEST_CASE("Crouching behind cover hides an agent, and is saved") {
  Stage stage({.map = hall_with_balcony()});
  const AgentId guard = stage.spawn({.position = {5, 5, 0}, .senses = {.watches = {"thief"}}});
  const AgentId thief = stage.spawn({.position = {10.8, 5, 0}, .tags = {"thief"}, .height = 1});
  stage.run(1);
  CHECK(stage.count<Seen>(guard) == 0);
  stage.world.restore(stage.world.save()).value();
  CHECK(stage.world.definition(thief)->height == 1);
  stage.world.set_height(thief, 1.8F);
  stage.run(1);
  CHECK(stage.count<Seen>(guard) == 1);
  CHECK_FALSE(stage.world.set_height(thief, -1));
  CHECK_THAT(stage.take_errors().at(0).message, Catch::Contains("height is -1"));
}

TEST_CASE("Obstacles and doors stop sight up to their heights") {
  const float height = GENERATE(1.0F, 2.0F);
  Stage stage({.map = hall_with_balcony()});
  const ObstacleId crate = stage.world.add_obstacle({.position = {6, 2, 0}, .radius = 0.5F, .height = height}).value();
  stage.world.add_door({.position = {20.1, 5, 0}, .height = height});
  CHECK(sees(stage, {4, 2, 0}, {8, 2, 0}) == (height == 1));
  CHECK(sees(stage, {18, 5, 0}, {22, 5, 0}) == (height == 1));
  Checkpoint before;
  stage.world.save(before).value();
  stage.world.move_obstacle(crate, {6, 8, 0});
  CHECK(stage.world.is_ray_clear({4, 2, 0.5}, {8, 2, 0.5}).value());
  stage.world.restore(before).value();
  CHECK_FALSE(stage.world.is_ray_clear({4, 2, 0.5}, {8, 2, 0.5}).value());
}

TEST_CASE("A ray says where it is stopped and by what, on a baked map or a flat one") {
  const bool is_baked = GENERATE(false, true);
  const ShapeMapDef flat{.floors = {box({0, 0}, {24, 10})},
                         .walls = {box({20, 0}, {20.2, 4}), box({20, 6}, {20.2, 10})}};
  Stage stage({.map = is_baked ? hall_with_balcony() : Map::from_shapes(flat).value()});
  const ObstacleId crate =
      stage.world.add_obstacle({.position = {18, 8, 0}, .outline = box({-0.5, -0.5}, {0.5, 0.5}), .height = 2}).value();
  const DoorId door = stage.world.add_door({.position = {20.1, 5, 0}, .span = {0, 2, 0}}).value();
  for (const auto& [y, x, thing] :
       {std::tuple(2, 20.0, Target()), std::tuple(5, 20.1, Target(door)), std::tuple(8, 17.5, Target(crate))}) {
    const RayHit hit = stage.world.cast_ray({17, y, 1}, {23, y, 1}).value();
    CHECK(hit.is_stopped);
    CHECK(hit.position.x == Approx(x).margin(0.01));
    CHECK(hit.distance == Approx(x - 17).margin(0.01));
    CHECK(hit.thing == thing);
  }
  CHECK_FALSE(stage.world.cast_ray({5, 5}, {18, 5})->is_stopped);
  CHECK(stage.world.is_ray_clear({5, 5}, {18, 5}).value());
  CHECK_FALSE(stage.world.cast_ray({5, 5}, {std::nanf(""), 5}));
}

TEST_CASE("A game's own ray lets agents see more, or less") {
  const bool is_baked = GENERATE(false, true);
  Stage stage({.map = is_baked ? hall_with_balcony() : Map::from_ascii("....................#...").value()});
  const AgentId one = person_at(stage, {18, 0.5, 0});
  const AgentId near = person_at(stage, {17, 0.5, 0});
  const AgentId behind_wall = person_at(stage, {22, 0.5, 0});
  stage.world.set_sight_ray([](Point from, Point to) { return to.x > from.x && from.z > 1.5F; });
  stage.world.restore(stage.world.save()).value();
  CHECK(stage.world.can_see(one, behind_wall).value());
  CHECK_FALSE(stage.world.can_see(one, near).value());
  stage.world.set_sight_ray({});
  CHECK_FALSE(stage.world.can_see(one, behind_wall).value());
}

TEST_CASE("Noise carries through open air, from wherever it is made") {
  const auto [from, metres] =
      GENERATE(std::pair(Vec3(2.9, 5, 3), 9.5), std::pair(Vec3(15, 5, -0.1), 3.0), std::pair(Vec3(12, 5, 9), 7.3),
               std::pair(Vec3(12, 5, 14), -1.0), std::pair(Vec3(22, 1, 0), -1.0));
  Stage stage({.map = hall_with_balcony()});
  const AgentId listener = person_at(stage, {12, 5, 0});
  stage.world.make_noise({.position = from, .range = 11});
  stage.run(0.2);
  const std::vector<Heard> heard = stage.events<Heard>(listener);
  REQUIRE(heard.size() == (metres > 0 ? 1 : 0));
  if (metres > 0) CHECK(heard[0].distance == Approx(metres).margin(0.4));
}

TEST_CASE("Occluders that make no sense are refused") {
  SurfaceDef def{.vertices = {{0, 0, 0}, {4, 0, 0}, {0, 4, 0}}, .polygons = {{0, 1, 2}}};
  def.occluder_vertices = def.vertices;
  def.occluder_indices = {0, 1};
  CHECK_THAT(Map::from_surface(def).error().message, Catch::Contains("each triangle needs three"));
  def.occluder_indices.push_back(3);
  CHECK_THAT(Map::from_surface(def).error().message, Catch::Contains("occluder_indices[2] is 3"));
}
