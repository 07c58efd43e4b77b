// Tiles, ledges and grid agents in scene files.
#include "support/scene_text.hpp"

using namespace npc;
using test::refusal_of;
using test::scene_from;

TEST_CASE("A scene's plane or floors have tiles if it gives their size") {
  const std::string agent = R"(
agents = [{ name = "Ann", position = [1, 1], movement = "grid8", footprint = 2, order = "right 4" }])";
  for (const std::string map :
       {"map = { tile_size = 0.5 }", "map = { tile_size = 0.5, floors = [[[0, 0], [9, 9]]] }"}) {
    io::Scene scene = scene_from(map + agent);
    CHECK(scene.world().map().tile_size() == 0.5);
    CHECK(test::definition_of(scene, "Ann").footprint == 2);
    scene.world().run_for(5);
    CHECK(test::stands_near(scene, "Ann", 5, 1));
  }
  for (const std::string map : {"", "map = { floors = [[[0, 0], [9, 9]]] }"})
    CHECK_THAT(refusal_of(map + agent).message, Catch::Contains("s.toml:2") && Catch::Contains("the map has no tiles"));
}

TEST_CASE("A scene's ledges come from its symbols or a list, and give way to marks") {
  const auto directions = [](const std::string& map) {
    std::vector<Vec2> found;
    for (const OneWayEdge& edge : scene_from("[map]\n" + map).world().map().one_way_edges())
      found.push_back(edge.direction);
    return found;
  };
  CHECK(directions(R"(ascii = ".<.")") == std::vector{Vec2(-1, 0)});
  CHECK(directions("ascii = '.\u2192.'\nlegend.ledges = '\u2192\u2193\u2190\u2191'") == std::vector{Vec2(1, 0)});
  CHECK(directions("ascii = '.<.'\nmarks = { '<' = 'stairs' }").empty());
  CHECK(directions("ascii = '...'\none_way = [{ from = [1, 0], to = [1, 1], direction = 'right' }]") ==
        std::vector{Vec2(1, 0)});

  CHECK_THAT(refusal_of("map = { ascii = '.', legend.ledges = 'v' }").message, Catch::Contains("four characters"));
  CHECK_THAT(refusal_of("map = { ascii = '..', one_way = [{ from = [1, 0], to = [1, 1] }] }").message,
             Catch::Contains("direction"));
  CHECK_THAT(refusal_of("map = { ascii = '..', one_way = [{ from = [1, 0], to = [1, 1], direction = 'up' }] }").message,
             Catch::Contains("does not cross the edge"));
}
