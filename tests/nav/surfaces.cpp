#include "support/catch.hpp"
#include "support/levels.hpp"

#include <npc/npc.hpp>

#include <limits>

using namespace npc;
using test::add_polygon;
using test::add_slab;

TEST_CASE("A height picks between floors, and the path between them takes the stair") {
  const Map map = Map::from_surface(test::hall_with_gallery()).value();
  Pathfinder pathfinder(map);
  CHECK(map.walkable_area() == Approx(300 + 18 + 21 + 18 + 75));
  CHECK(pathfinder.find({6, 5, 0}, {20, 5, 0})->length == Approx(14));
  CHECK(pathfinder.find({6, 5, 3}, {20, 5, 3.9})->length == Approx(14));

  const Path up = pathfinder.find({10, 5, 0}, {10, 5, 3}).value();
  CHECK(up.reaches_goal);
  CHECK(up.length == Approx(54).margin(1));
  CHECK(up.points.back() == Vec3(10, 5, 3));
  for (std::size_t i = 1; i < up.points.size(); ++i) CHECK(up.points[i].z >= up.points[i - 1].z);

  CHECK(map.nearest_point({10, 5}).value() == Vec3(10, 5, 0));
  CHECK(map.nearest_point({10, 5, 3.9}).value() == Vec3(10, 5, 3));
  CHECK(map.nearest_point({33, 1, 1})->z == Approx(0.75));
  CHECK(map.line_of_sight({6, 5, 3}, {35, 5, 1.75}).value());
  CHECK_FALSE(map.line_of_sight({6, 5, 3}, {8, 5, 0}).value());
}

TEST_CASE("With y up, a surface takes and gives the game's own vectors") {
  SurfaceDef def = test::hall_with_gallery();
  def.up = Up::Y;
  for (Vec3& vertex : def.vertices) std::swap(vertex.y, vertex.z);
  const Path up = Pathfinder(Map::from_surface(def).value()).find({10, 0, 5}, {10, 3, 5}).value();
  CHECK(up.reaches_goal);
  CHECK(up.points.back() == Vec3(10, 3, 5));
}

TEST_CASE("A spiral stair is climbed turn by turn, wherever it stands") {
  const Vec2 centre = GENERATE(Vec2(0, 0), Vec2(7.3F, 8.1F), Vec2(-5'000, 16));
  const float inner = GENERATE(0.1F, 1.0F);
  Pathfinder pathfinder(Map::from_surface(test::spiral_stair(centre, inner)).value());
  const Path path = pathfinder.find({centre.x, centre.y + 2, 0.75}, {centre.x, centre.y + 2, 6.75}).value();
  CHECK(path.reaches_goal);
  CHECK(path.points.back().z == Approx(6.75).margin(0.01));
  CHECK(path.length > 1.6F * 6.28F * (inner + 0.35F));
  CHECK(path.length < 2 * 6.28F * (inner + 0.35F) + 4);
  CHECK_FALSE(pathfinder.find({centre.x, centre.y + 2, 0.75}, {centre.x, centre.y + 2, 6.75}, 0.9F)->length < 10);
}

TEST_CASE("A ramp in a yard is joined at its foot alone, and one can walk under its deck") {
  Pathfinder pathfinder(Map::from_surface(test::yard_with_ramp()).value());
  CHECK(pathfinder.find({20, 1, 0}, {20, 10, 0})->length == Approx(9));
  const Path up = pathfinder.find({20, 5.5, 0}, {20, 5.5, 3}).value();
  CHECK(up.reaches_goal);
  CHECK(up.length == Approx(25).margin(1.5));
  CHECK(pathfinder.find({12, 2, 0}, {12, 9, 0})->length > 9);
}

TEST_CASE("Sides are joined up to the step height, whether or not they share corners") {
  const float rise = GENERATE(0.0F, 0.25F, 0.4F);
  SurfaceDef def;
  add_slab(def, {0, 0}, {5, 5}, 0, 0);
  add_slab(def, {5, 1}, {10, 3}, rise, rise);
  CHECK(Pathfinder(Map::from_surface(def).value()).find({1, 2, 0}, {9, 2, rise})->reaches_goal == (rise < 0.3F));
}

TEST_CASE("Detail triangles give the heights within a polygon") {
  SurfaceDef def;
  add_slab(def, {0, 0}, {4, 4}, 0, 0);
  for (std::size_t i = 0; i < 4; ++i)
    def.detail.push_back({def.vertices[i], def.vertices[(i + 1) % 4], Vec3(2, 2, 0.5)});
  CHECK(Map::from_surface(def)->nearest_point({2, 1})->z == Approx(0.25));
}

TEST_CASE("A surface skips degenerate polygons, and names the fault in a bad one") {
  SurfaceDef def;
  add_polygon(def, {{0, 0, 0}, {1, 1, 0}, {2, 2, 0}});
  add_polygon(def, {{0, 0, 0}, {1, 0, 0}, {1, 0, 1}});
  def.polygons.push_back({0, 0});
  def.polygons.emplace_back();
  CHECK_THAT(Map::from_surface(def).error().message, Catch::Matchers::EndsWith("is the right axis up?"));
  add_slab(def, {5, 0}, {7, 2}, 0, 0);
  CHECK(Map::from_surface(def)->walkable_area() == 4);

  def.polygons[3] = {0, 1, 99};
  CHECK(Map::from_surface(def).error().message.find("polygons[3] has the index 99") != std::string::npos);
  def.vertices[2].y = std::numeric_limits<float>::quiet_NaN();
  CHECK(Map::from_surface(def).error().message.find("vertices[2]") != std::string::npos);
}
