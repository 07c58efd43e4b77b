#include "cli/progress.hpp"

#include <fmt/format.h>

#include <cmath>

namespace npc::cli {

Progress::Progress(std::uint64_t steps, int steps_per_second, double seconds_between)
    : steps_(static_cast<double>(steps)), steps_per_second_(steps_per_second), seconds_between_(seconds_between) {}

void Progress::reach(std::uint64_t step) {
  const double now = std::chrono::duration<double>(Clock::now() - start_).count();
  if (now - last_report_ < seconds_between_) return;
  last_report_ = now;
  const auto done = static_cast<double>(step);
  fmt::print(stderr, "npc-sim: progress: {:.0f}%, {:.1f} of {:g} s, about {:.0f} s to go\n",
             std::floor(100 * done / steps_), done / steps_per_second_, steps_ / steps_per_second_,
             std::ceil(now * (steps_ - done) / done));
}

}  // namespace npc::cli
