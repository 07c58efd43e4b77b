// A minute in a small town, with no window. Draws everybody's trail in town.svg, or in the file that is named.
#include <npc/io/recorder.hpp>
#include <npc/npc.hpp>

#include <iostream>

// # is wall and ~ is water. A tile is one metre, and (0, 0) is the top left corner.
constexpr const char* town_plan = R"(
  ..............................~~........
  ..............................~~........
  ..########...######...#####...~~........
  ..#......#...######...#####...~~........
  ..#......#...######...#####...~~...#....
  ..#......#...######.....................
  ..###..###..............................
  ..............................~~........
  ..............................~~........
  ..#####..........~~~..........~~~.......
  ..#####.........~~~~~..........~~.......
  ..#####.........~~~~~..........~~....#..
  ..#####..........~~~...........~~.......
  ...............................~~.......
  ..............................~~~.......
  ..######...####...###..###....~~........
  ..######...####...#......#..............
  ..######...####...#......#..............
  ..######...####...########....~~........
  ..............................~~...#....
  ..............................~~........
)";

int main(int count, char** arguments) {
  const npc::Map town = npc::Map::from_ascii(town_plan).value();
  npc::World world = npc::World::create({.map = town, .seed = 1}).value();
  npc::io::Recorder recorder;

  for (int i = 0; i < 8; ++i) {
    world.order(world.spawn({.position = {9 + 2 * i, 8}}).value(), npc::Wander{.radius = 6});
  }

  const npc::AgentId guard = world.spawn({.position = {1, 1}}).value();
  world.order(guard, npc::Patrol{.waypoints = {{28.5, 1}, {28.5, 20}, {9.5, 20}, {1, 1}}, .wait = 1});
  recorder.set_label(guard, "guard");

  const npc::AgentId shepherd = world.spawn({.position = {36, 8}}).value();
  const npc::AgentId dog = world.spawn({.position = {12, 13}, .radius = 0.25F}).value();
  world.order(shepherd, npc::Wander{.area = npc::box({33, 1}, {39, 20})});
  world.order(dog, npc::Follow{.target = shepherd, .distance = 1.5F, .run = true});
  recorder.set_label(shepherd, "shepherd");
  recorder.set_label(dog, "dog");

  const npc::AgentId baker = world.spawn({.position = {4, 4}}).value();
  world.order(baker, npc::GoTo{.target = {24, 17}});
  recorder.set_label(baker, "baker");
  world.on<npc::Arrived>([&](const npc::Arrived& event) {
    if (event.agent == baker) std::cout << "The baker reached the inn after " << world.time() << " s.\n";
  });

  // A game calls update with each frame's real time, then draws world.agents().
  while (world.time() < 60) {
    world.update(1.0 / 30);
    recorder.record(world);
  }

  const std::filesystem::path picture = count > 1 ? arguments[1] : "town.svg";
  if (const npc::Result<void> written = recorder.write_svg(picture, {.title = "A minute in town"}); !written) {
    std::cerr << written.error().message << '\n';
    return 1;
  }
  std::cout << "Open the picture in a browser: " << picture.string() << '\n';
  return world.walk_state(baker) == npc::WalkState::Arrived ? 0 : 1;
}
