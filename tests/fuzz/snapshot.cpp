// Restores arbitrary bytes, with their checksums put right. A world that accepts them must be safe to step and to ask.
#include "base/checksum.hpp"
#include "fuzz/use_map.hpp"
#include "support/forgery.hpp"
#include "support/market_town.hpp"
#include "support/stored_files.hpp"

namespace {

using namespace npc;
using fuzz::require;

void ask_about(const World& world) {
  for (const Agent& agent : world.agents()) {
    require(fuzz::is_finite(agent.position), "positions are finite");
    require(world.route(agent.id) && world.definition(agent.id) && world.sightings(agent.id) &&
                world.current_order(agent.id) && world.waiting(agent.id) && world.remaining_distance(agent.id),
            "an agent can be asked about");
  }
  static_cast<void>(world.doors().size() + world.items().size() + world.zones().size() + world.links().size() +
                    world.obstacles().size());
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
      world.finish_crossing(agent.id);
      world.resume(agent.id);
    }
  }
  for (const Link& link : world.links()) world.remove(link.id);
  if (const std::vector<Obstacle> obstacles = world.obstacles(); !obstacles.empty()) world.remove(obstacles[0].id);
  test::run_market_town(world, 3);
  ask_about(world);
}

World empty_world(const Map& map) {
  World world = World::create({.map = map, .on_error = [](const Error&) {}}).value();
  test::define_market_behaviours(world);
  return world;
}

/// Those of the seeds.
std::span<const Map> maps() {
  static const std::array all{test::stored_map("town"), test::stored_map("quarry"), test::stored_map("castle"),
                              test::stored_map("garden"), test::stored_map("plane")};
  return all;
}

std::optional<World> on_its_own_map(const test::Snapshot& bytes) {
  for (const Map& map : maps()) {
    World world = empty_world(map);
    const Result<void> restored = world.restore(bytes);
    if (restored) return world;
    if (restored.error().code != ErrorCode::WrongMap) break;
  }
  return std::nullopt;
}

test::Snapshot resealed(const std::uint8_t* data, std::size_t size) {
  test::Snapshot bytes(data, data + size);
  test::reseal(bytes);
  return bytes;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

/// Now and then it lets a world run on and saves it again. That gives the seeds this release's working state.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room, unsigned seed) {
  constexpr unsigned one_in = 64;
  if (std::optional<World> world = seed % one_in == 0 ? on_its_own_map(resealed(data, size)) : std::nullopt) {
    test::run_market_town(*world, static_cast<int>(seed / one_in % 40));
    const test::Snapshot later = world->save();
    if (later.size() <= room) return static_cast<std::size_t>(std::copy(later.begin(), later.end(), data) - data);
  }
  // Lengths are stored, so a change of size seldom gets far.
  const std::vector<std::uint8_t> before(data, data + size);
  for (int tries = seed % 8 == 1 ? 0 : 8; tries > 0; --tries) {
    if (LLVMFuzzerMutate(data, size, room) == size) return size;
    std::copy(before.begin(), before.end(), data);
  }
  return LLVMFuzzerMutate(data, size, room);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const test::Snapshot bytes = resealed(data, size);
  std::optional<World> world = on_its_own_map(bytes);
  if (!world) return 0;
  // Half of the inputs go on to another map, which also drops the working state.
  const std::uint64_t choice = base::checksum(bytes) % (2 * maps().size());
  use_world(*world);
  if (choice >= maps().size()) return 0;
  World elsewhere = empty_world(maps()[choice]);
  if (elsewhere.restore(bytes, {.allow_changed_map = true, .drop_working_state = true})) use_world(elsewhere);
  return 0;
}

// NOLINTEND(readability-identifier-naming)
