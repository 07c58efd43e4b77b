// What it costs when everybody in a busy town gets a new order in the same frame.
#include "clocks.hpp"
#include "walkers.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>

namespace npc::test {
namespace {

enum class Goals : std::uint8_t { Near, Anywhere, OnePlace };

void orders_at_once(benchmark::State& state, Goals kind) {
  constexpr std::size_t agents = 10'000;
  constexpr int blocks = 16;
  Town town(blocks);
  World world = World::create({.map = town.boxes().map()}).value();
  std::vector<AgentId> ids;
  for (const Vec2 start : town.starts(agents)) ids.push_back(world.spawn({.position = start}).value());
  const auto send_nearby = [&](AgentId id) { world.order(id, GoTo{town.goal_from(ground(world.agent(id).value()))}); };
  world.on<Arrived>([&](const Arrived& event) { send_nearby(event.agent); });
  std::for_each(ids.begin(), ids.end(), send_nearby);
  world.run_for(5);
  std::vector<double> usual(std::size_t{2} * step_rate);
  for (double& seconds : usual) seconds = timed([&] { world.step(); });
  std::sort(usual.begin(), usual.end());
  const double median = usual[usual.size() / 2];

  const std::vector<Vec2> anywhere = town.starts(agents);
  std::vector<std::uint64_t> plans;
  plans.reserve(agents);
  for (std::size_t i = 0; i < agents; ++i) {
    plans.push_back(world.stats(ids[i])->plans);
    if (kind == Goals::Near) send_nearby(ids[i]);
    if (kind != Goals::Near) world.order(ids[i], GoTo{anywhere[kind == Goals::OnePlace ? 0 : i]});
  }
  std::vector<double> steps;
  double seconds_for_most = 0;
  while (state.KeepRunning()) {
    for (std::size_t served = 0; served < agents;) {
      steps.push_back(timed([&] { world.step(); }));
      if (100 * served < 95 * agents) seconds_for_most += 1.0 / step_rate;
      served = 0;
      for (std::size_t i = 0; i < agents; ++i) served += world.stats(ids[i])->plans > plans[i] ? 1U : 0U;
    }
  }
  state.counters = {{"median_ms", 1e3 * median},
                    {"next_over_median", steps.front() / median},
                    {"worst_over_median", *std::max_element(steps.begin(), steps.end()) / median},
                    {"seconds_for_95_percent", seconds_for_most},
                    {"seconds_for_all", static_cast<double>(steps.size()) / step_rate}};
}
BENCHMARK_CAPTURE(orders_at_once, within_30_m, Goals::Near)->Iterations(1)->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(orders_at_once, anywhere, Goals::Anywhere)->Iterations(1)->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(orders_at_once, one_place, Goals::OnePlace)->Iterations(1)->Unit(benchmark::kSecond);

}  // namespace
}  // namespace npc::test
