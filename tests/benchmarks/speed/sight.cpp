// What it costs to keep watch: guards who patrol a town on hills, and look out for a twentieth as many thieves.
#include "clocks.hpp"
#include "hills.hpp"

#include <npc/npc.hpp>

#include <benchmark/benchmark.h>

namespace npc::test {
namespace {

struct Watch {
  World world;
  double seconds = 0;
  double sightings = 0;

  Watch(const Map& map, std::int64_t guards, const Senses& senses) : world(World::create({.map = map}).value()) {
    std::uint64_t seed = 0;
    const auto near_to = [&](Point from, float within) {
      return map.random_point({.from = from, .within = within, .seed = ++seed}).value();
    };
    for (std::int64_t i = 0; i < guards; ++i) {
      const Point post = near_to({1, 1}, -1);
      world.order(world.spawn({.position = post, .senses = senses}).value(),
                  Patrol{{near_to(post, 20), near_to(post, 20), near_to(post, 20)}});
    }
    for (std::int64_t i = 0; i < guards / 20; ++i)
      world.order(world.spawn({.position = near_to({1, 1}, -1), .tags = {"thief"}}).value(), Wander{20});
    world.run_for(5);
    world.on<Seen>([this](const Seen& /*event*/) { ++sightings; });
  }

  void run_a_second() {
    seconds += timed([&] { world.run_for(1); });
  }
};

/// The arguments are the guards, and the town's blocks along a side.
void watchers(benchmark::State& state) {
  const Hills hills{Town(static_cast<int>(state.range(1))).boxes()};
  bake::Level level = hills.level(Up::Z);
  for (const Rectangle& wall : hills.boxes.walls) level.boxes.push_back({Vec3(wall.low, -3), Vec3(wall.high, 8)});
  SurfaceDef surface = bake::to_surface(level, {.voxel_size = 0.25F}).value();
  const Map solid = Map::from_surface(surface).value();
  surface.occluder_vertices.clear();
  surface.occluder_indices.clear();
  Watch blind(solid, state.range(0), {});
  Watch by_floor(Map::from_surface(surface).value(), state.range(0), {.watches = {"thief"}});
  Watch by_rays(solid, state.range(0), {.watches = {"thief"}});
  while (state.KeepRunning()) {
    for (Watch* watch : {&blind, &by_floor, &by_rays}) watch->run_a_second();
  }
  state.counters = {{"floor_over_blind", by_floor.seconds / blind.seconds},
                    {"rays_over_blind", by_rays.seconds / blind.seconds},
                    {"rays_over_floor", by_rays.seconds / by_floor.seconds},
                    {"seen_by_floor", by_floor.sightings},
                    {"seen_by_rays", by_rays.sightings}};
}
BENCHMARK(watchers)->Args({1'000, 10})->Args({10'000, 32})->Iterations(20)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace npc::test
