// One grid agent on its way: its pace, its routes, and the things on the ground.
#include "support/grid_stage.hpp"

#include <numbers>

using namespace npc;
using test::GridStage;

namespace {

int turns_in(TileIndex from, const std::vector<TileIndex>& steps) {
  int turns = -1;
  TileIndex last_way{};
  for (const TileIndex to : steps) {
    const TileIndex way{to.x - from.x, to.y - from.y};
    turns += way == last_way ? 0 : 1;
    last_way = way;
    from = to;
  }
  return turns;
}

constexpr std::string_view two_gaps = R"(
    ...#...
    a..d..b
    ...#...
    ...#...
    ...e...)";

bool has_stepped_on(const GridStage& stage, AgentId id, char mark) {
  const TileIndex tile{static_cast<int>(stage.at(mark).x), static_cast<int>(stage.at(mark).y)};
  return std::ranges::count(stage.steps_of(id), tile) > 0;
}

}  // namespace

TEST_CASE("A grid agent walks at an even pace with no pause, round corners too") {
  const float speed = GENERATE(1.0F, 1.4F, 3.7F, 11.0F);
  GridStage stage(R"(
      a....
      ####.
      b....)");
  const AgentId id = stage.spawn({.position = stage.at('a'), .walk_speed = speed, .movement = Movement::Grid4});
  stage.world.order(id, GoTo{stage.at('b')});
  REQUIRE(stage.run_until([&] { return !stage.is_at(id, 'a'); }, 0.1));
  int steps = 1;
  while (!stage.is_at(id, 'b') && steps < 1'000) {
    const Vec2 before = stage.position(id);
    stage.step();
    ++steps;
    // A tile takes a whole number of the world's steps.
    CHECK(stage.distance(id, before) * 60 == Approx(speed).epsilon(speed / 55));
  }
  CHECK(steps == Approx(10 * 60 / speed).margin(1));
  CHECK(stage.count<Stepped>(id) == 10);
  CHECK(stage.run_until(id, WalkState::Arrived, 0.02));
}

TEST_CASE("A grid agent starts and stops on the middle of a tile, wherever it is put or sent") {
  GridStage stage("a....b");
  const AgentId id = stage.walker(Vec2(0.7, 0.4));
  CHECK(stage.is_at(id, 'a'));
  stage.world.order(id, GoTo{Vec2(5.2, 0.6)});
  REQUIRE(stage.run_until(id, WalkState::Arrived));
  CHECK(stage.is_at(id, 'b'));

  const int how = GENERATE(0, 1, 2);
  stage.world.order(id, GoTo{stage.at('a')});
  stage.run(0.7);
  if (how == 0) stage.world.halt(id);
  if (how == 1) stage.world.order(id, Idle{});
  if (how == 2) stage.world.order(id, Say{"Who goes there?"});
  stage.run(2);
  CHECK(stage.position(id) == Vec2(3.5, 0.5));
}

TEST_CASE("Grid8 takes diagonals, but never past a wall's corner") {
  GridStage stage(R"(
      a...
      ..#.
      .#b.
      ...c)");
  const AgentId id = stage.walker('a', {.movement = Movement::Grid8});
  REQUIRE(stage.goes_to(id, 'b'));
  CHECK(stage.count<Stepped>(id) == 6);
  const double began = stage.world.time();
  REQUIRE(stage.goes_to(id, 'c'));
  CHECK(stage.count<Stepped>(id) == 7);
  CHECK(stage.world.time() - began == Approx(std::numbers::sqrt2 / 2).margin(0.05));
}

TEST_CASE("Of the shortest routes, one with few turns is taken") {
  const Movement movement = GENERATE(Movement::Grid4, Movement::Grid8);
  GridStage stage({.map = Map::open_plane(Up::Z, 1).value()});
  const AgentId id = stage.walker(Vec2(-3.5, -2.5), {.movement = movement});
  REQUIRE(stage.goes_to(id, Vec2(17.5, 6.5)));
  CHECK(stage.count<Stepped>(id) == (movement == Movement::Grid4 ? 30 : 21));
  CHECK(turns_in({-4, -3}, stage.steps_of(id)) == 1);
}

