// Ledges and counters, for every way of moving.
#include "support/grid_stage.hpp"

using namespace npc;
using test::GridStage;

namespace {

constexpr std::string_view terrace = R"(
    .a......
    ______..
    ........
    .b......)";

}  // namespace

TEST_CASE("A ledge is a short cut one way, and a long way round the other") {
  const Movement movement = GENERATE(Movement::Grid4, Movement::Grid8, Movement::Free, Movement::Axial);
  CAPTURE(movement);
  GridStage stage(terrace);
  const AgentId id = stage.walker('a', {.movement = movement});
  float furthest = 0;
  stage.world.on_step([&](const World&) { furthest = std::max(furthest, stage.position(id).x); });
  stage.world.order(id, GoTo{stage.at('b')});
  REQUIRE(stage.run_until(id, WalkState::Arrived, 2.5));
  CHECK(furthest < 1.6F);
  stage.world.order(id, GoTo{stage.at('a')});
  REQUIRE(stage.run_until(id, WalkState::Arrived));
  CHECK(furthest >= 6);
  CHECK(stage.distance(id, stage.at('a')) < 0.01);
}

TEST_CASE("The player cannot be steered up a ledge") {
  GridStage stage(terrace);
  const AgentId hero = stage.walker('a', {.movement = GENERATE(Movement::Grid4, Movement::Grid8, Movement::Free)});
  stage.world.order(hero, PlayerControlled{});
  stage.world.steer(hero, {0, 1});
  stage.run(3);
  CHECK(stage.position(hero).y > 3);
  stage.world.steer(hero, GENERATE(Vec2(0, -1), Vec2(0.5, -1)));
  stage.run(2);
  CHECK(stage.position(hero).y >= 2);
}

TEST_CASE("An edge from code may lie at any angle, hides nothing, and is kept in the map's file") {
  const ShapeMapDef def{.floors = {box({0, 0}, {10, 6})}, .one_way = {{{4, 0}, {6, 6}, {1, 0}}}, .tile_size = 1};
  GridStage stage({.map = Map::load(Map::from_shapes(def)->save()).value()});
  const AgentId id = stage.walker(Vec2(1.5, 3.5), {.movement = GENERATE(Movement::Grid8, Movement::Free)});
  const AgentId guard = stage.spawn({.position = {9, 1}, .facing = {-1, 0}});
  CHECK(stage.world.can_see(guard, id).value());
  stage.world.order(id, GoTo{Vec2(8.5, 3.5)});
  REQUIRE(stage.run_until(id, WalkState::Arrived));
  stage.world.order(id, GoTo{Vec2(1.5, 3.5)});
  REQUIRE(stage.run_until(id, WalkState::NoWay));
  CHECK(stage.position(id).x > 4);
  CHECK(stage.world.find_path({1, 3}, {9, 3})->reaches_goal);
  CHECK_FALSE(stage.world.find_path({9, 3}, {1, 3})->reaches_goal);
}

TEST_CASE("Nobody is jostled back over a ledge, and wanderers do not stray over one") {
  const Movement movement = GENERATE(Movement::Grid4, Movement::Free);
  GridStage stage(".....\n.....\n_____\n.....\n.....");
  std::vector<AgentId> ids;
  for (const float y : {1.5F, 3.5F}) {
    for (const float x : {0.5F, 1.5F, 2.5F, 3.5F}) ids.push_back(stage.walker(Vec2(x, y), {.movement = movement}));
  }
  for (const AgentId id : ids) stage.world.order(id, Wander{.shortest_pause = 0, .longest_pause = 0.2F});
  stage.run(40);
  for (std::size_t i = 4; i < ids.size(); ++i) CHECK(stage.position(ids[i]).y >= 3);
  if (movement == Movement::Free) return;
  for (std::size_t i = 0; i < 4; ++i) CHECK(stage.position(ids[i]).y < 3);
}

TEST_CASE("A one-way edge that makes no sense is refused") {
  const auto refusal = [](const OneWayEdge& edge) {
    return Map::from_shapes({.floors = {box({0, 0}, {4, 4})}, .one_way = {edge}}).error().message;
  };
  CHECK_THAT(refusal({{1, 1}, {1, 1}}), Catch::Contains("has no length"));
  CHECK_THAT(refusal({{1, 1}, {1, 3}, {0, 1}}), Catch::Contains("does not cross the edge"));
  CHECK_THAT(refusal({{1, 1}, {std::nanf(""), 3}}), Catch::Contains("one_way[0]: OneWayEdge::to.x is nan"));
}

TEST_CASE("An obstacle puts nobody back over a ledge") {
  GridStage stage("...\n___\n.a.\n...");
  const AgentId id = stage.walker(Vec2(1.5, 2.4), {.movement = GENERATE(Movement::Grid4, Movement::Free)});
  stage.world.add_obstacle({.position = stage.at('a'), .outline = box({-0.5, -0.5}, {0.5, 0.5})});
  REQUIRE(stage.run_until([&] { return stage.distance(id, stage.at('a')) > 0.8F; }, 3));
  stage.run(2);
  CHECK(stage.position(id).y > 2);
}

TEST_CASE("A short slanted edge bars a diagonal step") {
  const ShapeMapDef def{.floors = {box({0, 0}, {2, 2})}, .one_way = {{{0.6, 1.4}, {1.4, 0.6}, {1, 1}}}, .tile_size = 1};
  GridStage stage({.map = Map::from_shapes(def).value()});
  const AgentId id = stage.walker(Vec2(1.5, 1.5), {.movement = Movement::Grid8});
  REQUIRE(stage.goes_to(id, Vec2(0.5, 0.5)));
  CHECK(stage.count<Stepped>(id) == 2);
}

TEST_CASE("A free route finds the end of a long ledge among hundreds of short ones") {
  TileMapDef def{.width = 50, .height = 50, .blocked = std::vector<std::uint8_t>(2'500)};
  for (int x = 0; x < 48; ++x) def.one_way.push_back(ledge(x, 2, {0, 1}));
  for (int i = 0; i < 22 * 16; ++i) def.one_way.push_back(ledge(2 + i % 22 * 2, 6 + i / 22 * 2, {0, 1}));
  const Path path = Pathfinder(Map::from_tiles(def).value()).find({1.5, 4.5}, {1.5, 0.5}).value();
  CHECK(path.reaches_goal);
  CHECK(path.length == Approx(94).margin(1.5));
}

TEST_CASE("A path that turns round the end of a ledge keeps to its own side of a corner nearby") {
  TileMapDef def{.width = 7, .height = 3, .blocked = std::vector<std::uint8_t>(21)};
  def.blocked[7 + 1] = def.blocked[14 + 1] = 1;
  def.one_way = {{{3, 0}, {3, 1}, {-1, 0}}};
  const World world = World::create({.map = Map::from_tiles(def).value()}).value();
  for (int millimetres = 380; millimetres < 420; ++millimetres) {
    const Path path = world.find_path({1.32, 0.3}, {4.6, 0.3}, static_cast<float>(millimetres) / 1000).value();
    for (const Vec3 point : path.points) CHECK((point.x > 2 || point.y < 1));
  }
}
