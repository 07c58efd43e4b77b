#include "support/catch.hpp"
#include "support/rooms.hpp"
#include "support/stage.hpp"

using namespace npc;
using test::Stage;

TEST_CASE("Those who stand fall asleep, and wake for an order or for somebody in their way") {
  Stage stage;
  std::vector<AgentId> idlers;
  idlers.reserve(100);
  for (int i = 0; i < 100; ++i) idlers.push_back(stage.spawn_at({0, 3 * i}));
  CHECK(stage.world.counters().agents == 0);
  stage.step();
  CHECK(stage.world.counters().agents == 100);
  CHECK(stage.world.counters().awake == 100);
  stage.run(1);
  CHECK(stage.world.counters().awake == 0);
  CHECK(stage.world.counters().looks == 0);

  stage.world.order(idlers[0], Routine{{GoTo{{0, 3}}, GoTo{{5, 3}}}});
  stage.step();
  CHECK(stage.world.counters().awake == 1);
  CHECK(stage.world.counters().plans == 1);
  std::uint32_t most_awake = 0;
  stage.run(15, [&] { most_awake = std::max(most_awake, stage.world.counters().awake); });
  CHECK(most_awake == 2);
  CHECK(stage.world.counters().awake == 0);
}

TEST_CASE("The counters account for every search") {
  World world = World::create({.map = test::rooms(97)}).value();
  constexpr std::uint32_t walkers = 600;
  for (std::uint64_t i = 0; i < walkers; ++i) {
    const AgentId id = world.spawn({.position = world.map().random_point({.from = {4, 4}, .seed = i}).value()}).value();
    world.order(id, GoTo{world.map().random_point({.from = {4, 4}, .seed = walkers + i}).value()});
  }
  world.step();
  const StepCounters first = world.counters();
  CHECK(first.plans > 0);
  CHECK(first.plans + first.plans_waiting == walkers);
  CHECK(first.search_work > first.plans);
  CHECK(first.looks == walkers / 6);

  world.restore(world.save()).value();
  CHECK(world.counters().plans == 0);
}

TEST_CASE("Only a behaviour that is due counts as a decision") {
  Stage stage;
  stage.world.order(stage.spawn_at({0, 0}), Wait{1});
  std::uint32_t decisions = 0;
  stage.run(3, [&] { decisions += stage.world.counters().decisions; });
  CHECK(decisions == 1);
}