TEST_CASE("A grid route opens a door, or goes round one that is locked") {
  const DoorState state = GENERATE(DoorState::Closed, DoorState::Locked);
  GridStage stage(two_gaps);
  stage.world.add_door({.position = stage.at('d'), .state = state});
  const AgentId id = stage.walker('a');
  REQUIRE(stage.goes_to(id, 'b'));
  CHECK(has_stepped_on(stage, id, state == DoorState::Closed ? 'd' : 'e'));
  CHECK(stage.count<DoorOpened>(id) == (state == DoorState::Closed ? 1 : 0));
}

TEST_CASE("A grid agent on its way heeds a new obstacle, changed tile or locked door") {
  GridStage stage(two_gaps);
  const DoorId door = stage.world.add_door({.position = stage.at('d'), .state = DoorState::Open}).value();
  const AgentId id = stage.walker('a');
  stage.world.order(id, GoTo{stage.at('b')});
  stage.run(0.3);
  const int change = GENERATE(0, 1, 2);
  if (change == 0) stage.world.add_obstacle({.position = stage.at('d'), .radius = 0.3F});
  if (change == 1) stage.world.set_tile(3, 1, TileKind::Wall);
  if (change == 2) stage.world.set_door_state(door, DoorState::Locked);
  REQUIRE(stage.run_until(id, WalkState::Arrived));
  CHECK(stage.is_at(id, 'b'));
  CHECK(has_stepped_on(stage, id, 'e'));
}

TEST_CASE("With no way on the grid it says so, and a tile that opens makes one") {
  GridStage stage("a.#.b");
  const AgentId id = stage.walker('a');
  stage.world.order(id, GoTo{stage.at('b')});
  REQUIRE(stage.run_until(id, WalkState::NoWay));
  CHECK(stage.count<NoWay>(id) == 1);
  stage.world.set_tile(2, 0, TileKind::Free);
  stage.world.order(id, GoTo{stage.at('b')});
  stage.world.run_for(3);
  CHECK(stage.is_at(id, 'b'));
}

TEST_CASE("Terrain costs, bans and slows on the grid") {
  const Map map = Map::from_ascii(".....\n.mmm.\n.....", {.terrain = {{"mud", "m"}}}).value();
  const auto [rule, steps, seconds] =
      GENERATE(std::tuple(TerrainRule{"mud"}, 4, 2.0), std::tuple(TerrainRule{"mud", 5}, 6, 3.0),
               std::tuple(TerrainRule{.kind = "mud", .banned = true}, 6, 3.0),
               std::tuple(TerrainRule{.kind = "mud", .speed = 0.5F}, 4, 3.5));
  GridStage stage({.map = map});
  const AgentId id = stage.walker(Vec2(0.5, 1.5), {.terrain = {rule}, .movement = Movement::Grid4});
  REQUIRE(stage.goes_to(id, Vec2(4.5, 1.5)));
  CHECK(stage.count<Stepped>(id) == steps);
  CHECK(stage.world.time() == Approx(seconds).margin(0.1));
}

TEST_CASE("Grid agents take a link, one after another, and land on the grid") {
  const LinkKind kind = GENERATE(LinkKind::Jump, LinkKind::Ladder, LinkKind::Teleport);
  GridStage stage("ab.f##t.cd");
  stage.world.add_link({stage.at('f') + 0.1F, stage.at('t') - 0.1F, kind});
  const AgentId first = stage.walker('b');
  const AgentId second = stage.walker('a');
  stage.world.order(first, GoTo{stage.at('d')});
  stage.world.order(second, GoTo{stage.at('c')});
  REQUIRE(stage.world.run_until([&] { return stage.count<Arrived>() == 2; }).value());
  CHECK(stage.is_at(first, 'd'));
  CHECK(stage.is_at(second, 'c'));
  CHECK(stage.count<LinkEnded>() == 2);
}

