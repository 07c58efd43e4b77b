// A server that has run for years, reached by editing a snapshot.
#include "support/catch.hpp"
#include "support/innards.hpp"
#include "support/stage.hpp"

#include <set>

using namespace npc;
using test::Stage;

TEST_CASE("Timers keep time across 2^31, 2^32 and 2^53 steps") {
  const auto steps_of_events = [](std::uint64_t start) {
    Stage stage(R"(
        ###########
        #a...D...b#
        ###########)");
    World& world = stage.world;
    REQUIRE(
        world.restore(test::edited_snapshot(world, [&](detail::WorldState& state) { state.store.crowd.now = start; })));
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
  std::set<AgentId> ids;
  for (std::uint64_t i = 0; i < 20'000; ++i) {
    const AgentId id = world.spawn({.user_data = i % 7}).value();
    REQUIRE(ids.insert(id).second);
    world.remove(id);
    if (i % 100 == 0) REQUIRE(world.restore(world.save()));
  }
  const crowd::Slot slots = test::innards_of(world)->store.agent_ids.slots();
  CHECK((slots > 1 && slots < 30));
}

TEST_CASE("A free slot of an older save that has one generation left is used once more") {
  World world;
  world.remove(world.spawn({}).value());
  const auto age = [](detail::WorldState& state) { state.store.agent_ids[0].generation = schema::last_generation - 1; };
  REQUIRE(world.restore(test::edited_snapshot(world, age)));
  for (const std::uint64_t slot : {0U, 1U}) {
    const AgentId id = world.spawn({}).value();
    CHECK((id.value & schema::slot_mask) == slot);
    REQUIRE(world.remove(id));
    REQUIRE(world.restore(world.save()));
  }
}
