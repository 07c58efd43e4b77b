// Which kinds of vector code this build has, and which of them this processor runs.
#pragma once

#include <cstdint>

#if defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define NPC_HAS_SSE2
// On Windows, GCC misaligns 32-byte vectors on the stack, and clang declares them only for a whole build.
#if !defined(_WIN32) || (defined(_MSC_VER) && !defined(__clang__))
#define NPC_HAS_AVX2
#endif
#elif defined(__wasm_simd128__) && defined(__SSE2__)
// Emscripten turns these into WebAssembly's own, with the same results.
#define NPC_HAS_SSE2
#endif
#if defined(NPC_HAS_SSE2) || defined(__aarch64__) || defined(_M_ARM64)
#define NPC_HAS_VECTORS
#endif

// The functions that are defined between these two may use AVX2. No header may be first included there, or the linker
// could give its inline functions to a processor that lacks it.
#if defined(__clang__)
#define NPC_BEGIN_AVX2 \
  _Pragma("clang attribute push(__attribute__((target(\"avx2,bmi,popcnt\"))), apply_to = function)")
#define NPC_END_AVX2 _Pragma("clang attribute pop")
#elif defined(__GNUC__)
#define NPC_BEGIN_AVX2 _Pragma("GCC push_options") _Pragma("GCC target(\"avx2,bmi,popcnt\")")
#define NPC_END_AVX2 _Pragma("GCC pop_options")
#else
#define NPC_BEGIN_AVX2
#define NPC_END_AVX2
#endif

namespace npc::base {

/// From slowest to quickest. All give the same bits. `Baseline` is SSE2 or NEON.
enum class InstructionSet : std::uint8_t { Plain, Baseline, Avx2 };

bool can_run(InstructionSet set);
/// What a world that is made now will use.
InstructionSet chosen_instruction_set();
/// For tests and benchmarks: worlds that are made from now on use nothing later than this.
void limit_instruction_set(InstructionSet latest);

}  // namespace npc::base
