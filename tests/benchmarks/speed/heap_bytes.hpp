#pragma once

#include <cstddef>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace npc::test {

/// 0 where the C library does not say.
inline double heap_bytes() {
#if defined(__GLIBC__) && __GLIBC__ * 100 + __GLIBC_MINOR__ >= 233
  return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd);
#else
  return 0;
#endif
}

}  // namespace npc::test
