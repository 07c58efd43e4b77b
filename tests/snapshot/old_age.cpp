// A server that has run for years, reached by editing a snapshot.
#include "support/catch.hpp"
#include "support/forgery.hpp"
#include "support/stage.hpp"

using namespace npc;
using test::Stage;

TEST_CASE("Timers keep time across 2^31, 2^32 and 2^53 steps") {
  const auto steps_of_events = [](std::uint64_t start) {
    Stage stage(R"(
        ###########
        #a...D...b#
        ###########)");
    World& world = stage.world;
    const test::Snapshot young = world.save();
    REQUIRE(world.restore(test::forged(young, test::section_body(young, "TIME") + 8, start)));
    world.add_door({.position = stage.at('D'), .closes_after = 1}).value();
    stage.spawn({.position = {1.1, 1.5}, .radius = 0.1F, .senses = {.watches = {"guard"}}});
    world.order(stage.spawn({.position = stage.at('a'), .tags = {"guard"}}),
                Patrol{{stage.at('b'), {2.5, 1.5}}, {}, 1});
    stage.run(30);
    std::vector<std::uint64_t> steps;
    steps.reserve(stage.log.size());
    for (const Event& event : stage.log)
      steps.push_back(std::visit([](const auto& e) { return e.step; }, event) - start);
    return steps;
  };
  const std::vector<std::uint64_t> when_young = steps_of_events(0);
  CHECK(when_young.size() > 12);
  for (const unsigned bits : {31U, 32U, 53U}) {
    // A whole number of seconds, so that agents look round in the same steps.
    CHECK(steps_of_events(((std::uint64_t{1} << bits) / 60 - 10) * 60) == when_young);
  }
}

TEST_CASE("A slot whose generations are used up is retired, so no id comes round again") {
  World world;
  const AgentId first = world.spawn({}).value();
  world.remove(first);
  const test::Snapshot young = world.save();
  constexpr std::uint32_t last_generation = (1U << 26U) - 1;
  // After the number spawned, the number of slots, and the first one's user data and birth.
  REQUIRE(world.restore(test::forged(young, test::section_body(young, "AGNT") + 28, last_generation - 2)));

  std::vector<AgentId> ids{first};
  for (int i = 0; i < 5; ++i) {
    const AgentId id = world.spawn({}).value();
    for (const AgentId earlier : ids) CHECK_FALSE(world.contains(earlier));
    ids.push_back(id);
    world.remove(id);
    REQUIRE(world.restore(world.save()));
  }
  constexpr std::uint64_t slot_mask = (1U << 22U) - 1;
  CHECK((ids[2].value & slot_mask) == 0);
  CHECK((ids[3].value & slot_mask) == 1);
}
