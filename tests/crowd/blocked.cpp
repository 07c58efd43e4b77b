#include "support/catch.hpp"
#include "support/stage.hpp"

using namespace npc;
using test::Stage;

namespace {

constexpr std::string_view one_door = R"(
  #############
  #.....#.....#
  #.....#.....#
  #.a...d...b.#
  #.....#.....#
  #.....#.....#
  #############)";

}  // namespace

TEST_CASE("With an immovable agent in the near door, a walker takes the far one") {
  Stage stage(R"(
    #########
    #.a.d.b.#
    #...#...#
    #...#...#
    #...#...#
    #...#...#
    #...#...#
    #...#...#
    #...#...#
    #...#...#
    #.......#
    #########)");
  stage.spawn({.position = stage.at('d'), .immovable = true});
  const AgentId walker = stage.spawn_at(stage.at('a'));
  stage.world.order(walker, GoTo{stage.at('b')});
  CHECK(stage.run_until(walker, WalkState::Arrived, 20));
  CHECK(stage.count<Blocked>() == 0);
}

TEST_CASE("With the only door filled, each walker says Blocked once, waits still, and goes on when it clears") {
  const int walkers = GENERATE(1, 5);
  CAPTURE(walkers);
  Stage stage(one_door);
  AgentDef def{.position = stage.at('d')};
  SECTION("by an immovable agent") { def.immovable = true; }
  SECTION("by a body that the game moves") { def.moved_by_host = true; }
  const AgentId plug = stage.spawn(def);
  std::vector<AgentId> ids;
  for (int i = 0; i < walkers; ++i) {
    ids.push_back(stage.spawn_at(stage.at('a') + Vec2(0, i - 2)));
    stage.world.order(ids.back(), GoTo{stage.at('b') + Vec2(0, i - 2)});
  }
  stage.run(10);
  for (const AgentId id : ids) CHECK(stage.state(id) == WalkState::Blocked);
  stage.run(10);
  float fastest = 0;
  stage.run(60, [&] {
    for (const AgentId id : ids) fastest = std::max(fastest, stage.speed(id));
  });
  CHECK(fastest < 0.05F);

  stage.world.teleport(plug, {11.5, 1.5});
  stage.run(15);
  for (const AgentId id : ids) {
    CHECK(stage.count<Blocked>(id) == 1);
    CHECK(stage.count<Arrived>(id) == 1);
  }
}

TEST_CASE("A blocked walker takes another way when that one clears") {
  Stage stage(R"(
    #########
    #.a.d.b.#
    #...#...#
    #...#...#
    #...#...#
    #...#...#
    #...e...#
    #########)");
  stage.spawn({.position = stage.at('d'), .immovable = true});
  const AgentId far_plug = stage.spawn({.position = stage.at('e'), .immovable = true});
  const AgentId walker = stage.spawn_at(stage.at('a'));
  stage.world.order(walker, GoTo{stage.at('b')});
  REQUIRE(stage.run_until(walker, WalkState::Blocked, 10));
  stage.run(30);
  stage.world.remove(far_plug);
  CHECK(stage.run_until(walker, WalkState::Arrived, 20));
  CHECK(stage.count<Blocked>() == 1);
}

TEST_CASE("On an open plane a walker finds its way out of a cup of immovable agents") {
  Stage stage;
  for (int i = -4; i <= 4; ++i) stage.spawn({.position = {5, 0.8 * i}, .immovable = true});
  for (int i = 1; i <= 4; ++i) {
    for (const double side : {-3.2, 3.2}) stage.spawn({.position = {5 - 0.8 * i, side}, .immovable = true});
  }
  const AgentId walker = stage.spawn({});
  stage.world.order(walker, GoTo{{10, 0}});
  CHECK(stage.run_until(walker, WalkState::Arrived, 25));
  CHECK(stage.count<Blocked>() == 0);
}

TEST_CASE("On an open plane a walker inside a ring of immovable agents is Blocked until one leaves") {
  Stage stage;
  std::vector<AgentId> ring(16);
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const double angle = 0.3927 * static_cast<double>(i);
    ring[i] = stage.spawn({.position = {2 * std::cos(angle), 2 * std::sin(angle)}, .immovable = true});
  }
  const AgentId walker = stage.spawn({});
  stage.world.order(walker, GoTo{{10, 0}});
  std::uint64_t search_work = 0;
  stage.world.on_step([&](const World& world) { search_work += world.counters().search_work; });
  CHECK(stage.run_until(walker, WalkState::Blocked, 10));
  // The search that finds no way out does not cross the whole plane.
  CHECK(search_work < 500'000);
  stage.world.remove(ring[8]);
  CHECK(stage.run_until(walker, WalkState::Arrived, 30));
  CHECK(stage.count<Blocked>() == 1);
}

TEST_CASE("A walker whose goal is under an immovable agent arrives beside it") {
  Stage stage;
  stage.spawn({.position = {5, 0}, .immovable = true});
  const AgentId walker = stage.spawn({});
  stage.world.order(walker, GoTo{{5, 0}});
  REQUIRE(stage.run_until(walker, WalkState::Arrived, 10));
  CHECK(stage.events<Arrived>().at(0).distance == Approx(0.8).margin(0.11));
}

TEST_CASE("One who waits for a passage that nobody gets through says Blocked as soon as any who is stuck") {
  Stage stage(R"(
    ###################
    #.....#######.....#
    #.....#######.....#
    #.a......s......b.#
    #.....#######.....#
    #..c..#######.....#
    ###################)");
  // It has the turn, but the game never moves it.
  const AgentId stuck = stage.spawn({.position = stage.at('s'), .moved_by_host = true});
  stage.world.order(stuck, GoTo{stage.at('c')});
  stage.run(1);
  const AgentId walker = stage.spawn_at(stage.at('a'));
  stage.world.order(walker, GoTo{stage.at('b')});
  stage.run(10);
  CHECK(stage.world.waiting(walker)->reason == WaitReason::Turn);
  CHECK(stage.state(walker) == WalkState::OnWay);
  CHECK(stage.run_until(walker, WalkState::Blocked, 50));
}
