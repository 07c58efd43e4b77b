#include "support/catch.hpp"
#include "support/stage.hpp"

using namespace npc;
using npc::test::Stage;

namespace {

Map country(std::string_view art) {
  return Map::from_ascii(art, {.terrain = {{"road", "="}, {"mud", "m"}, {"water", "w"}}}).value();
}

constexpr std::string_view road_round_a_field = R"(
    ====================
    =..................=
    =..................=
    =..................=
    ....................)";

constexpr std::string_view river_with_a_bridge = R"(
    .....www.....
    .....www.....
    .....www.....
    .....www.....
    .............)";

}  // namespace

TEST_CASE("Villagers prefer the road, and others walk straight") {
  Stage stage({.map = country(road_round_a_field), .avoidance = false});
  const AgentId villager = stage.spawn({.position = {0.5, 3.5}, .terrain = {{.kind = "road", .cost = 0.4F}}});
  const AgentId goat = stage.spawn_at({0.5, 3.5});
  for (const AgentId id : {villager, goat}) stage.world.order(id, GoTo{{19.5, 3.5}});
  int steps_off_road = 0;
  stage.run(20, [&] {
    if (stage.world.map().terrain_at(stage.position(villager)).value() != "road") ++steps_off_road;
    CHECK(stage.position(goat).y == 3.5F);
  });
  CHECK(stage.count<Arrived>() == 2);
  CHECK(steps_off_road < 60);
}

TEST_CASE("Mud is crossed or gone round by its cost, and slows those whose rules say so") {
  const Map map =
      Map::from_shapes({.floors = {box({0, -10}, {20, 10})}, .terrain = {{"mud", box({8, -4}, {12, 4})}}}).value();
  Pathfinder pathfinder(map);
  CHECK(pathfinder.find({1, 0}, {19, 0})->points.size() == 2);
  CHECK(pathfinder.find({1, 0}, {19, 0}, 0.35F, {{.kind = "mud", .cost = 1.2F}})->length == Approx(18).margin(0.1));
  CHECK(pathfinder.find({1, 0}, {19, 0}, 0.35F, {{.kind = "mud", .cost = 5}})->length == Approx(20.4).margin(0.5));

  Stage stage({.map = map});
  const AgentId walker = stage.spawn({.position = {1, 0}, .terrain = {{.kind = "mud", .speed = 0.25F}}});
  stage.world.order(walker, GoTo{{19, 0}});
  REQUIRE(stage.run_until([&] { return stage.position(walker).x > 10; }));
  CHECK(stage.speed(walker) == Approx(0.35));
  REQUIRE(stage.run_until([&] { return stage.position(walker).x > 14; }));
  CHECK(stage.speed(walker) == Approx(1.4));
}

TEST_CASE("Nobody walks, wanders or is steered onto ground that is banned to them") {
  Stage stage({.map = country(river_with_a_bridge)});
  std::vector<AgentId> cats;
  cats.reserve(4);
  for (int i = 0; i < 4; ++i)
    cats.push_back(stage.spawn({.position = {1 + i, 0.5 + i}, .terrain = {{.kind = "water", .banned = true}}}));
  stage.world.order(cats[0], GoTo{{11, 0.5}});
  stage.world.order(cats[1], Wander{.radius = 8});
  stage.world.order(cats[2], Wander{.radius = 8, .style = WanderStyle::FourDirections});
  stage.world.order(cats[3], PlayerControlled{});
  stage.world.steer(cats[3], {1, -1});
  int wet_steps = 0;
  stage.run(60, [&] {
    for (const AgentId cat : cats) wet_steps += stage.world.map().terrain_at(stage.position(cat))->empty() ? 0 : 1;
  });
  CHECK(wet_steps == 0);
  CHECK(stage.count<Arrived>(cats[0]) == 1);
  CHECK(stage.count<Arrived>(cats[1]) > 3);
}

TEST_CASE("A goal on banned ground has no way until the ban is lifted, and one who is put there walks out") {
  Stage stage({.map = country(river_with_a_bridge)});
  const std::vector<TerrainRule> rules{{.kind = "water", .banned = true}};
  const AgentId cat = stage.spawn({.position = {1, 1}, .terrain = rules});
  CHECK(stage.world.definition(cat)->terrain == rules);
  stage.world.order(cat, GoTo{{6, 1}});
  REQUIRE(stage.run_until(cat, WalkState::NoWay));
  CHECK(stage.position(cat).x == Approx(4.7).margin(0.3));
  stage.world.set_terrain_rules(cat, {});
  REQUIRE(stage.run_until(cat, WalkState::Arrived));
  stage.world.set_terrain_rules(cat, rules);
  stage.world.order(cat, GoTo{{1, 1}});
  CHECK(stage.run_until(cat, WalkState::Arrived));
  CHECK(stage.count<NoWay>() == 1);
}

TEST_CASE("Rules for kinds that a map lacks change no path") {
  Pathfinder pathfinder(Map::from_ascii("....\n.##.\n....").value());
  CHECK(pathfinder.find({0.5, 1.4}, {3.5, 1.5}, 0.35F, {{.kind = "mud", .cost = 9}})->points ==
        pathfinder.find({0.5, 1.4}, {3.5, 1.5})->points);
}

TEST_CASE("Bad terrain is refused with the cause") {
  const auto says = [](const Error& error, std::string_view words) {
    return error.message.find(words) != std::string::npos;
  };
  TileMapDef def{.width = 2, .height = 1, .blocked = {0, 0}, .terrain_kinds = {"mud"}, .terrain = {1}};
  CHECK(says(Map::from_tiles(def).error(), "terrain has 1 entries"));
  def.terrain = {0, 2};
  CHECK(says(Map::from_tiles(def).error(), "terrain is 2 at tile (1, 0)"));
  Stage stage;
  CHECK(says(stage.world.spawn({.terrain = {{.kind = "mud", .cost = 0}}}).error(), "TerrainRule::cost"));
  CHECK(stage.take_errors().size() == 1);
}
