// What a rollback costs: a save and a restore of 1,000 walking agents, in steps of the same world.
#include <npc/npc.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

namespace {

constexpr int side = 160;  // metres

npc::Map blocks() {
  npc::ShapeMapDef def{.floors = {npc::box({0, 0}, {side, side})}};
  for (int x = 0; x < side; x += 16) {
    for (int y = 0; y < side; y += 16) def.walls.push_back(npc::box({x + 4, y + 4}, {x + 12, y + 12}));
  }
  return npc::Map::from_shapes(def).value();
}

/// With doors one tile wide, which makes for the longest routes.
npc::Map rooms() {
  npc::TileMapDef def{.width = side, .height = side};
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x)
      def.blocked.push_back((x % 16 == 15 && y % 16 != 3 + x / 16) || (y % 16 == 15 && x % 16 != 3 + y / 16) ? 1 : 0);
  }
  return npc::Map::from_tiles(def).value();
}

template <class Work>
double microseconds_of(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
}

double median(std::vector<double> times) {
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

/// Returns the cost in steps.
double measure(std::string_view name, const npc::Map& map) {
  npc::World world = npc::World::create({.map = map}).value();
  std::uint64_t draws = 0;
  const auto anywhere = [&] {
    return map.random_point({.from = {1, 1}, .within = 1.5F * side, .seed = ++draws}).value();
  };
  for (int i = 0; i < 1'000; ++i) {
    const npc::AgentId id = world.spawn({.position = anywhere()}).value();
    world.order(id, npc::Patrol{{anywhere(), anywhere(), anywhere()}});
  }
  world.run_for(20);

  // Agents look round in turn, so steps are timed six at a time. Those that follow a restore are not timed.
  constexpr int cycle = 6;
  std::vector<double> steps;
  std::vector<double> saves;
  std::vector<double> restores;
  std::vector<std::uint8_t> buffer;
  for (int round = 0; round < 200; ++round) {
    saves.push_back(microseconds_of([&] { world.save(buffer).value(); }));
    steps.push_back(microseconds_of([&] { world.run_for(cycle / 60.0); }) / cycle);
    restores.push_back(microseconds_of([&] { world.restore(buffer).value(); }));
    world.run_for(cycle / 60.0);
  }
  const double cost = (median(saves) + median(restores)) / median(steps);
  fmt::print("{:6}  {:4} kB  step {:4.0f} us  save {:4.0f} us  restore {:4.0f} us  = {:.1f} steps\n", name,
             buffer.size() / 1'000, median(steps), median(saves), median(restores), cost);
  return cost;
}

}  // namespace

int main() {
  const double worst = std::max({measure("plane", {}), measure("blocks", blocks()), measure("rooms", rooms())});
  return worst <= 5 ? 0 : 1;
}
