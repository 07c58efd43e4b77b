// Restores arbitrary bytes, with their checksums put right. A world that accepts them must be safe to step and to ask.
#include "fuzz/use_map.hpp"
#include "support/forgery.hpp"
#include "support/market_town.hpp"

namespace {

using namespace npc;
using fuzz::require;

void ask_about(const World& world) {
  for (const Agent& agent : world.agents()) {
    require(fuzz::is_finite(agent.position), "positions are finite");
    require(world.route(agent.id) && world.definition(agent.id) && world.sightings(agent.id) &&
                world.current_order(agent.id) && world.waiting(agent.id),
            "an agent can be asked about");
  }
  static_cast<void>(world.doors().size() + world.items().size() + world.zones().size());
}

void use_world(World& world) {
  ask_about(world);
  world.update(0.02);
  test::run_market_town(world, 7);
  // These reach what was set aside, and what others hold on an agent that goes.
  std::size_t count = 0;
  for (const Agent& agent : world.agents()) {
    world.set_speeds(agent.id, 2, 5);
    if (++count % 4 == 0) {
      world.remove(agent.id);
    } else {
      world.resume(agent.id);
    }
  }
  test::run_market_town(world, 3);
  ask_about(world);
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const std::array maps{test::market_town_map(), Map{}};
  test::Snapshot bytes(data, data + size);
  test::reseal(bytes);
  // As it was saved, and on a map that has changed, which also drops the working state.
  for (const Map& map : maps) {
    World world = World::create({.map = map, .on_error = [](const Error&) {}}).value();
    test::define_market_behaviours(world);
    if (world.restore(bytes, {.allow_changed_map = true})) use_world(world);
  }
  return 0;
}
