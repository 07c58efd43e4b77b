// Two groups swap rooms through a door. Prints the state hash, which must not depend on how npc was built.
#include <npc/npc.hpp>
#ifdef GAME_DRAWS
#include <npc/io/moving_ai.hpp>
#include <npc/io/recorder.hpp>
#include <npc/io/scene.hpp>
#endif
#ifdef GAME_BAKES
#include <npc/bake.hpp>
#endif

#include <iostream>

int main() {
  const npc::Map rooms = npc::Map::from_ascii(R"(
      .......#.......
      .......#.......
      ...............
      ...............
      .......#.......
      .......#.......)")
                             .value();
  npc::World world = npc::World::create({.map = rooms, .seed = 3}).value();
  for (int y = 1; y <= 5; ++y) {
    const npc::AgentId walker = world.spawn({.position = {1, y}}).value();
    world.order(walker, npc::GoTo{.target = {13, y}}).value();
    world.order(world.spawn({.position = {14, y}}).value(), npc::Patrol{.waypoints = {{2, y}, {11, 6 - y}}}).value();
    if (y == 1) world.order(world.spawn({.position = {3, 1}}).value(), npc::Follow{.target = walker}).value();
  }
  world.order(world.spawn({.position = {4, 4}}).value(), npc::Wander{}).value();

  int arrivals = 0;
  world.on<npc::Arrived>([&](const npc::Arrived& /*event*/) { ++arrivals; });
  while (world.time() < 40) world.update(0.03125).value();
  std::cout << std::hex << world.state_hash() << '\n';

#ifdef GAME_DRAWS
  npc::io::Recorder recorder;
  recorder.record(world);
  if (recorder.svg().find("<circle") == std::string::npos) return 1;
  if (npc::io::parse_moving_ai("width 2\nheight 1\nmap\n.@").value().width != 2) return 1;
  // A scene may be in any format, so this needs all that npc::io links.
  if (!npc::io::Scene::parse("width 2\nheight 1\nmap\n.@")) return 1;
#endif
#ifdef GAME_BAKES
  const npc::bake::Level level = npc::bake::parse_obj("v 0 0 0\nv 0 0 4\nv 4 0 0\nf 1 2 3").value();
  if (npc::bake::to_map(level).value().walkable_area() < 6) return 1;
#endif
  return arrivals >= 10 ? 0 : 1;
}
