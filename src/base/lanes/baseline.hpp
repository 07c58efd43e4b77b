// The vectors that every processor of the build's kind has: SSE2 on x86-64, NEON on 64-bit ARM, and otherwise none.
#pragma once

#include "base/instruction_set.hpp"
#include "base/lanes/plain.hpp"

#include <array>

#if !defined(NPC_HAS_VECTORS)
namespace npc::base {
namespace baseline = plain;
}
#else

#if defined(NPC_HAS_SSE2)
#include <emmintrin.h>
#else
#include <arm_neon.h>
#endif

namespace npc::base::baseline {

inline constexpr std::uint32_t width = 4;

#if defined(NPC_HAS_SSE2)
#define NPC_LANES(name) _mm_##name
#define NPC_WHOLE(name) _mm_##name##_si128
#include "base/lanes/x86.hpp"

inline Floats as_floats(Ints a) { return _mm_castsi128_ps(a.v); }
inline Mask less(Floats a, Floats b) { return _mm_cmplt_ps(a.v, b.v); }
inline Mask at_most(Floats a, Floats b) { return _mm_cmple_ps(a.v, b.v); }
inline Mask equal(Floats a, Floats b) { return _mm_cmpeq_ps(a.v, b.v); }
inline Floats select(Mask mask, Floats yes, Floats no) {
  return _mm_or_ps(_mm_and_ps(mask.v, yes.v), _mm_andnot_ps(mask.v, no.v));
}
inline float least_of(Floats a) {
  const __m128 two = _mm_min_ps(a.v, _mm_movehl_ps(a.v, a.v));
  return _mm_cvtss_f32(_mm_min_ss(two, _mm_shuffle_ps(two, two, 1)));
}
#else
#include "base/lanes/neon.hpp"
#endif

inline std::uint32_t store_where(std::uint32_t* to, Ints values, Mask mask) {
  std::array<std::uint32_t, width> lanes{};
  store(lanes.data(), values);
  const std::uint32_t bits = bits_of(mask);
  std::uint32_t count = 0;
  for (std::uint32_t lane = 0; lane < width; ++lane) {
    to[count] = lanes[lane];
    count += bits >> lane & 1U;
  }
  return count;
}

inline Ints load_row(const std::byte* const* records, std::size_t offset) {
  Ints row;
  std::memcpy(&row.v, records[0] + offset, sizeof row);
  return row;
}
inline void store_row(std::byte* const* records, std::size_t offset, Ints row) {
  std::memcpy(records[0] + offset, &row.v, sizeof row);
}

#include "base/lanes/quads.hpp"

}  // namespace npc::base::baseline
#endif
