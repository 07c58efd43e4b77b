// Grid agents among others.
#include "support/grid_stage.hpp"

using namespace npc;
using test::GridStage;

namespace {

bool all_arrive(GridStage& stage, const std::vector<std::pair<AgentId, Vec2>>& trips, double seconds) {
  for (const auto& [id, goal] : trips) stage.world.order(id, GoTo{goal});
  const auto has_arrived = [&](const auto& trip) { return stage.count<Arrived>(trip.first) > 0; };
  return stage.run_until([&] { return std::ranges::all_of(trips, has_arrived); }, seconds);
}

}  // namespace

TEST_CASE("Two who meet on the grid pass each other") {
  const Movement first = GENERATE(Movement::Grid4, Movement::Grid8);
  const Movement second = GENERATE(Movement::Grid4, Movement::Grid8, Movement::Free);
  const auto [art, seconds] =
      GENERATE(std::pair("a.......b\n.........", 8), std::pair("a.......b\n##.######", 20),
               std::pair("a.......b\n#######.#", 20), std::pair("..#####..\na.......b\n..#####..", 20));
  CAPTURE(first, second, art);
  GridStage stage(art);
  const AgentId one = stage.walker('a', {.movement = first});
  const AgentId other = stage.walker('b', {.movement = second});
  float least_gap = 1;
  stage.world.on_step([&](const World&) { least_gap = std::min(least_gap, stage.distance(one, other)); });
  CHECK(all_arrive(stage, {{one, stage.at('b')}, {other, stage.at('a')}}, seconds));
  CHECK(least_gap > 0.65F);
}

TEST_CASE("One who stands in the way steps aside and goes back, unless it is immovable") {
  const bool immovable = GENERATE(false, true);
  GridStage stage("a..n...b\n####.###");
  const AgentId id = stage.walker('a');
  const AgentId idler =
      stage.walker('n', {.immovable = immovable, .movement = GENERATE(Movement::Grid4, Movement::Free)});
  CHECK(stage.goes_to(id, stage.at('b'), 20) == !immovable);
  CHECK(stage.count<Blocked>(id) == (immovable ? 1 : 0));
  stage.run(10);
  CHECK(stage.distance(idler, stage.at('n')) < 0.1);
}

TEST_CASE("With room to go round, one who stands is left in peace") {
  GridStage stage("a..n..b\n.......");
  const AgentId id = stage.walker('a');
  const AgentId idler = stage.walker('n');
  CHECK(stage.goes_to(id, stage.at('b'), 5));
  CHECK(stage.count<Stepped>(idler) == 0);
}

TEST_CASE("A line of grid agents walks nose to tail, at full pace") {
  GridStage stage("abcd......efgh");
  std::vector<std::pair<AgentId, Vec2>> trips;
  for (const char mark : {'a', 'b', 'c', 'd'}) trips.emplace_back(stage.walker(mark), stage.at(mark) + Vec2(10, 0));
  CHECK(all_arrive(stage, trips, 5.5));
}

TEST_CASE("Two crowds take turns at a door") {
  const Movement movement = GENERATE(Movement::Grid4, Movement::Grid8);
  GridStage stage(R"(
      .......#.......
      .......#.......
      .......d.......
      .......#.......
      .......#.......)");
  stage.world.add_door({.position = stage.at('d'), .closes_after = 1});
  std::vector<std::pair<AgentId, Vec2>> trips;
  for (const int x : {0, 2, 12, 14}) {
    for (int y = 0; y < 5; ++y)
      trips.emplace_back(stage.walker(Vec2(x, y) + 0.5F, {.movement = movement}), Vec2(14 - x, y) + 0.5F);
  }
  CHECK(all_arrive(stage, trips, 50));
}

TEST_CASE("A scripted step that meets somebody waits, goes round or fails, as it says") {
  const IfBlocked choice = GENERATE(IfBlocked::GoRound, IfBlocked::Wait, IfBlocked::Fail);
  const Movement movement = GENERATE(Movement::Grid4, Movement::Free);
  CAPTURE(choice, movement);
  GridStage stage(".....\na.n.b\n.....");
  const AgentId id = stage.walker('a', {.movement = movement});
  // One that moves freely sees it coming, and would step aside.
  const AgentId other = stage.walker('n', GENERATE(AgentDef{.movement = Movement::Grid4}, AgentDef{.immovable = true}));
  stage.world.order(id, Move{.direction = {1, 0}, .distance = 4, .if_blocked = choice});
  stage.run(10);
  CHECK(stage.is_at(other, 'n'));
  CHECK((stage.distance(id, stage.at('b')) < 0.01) == (choice == IfBlocked::GoRound));
  CHECK(stage.position(id).y == Approx(1.5).margin(0.01));
  const std::vector<OrderFailed> failures = stage.events<OrderFailed>(id);
  REQUIRE(failures.size() == (choice == IfBlocked::Fail ? 1 : 0));
  if (choice == IfBlocked::Fail) CHECK(failures[0].reason == Failure::Blocked);
  stage.world.remove(other);
  stage.run(3);
  CHECK((stage.distance(id, stage.at('b')) < 0.01) == (choice != IfBlocked::Fail));
}

TEST_CASE("A large body and small ones get past each other") {
  GridStage stage(R"(
      ...#####...
      ..........a
      ..........b
      ...#####...)");
  const AgentId ogre = stage.walker(Vec2(1, 2), {.movement = Movement::Grid4, .footprint = 2});
  CHECK(all_arrive(
      stage, {{ogre, Vec2(10, 2)}, {stage.walker('a'), Vec2(0.5, 1.5)}, {stage.walker('b'), Vec2(0.5, 2.5)}}, 30));
}

TEST_CASE("Nobody is put on a tile that is taken") {
  GridStage stage("ab.");
  const AgentId first = stage.walker('a');
  const AgentId second = stage.walker('a');
  CHECK(stage.is_at(second, 'b'));
  stage.world.teleport(first, stage.at('b'));
  stage.step();
  CHECK(stage.position(first) != stage.position(second));
}

TEST_CASE("One who is put on a taken tile between ledges goes beyond them") {
  GridStage stage(".>>a.");
  stage.walker(Vec2(2.5, 0.5));
  CHECK(stage.is_at(stage.walker(Vec2(2.5, 0.5)), 'a'));
}

TEST_CASE("One who stands before a shut door in a corridor opens it to make way") {
  GridStage stage("a...nd...b.\n########...");
  stage.world.add_door({.position = stage.at('d')});
  const AgentId idler = stage.walker('n');
  const AgentId id = stage.walker('a', {.movement = GENERATE(Movement::Grid4, Movement::Free)});
  CHECK(all_arrive(stage, {{id, stage.at('b')}}, 20));
  stage.run(15);
  CHECK(stage.is_at(idler, 'n'));
}

TEST_CASE("A free agent takes to the grid on its way back to its post") {
  GridStage stage("a..n....b\n###..####");
  const AgentId id = stage.walker('a', {});
  const AgentId idler = stage.walker('n', {});
  stage.world.order(id, GoTo{stage.at('b')});
  const auto goes_back = [&] {
    return glm::dot(Vec2(stage.agent(idler).velocity), stage.at('n') - stage.position(idler)) > 0.1F;
  };
  REQUIRE(stage.run_until(goes_back, 20));
  stage.world.set_movement(idler, Movement::Grid4);
  CHECK(stage.goes_to(idler, 'a'));
}
