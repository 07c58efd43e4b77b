// What a rollback costs: a save and a restore of walking agents, in steps of the same world. It fails if a checkpoint
// takes more than five. A snapshot is timed beside it.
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

/// Microseconds.
struct Times {
  double step = 0;
  double save = 0;
  double restore = 0;

  [[nodiscard]] double steps() const { return (save + restore) / step; }
};

template <class Save>
Times time_rollbacks(npc::World& world, Save& save, int rounds) {
  // Agents look round in turn, so steps are timed six at a time. Those that follow a restore are not timed.
  constexpr int cycle = 6;
  std::vector<double> steps;
  std::vector<double> saves;
  std::vector<double> restores;
  for (int round = 0; round < rounds; ++round) {
    saves.push_back(microseconds_of([&] { world.save(save).value(); }));
    steps.push_back(microseconds_of([&] { world.run_for(cycle / 60.0); }) / cycle);
    restores.push_back(microseconds_of([&] { world.restore(save).value(); }));
    world.run_for(cycle / 60.0);
  }
  return {median(steps), median(saves), median(restores)};
}

/// Returns the cost of a checkpoint in steps.
double measure(std::string_view name, const npc::Map& map, int agents, bool has_crate = false) {
  npc::World world = npc::World::create({.map = map}).value();
  if (has_crate) world.add_obstacle({.position = {2, 30}, .radius = 0.5F}).value();
  std::uint64_t draws = 0;
  const auto anywhere = [&] {
    return map.random_point({.from = {1, 1}, .within = 1.5F * side, .seed = ++draws}).value();
  };
  for (int i = 0; i < agents; ++i) {
    const npc::AgentId id = world.spawn({.position = anywhere()}).value();
    world.order(id, npc::Patrol{{anywhere(), anywhere(), anywhere()}});
  }
  world.run_for(20);

  npc::Checkpoint checkpoint;
  const Times copy = time_rollbacks(world, checkpoint, 200);
  std::vector<std::uint8_t> bytes;
  const Times snapshot = time_rollbacks(world, bytes, 20);
  fmt::print(
      "{:6} {:5}  step {:4.0f} us  checkpoint {:4.0f} + {:4.0f} us = {:.1f} steps  snapshot {:5} kB {:5.0f} + {:5.0f} "
      "us\n",
      name, agents, copy.step, copy.save, copy.restore, copy.steps(), bytes.size() / 1'000, snapshot.save,
      snapshot.restore);
  return copy.steps();
}

}  // namespace

int main() {
  const double worst = std::max({measure("plane", {}, 1'000), measure("blocks", blocks(), 1'000),
                                 measure("crate", blocks(), 1'000, true), measure("rooms", rooms(), 1'000),
                                 measure("plane", {}, 10'000)});
  return worst <= 5 ? 0 : 1;
}
