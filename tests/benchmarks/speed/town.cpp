// What a step costs in a busy town, where everybody walks to random spots. Each benchmark takes turns between the two
// things that it compares, so that a change in the machine's speed meets both.
#include "base/instruction_set.hpp"
#include "clocks.hpp"
#include "heap_bytes.hpp"
#include "walkers.hpp"

#include <npc/thread_pool.hpp>

#include <benchmark/benchmark.h>

#include <numeric>

namespace npc::test {
namespace {

// Seconds to spread out in, and as many again that are measured.
constexpr int seconds_of_each = 10;
// Blocks along a side. The large town has as many for each of 100,000 walkers as the small for each of 10,000.
constexpr int small_town = 16;
constexpr int large_town = 51;
// Metres from its goal at which a walker is given the next.
constexpr float near_enough = 0.5F;

template <class Walkers>
class Traffic {
 public:
  /// Only the first `walking` are ever sent anywhere.
  Traffic(int blocks, std::size_t agents, std::size_t walking)
      : town_(blocks), positions_(town_.starts(agents)), goals_(walking), due_(walking), walkers(town_.boxes()) {
    std::iota(due_.begin(), due_.end(), 0);
    for (const std::size_t walker : due_) goals_[walker] = town_.goal_from(positions_[walker]);
    frames_.reserve(std::size_t{seconds_of_each} * step_rate);
    const double before = heap_bytes();
    walkers.spawn(positions_);
    for (int second = 0; second < seconds_of_each; ++second) {
      frames_.clear();
      run_a_second();
    }
    bytes_each = (heap_bytes() - before) / static_cast<double>(agents);
    frames_.clear();
    trips = stepping_ = 0;
  }
  Traffic(int blocks, std::size_t agents) : Traffic(blocks, agents, agents) {}

  void run_a_second() { run(step_rate, processor_seconds); }

  /// A frame is giving the new orders, the step, and reading every position.
  void run(int steps, double (*clock)()) {
    for (int step = 0; step < steps; ++step) {
      const double start = clock();
      for (const std::size_t walker : due_) walkers.send(walker, goals_[walker]);
      walkers.step();
      const double stepped = clock();
      walkers.read(positions_);
      frames_.push_back(clock() - start);
      stepping_ += stepped - start;

      due_.clear();
      for (std::size_t walker = 0; walker < goals_.size(); ++walker) {
        if (glm::distance(positions_[walker], goals_[walker]) >= near_enough) continue;
        goals_[walker] = town_.goal_from(positions_[walker]);
        due_.push_back(walker);
        ++trips;
      }
    }
  }

  /// Nanoseconds for each agent and step, with and without the reading.
  [[nodiscard]] double frame_ns() const { return each(std::accumulate(frames_.begin(), frames_.end(), 0.0)); }
  [[nodiscard]] double step_ns() const { return each(stepping_); }
  [[nodiscard]] double frame_ms(std::size_t percentile) {
    std::sort(frames_.begin(), frames_.end());
    return 1e3 * frames_[frames_.size() * percentile / 100];
  }

 private:
  [[nodiscard]] double each(double seconds) const {
    return 1e9 * seconds / static_cast<double>(frames_.size() * positions_.size());
  }

  Town town_;
  std::vector<Vec2> positions_;
  std::vector<Vec2> goals_;
  std::vector<std::size_t> due_;
  std::vector<double> frames_;
  double stepping_ = 0;

 public:
  Walkers walkers;
  double trips = 0;
  double bytes_each = 0;
};

using NpcTraffic = Traffic<NpcWalkers>;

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
