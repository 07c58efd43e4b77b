#include "crowd/kernels.hpp"

#include "base/inlining.hpp"
#include "base/lanes/plain.hpp"
#include "base/prefetch.hpp"
#include "crowd/outlook.hpp"

#if defined(NPC_HAS_SSE2)
#include "base/lanes/sse2.hpp"
#endif
#if defined(NPC_HAS_AVX2)
#include "base/lanes/avx2.hpp"
#endif
#if defined(NPC_HAS_NEON)
#include "base/lanes/neon.hpp"
#endif

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <limits>

// NOLINTBEGIN(readability-duplicate-include): once for each instruction set.

namespace npc::crowd::plain {
using namespace base::plain;
#include "crowd/kernels/table.hpp"
}  // namespace npc::crowd::plain

#if defined(NPC_HAS_SSE2)
namespace npc::crowd::sse2 {
using namespace base::sse2;
#include "crowd/kernels/table.hpp"
}  // namespace npc::crowd::sse2
#endif

#if defined(NPC_HAS_AVX2)
NPC_BEGIN_AVX2
namespace npc::crowd::avx2 {
using namespace base::avx2;
#include "crowd/kernels/table.hpp"
}  // namespace npc::crowd::avx2
NPC_END_AVX2
#endif

#if defined(NPC_HAS_NEON)
namespace npc::crowd::neon {
using namespace base::neon;
#include "crowd/kernels/table.hpp"
}  // namespace npc::crowd::neon
#endif

// NOLINTEND(readability-duplicate-include)

namespace npc::crowd {

const Kernels& kernels_for([[maybe_unused]] base::InstructionSet set) {
#if defined(NPC_HAS_AVX2)
  if (set == base::InstructionSet::Avx2) return avx2::table;
#endif
#if defined(NPC_HAS_SSE2)
  if (set == base::InstructionSet::Sse2) return sse2::table;
#endif
#if defined(NPC_HAS_NEON)
  if (set == base::InstructionSet::Neon) return neon::table;
#endif
  return plain::table;
}

}  // namespace npc::crowd