TEST_CASE("A body that covers several tiles takes only the gaps that it fits") {
  GridStage stage(R"(
      ...#...
      .......
      ...#...
      ...#...
      .......
      .......)");
  const AgentId ogre = stage.walker(Vec2(1, 1), {.movement = Movement::Grid4, .footprint = 2});
  CHECK(stage.world.agents_on_tile(1, 1).value() == std::vector{ogre});
  CHECK(stage.world.agents_on_tile(2, 1)->empty());
  REQUIRE(stage.goes_to(ogre, Vec2(6, 1)));
  CHECK(stage.count<Stepped>(ogre) == 13);
  CHECK(stage.world.tile_of(ogre).value() == TileIndex{5, 0});
}

TEST_CASE("Every kind of order works on the grid") {
  const Movement movement = GENERATE(Movement::Grid4, Movement::Grid8);
  GridStage stage(R"(
      a.......s
      ..###....
      ..#i...b.
      ..#......
      ......#d#
      p.....#..)");
  const AgentId id = stage.walker('a', {.inventory = {{"coin", 2}}, .movement = movement});
  const AgentId other = stage.walker('b', {.movement = movement});
  const ItemId apple = stage.world.add_item({.kind = "apple", .position = stage.at('i')}).value();
  const DoorId door = stage.world.add_door({.position = stage.at('d')}).value();
  const SpotId seat = stage.world.add_spot({.position = stage.at('s'), .activity = "sit"}).value();
  const auto for_a_while = [](const Order& order) { return Until{{order}, "", 8}; };
  const Routine all{.steps = {Take{apple}, Give{other, "apple"}, Talk{other, 1}, Drop{"coin", 1, stage.at('p')},
                              OperateDoor{door}, Occupy{seat, 1}, Move{{-1, 0}, 3}, Face{other},
                              Patrol{{{stage.at('a')}, {stage.at('p')}}, PatrolMode::Once}, for_a_while(Follow{other}),
                              for_a_while(Chase{other}), Flee{other, 6}, for_a_while(Wander{}),
                              for_a_while(Wander{.style = WanderStyle::FourDirections}), for_a_while(Potter{})}};
  stage.world.order(id, all);
  REQUIRE(stage.run_until([&] { return stage.count<RoutineEnded>(id) > 0; }, 200));
  CHECK(stage.events<OrderFailed>().empty());
  CHECK(stage.count<NoWay>() + stage.count<Blocked>() == 0);
  CHECK(stage.world.count_held(other, "apple").value() == 1);
  CHECK(stage.count<TalkEnded>(id) == 1);
  CHECK(stage.count<DoorOpened>(id) > 0);
  CHECK(stage.count<SpotOccupied>(id) > 0);
  CHECK(stage.count<Attacked>(id) > 0);
  CHECK(stage.count<Escaped>(id) == 1);
}

TEST_CASE("On four directions, one who comes to talk stands beside the other, not at its corner") {
  GridStage stage("a...\n....\n....\n...b");
  const AgentId id = stage.walker('a');
  const AgentId other = stage.walker('b');
  stage.world.order(id, Talk{other});
  REQUIRE(stage.run_until([&] { return stage.count<TalkStarted>(id) > 0; }));
  stage.run(1);
  CHECK(stage.distance(id, other) == 1);
  CHECK(Vec2(stage.agent(id).facing) == stage.position(other) - stage.position(id));
}

TEST_CASE("A grid agent needs a map with tiles, of any size and with either axis up") {
  test::Stage bare;
  CHECK_FALSE(bare.world.spawn({.movement = Movement::Grid4}));
  CHECK_FALSE(bare.world.set_movement(bare.spawn_at({0, 0}), Movement::Grid8));
  const std::vector<Error> errors = bare.take_errors();
  REQUIRE(errors.size() == 2);
  for (const Error& error : errors) CHECK_THAT(error.message, Catch::Contains("the map has no tiles"));

  const float size = GENERATE(0.25F, 1.0F, 16.0F);
  const Up up = GENERATE(Up::Y, Up::Z);
  const bool is_plane = GENERATE(false, true);
  const ShapeMapDef room{.floors = {box({-9 * size, -9 * size}, {9 * size, 9 * size})}, .up = up, .tile_size = size};
  test::Stage stage({.map = (is_plane ? Map::open_plane(up, size) : Map::from_shapes(room)).value()});
  const AgentId id = stage.spawn({.position = {0, 0}, .walk_speed = 4 * size, .movement = Movement::Grid4});
  stage.world.order(id, GoTo{Vec2(-2.4F, 3.4F) * size});
  REQUIRE(stage.run_until(id, WalkState::Arrived));
  CHECK(stage.position(id) == Vec2(-2.5F, 3.5F) * size);
  CHECK(stage.world.tile_of(id).value() == TileIndex{-3, 3});
  CHECK(Map::load(stage.world.map().save())->tile_size() == size);
}

TEST_CASE("An agent takes to the grid and leaves it again in the middle of an order") {
  GridStage stage("a.......\n........\n.......b");
  const AgentId id = stage.spawn_at(stage.at('a'));
  stage.world.order(id, GoTo{stage.at('b')});
  stage.run(1);
  stage.world.set_movement(id, Movement::Grid4);
  stage.run(2);
  CHECK(stage.count<Stepped>(id) >= 2);
  stage.world.set_movement(id, Movement::Free);
  REQUIRE(stage.run_until(id, WalkState::Arrived));
  CHECK(stage.distance(id, stage.at('b')) < 0.01);
}

TEST_CASE("A free sprite can keep to the axes") {
  test::Stage stage(R"(
      a.............
      ..............
      ......##......
      ......##.....b)");
  const AgentId id = stage.spawn({.position = stage.at('a'), .acceleration = instant, .movement = Movement::Axial});
  stage.world.order(id, GoTo{stage.at('b')});
  int slanting = 0;
  REQUIRE(stage.run_until([&] {
    const Vec3 velocity = stage.agent(id).velocity;
    slanting += std::min(std::abs(velocity.x), std::abs(velocity.y)) > 0.05F ? 1 : 0;
    return stage.state(id) == WalkState::Arrived;
  }));
  CHECK(slanting < 25);
  CHECK(stage.distance(id, stage.at('b')) < 0.01);
  CHECK(stage.world.time() < 16 / 1.4 + 1);
}

TEST_CASE("A grid agent whose next tile is blocked in mid-step goes back") {
  GridStage stage("...\na.b\n...");
  const AgentId id = stage.walker('a');
  stage.world.order(id, Move{{1, 0}, 1});
  stage.step(10);
  stage.world.set_tile(1, 1, TileKind::Wall);
  stage.run(2, [&] { CHECK(stage.position(id).y == 1.5F); });
  CHECK(stage.is_at(id, 'a'));
}

TEST_CASE("A body that leaves a large footprint gets its radius back") {
  GridStage stage("....\n.a..\n....\n....");
  const AgentId id = stage.spawn_at(stage.at('a'));
  stage.world.set_movement(id, Movement::Grid4, 3);
  CHECK(stage.agent(id).radius > 1);
  stage.world.set_movement(id, GENERATE(Movement::Free, Movement::Grid4));
  CHECK(stage.agent(id).radius == Approx(AgentDef{}.radius));
}

TEST_CASE("A wanderer on the grid keeps within its bounds") {
  const Polygon ell{{0, 0}, {8, 0}, {8, 2}, {2, 2}, {2, 8}, {0, 8}};
  const bool is_round = GENERATE(false, true);
  GridStage stage({.map = Map::open_plane(Up::Z, 1).value(), .steps_per_second = 10});
  const AgentId id = stage.walker(Vec2(0.5, 0.5), {.movement = GENERATE(Movement::Grid4, Movement::Grid8)});
  stage.world.order(
      id, Wander{.radius = 2.1F, .area = is_round ? Polygon{} : ell, .shortest_pause = 0, .longest_pause = 0});
  stage.run(150);
  CHECK(stage.count<Stepped>(id) > 100);
  CHECK(std::ranges::all_of(stage.steps_of(id), [&](TileIndex tile) {
    return is_round ? std::hypot(tile.x, tile.y) <= 2.1 : std::min(tile.x, tile.y) < 2;
  }));
}
