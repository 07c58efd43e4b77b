// Restoring without the working state: in another release, or on a level that has been patched.
#include "support/catch.hpp"
#include "support/forgery.hpp"
#include "support/market_town.hpp"
#include "support/stage.hpp"

using namespace npc;
using test::Stage;

TEST_CASE("The working state of another simulation is dropped, and the meaning is kept whole") {
  World world = test::market_town();
  test::run_market_town(world, 700);
  test::Snapshot bytes = world.save();
  const std::size_t working = test::working_part(bytes);
  std::fill(bytes.begin() + static_cast<std::ptrdiff_t>(working) + 12, bytes.end(), 0xee);

  World other = test::market_town();
  REQUIRE(other.restore(test::forged(bytes, working, snapshot::simulation_version + 1)));
  CHECK(other.step_count() == 700);
  REQUIRE(other.agents().size() == world.agents().size());
  for (const Agent& agent : world.agents()) {
    CHECK(other.agent(agent.id)->position == agent.position);
    CHECK(other.walk_state(agent.id) == agent.walk_state);
    CHECK((other.current_order(agent.id).value() == world.current_order(agent.id).value()));
  }
  const std::size_t events = test::run_market_town(world, 1'800).size();
  CHECK(test::run_market_town(other, 1'800).size() > events / 2);
}

TEST_CASE("Without its working state a world repeats no event and loses none, whenever it was saved") {
  const auto count_events = [](bool reloads) {
    Stage stage(R"(
        ###############
        #a...#....b#c.#
        #....#.#...#..#
        #d.....#..e####
        ###############)");
    World& world = stage.world;
    const AgentId post = stage.spawn_at(stage.at('e'));
    world.order(stage.spawn_at(stage.at('a')), Routine{{GoTo{stage.at('b')}, Say{"here", 1}, Talk{post, 1}}});
    world.order(stage.spawn({.position = stage.at('d'), .avoided = false}), Follow{post, 1});
    world.order(stage.spawn({.position = stage.at('a'), .avoided = false}), GoTo{stage.at('c')});
    world.add_door({.position = {5.5, 3.5}}).value();
    for (int leg = 0; leg < 200; ++leg) {
      stage.step(7);
      if (reloads) REQUIRE(world.restore(world.save(), {.drop_working_state = true}));
    }
    return std::array{stage.count<Arrived>(),   stage.count<NoWay>(),      stage.count<Said>(),
                      stage.count<TalkEnded>(), stage.count<DoorOpened>(), stage.count<RoutineEnded>()};
  };
  CHECK(count_events(false) == std::array{3, 1, 1, 1, 1, 1});
  CHECK(count_events(true) == count_events(false));
}

TEST_CASE("On a patched level, agents and items leave new walls, and trips take the ways that there are now") {
  Stage before(R"(
      ################
      #a.........b#.c#
      #...........#..#
      #.....i.....#..#
      #.....s.....#..#
      #d..........#..#
      ################)");
  const AgentId walker = before.spawn_at(before.at('a'));
  const AgentId stander = before.spawn_at(before.at('s'));
  const AgentId shut_out = before.spawn_at(before.at('d'));
  const ItemId item = before.world.add_item({"coin", 1, before.at('i')}).value();
  before.world.order(shut_out, GoTo{before.at('c')});
  REQUIRE(before.run_until(shut_out, WalkState::NoWay));
  before.world.order(walker, GoTo{{9.5, 1.5}});
  before.run(1);

  Stage after(R"(
      ################
      #....###....#..#
      #....###....#..#
      #....###....#..#
      #....###....#..#
      #..............#
      ################)");
  REQUIRE(after.world.restore(before.world.save(), {.allow_changed_map = true}));
  after.check_bodies();
  CHECK(after.distance(stander, before.at('s')) < 1);
  CHECK(after.world.map().nearest_point(after.world.item(item)->position).value() == after.world.item(item)->position);
  after.world.remove(stander);
  after.run(20);
  CHECK(after.count<Arrived>(walker) == 1);
  CHECK(after.count<Arrived>(shut_out) == 1);
  CHECK(after.count<NoWay>() == 0);
}

TEST_CASE("A body of no size that a patch leaves a hair inside a wall does not walk on through it") {
  const Vec2 outwards = GENERATE(Vec2(1, 0), Vec2(0, 1), Vec2(-1, 0), Vec2(0, -1));
  const Polygon floor = box({-9, -9}, {9, 9});
  World before = World::create({.map = Map::from_shapes({.floors = {floor}}).value()}).value();
  const AgentId dot = before.spawn({.position = outwards * 1.9998F, .radius = 0}).value();
  before.order(dot, PlayerControlled{}).value();
  before.steer(dot, -outwards).value();

  World after =
      World::create({.map = Map::from_shapes({.floors = {floor}, .walls = {box({-2, -2}, {2, 2})}}).value()}).value();
  REQUIRE(after.restore(before.save(), {.allow_changed_map = true}));
  after.run_for(1);
  const Vec3 end = after.agent(dot)->position;
  CHECK(end.x * outwards.x + end.y * outwards.y > 2);
}

TEST_CASE("A patched level with no room for an agent is refused") {
  World world;
  world.spawn({.radius = 2}).value();
  Stage cupboard("..");
  CHECK_FALSE(cupboard.world.restore(world.save(), {.allow_changed_map = true}));
  CHECK(cupboard.take_errors().at(0).code == ErrorCode::OffMap);
  CHECK(cupboard.world.agents().empty());
}

TEST_CASE("On a patched level an agent lands on floor that is joined to where it could walk before") {
  Stage before(R"(
      ################
      #..........#...#
      #....a.....#.c.#
      #..........#####
      #..........b...#
      #..............#
      ################)");
  const AgentId in_hall = before.spawn_at(before.at('a'));
  const AgentId in_cell = before.spawn_at({12.4, 2.5});
  const AgentId by_cell = before.spawn_at({10.6, 1.5});
  // A pocket beside the first, or round it. Part of the cell is now the nearest floor to the third.
  const std::string pocket = GENERATE("#..###.####", "#..##.#####");
  Stage sealed(R"(
      ################
      #..########..#.#
      )" + pocket +
               R"(###.#
      #..#####....####
      #..............#
      #..............#
      ################)");
  World& world = sealed.world;
  REQUIRE(world.restore(before.world.save(), {.allow_changed_map = true}));
  const auto reaches = [&](AgentId id, Point goal) {
    return world.find_path(world.agent(id)->position, goal)->reaches_goal;
  };
  CHECK(reaches(in_hall, {1.5, 5.5}));
  CHECK(reaches(by_cell, {1.5, 5.5}));
  CHECK_FALSE(reaches(in_cell, {1.5, 5.5}));
}
