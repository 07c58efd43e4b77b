// The operations of plain.hpp for AVX2.
#pragma once

#include "base/lanes/baseline.hpp"

#include <immintrin.h>

namespace npc::base::avx2 {

/// For each mask, the numbers of its lanes, a byte each.
inline constexpr std::array<std::int64_t, 256> lanes_of_mask = [] {
  std::array<std::int64_t, 256> table{};
  for (std::size_t mask = 0; mask < table.size(); ++mask) {
    for (int lane = 7; lane >= 0; --lane) {
      if ((mask >> lane & 1U) != 0) table[mask] = table[mask] * 256 + lane;
    }
  }
  return table;
}();

}  // namespace npc::base::avx2

NPC_BEGIN_AVX2
namespace npc::base::avx2 {

inline constexpr std::uint32_t width = 8;

#define NPC_LANES(name) _mm256_##name
#define NPC_WHOLE(name) _mm256_##name##_si256
#include "base/lanes/x86.hpp"

inline Floats as_floats(Ints a) { return _mm256_castsi256_ps(a.v); }
inline Mask less(Floats a, Floats b) { return _mm256_cmp_ps(a.v, b.v, _CMP_LT_OQ); }
inline Mask at_most(Floats a, Floats b) { return _mm256_cmp_ps(a.v, b.v, _CMP_LE_OQ); }
inline Mask equal(Floats a, Floats b) { return _mm256_cmp_ps(a.v, b.v, _CMP_EQ_OQ); }
inline Floats select(Mask mask, Floats yes, Floats no) { return _mm256_blendv_ps(no.v, yes.v, mask.v); }
inline float least_of(Floats a) {
  return baseline::least_of(_mm_min_ps(_mm256_castps256_ps128(a.v), _mm256_extractf128_ps(a.v, 1)));
}

inline std::uint32_t store_where(std::uint32_t* to, Ints values, Mask mask) {
  const std::uint32_t bits = bits_of(mask);
  const __m256i order = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(lanes_of_mask[bits]));
  store(to, _mm256_permutevar8x32_epi32(values.v, order));
  return static_cast<std::uint32_t>(_mm_popcnt_u32(bits));
}

inline Ints load_row(const std::byte* const* records, std::size_t offset) {
  return as_ints(_mm256_loadu2_m128(reinterpret_cast<const float*>(records[4] + offset),
                                    reinterpret_cast<const float*>(records[0] + offset)));
}

inline void store_row(std::byte* const* records, std::size_t offset, Ints row) {
  _mm256_storeu2_m128(reinterpret_cast<float*>(records[4] + offset), reinterpret_cast<float*>(records[0] + offset),
                      as_floats(row).v);
}

#include "base/lanes/quads.hpp"

}  // namespace npc::base::avx2
NPC_END_AVX2
