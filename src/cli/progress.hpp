#pragma once

#include <chrono>
#include <cstdint>

namespace npc::cli {

/// Says on stderr how far a run has got, a line at a time. A run that ends within one interval says nothing.
class Progress {
 public:
  Progress(std::uint64_t steps, int steps_per_second, double seconds_between);

  void reach(std::uint64_t step);

 private:
  using Clock = std::chrono::steady_clock;

  double steps_;
  double steps_per_second_;
  double seconds_between_;
  double last_report_ = 0;  ///< Seconds from the start.
  Clock::time_point start_ = Clock::now();
};

}  // namespace npc::cli
