// Counters, tables, chests and signs: what is reached without being walked to.
#include "base/random.hpp"
#include "support/catch.hpp"
#include "support/stage.hpp"

using namespace npc;
using npc::test::Stage;

namespace {

constexpr std::string_view shut_counter = R"(
    #########
    #...K...#
    #~~~~~~~#
    #.......#
    #C......#
    #########)";

constexpr std::string_view open_counter = R"(
    ##############
    #...K........#
    #~~~~~~~~~~~.#
    #............#
    #C...........#
    ##############)";

constexpr std::string_view long_table = R"(
    ###########
    #....N....#
    #.........#
    #.W~~~~~.E#
    #.........#
    #....S....#
    ###########)";

/// The same room with a row of solid tiles for its table.
std::string with_solid_tiles(std::string_view art) {
  std::string solid(art);
  std::replace(solid.begin(), solid.end(), '~', '#');
  return solid;
}

}  // namespace

TEST_CASE("A customer talks, trades, gives, uses, drops and takes over a counter, and does not walk round it") {
  Stage stage(GENERATE(shut_counter, open_counter));
  const bool moved_by_host = GENERATE(false, true);
  const AgentId keeper = stage.spawn({.position = stage.at('K'), .immovable = true, .inventory = {{"bread", 5}}});
  const AgentId ann =
      stage.spawn({.position = stage.at('C'), .moved_by_host = moved_by_host, .inventory = {{"coin", 5}}});
  const ItemId parcel = stage.world.add_item({.kind = "parcel", .position = {6.5, 1.9}}).value();
  stage.world.order(ann,
                    Routine{{Talk{keeper, 0.2F, 3}, Trade{keeper, {{"coin", 1}}, {{"bread", 1}}}, Give{keeper, "coin"},
                             Use{"bread", keeper}, Drop{"coin", 1, {2.5, 2.2}}, Take{parcel}}});
  while (stage.count<RoutineEnded>() == 0 && stage.world.time() < 15) {
    stage.host_frame(1.0 / 60);
    REQUIRE(stage.position(ann).y > 3);
  }
  CHECK(stage.count<NoWay>() + stage.count<OrderFailed>() == 0);
  CHECK(stage.count<TalkStarted>() == 1);
  CHECK(stage.count<ItemUsed>() == 1);
  CHECK(stage.world.count_held(keeper, "coin").value() == 2);
  CHECK(stage.world.count_held(ann, "parcel").value() == 1);
  REQUIRE(stage.world.items().size() == 1);
  CHECK(stage.ground(stage.world.items()[0].position) == Vec2{2.5, 2.2});
}

TEST_CASE("Hands reach 1.5 m between the bodies over a low wall, or the agent's own reach") {
  const auto [reach, gap, is_given] = GENERATE(table<float, float, bool>(
      {{AgentDef{}.reach, 1.48F, true}, {AgentDef{}.reach, 1.52F, false}, {1, 1.1F, false}, {2.5F, 2.4F, true}}));
  const float radius = GENERATE(0.2F, 0.45F);
  Stage stage("K....\n.....\n.....\n~~~~~\n.....\n....C");
  const AgentId keeper = stage.spawn({.position = {2.5F, 4 - gap - radius}, .radius = radius});
  const AgentId ann = stage.spawn({.position = stage.at('C'), .inventory = {{"coin", 1}}, .reach = reach});
  CHECK(stage.world.definition(ann)->reach == reach);
  stage.world.order(ann, Give{keeper, "coin"});
  REQUIRE(stage.world.restore(stage.world.save()));
  REQUIRE(stage.run_until(ann, is_given ? WalkState::Arrived : WalkState::NoWay, 5));
  CHECK(stage.count<ItemGiven>() == (is_given ? 1 : 0));
}

TEST_CASE("Talk and stop_within count over a low wall only within their distance, and never through a whole one") {
  const bool is_low = GENERATE(true, false);
  const float metres = GENERATE(1.8F, 1.9F, 3.0F);
  const int kind = GENERATE(range(0, 4));
  CAPTURE(is_low, metres, kind);
  Stage stage(is_low ? std::string(shut_counter) : with_solid_tiles(shut_counter));
  const AgentId keeper = stage.spawn_at(stage.at('K'));
  const AgentId ann = stage.spawn_at(stage.at('C'));
  const std::array<Order, 4> orders{Talk{keeper, -1, metres}, GoTo{keeper, metres}, GoTo{stage.at('K'), metres},
                                    Follow{keeper, metres}};
  stage.world.order(ann, orders.at(static_cast<std::size_t>(kind)));
  stage.run(5);
  const bool arrives = is_low && metres > 1.85F;
  CHECK(stage.count<Arrived>(ann) == (arrives ? 1 : 0));
  CHECK(stage.count<NoWay>(ann) == (arrives ? 0 : 1));
  CHECK(stage.distance(ann, keeper) == Approx(arrives ? metres : 1.85).margin(0.03));
}

