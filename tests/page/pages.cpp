// Writes one of the replay pages that the checks look at: npc-test-pages story|works|floors|market|empty|crowd FILE
#include "support/busy_realm.hpp"
#include "support/levels.hpp"

#include <npc/io/recorder.hpp>
#include <npc/npc.hpp>

#include <cstdio>
#include <string_view>

namespace {

using namespace npc;

constexpr const char* hostile = R"(</script><img src=x onerror="document.title='pwned'">&amp; Zoë)";

/// The courier is stopped by a locked gate until 10 s. The guard looks at it from the other side. At 15 s a ghost comes
/// and at 17 s it goes.
void story(io::Recorder& recorder) {
  const Map map = Map::from_ascii(R"(
      ..........#.........
      ..........#.........
      ..........#.........
      ....................
      ..........#.........
      ..........#.........
      ..........#.........)",
                                  {.up = Up::Y})
                      .value();
  World world = World::create({.map = map}).value();
  const DoorId gate = world.add_door({.position = {10.5, 3.5}, .state = DoorState::Locked}).value();
  const AgentId courier = world.spawn({.position = {2, 3.5}, .inventory = {{"letter", 2}}}).value();
  const AgentId guard =
      world.spawn({.position = {18, 3.5}, .facing = {-1, 0}, .senses = {.watches = {"spy"}, .sight_range = 14}})
          .value();
  world.order(courier, GoTo{{14, 1}});
  world.order(guard, Routine{{Say{hostile, 100}, Wait{}}});
  recorder.set_label(gate, "gate");
  recorder.set_label(courier, "courier");
  recorder.set_label(guard, hostile);
  recorder.attach(world);
  world.run_for(10);
  world.set_door_state(gate, DoorState::Open);
  world.run_for(5);
  const AgentId ghost = world.spawn({.position = {2, 6}}).value();
  world.run_for(2);
  world.remove(ghost);
  world.run_for(3);
}

/// A guard looks west, where the ground changes every two seconds. Behind it, two walkers share a plank until 12 s.
void works(io::Recorder& recorder) {
  const Map map = Map::from_ascii(R"(
      mmm..xx...#.....~...
      mmm.......#.....~...
      ..........#.....~...
      ..........#.....~...
      ..........#.....~...
      ..........#.....~...
      ..........#.....~...)",
                                  {.up = Up::Y, .terrain = {{"mud", "m"}, {hostile, "x"}}})
                      .value();
  World world = World::create({.map = map}).value();
  world
      .spawn({.position = {14, 3.5},
              .facing = {-1, 0},
              .senses = {.watches = {"spy"}, .sight_range = 12, .field_of_view = 0.6F}})
      .value();
  const LinkId plank = world.add_link({.from = {15, 6}, .to = {18, 6}, .seconds = 3, .name = "plank"}).value();
  for (const int i : {0, 1}) world.order(world.spawn({.position = {14 - i, 6}}).value(), GoTo{{19, 1 + i}});
  recorder.attach(world);
  world.run_for(2);
  world.set_tile(10, 3, TileKind::Free);
  world.run_for(2);
  const ObstacleId cart =
      world.add_obstacle({.position = {7.5, 3.5}, .outline = box({-0.5, -1.5}, {0.5, 1.5})}).value();
  world.run_for(2);
  world.move_obstacle(cart, {5.5, 3.5});
  world.run_for(2);
  world.remove(cart);
  world.set_tile(3, 3, TileKind::Wall);
  world.run_for(2);
  world.set_tile(10, 3, TileKind::Wall);
  world.run_for(2);
  world.remove(plank);
  world.run_for(2);
}

/// One walks from the hall, under the gallery from 2 s to 4 s, and up the stair to it.
void floors(io::Recorder& recorder) {
  World world = World::create({.map = Map::from_surface(test::hall_with_gallery()).value()}).value();
  const AgentId walker = world.spawn({.position = {26, 9.5, 0}}).value();
  world.order(walker, GoTo{{20, 5.5, 3}});
  world.add_link({.from = {4, 5.5, 0}, .to = {5.5, 5.5, 3}, .kind = LinkKind::Ladder, .two_way = true, .tag = "cat"})
      .value();
  world.spawn({.position = {8, 5.5, 3}, .name = "lookout"}).value();
  world.add_obstacle({.position = {12, 5.5, 0}, .radius = 0.8F}).value();
  recorder.attach(world);
  world.run_for(30);
}

/// 300 agents for two minutes. Agents 1 to 20 tick once a second. From 30 s to 60 s, 21 to 32 are ordered across the
/// water, and 33 to 39 through a locked door. At 90 s the last waits for a slow door. Two of them trade, or try to.
void market(io::Recorder& recorder) {
  ShapeMapDef def{.floors = {box({0, 0}, {60, 40})}};
  def.low_walls = {box({50, 0}, {52, 20})};
  def.walls = {box({50, 20}, {60, 21}), box({50, 21}, {51, 22}), box({50, 29}, {51, 35}), box({50, 36}, {51, 40}),
               box({51, 30}, {60, 31})};
  World world = World::create({.map = Map::from_shapes(def).value()}).value();
  world.add_door({.position = {50.5, 25.5}, .span = {0, 7}, .state = DoorState::Locked, .name = "vault"}).value();
  world.add_door({.position = {50.5, 35.5}, .span = {0, 1}, .opening_seconds = 8, .name = "hatch"}).value();
  world.add_zone({.area = box({30, 2}, {36, 8}), .name = "stalls"}).value();
  world.add_item({.kind = "apple", .position = {33, 12}}).value();
  // Each of those who are to be stuck has a row to itself, so that none holds another up.
  const auto row_of = [](int i) { return i < 32 ? i - 17.0 : i - 9.5; };
  std::vector<AgentId> folk;
  for (int i = 0; i < 297; ++i) {
    Point position{2 + (i / 18), 2 + (2 * (i % 18))};
    if (i >= 20 && i < 39) position = {49, row_of(i)};
    folk.push_back(world.spawn({.position = position}).value());
  }
  const AgentId buyer =
      world.spawn({.position = {30, 20}, .inventory = {{"silver coin", 12}}, .name = "Wilhelmina Featherstonehaugh"})
          .value();
  const AgentId baker =
      world.spawn({.position = {31, 20}, .inventory = {{"loaf of rye bread", 3}}, .name = "Bartholomew the baker"})
          .value();
  const AgentId porter = world.spawn({.position = {49, 35.5}}).value();
  const Trade bread{baker, {{"silver coin", 12}}, {{"loaf of rye bread", 3}}};
  world.order(buyer, Routine{{bread, bread}});
  for (std::size_t i = 0; i < 20; ++i) world.order(folk[i], Routine{.steps = {Wait{1}, Emit{"tick"}}, .loop = true});
  recorder.attach(world);
  world.run_for(30);
  for (int i = 20; i < 39; ++i) world.order(folk[static_cast<std::size_t>(i)], GoTo{{56, row_of(i)}});
  world.run_for(30);
  for (std::size_t i = 20; i < 39; ++i) world.order(folk[i], Idle{});
  world.run_for(30);
  world.order(porter, GoTo{{56, 35.5}});
  world.run_for(30);
}

/// 500 agents for two minutes among 36 houses. One in five keeps watch.
void crowd(io::Recorder& recorder) {
  constexpr int block = 16;
  constexpr int side = 6 * block;
  ShapeMapDef town{.floors = {box({0, 0}, {side, side})}};
  for (int x = 0; x < side; x += block) {
    for (int y = 0; y < side; y += block) town.walls.push_back(box({x + 4, y + 4}, {x + 12, y + 12}));
  }
  const Map map = Map::from_shapes(town).value();
  World world = World::create({.map = map}).value();
  std::uint64_t seed = 0;
  const auto anywhere = [&] { return map.random_point({.from = {1, 1}, .seed = ++seed}).value(); };
  for (int i = 0; i < 500; ++i) {
    const bool watches = i % 5 == 0;
    const AgentId agent = world.spawn({.position = anywhere()}).value();
    if (watches) world.set_senses(agent, {.watches = {"spy"}});
    world.order(agent, watches ? Order(Patrol{{anywhere(), anywhere(), anywhere()}}) : Order(Wander{25}));
  }
  recorder.attach(world);
  world.run_for(120);
}

/// Ann walks from the town through the inn to the cellar.
void realm(io::Recorder& recorder) {
  Realm realm = test::empty_realm();
  realm.order(realm.world("town")->spawn({.position = {4, 0.5}, .name = "Ann"}).value(), GoTo{"cellar/bed"});
  realm.world("town")->spawn({.position = {9, 3}, .name = "Bob"}).value();
  recorder.attach(realm);
  realm.run_for(15);
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 3) return 2;
  const std::string_view name = arguments[1];
  io::Recorder recorder;
  if (name == "story") story(recorder);
  if (name == "works") works(recorder);
  if (name == "floors") floors(recorder);
  if (name == "market") market(recorder);
  if (name == "realm") realm(recorder);
  if (name == "crowd") crowd(recorder);
  const Result<void> written = recorder.write_html(arguments[2], {.title = name == "story" ? hostile : ""});
  if (!written) std::fprintf(stderr, "%s\n", written.error().message.c_str());
  return written ? 0 : 1;
}
