// Lending a world the game's threads.
#pragma once

#include <functional>

namespace npc {

/// With these a world shares the moving of a large crowd among threads. The state, the events and their order are the
/// same as without, and callbacks, custom rules and sight tests still run on the thread that steps the world.
struct Jobs {
  /// Calls `task(0)` to `task(count - 1)`, each once, in any order and on any threads, and returns when all have ended.
  /// No task waits for another, so the calling thread may run any or all of them. If empty, the world is serial.
  std::function<void(int count, const std::function<void(int index)>& task)> parallel_for{};
  int threads = 1;  ///< How many tasks can run at once, which decides how finely the work is cut. 1 is serial.
};

}  // namespace npc