TEST_CASE("stop_within goes round a low wall where it can") {
  Stage stage(open_counter);
  const AgentId ann = stage.spawn_at(stage.at('C'));
  stage.world.order(ann, GoTo{stage.at('K'), 3, true});
  REQUIRE(stage.run_until(ann, WalkState::Arrived));
  CHECK(stage.position(ann).y < 2);
}

TEST_CASE("stop_within counts over a low wall when a locked door bars the way round") {
  Stage stage(open_counter);
  stage.world.add_door({.position = {12.5, 2.5}, .state = DoorState::Locked}).value();
  const AgentId ann = stage.spawn_at(stage.at('C'));
  stage.world.order(ann, GoTo{stage.at('K'), 3});
  CHECK(stage.run_until(ann, WalkState::Arrived, 3));
}

TEST_CASE("A hatch in a wall serves as a counter, except while it is shut") {
  Stage stage(R"(
      #######
      #..K..#
      ###~###
      #.....#
      #C....#
      #######)");
  const DoorId shutter =
      stage.world.add_door({.position = {3.5, 1.98}, .span = {1.2, 0}, .state = DoorState::Locked}).value();
  const AgentId keeper = stage.spawn_at(stage.at('K'));
  const AgentId ann = stage.spawn({.position = stage.at('C'), .inventory = {{"coin", 1}}});
  stage.world.order(ann, Give{keeper, "coin"});
  REQUIRE(stage.run_until(ann, WalkState::NoWay, 5));
  stage.world.set_door_state(shutter, DoorState::Open);
  stage.run(1);
  CHECK(stage.count<ItemGiven>() == 1);
}

TEST_CASE("Several customers are all served at one counter") {
  Stage stage(shut_counter);
  const AgentId keeper = stage.spawn_at(stage.at('K'));
  for (int x = 1; x < 8; x += 2)
    stage.world.order(stage.spawn({.position = {x + 0.5, 4.5}, .inventory = {{"coin", 1}}}), Give{keeper, "coin"});
  CHECK(stage.run_until([&] { return stage.count<ItemGiven>() == 4; }, 8));
}

TEST_CASE("A goal inside a table or a solid tile is reached from the side that is the shortest walk") {
  const bool is_low = GENERATE(true, false);
  const char side = GENERATE('N', 'S');
  const float y = GENERATE(3.3F, 3.5F, 3.7F);
  const bool takes = GENERATE(true, false);
  CAPTURE(is_low, side, y, takes);
  Stage stage(is_low ? std::string(long_table) : with_solid_tiles(long_table));
  const Vec2 goal{5.5F, y};
  const Vec2 place{5.5F, side == 'N' ? 2.65F : 4.35F};
  const Path path = stage.world.find_path(stage.at(side), {5.5, 3.5}).value();
  CHECK(path.reaches_goal);
  CHECK(path.length == Approx(1.15).margin(0.01));

  const AgentId ann = stage.spawn_at(stage.at(side));
  const ItemId cup = stage.world.add_item({.kind = "cup", .position = goal}).value();
  stage.world.order(ann, takes ? Order(Take{cup}) : Order(GoTo{goal}));
  REQUIRE(stage.run_until(ann, WalkState::Arrived, 1.5));
  CHECK(stage.distance(ann, place) < 0.12);
  CHECK(stage.count<ItemTaken>() == (takes ? 1 : 0));
}

TEST_CASE("The shortest walk to a table is not always to the side that is nearest in a straight line") {
  Stage stage(R"(
      #############
      #.....A.....#
      #.###########
      #.#.........#
      #....~......#
      ###########.#
      #############)");
  const AgentId ann = stage.spawn_at(stage.at('A'));
  stage.world.order(ann, GoTo{{5.5, 4.5}});
  REQUIRE(stage.run_until(ann, WalkState::Arrived));
  CHECK(stage.distance(ann, {4.65F, 4.5F}) < 0.01);
}

TEST_CASE("A sign on one face of a wall is not read through the wall") {
  Stage stage(with_solid_tiles(long_table));
  const AgentId ann = stage.spawn_at(stage.at('S'));
  stage.world.order(ann, GoTo{{5.5, 3.05}});
  REQUIRE(stage.run_until(ann, WalkState::Arrived));
  CHECK(stage.distance(ann, {5.5F, 2.65F}) < 0.01);
}

TEST_CASE("A chest that is an obstacle against a wall is used from its own room") {
  Stage stage(with_solid_tiles(open_counter));
  const ObstacleId chest =
      stage.world.add_obstacle({.position = {4.5, 1.75}, .outline = box({-0.4, -0.25}, {0.4, 0.25})}).value();
  const AgentId ann = stage.spawn_at({4.5, 3.5});
  stage.world.order(ann, Use{.target = chest, .run = true});
  REQUIRE(stage.run_until([&] { return stage.count<ItemUsed>() == 1; }, 10));
  CHECK(stage.position(ann).y < 2);
}

TEST_CASE("The action button finds a keeper over a counter, and what is in a solid tile from the near side") {
  Stage shop(shut_counter);
  const AgentId keeper = shop.spawn_at(shop.at('K'));
  const AgentId player = shop.spawn({.position = {4.5, 3.4}, .facing = {0, -1}});
  CHECK(shop.world.thing_in_front(player).value() == Target(keeper));
  CHECK_FALSE(shop.world.thing_in_front(player, 1).value());
  shop.world.teleport(player, {4.5, 3.8});
  CHECK_FALSE(shop.world.thing_in_front(player).value());

  Stage vault(with_solid_tiles(long_table));
  const AgentId thief = vault.spawn({.position = {5.5, 4.4}, .facing = {0, -1}});
  vault.world.add_item({.kind = "sign", .position = {5.5, 3.1}}).value();
  CHECK_FALSE(vault.world.thing_in_front(thief).value());
  const ItemId gold = vault.world.add_item({.kind = "gold", .position = {5.5, 3.5}}).value();
  CHECK(vault.world.thing_in_front(thief).value() == Target(gold));
}

TEST_CASE("Among random walls, counters, locked doors and links, every errand arrives within reach or says NoWay") {
  const std::uint64_t seed = GENERATE(range(0U, 100U));
  CAPTURE(seed);
  base::Random random = base::Random::stream(seed, 0);
  std::string art;
  std::vector<Vec2> floor;
  for (int y = 0; y < 7; ++y, art += '\n') {
    for (int x = 0; x < 9; ++x) {
      art += std::string_view("#~......")[random.below(8)];
      if (art.back() == '.') floor.push_back(Vec2(x, y) + 0.5F);
    }
  }
  const auto unused_tile = [&] {
    std::swap(floor[random.below(static_cast<std::uint32_t>(floor.size()))], floor.back());
    const Vec2 tile = floor.back();
    floor.pop_back();
    return tile;
  };
  Stage stage(art, {.steps_per_second = 20});
  stage.world.add_link({.from = unused_tile(), .to = unused_tile(), .kind = LinkKind::Teleport}).value();
  for (int i = 0; i < 4; ++i) stage.world.add_door({.position = unused_tile(), .state = DoorState::Locked}).value();
  const AgentId keeper = stage.spawn_at(unused_tile());
  const AgentId ann = stage.spawn({.position = unused_tile(), .walk_speed = 3, .inventory = {{"coin", 1}}});
  stage.world.order(ann, seed % 2 == 0 ? Order(Talk{keeper, -1, 2.2F}) : Order(Give{keeper, "coin"}));
  REQUIRE(stage.run_until([&] { return stage.count<Arrived>(ann) + stage.count<NoWay>(ann) == 1; }, 15));
  CHECK((stage.count<NoWay>(ann) == 1 || stage.distance(ann, keeper) < 2.21));
}

TEST_CASE("A cup in the middle of a wide table or chest stays there, and is taken from the near side") {
  const auto [half_width, is_low] = GENERATE(table<float, bool>({{1, false}, {1, true}, {1.5F, true}}));
  const Vec2 side = GENERATE(Vec2(1, 0), Vec2(-1, 0), Vec2(0, 1), Vec2(0, -1));
  CAPTURE(half_width, is_low, side.x, side.y);
  ShapeMapDef map{.floors = {box({-5, -5}, {5, 5})}};
  (is_low ? map.low_walls : map.walls).push_back(box(Vec2(-half_width), Vec2(half_width)));
  Stage stage({.map = Map::from_shapes(map).value()});
  const ItemId cup = stage.world.add_item({.kind = "cup", .position = {0, 0}}).value();
  CHECK(stage.ground(stage.world.item(cup)->position) == Vec2(0, 0));
  const AgentId ann = stage.spawn_at(side * 3.0F);
  stage.world.order(ann, Take{cup});
  stage.run(2);
  CHECK(stage.count<ItemTaken>() == 1);
  CHECK(stage.distance(ann, side * (half_width + 0.35F)) < 0.01);
}
