#pragma once

#if defined(_MSC_VER) && !defined(__clang__)
#define NPC_NEVER_INLINE __declspec(noinline)
#define NPC_ALWAYS_INLINE __forceinline
#else
#define NPC_NEVER_INLINE [[gnu::noinline]]
#define NPC_ALWAYS_INLINE [[gnu::always_inline]] inline
#endif
