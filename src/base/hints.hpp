// Hints to the compiler and the processor. None changes a result.
#pragma once

#include <cstddef>

#if defined(_MSC_VER) && !defined(__clang__) && defined(_M_X64)
#include <xmmintrin.h>
#endif

#if defined(_MSC_VER) && !defined(__clang__)
#define NPC_NEVER_INLINE __declspec(noinline)
#define NPC_ALWAYS_INLINE __forceinline
#else
#define NPC_NEVER_INLINE [[gnu::noinline]]
#define NPC_ALWAYS_INLINE [[gnu::always_inline]] inline
#endif

namespace npc::base {

/// Asks for memory that will be read soon. It is only a hint, so any address will do.
/// GCC drops a call to a function that does nothing else, so such a function has to be `NPC_ALWAYS_INLINE`.
NPC_ALWAYS_INLINE void prefetch([[maybe_unused]] const void* address) {
#if defined(__GNUC__) || defined(__clang__)
  __builtin_prefetch(address);
#elif defined(_MSC_VER) && defined(_M_X64)
  _mm_prefetch(static_cast<const char*>(address), _MM_HINT_T0);
#endif
}

/// Asks for the whole of each record.
template <class Record, class... More>
NPC_ALWAYS_INLINE void prefetch_all(const Record& record, const More&... more) {
  constexpr std::size_t line = 64;
  const auto* bytes = reinterpret_cast<const std::byte*>(&record);
  for (std::size_t offset = 0; offset < sizeof(Record); offset += line) prefetch(bytes + offset);
  if constexpr (sizeof(Record) > 16 && alignof(Record) < line) prefetch(bytes + sizeof(Record) - 1);
  if constexpr (sizeof...(More) > 0) prefetch_all(more...);
}

}  // namespace npc::base
