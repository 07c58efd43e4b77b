// Once a world's lists have grown to what its game needs, a step allocates nothing, and obstacles that have gone take
// no memory. Fails, and says where, if that is not so.
#include "support/boxes.hpp"
#include "support/castle.hpp"

#include <npc/thread_pool.hpp>

#include <fmt/format.h>

#include <atomic>
#include <cstdlib>
#include <new>

namespace {

std::atomic<std::size_t> allocations{0};
std::atomic<std::size_t> bytes_allocated{0};
std::atomic<std::size_t> bytes_held{0};

/// Comes just before each block.
struct Header {
  void* start = nullptr;  // what `malloc` gave
  std::size_t bytes = 0;
};

void* take(std::size_t bytes, std::size_t alignment) {
  ++allocations;
  bytes_allocated += bytes;
  bytes_held += bytes;
  std::size_t room = bytes + alignment;
  auto* start = static_cast<Header*>(std::malloc(sizeof(Header) + room));
  if (start == nullptr) std::abort();
  void* block = start + 1;
  if (std::align(alignment, bytes, block, room) == nullptr) std::abort();
  static_cast<Header*>(block)[-1] = {start, bytes};
  return block;
}

void give_back(void* block) {
  if (block == nullptr) return;
  const Header header = static_cast<Header*>(block)[-1];
  bytes_held -= header.bytes;
  std::free(header.start);
}

}  // namespace

void* operator new(std::size_t bytes) { return take(bytes, alignof(std::max_align_t)); }
void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept { return operator new(bytes); }
void* operator new(std::size_t bytes, std::align_val_t alignment) {
  return take(bytes, std::max(static_cast<std::size_t>(alignment), alignof(std::max_align_t)));
}
void operator delete(void* block) noexcept { give_back(block); }
void operator delete(void* block, std::size_t /*bytes*/) noexcept { give_back(block); }
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept { give_back(block); }
void operator delete(void* block, std::size_t /*bytes*/, std::align_val_t /*alignment*/) noexcept { give_back(block); }

namespace {

using namespace npc;

/// A list may still outgrow its record now and then, so it looks for ten seconds on end without, within two minutes.
/// Anything that allocates as a matter of course never has such a stretch.
bool settles(std::string_view name, World& world) {
  constexpr std::uint64_t stretch = 600;
  std::uint64_t quiet = 0;
  std::size_t events = 0;
  while (quiet < stretch && world.step_count() < 12 * stretch) {
    const std::size_t before = allocations;
    world.step().value();
    const bool is_quiet = allocations == before;
    quiet = is_quiet ? quiet + 1 : 0;
    events = is_quiet ? events + world.events().size() : 0;
  }
  fmt::print("{}: no allocation in the last {} of {} steps, which had {} events\n", name, quiet, world.step_count(),
             events);
  return quiet == stretch && events > 0;
}

/// Each who arrives is sent on from the callback.
bool town_settles(std::string_view name, Jobs jobs) {
  test::Town town(6);
  World world = World::create({.map = town.boxes().map(), .jobs = std::move(jobs)}).value();
  for (const Vec2 start : town.starts(1'100))
    world.order(world.spawn({.position = start}).value(), GoTo{town.goal_from(start)});
  world.on<Arrived>([&](const Arrived& event) {
    world.order(event.agent, GoTo{town.goal_from(test::ground(world.agent(event.agent).value()))});
  });
  return settles(name, world);
}

/// Patrols, followers, wanderers, routines and watchers, among doors, zones and links.
bool castle_settles() {
  World world = World::create({.map = test::castle_map()}).value();
  test::populate_castle(world);
  const AgentId steward = world.spawn({.position = {2, 5, 0}}).value();
  world
      .order(steward,
             Routine{.steps = {GoTo{{8, 6, 0}}, Wait{0.5F}, Face{.direction = {0, 1}}, GoTo{{2, 5, 0}}}, .loop = true})
      .value();
  return settles("castle", world);
}

bool memory_comes_from_the_game() {
  test::Town town(8);
  const Map map = town.boxes().map();
  const std::vector<Vec2> starts = town.starts(2'000);
  std::vector<std::byte> arena(std::size_t{1} << 26U);
  std::pmr::monotonic_buffer_resource memory(arena.data(), arena.size(), std::pmr::null_memory_resource());
  const std::size_t before = bytes_allocated;
  World world = World::create({.map = map, .memory = &memory}).value();
  for (const Vec2 start : starts) world.order(world.spawn({.position = start}).value(), GoTo{town.goal_from(start)});
  world.run_for(2).value();
  const std::size_t from_new = bytes_allocated - before;
  fmt::print("with the game's memory: {} bytes from new\n", from_new);
  return from_new < 32'768;
}

/// Crates come and go, each in a new place. A chunk's first change copies its index, so the early rounds do not count.
bool obstacles_leave_nothing_behind() {
  test::Town town(12);
  World world = World::create({.map = town.boxes().map()}).value();
  const std::vector<Vec2> places = town.starts(480);
  constexpr std::size_t at_once = 20;
  std::vector<std::size_t> held(places.size() / at_once);
  for (std::size_t round = 0; round < held.size(); ++round) {
    for (const Vec2 place : std::span(places).subspan(round * at_once, at_once))
      world.add_obstacle({.position = place, .outline = box({-0.5, -0.5}, {0.5, 0.5})}).value();
    world.step();
    for (const Obstacle& crate : world.obstacles()) world.remove(crate.id).value();
    world.step();
    held[round] = bytes_held;
  }
  fmt::print("after obstacles: {} bytes held, and {} halfway\n", held.back(), held[held.size() / 2]);
  // The lists of free places in the mesh's arrays keep their longest length.
  return held.back() <= held[held.size() / 2] + 2'048;
}

}  // namespace

int main() {
  const std::array results{town_settles("town", {}), town_settles("town on threads", thread_pool(2)), castle_settles(),
                           memory_comes_from_the_game(), obstacles_leave_nothing_behind()};
  return std::count(results.begin(), results.end(), false) == 0 ? 0 : 1;
}
