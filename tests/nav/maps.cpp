// Making maps, and asking them things, as a game does.
#include "support/catch.hpp"

#include <npc/npc.hpp>

#include <glm/geometric.hpp>

#include <array>

namespace npc {
namespace {

TEST_CASE("ASCII art reads the same however it is indented and whatever ends its lines") {
  const std::string art = GENERATE("#..\n.~.", "\n    #..\n    .~.\n  ", "#..\r\n.~.\r\n", "#..\r.~.",
                                   "\n\n\t#..\n\t.~.\n\n", "\xEF\xBB\xBF#..\n.~.", "# .\n ~.", "#..#\n.~.");
  CAPTURE(art);
  const Map map = Map::from_ascii(art).value();
  CHECK(map.walkable_area() == 4);
  CHECK((map.bounds().low == Vec2(0, 0) && map.bounds().high == Vec2(3, 2)));
  CHECK(map.line_of_sight({0.5, 1.5}, {2.5, 1.5}).value());
  CHECK_FALSE(map.line_of_sight({0.5, 0.5}, {2.5, 0.5}).value());
}

TEST_CASE("A legend gives ASCII art other symbols and another scale") {
  const Map map = Map::from_ascii("XooW", {.floor = "o", .wall = "X", .low_wall = "W", .tile_size = 2}).value();
  CHECK(map.walkable_area() == 8);
  CHECK((map.bounds().low == Vec2(2, 0) && map.bounds().high == Vec2(6, 2)));
}

TEST_CASE("A low wall stops feet but not sight") {
  const Map map = Map::from_ascii("..~..").value();
  const Path path = Pathfinder(map).find({0.5, 0.5}, {4.5, 0.5}).value();
  CHECK_FALSE(path.reaches_goal);
  CHECK(path.points.back().x == Approx(1.65));
  CHECK(map.line_of_sight({0.5, 0.5}, {4.5, 0.5}).value());
}

TEST_CASE("With y up, a game passes and receives its own vectors, at the floor's elevation") {
  const Map map = Map::from_ascii("...\n##.\n...", {.up = Up::Y, .elevation = 12}).value();
  Pathfinder pathfinder(map);
  const Path path = pathfinder.find({0.5, 13, 0.5}, {0.5, 2.5}, 0).value();
  CHECK(path.points == std::vector<Vec3>{{0.5, 12, 0.5}, {2, 12, 1}, {2, 12, 2}, {0.5, 12, 2.5}});
  CHECK(map.nearest_point({9, 0, 1.5}, 0.25F).value() == Vec3(2.75, 12, 1.5));
  CHECK(map.random_point({.from = {0.5, 0.5}})->y == 12);
  CHECK(map.triangles().at(0).a.y == 12);
  CHECK_FALSE(map.line_of_sight({0.5, 12, 0.5}, {0.5, 12, 2.5}).value());
  CHECK(pathfinder.find({0.5, 0, 0.5}, {0.5, 2.5}).error().code == ErrorCode::OffMap);
}

TEST_CASE("On an open plane every line is straight and clear") {
  const Map map = Map::open_plane(Up::Y);
  const Path path = Pathfinder(map).find({0, 2, 0}, {3, 4}).value();
  CHECK(path.points == std::vector<Vec3>{{0, 2, 0}, {3, 2, 4}});
  CHECK((path.reaches_goal && path.length == 5));
  CHECK(map.line_of_sight({-9'999, 0}, {9'999, 5}).value());
  CHECK(map.nearest_point({1, 2, 3}, 8).value() == Vec3(1, 2, 3));
  CHECK(glm::distance(map.random_point({.from = {50, 50}, .within = 2}).value(), Vec3(50, 0, 50)) <= 2);
  CHECK((Map().is_open_plane() && Map().triangles().empty()));
}

TEST_CASE("Polygons count in either winding, and degenerate ones cover nothing") {
  const Polygon bow_tie{{0, 0}, {4, 4}, {4, 0}, {0, 4}};
  const Polygon twice_round{{0, 0}, {4, 0}, {4, 4}, {0, 4}, {0, 0}, {4, 0}, {4, 4}, {0, 4}};
  CHECK(Map::from_shapes({.floors = {bow_tie}})->walkable_area() == 8);
  CHECK(Map::from_shapes({.floors = {twice_round}})->walkable_area() == 16);
  CHECK(Map::from_shapes({.floors = {box({0, 0}, {4, 4}), box({0, 4}, {4, 0})}})->walkable_area() == 16);

  const Map map = Map::from_shapes({.floors = {box({0, 0}, {4, 4})},
                                    .walls = {{}, {{1, 1}}, {{2, 0}, {2, 4}}, {{3, 0}, {3, 2}, {3, 4}}}})
                      .value();
  CHECK(map.walkable_area() == 16);
  CHECK(Pathfinder(map).find({0.5, 1}, {3.5, 1})->length == 3);
}

TEST_CASE("An end a little inside a wall moves out of it, and a goal deep in one is not reached") {
  Pathfinder pathfinder(Map::from_shapes({.floors = {box({0, 0}, {10, 10})}}).value());
  const Path path = pathfinder.find({-1.5, 5}, {10.5, 5}, 0.5F).value();
  CHECK(path.reaches_goal);
  CHECK(path.points == std::vector<Vec3>{{0.5, 5, 0}, {9.5, 5, 0}});
  CHECK_FALSE(pathfinder.find({5, 5}, {11.5, 5})->reaches_goal);
}

TEST_CASE("Random points are spread evenly over the floor that can be reached") {
  const Map map = Map::from_ascii(R"(
    ......#.
    .####.#.
    ......#.)")
                      .value();
  constexpr int per_tile = 400;
  std::array<std::array<int, 8>, 3> hits{};
  for (std::uint64_t seed = 0; seed < std::uint64_t{14} * per_tile; ++seed) {
    const Vec3 point = map.random_point({.from = {0.5, 0.5}, .radius = 0, .seed = seed}).value();
    ++hits.at(static_cast<std::size_t>(point.y)).at(static_cast<std::size_t>(point.x));
  }
  for (std::size_t y = 0; y < 3; ++y) {
    for (std::size_t x = 0; x < 8; ++x) {
      const bool reachable = x == 0 || x == 5 || (x < 5 && y != 1);
      // Four standard deviations.
      CHECK(hits[y][x] == Approx(reachable ? per_tile : 0).margin(reachable ? 80 : 0));
    }
  }
  CHECK(map.random_point({.from = {0.5, 0.5}, .seed = 3}).value() ==
        map.random_point({.from = {0.5, 0.5}, .seed = 3}).value());
}

}  // namespace
}  // namespace npc
