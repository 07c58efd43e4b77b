// What a step costs in a busy town. Each benchmark takes turns between the two things that it compares, so that a
// change in the machine's speed meets both.
#include "base/instruction_set.hpp"
#include "traffic.hpp"

#include <npc/thread_pool.hpp>

#include <benchmark/benchmark.h>

namespace npc::test {
namespace {

void town_beside_detour(benchmark::State& state) {
  const auto agents = static_cast<std::size_t>(state.range(0));
  NpcTraffic ours(small_town, agents);
  Traffic<DetourWalkers> peer(small_town, agents);
  while (state.KeepRunning()) {
    ours.run_a_second();
    peer.run_a_second();
  }
  state.counters = {{"ns", ours.frame_ns()},
                    {"ns_detour", peer.frame_ns()},
                    {"speed_up", peer.frame_ns() / ours.frame_ns()},
                    {"trips", ours.trips},
                    {"trips_detour", peer.trips},
                    {"bytes", ours.bytes_each},
                    {"bytes_detour", peer.bytes_each},
                    {"p99_over_median", ours.frame_ms(99) / ours.frame_ms(50)}};
}
BENCHMARK(town_beside_detour)->Arg(200)->Arg(1'000)->Arg(10'000)->Iterations(seconds_of_each)->Unit(benchmark::kSecond);

/// The same town, baked on hills; and both with bodies that the game moves.
void town_in_a_3d_game(benchmark::State& state) {
  constexpr int blocks = 8;
  const auto agents = static_cast<std::size_t>(state.range(0));
  NpcTraffic flat(blocks, agents);
  Traffic<NpcWalkers, Hills> baked(blocks, agents);
  Traffic<PhysicsWalkers> physics_flat(blocks, agents);
  Traffic<PhysicsWalkers, Hills> physics_baked(blocks, agents);
  Traffic<DetourWalkers, Hills> peer(blocks, agents);
  const auto each = [&](auto visit) {
    visit("flat", flat);
    visit("baked", baked);
    visit("physics_flat", physics_flat);
    visit("physics_baked", physics_baked);
    visit("detour_baked", peer);
  };
  while (state.KeepRunning()) each([](const std::string&, auto& town) { town.run_a_second(); });
  each([&](const std::string& name, const auto& town) {
    state.counters["ns_" + name] = town.frame_ns();
    state.counters["over_flat_" + name] = town.frame_ns() / flat.frame_ns();
    state.counters["trips_" + name] = town.trips;
  });
}
BENCHMARK(town_in_a_3d_game)->Arg(300)->Arg(3'000)->Iterations(seconds_of_each)->Unit(benchmark::kSecond);

void town_on_the_grid(benchmark::State& state) {
  const auto agents = static_cast<std::size_t>(state.range(0));
  Traffic<NpcWalkers, TiledBoxes> free(small_town, agents);
  Traffic<GridWalkers<Movement::Grid4>, TiledBoxes> four(small_town, agents);
  Traffic<GridWalkers<Movement::Grid8>, TiledBoxes> eight(small_town, agents);
  const auto each = [&](auto visit) {
    visit("free", free);
    visit("grid4", four);
    visit("grid8", eight);
  };
  while (state.KeepRunning()) each([](const std::string&, auto& town) { town.run_a_second(); });
  each([&](const std::string& name, const auto& town) {
    state.counters["ns_" + name] = town.frame_ns();
    state.counters["over_free_" + name] = town.frame_ns() / free.frame_ns();
    state.counters["trips_" + name] = town.trips;
  });
}
BENCHMARK(town_on_the_grid)->Arg(200)->Arg(1'000)->Arg(10'000)->Iterations(seconds_of_each)->Unit(benchmark::kSecond);

void town_ten_times_larger(benchmark::State& state) {
  NpcTraffic small(small_town, 10'000);
  NpcTraffic large(large_town, 100'000);
  while (state.KeepRunning()) {
    small.run_a_second();
    large.run_a_second();
  }
  state.counters = {{"ns_10000", small.frame_ns()},
                    {"ns_100000", large.frame_ns()},
                    {"ratio", large.frame_ns() / small.frame_ns()},
                    {"median_ms_100000", large.frame_ms(50)}};
}
BENCHMARK(town_ten_times_larger)->Iterations(seconds_of_each)->Unit(benchmark::kSecond);

/// By the clock on the wall, so it needs two idle cores.
void town_on_two_threads(benchmark::State& state) {
  // Short turns, since the wall's clock feels all else that goes on in the machine.
  constexpr int steps_per_turn = 10;
  NpcTraffic one(large_town, 100'000);
  NpcTraffic two(large_town, 100'000);
  two.walkers.world.set_jobs(thread_pool(2)).value();
  while (state.KeepRunning()) {
    for (int step = 0; step < step_rate; step += steps_per_turn) {
      for (NpcTraffic* town : {&one, &two}) town->run(steps_per_turn, wall_seconds);
    }
  }
  state.counters = {{"ns_one", one.step_ns()}, {"ns_two", two.step_ns()}, {"speed_up", one.step_ns() / two.step_ns()}};
}
BENCHMARK(town_on_two_threads)->Iterations(seconds_of_each)->Unit(benchmark::kSecond);

void town_standing(benchmark::State& state) {
  NpcTraffic walking(large_town, 100'000);
  NpcTraffic standing(large_town, 100'000, 0);
  NpcTraffic mostly_standing(large_town, 100'000, 100);
  while (state.KeepRunning()) {
    for (NpcTraffic* town : {&walking, &standing, &mostly_standing}) town->run_a_second();
  }
  state.counters = {{"ns_walking", walking.step_ns()},
                    {"percent", 100 * standing.step_ns() / walking.step_ns()},
                    {"percent_with_100_walking", 100 * mostly_standing.step_ns() / walking.step_ns()},
                    {"ns_reading", standing.frame_ns() - standing.step_ns()}};
}
BENCHMARK(town_standing)->Iterations(seconds_of_each)->Unit(benchmark::kSecond);

void town_by_instruction_set(benchmark::State& state) {
  using base::InstructionSet;
  std::vector<std::pair<const char*, std::unique_ptr<NpcTraffic>>> towns;
  for (const auto& [name, set] :
       {std::pair("ns_plain", InstructionSet::Plain), std::pair("ns_baseline", InstructionSet::Baseline),
        std::pair("ns_avx2", InstructionSet::Avx2)}) {
    base::limit_instruction_set(set);
    if (can_run(set)) towns.emplace_back(name, std::make_unique<NpcTraffic>(small_town, 10'000));
  }
  while (state.KeepRunning()) {
    for (const auto& town : towns) town.second->run_a_second();
  }
  for (const auto& town : towns) state.counters[town.first] = town.second->frame_ns();
}
BENCHMARK(town_by_instruction_set)->Iterations(seconds_of_each)->Unit(benchmark::kSecond);

}  // namespace
}  // namespace npc::test
