// Snapshots of worlds with obstacles, changed tiles, terrain and links.
#include "support/castle.hpp"
#include "support/catch.hpp"
#include "support/rooms.hpp"
#include "support/stage.hpp"

#include <set>

using namespace npc;
using test::Stage;

TEST_CASE("A world that is restored among links, floors and changing ground goes on as the old one does") {
  const bool is_castle = GENERATE(true, false);
  const Map map = is_castle ? test::castle_map() : test::quarry_map();
  const auto keep = is_castle ? test::keep_castle : test::keep_quarry;
  World world = World::create({.map = map}).value();
  is_castle ? test::populate_castle(world) : test::populate_quarry(world);
  // One has a mesh with a history of its own, and the other is new each time.
  std::array twins{World::create({.map = map}).value(), World()};
  int crossings = 0;
  world.on<LinkEnded>([&](const LinkEnded&) { ++crossings; });
  for (int leg = 0; leg < 100; ++leg) {
    twins[1] = World::create({.map = map}).value();
    for (World& twin : twins) REQUIRE(twin.restore(world.save()));
    for (int step = 0; step < 23; ++step) {
      for (World* each : {&world, twins.data(), &twins[1]}) {
        each->step();
        keep(*each);
      }
    }
    for (const World& twin : twins) REQUIRE(twin.save() == world.save());
  }
  CHECK((!is_castle || crossings > 5));
}

TEST_CASE("A rewind takes away the obstacles, tiles and links that came since, and brings back those that went") {
  World world = World::create({.map = test::quarry_map()}).value();
  const ObstacleId boulder = world.add_obstacle({.position = {7, 6.5}, .radius = 1}).value();
  const std::vector<std::uint8_t> saved = world.save();
  const std::vector<Vec3> way = world.find_path({1, 6.5}, {19, 1})->points;
  std::set<std::uint64_t> hashes{world.state_hash()};
  const auto changes_the_hash = [&](const auto& result) { return result && hashes.insert(world.state_hash()).second; };
  CHECK(changes_the_hash(world.move_obstacle(boulder, {7, 6})));
  CHECK(changes_the_hash(world.remove(boulder)));
  CHECK(changes_the_hash(world.set_tile(10, 1, TileKind::Free)));
  CHECK(changes_the_hash(world.add_link({.from = {1, 1}, .to = {19, 1}})));
  CHECK(world.find_path({1, 6.5}, {19, 1})->points != way);

  REQUIRE(world.restore(saved));
  CHECK(world.save() == saved);
  CHECK(world.find_path({1, 6.5}, {19, 1})->points == way);
  CHECK(world.links().empty());
  CHECK(world.remove(boulder));
}

TEST_CASE("A command straight after a restore finishes a search as it would have without one") {
  const Map map = test::rooms(513);
  World world = World::create({.map = map}).value();
  world.spawn({.position = {12, 12}, .radius = 1}).value();
  const AgentId id = world.spawn({.position = {4, 4}, .radius = 0.2F}).value();
  world.order(id, GoTo{{508, 500}});
  world.step();
  World other = World::create({.map = map}).value();
  REQUIRE(other.restore(world.save()));
  for (World* each : {&world, &other}) each->add_obstacle({.position = {20, 20}, .radius = 1}).value();
  CHECK(other.save() == world.save());
}

TEST_CASE("Changed tiles keep their places on a patched level of another width") {
  Stage before(R"(
      ......
      ......)");
  before.world.set_tile(1, 1, TileKind::Wall).value();
  before.world.set_tile(5, 0, TileKind::Wall).value();
  Stage after(R"(
      ....
      ....
      ....)");
  REQUIRE(after.world.restore(before.world.save(), {.allow_changed_map = true}));
  for (int tile = 0; tile < 12; ++tile)
    CHECK(after.world.tile_kind(tile % 4, tile / 4).value() == (tile == 5 ? TileKind::Wall : TileKind::Free));
}

TEST_CASE("A body that obstacles have left no room at all does not keep a save from opening") {
  World world = World::create({.map = Map::from_ascii("...").value()}).value();
  const AgentId id = world.spawn({.position = {1.5, 0.5}}).value();
  const ObstacleId rubble = world.add_obstacle({.position = {1.5, 0.5}, .radius = 3}).value();
  REQUIRE(world.restore(world.save(), {.drop_working_state = true}));
  world.remove(rubble).value();
  world.order(id, GoTo{{2.5, 0.5}});
  world.run_for(3);
  CHECK(world.walk_state(id) == WalkState::Arrived);
}

TEST_CASE("The fastest body on the fastest ground can be saved and restored in every step") {
  const Polygon land = box({-9'000, -50}, {9'000, 50});
  World world =
      World::create({.map = Map::from_shapes({.floors = {land}, .terrain = {{"ice", land}}}).value()}).value();
  const AgentId id = world
                         .spawn({.position = {-8'000, 0},
                                 .walk_speed = limits::speed,
                                 .acceleration = instant,
                                 .terrain = {{.kind = "ice", .speed = 10}}})
                         .value();
  world.order(id, GoTo{{8'000, 0}});
  for (int step = 0; step < 60; ++step) {
    world.step();
    REQUIRE(world.restore(world.save()));
  }
  CHECK(world.agent(id)->position.x > 0);
}
