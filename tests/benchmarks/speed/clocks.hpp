#pragma once

#include <chrono>
#include <ctime>

namespace npc::test {

/// Processor time, which others' use of the machine disturbs least.
inline double processor_seconds() {
#if defined(CLOCK_PROCESS_CPUTIME_ID)
  timespec now{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
#else
  return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
#endif
}

inline double wall_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// The seconds that `work` takes.
template <class Work>
double timed(Work work, double (*clock)() = processor_seconds) {
  const double start = clock();
  work();
  return clock() - start;
}

}  // namespace npc::test
