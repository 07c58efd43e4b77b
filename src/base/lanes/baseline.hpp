// The vectors that every processor of the build's kind has, for loops too short to be worth choosing at run time.
#pragma once

#include "base/instruction_set.hpp"

#if defined(NPC_HAS_SSE2)
#include "base/lanes/sse2.hpp"
#elif defined(NPC_HAS_NEON)
#include "base/lanes/neon.hpp"
#else
#include "base/lanes/plain.hpp"
#endif

namespace npc::base {

#if defined(NPC_HAS_SSE2)
namespace baseline = sse2;
#elif defined(NPC_HAS_NEON)
namespace baseline = neon;
#else
namespace baseline = plain;
#endif

}  // namespace npc::base
