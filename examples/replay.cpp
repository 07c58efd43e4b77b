// A minute in a small town, with no window. Writes its replay page to town.html, or to the file that is named.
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
  npc::World world = npc::World::create({.map = npc::Map::from_ascii(town_plan).value(), .seed = 1}).value();
  npc::io::Recorder recorder;
  recorder.attach(world);
  const auto named = [&](const char* name, auto made) {
    recorder.set_label(made.value(), name);
    return made.value();
  };

  for (int i = 0; i < 8; ++i) world.order(world.spawn({.position = {9 + 2 * i, 8}}).value(), npc::Wander{.radius = 6});

  const npc::AgentId shepherd = named("shepherd", world.spawn({.position = {36, 8}}));
  const npc::AgentId dog = named("dog", world.spawn({.position = {12, 13}, .radius = 0.25F}));
  world.order(shepherd, npc::Wander{.area = npc::box({33, 1}, {39, 20})});
  world.order(dog, npc::Follow{.target = shepherd, .distance = 1.5F, .run = true});

  // The baker sells a loaf at the inn. The door locks behind him, and the beggar has no key.
  named("bakery",
        world.add_door({.position = {6, 6.5}, .state = npc::DoorState::Locked, .key = "key", .closes_after = 1}));
  named("inn", world.add_door({.position = {22, 15.5}, .closes_after = 2}));
  const npc::ItemId loaf = world.add_item({.kind = "loaf", .position = {8, 3.5}}).value();
  const npc::AgentId host = named("innkeeper", world.spawn({.position = {24, 17}, .inventory = {{"coin", 9}}}));
  const npc::AgentId baker = named("baker", world.spawn({.position = {4, 4}, .inventory = {{"key"}}}));
  world.order(baker, npc::Routine{{npc::Take{loaf}, npc::Talk{host, 3}, npc::Trade{host, {{"loaf"}}, {{"coin", 2}}},
                                   npc::Say{"Good day to you!", 1}, npc::GoTo{{4, 4}}}});
  world.order(named("beggar", world.spawn({.position = {1, 8}})), npc::GoTo{.target = {7, 4}});

  // The guard chases the thief on sight, who then runs for it.
  const npc::AgentId guard =
      named("guard", world.spawn({.position = {28.5, 1},
                                  .run_speed = 3,
                                  .senses = {.watches = {"thief"}, .sight_range = 7},
                                  .reactions = {{npc::Trigger::Seen, npc::Chase{.leash = 15}}}}));
  world.order(guard, npc::Patrol{.waypoints = {{28.5, 13.5}, {9.5, 13.5}, {10.5, 1}, {28.5, 1}}, .wait = 1});
  const npc::Routine bolt{{npc::Say{"You'll never catch me!"}, npc::GoTo{.target = {38, 20}, .run = true}}};
  named("thief", world.spawn({.position = {3, 14}, .tags = {"thief"}, .reactions = {{npc::Trigger::Attacked, bolt}}}));

  // A game calls update with each frame's real time, then draws world.agents().
  while (world.time() < 60) world.update(1.0 / 30);

  const std::filesystem::path page = count > 1 ? arguments[1] : "town.html";
  if (const npc::Result<void> written = recorder.write_html(page, {.title = "A minute in town"}); !written) {
    std::cerr << written.error().message << '\n';
    return 1;
  }
  std::cout << "Open the replay in a browser: " << page.string() << '\n';
  return world.count_held(baker, "coin").value() == 2 ? 0 : 1;
}
