// Grid8 routes against the lengths that come with the Moving AI maps.
#include "support/catch.hpp"

#include <npc/io/moving_ai.hpp>
#include <npc/npc.hpp>

#include <filesystem>
#include <fstream>
#include <sstream>

using namespace npc;

namespace {

/// Each line but the first of a .scen file is a query: bucket, map, width, height, start, goal and length.
int check_queries(const TileMapDef& tiles, std::istream& queries) {
  World world = World::create({.map = Map::from_tiles(tiles).value()}).value();
  int count = 0;
  std::string word;
  std::getline(queries, word);
  Vec2 start{};
  Vec2 goal{};
  for (float length = 0; queries >> word >> word >> word >> word >> start.x >> start.y >> goal.x >> goal.y >> length;) {
    CAPTURE(start.x, start.y, goal.x, goal.y);
    const AgentId id = world.spawn({.position = start + 0.5F, .walk_speed = 0, .movement = Movement::Grid8}).value();
    world.order(id, GoTo{goal + 0.5F});
    REQUIRE(world.run_until([&] { return world.stats(id)->plans > 0; }).value());
    REQUIRE(world.remaining_distance(id).value() == Approx(length).epsilon(1e-5));
    world.remove(id);
    ++count;
  }
  return count;
}

}  // namespace

TEST_CASE("Grid8 routes are as long as Moving AI's queries say") {
  std::istringstream own("version 1\n0 own.map 4 3 0 0 3 2 4.41421\n0 own.map 4 3 0 1 2 1 4\n");
  CHECK(check_queries(io::parse_moving_ai("type octile\nheight 3\nwidth 4\nmap\n....\n.@..\n....\n").value(), own) ==
        2);

  const std::filesystem::path folder = NPC_REAL_MAPS;
  if (folder.empty()) return;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() != ".scen") continue;
    CAPTURE(entry.path());
    std::ifstream queries(entry.path());
    CHECK(check_queries(io::read_moving_ai(folder / entry.path().stem()).value(), queries) > 0);
  }
}
