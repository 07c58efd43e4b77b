// What deciding costs: scheduled agents with three-way choices against plain wanderers, and those who only wait.
#include "clocks.hpp"
#include "walkers.hpp"

#include <benchmark/benchmark.h>

namespace npc::test {
namespace {

/// Every branch wanders, so that all walk as much as plain wanderers do. Each changes its mind a few times a minute.
Order busy_day() {
  const Choose choice{{{Wander{}, "raining and not holds(hat)"},
                       {Routine{{for_seconds(10, Wander{}), Set{"hunger", 0}}}, "hunger > 0.7"},
                       {Wander{}}}};
  return Schedule{{{time_of_day(0), choice}, {time_of_day(0, 40), choice}, {time_of_day(22), Idle{}}}};
}

Order quiet_day() {
  const Choose choice{{{Wander{}, "hunger > 100"}, {Wander{}, "time between 08:00 and 09:00"}, {Idle{}}}};
  return Schedule{{{time_of_day(0), choice}, {time_of_day(12), Wander{}}}};
}

World town_with(const Order& order, std::size_t agents, int blocks) {
  Town town(blocks);
  World world = World::create({.map = town.boxes().map()}).value();
  world.set_fact("raining", false).value();
  double hunger = 0;
  for (const Vec2 start : town.starts(agents)) {
    hunger += 0.7 / static_cast<double>(agents);
    world.order(world.spawn({.position = start, .facts = {{"hunger", hunger, 0.03}}}).value(), order).value();
  }
  world.run_for(5);
  return world;
}

void deciding(benchmark::State& state, std::size_t agents, int blocks) {
  std::array worlds{town_with(Wander{}, agents, blocks), town_with(busy_day(), agents, blocks),
                    town_with(Idle{}, agents, blocks), town_with(quiet_day(), agents, blocks)};
  std::array<double, 4> seconds{};
  constexpr int simulated = 60;
  while (state.KeepRunning()) {
    // In turns, so that the machine's moods fall on all alike.
    for (int second = 0; second < simulated; ++second) {
      worlds[1].set_fact("raining", second >= 20 && second < 25);
      for (std::size_t i = 0; i < worlds.size(); ++i) seconds[i] += timed([&] { worlds[i].run_for(1); });
    }
  }
  const double to_ns = 1e9 / (static_cast<double>(agents) * simulated * step_rate);
  state.counters = {{"wanderer_ns", seconds[0] * to_ns},
                    {"scheduled_over_wanderer", seconds[1] / seconds[0]},
                    {"idle_ns", seconds[2] * to_ns},
                    {"waiting_ns", seconds[3] * to_ns}};
}
BENCHMARK_CAPTURE(deciding, 10000, 10'000, 16)->Iterations(1)->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(deciding, 100000, 100'000, 50)->Iterations(1)->Unit(benchmark::kSecond);

}  // namespace
}  // namespace npc::test
