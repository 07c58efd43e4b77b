// What level of detail saves in a large town, and what it does to the time that a trip takes.
#include "traffic.hpp"

#include <benchmark/benchmark.h>

namespace npc::test {
namespace {

/// A game with viewers, which reads only the agents that have moved.
class WatchedWalkers {
 public:
  explicit WatchedWalkers(const Boxes& level) : plain_(level) {}

  void spawn(std::span<const Vec2> starts) { plain_.spawn(starts); }
  void send(std::size_t walker, Vec2 goal) { plain_.send(walker, goal); }

  void step() {
    // Four players jog round the middle of the town. About 2,000 agents are within their range.
    constexpr float middle = large_town * Town::block / 2.0F;
    constexpr double radius = 200;
    constexpr double speed = 4;
    viewers_.clear();
    for (int player = 0; player < 4; ++player) {
      const double angle = player * std::numbers::pi / 2 + plain_.world.time() * speed / radius;
      viewers_.push_back({.position = middle + Vec2(radius * std::cos(angle), radius * std::sin(angle)), .range = 33});
    }
    plain_.world.set_viewers(viewers_).value();
    plain_.step();
  }

  void read(std::span<Vec2> positions) {
    plain_.world.read_moved_agents(moved_);
    for (const Agent& agent : moved_) positions[agent.user_data] = ground(agent);
  }

  [[nodiscard]] std::ptrdiff_t in_full_detail() const {
    return std::ranges::count_if(plain_.ids(),
                                 [&](AgentId id) { return plain_.world.detail_of(id).value() == Detail::Full; });
  }

 private:
  NpcWalkers plain_;
  std::vector<Viewer> viewers_;
  std::vector<Agent> moved_;
};

void town_with_viewers(benchmark::State& state) {
  NpcTraffic full(large_town, 100'000);
  Traffic<WatchedWalkers> watched(large_town, 100'000);
  while (state.KeepRunning()) {
    full.run_a_second();
    watched.run_a_second();
  }
  state.counters = {{"ms_full", full.frame_ns() / 10},
                    {"ms_watched", watched.frame_ns() / 10},
                    {"frame_percent", 100 * watched.frame_ns() / full.frame_ns()},
                    {"step_percent", 100 * watched.step_ns() / full.step_ns()},
                    {"p99_over_median", watched.frame_ms(99) / watched.frame_ms(50)},
                    {"in_full_detail", static_cast<double>(watched.walkers.in_full_detail())},
                    {"trips_full", full.trips},
                    {"trips_watched", watched.trips}};
}
BENCHMARK(town_with_viewers)->Iterations(seconds_of_each)->Unit(benchmark::kSecond);

/// The seconds that each takes, when they are all walked at once.
std::vector<double> trip_times(const Map& map, std::span<const std::pair<Vec2, Vec2>> trips, bool is_coarse) {
  World world = World::create({.map = map}).value();
  if (is_coarse) world.set_viewers({}).value();
  std::vector<double> seconds(trips.size());
  std::size_t arrivals = 0;
  world.on<Arrived>([&](const Arrived& event) {
    seconds[world.agent(event.agent)->user_data] = world.time();
    ++arrivals;
  });
  std::uint64_t index = 0;
  for (const auto& [from, to] : trips)
    world.order(world.spawn({.position = from, .user_data = index++}).value(), GoTo{to}).value();
  while (arrivals < trips.size()) world.step();
  return seconds;
}

/// Each trip of a coarse crowd, against the same trip walked alone in full detail.
void coarse_trips(benchmark::State& state) {
  Town town(small_town);
  const Map map = town.boxes().map();
  std::vector<std::pair<Vec2, Vec2>> trips;
  for (const Vec2 start : town.starts(1'000)) trips.emplace_back(start, town.goal_from(start));
  while (state.KeepRunning()) {
    const std::vector<double> coarse = trip_times(map, trips, true);
    double all_alone = 0;
    double most_seconds_off = 0;
    double within_a_tenth = 0;
    for (std::size_t i = 0; i < trips.size(); ++i) {
      const double alone = trip_times(map, std::span(trips).subspan(i, 1), false).front();
      all_alone += alone;
      most_seconds_off = std::max(most_seconds_off, std::abs(coarse[i] - alone));
      within_a_tenth += std::abs(coarse[i] - alone) <= alone / 10 ? 1 : 0;
    }
    state.counters = {{"over_alone", std::accumulate(coarse.begin(), coarse.end(), 0.0) / all_alone},
                      {"most_seconds_off", most_seconds_off},
                      {"within_10_percent", within_a_tenth}};
  }
}
BENCHMARK(coarse_trips)->Iterations(1)->Unit(benchmark::kSecond);

}  // namespace
}  // namespace npc::test
