#include "base/instruction_set.hpp"

#include <algorithm>
#include <array>
#include <atomic>

#if defined(NPC_HAS_AVX2) && defined(_MSC_VER)
#include <intrin.h>
#endif

namespace npc::base {
namespace {

std::atomic<InstructionSet> latest_allowed{InstructionSet::Avx2};

InstructionSet latest_that_runs() {
#if defined(NPC_HAS_AVX2) && defined(_MSC_VER)
  const auto has_bits = [](int leaf, std::size_t index, int bits) {
    std::array<int, 4> registers{};
    __cpuidex(registers.data(), leaf, 0);
    return (registers[index] & bits) == bits;
  };
  constexpr int popcnt_xsave_and_avx = 1 << 23 | 1 << 27 | 1 << 28;
  constexpr int bmi_and_avx2 = 1 << 3 | 1 << 5;
  constexpr unsigned saves_wide_registers = 6;
  if (has_bits(1, 2, popcnt_xsave_and_avx) && (_xgetbv(0) & saves_wide_registers) == saves_wide_registers &&
      has_bits(7, 1, bmi_and_avx2))
    return InstructionSet::Avx2;
#elif defined(NPC_HAS_AVX2)
  // A world may be made before the runtime's own constructors have run.
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("popcnt"))
    return InstructionSet::Avx2;
#endif
#if defined(NPC_HAS_VECTORS)
  return InstructionSet::Baseline;
#else
  return InstructionSet::Plain;
#endif
}

}  // namespace

bool can_run(InstructionSet set) { return set <= latest_that_runs(); }

InstructionSet chosen_instruction_set() { return std::min(latest_allowed.load(), latest_that_runs()); }

void limit_instruction_set(InstructionSet latest) { latest_allowed = latest; }

}  // namespace npc::base
