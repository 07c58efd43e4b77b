// tests/allocations checks that a step takes nothing from `new` either.
#include "support/catch.hpp"
#include "support/ledger.hpp"
#include "support/market_town.hpp"
#include "support/throng.hpp"

#include <npc/thread_pool.hpp>

using namespace npc;
using test::Ledger;

TEST_CASE("A world draws on the game's memory, and gives all of it back") {
  Ledger ledger;
  {
    World world = test::throng(thread_pool(2), &ledger);
    World plain = test::throng();
    CHECK(ledger.bytes > world.agents().size() * 300);
    CHECK(test::play_throng(world, 30) == test::play_throng(plain, 30));
    const std::size_t before = ledger.bytes;
    world.restore(plain.save()).value();
    CHECK(ledger.bytes > before);
  }
  CHECK(ledger.bytes == 0);
}

TEST_CASE("Nothing that outlives a world holds its memory") {
  Ledger ledger;
  World other = World::create({.map = test::market_town_map()}).value();
  test::define_market_behaviours(other);
  std::optional<World> made_in_a_callback;
  Pathfinder pathfinder(other.map());
  {
    World world = test::market_town(Up::Z, {.memory = &ledger});
    world.on_step([&](const World&) {
      if (made_in_a_callback) return;
      made_in_a_callback = test::market_town();
      pathfinder.find({2, 2}, {25, 8}, 0.3F).value();
    });
    test::run_market_town(world, 60);
    const AgentId traveller = world.spawn({.position = {12, 6.5}}).value();
    world.order(traveller, Routine{{Wait{1}, Wander{}}}).value();
    world.interrupt(traveller, Wait{1}).value();
    world.move_to_world({traveller}, other, {12, 6.5}).value();
  }
  CHECK(ledger.bytes == 0);
  const std::size_t allocations = ledger.allocations;
  other.run_for(4).value();
  test::run_market_town(*made_in_a_callback, 60);
  pathfinder.find({25, 8}, {2, 2}, 0.3F).value();
  CHECK(ledger.allocations == allocations);
  CHECK((*other.agents().begin()).walk_state == WalkState::OnWay);
}
