// A busy town, where everybody walks to random spots, and what its frames cost.
#pragma once

#include "clocks.hpp"
#include "heap_bytes.hpp"
#include "walkers.hpp"

#include <numeric>

namespace npc::test {

// Seconds to spread out in, and as many again that are measured.
inline constexpr int seconds_of_each = 10;
// Blocks along a side. The large town has as many for each of 100,000 walkers as the small for each of 10,000.
inline constexpr int small_town = 16;
inline constexpr int large_town = 51;
// Metres from its goal at which a walker is given the next.
inline constexpr float near_enough = 0.5F;

/// With tiles of 1 m, whose middles are the goals.
struct TiledBoxes {
  Boxes boxes;

  [[nodiscard]] Map map() const { return boxes.map(1); }
};

/// `Level` is made from the town's boxes.
template <class Walkers, class Level = Boxes>
class Traffic {
 public:
  /// Only the first `walking` are ever sent anywhere.
  Traffic(int blocks, std::size_t agents, std::size_t walking)
      : town_(blocks), positions_(town_.starts(agents)), goals_(walking), due_(walking), walkers(Level{town_.boxes()}) {
    std::iota(due_.begin(), due_.end(), 0);
    for (const std::size_t walker : due_) goals_[walker] = goal_from(positions_[walker]);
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
        goals_[walker] = goal_from(positions_[walker]);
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
  Vec2 goal_from(Vec2 from) {
    const Vec2 goal = town_.goal_from(from);
    return std::same_as<Level, TiledBoxes> ? glm::floor(goal) + 0.5F : goal;
  }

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

}  // namespace npc::test
