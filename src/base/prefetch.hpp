#pragma once

namespace npc::base {

/// Asks for memory that will be read soon. It is only a hint, so any address will do.
/// GCC drops a call to a function that does nothing else, so use it in the loop itself.
inline void prefetch([[maybe_unused]] const void* address) {
#if defined(__GNUC__) || defined(__clang__)
  __builtin_prefetch(address);
#endif
}

}  // namespace npc::base
