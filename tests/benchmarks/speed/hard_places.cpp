// How npc and DetourCrowd fare where crowds are known to jam. Both are judged from their positions alone.
#include "walkers.hpp"

#include <benchmark/benchmark.h>

#include <string>

namespace npc::test {
namespace {

constexpr int seconds_allowed = 180;
constexpr int last_seconds = 10;
constexpr int tries = 5;
// Metres by which each start is moved at random, from one try to the next.
constexpr double jitter = 0.05;

/// The worst of all tries.
struct Score {
  double missing = 0;       // walkers who never got there
  double last_arrival = 0;  // seconds
  double overlap = 0;       // per cent of two radii
  double unrest = 0;        // metres that one body went in the last seconds
};

double overlap_among(std::span<const Vec2> positions) {
  const float width = 2 * AgentDef{}.radius;
  float nearest = width;
  for (std::size_t a = 0; a < positions.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) nearest = std::min(nearest, glm::distance(positions[a], positions[b]));
  }
  return 100 * (1 - nearest / width);
}

template <class Walkers>
void play(const HardPlace& place, float near_enough, base::Random random, Score& score) {
  std::vector<Vec2> positions;
  for (const Person& person : place.people) {
    const double x = person.body.position.x + random.between(-jitter, jitter);
    positions.emplace_back(x, person.body.position.y + random.between(-jitter, jitter));
  }
  Walkers walkers(place.boxes);
  walkers.spawn(positions);
  std::vector<std::size_t> on_way;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    if (!place.people[i].goal) continue;
    walkers.send(i, *place.people[i].goal);
    on_way.push_back(i);
  }

  std::vector<double> travel(positions.size());
  for (int step = 1; step <= seconds_allowed * step_rate; ++step) {
    const std::vector<Vec2> before = positions;
    walkers.step();
    walkers.read(positions);
    const auto is_there = [&](std::size_t i) {
      return glm::distance(positions[i], *place.people[i].goal) < near_enough;
    };
    if (std::erase_if(on_way, is_there) > 0) score.last_arrival = std::max(score.last_arrival, 1.0 * step / step_rate);
    score.overlap = std::max(score.overlap, overlap_among(positions));
    if (step <= (seconds_allowed - last_seconds) * step_rate) continue;
    for (std::size_t i = 0; i < positions.size(); ++i) travel[i] += glm::distance(before[i], positions[i]);
  }
  score.missing = std::max(score.missing, static_cast<double>(on_way.size()));
  score.unrest = std::max(score.unrest, *std::max_element(travel.begin(), travel.end()));
}

void report(benchmark::State& state, const Score& score, const std::string& suffix) {
  state.counters["missing" + suffix] = score.missing;
  state.counters["last_arrival" + suffix] = score.last_arrival;
  state.counters["overlap" + suffix] = score.overlap;
  state.counters["unrest" + suffix] = score.unrest;
}

/// A walker is there once it has come within `near_enough` metres of its goal.
void hard_place(benchmark::State& state, const HardPlace& place, float near_enough) {
  Score ours;
  Score peer;
  for (std::uint64_t seed = 0; state.KeepRunning(); ++seed) {
    play<NpcWalkers>(place, near_enough, base::Random::stream(seed, 0), ours);
    play<DetourWalkers>(place, near_enough, base::Random::stream(seed, 0), peer);
  }
  report(state, ours, "");
  report(state, peer, "_detour");
}
BENCHMARK_CAPTURE(hard_place, circle_swap, circle_swap(), 0.5F)->Iterations(tries)->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(hard_place, one_way_door, one_way_door(), 0.5F)->Iterations(tries)->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(hard_place, two_way_door, two_way_door(), 0.5F)->Iterations(tries)->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(hard_place, corridor_1_and_1, long_corridor(1), 0.5F)->Iterations(tries)->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(hard_place, corridor_5_and_5, long_corridor(5), 0.5F)->Iterations(tries)->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(hard_place, one_point, one_point(), 3.5F)->Iterations(tries)->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(hard_place, corridor_of_idlers, corridor_of_idlers(), 0.5F)
    ->Iterations(tries)
    ->Unit(benchmark::kSecond);

}  // namespace
}  // namespace npc::test
