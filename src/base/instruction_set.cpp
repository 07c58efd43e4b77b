#include "base/instruction_set.hpp"

#include <array>
#include <atomic>

#if defined(NPC_HAS_AVX2) && defined(_MSC_VER)
#include <intrin.h>
#endif

namespace npc::base {
namespace {

std::atomic<InstructionSet> latest_allowed{InstructionSet::Avx2};

#if defined(NPC_HAS_AVX2) && defined(_MSC_VER)
bool has_avx2() {
  const auto has_bits = [](int leaf, std::size_t index, int bits) {
    std::array<int, 4> registers{};
    __cpuidex(registers.data(), leaf, 0);
    return (registers[index] & bits) == bits;
  };
  constexpr int popcnt_xsave_and_avx = 1 << 23 | 1 << 27 | 1 << 28;
  constexpr int bmi_and_avx2 = 1 << 3 | 1 << 5;
  constexpr unsigned saves_wide_registers = 6;
  return has_bits(1, 2, popcnt_xsave_and_avx) && (_xgetbv(0) & saves_wide_registers) == saves_wide_registers &&
         has_bits(7, 1, bmi_and_avx2);
}
#elif defined(NPC_HAS_AVX2)
bool has_avx2() {
  // A world may be made before the runtime's own constructors have run.
  __builtin_cpu_init();
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("popcnt");
}
#endif

}  // namespace

bool can_run(InstructionSet set) {
#if defined(NPC_HAS_AVX2)
  if (set == InstructionSet::Avx2) return has_avx2();
#endif
#if defined(NPC_HAS_SSE2)
  if (set == InstructionSet::Sse2) return true;
#elif defined(NPC_HAS_NEON)
  if (set == InstructionSet::Neon) return true;
#endif
  return set == InstructionSet::Plain;
}

InstructionSet chosen_instruction_set() {
  for (const InstructionSet set : {InstructionSet::Avx2, InstructionSet::Sse2, InstructionSet::Neon}) {
    if (set <= latest_allowed && can_run(set)) return set;
  }
  return InstructionSet::Plain;
}

void limit_instruction_set(InstructionSet latest) { latest_allowed = latest; }

}  // namespace npc::base
