#include "crowd/kernels/kernels.hpp"

#include "base/hints.hpp"
#include "base/lanes/baseline.hpp"
#include "crowd/avoidance/velocity_obstacles.hpp"
#include "crowd/locomotion/facing.hpp"
#include "crowd/unguarded.hpp"

#if defined(NPC_HAS_AVX2)
#include "base/lanes/avx2.hpp"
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

#if defined(NPC_HAS_VECTORS)
namespace npc::crowd::baseline {
using namespace base::baseline;
#include "crowd/kernels/table.hpp"
}  // namespace npc::crowd::baseline
#endif

#if defined(NPC_HAS_AVX2)
NPC_BEGIN_AVX2
namespace npc::crowd::avx2 {
using namespace base::avx2;
#include "crowd/kernels/table.hpp"
}  // namespace npc::crowd::avx2
NPC_END_AVX2
#endif

// NOLINTEND(readability-duplicate-include)

namespace npc::crowd {

const Kernels& kernels_for([[maybe_unused]] base::InstructionSet set) {
#if defined(NPC_HAS_AVX2)
  if (set == base::InstructionSet::Avx2) return avx2::table;
#endif
#if defined(NPC_HAS_VECTORS)
  if (set == base::InstructionSet::Baseline) return baseline::table;
#endif
  return plain::table;
}

}  // namespace npc::crowd
