// The operations of plain.hpp for AVX2.
#pragma once

#include "base/instruction_set.hpp"

#include <array>
#include <cstddef>
#include <cstdint>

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

struct Floats {
  Floats() = default;
  Floats(__m256 lanes) : v(lanes) {}
  Floats(float each) : v(_mm256_set1_ps(each)) {}
  __m256 v;
};

struct Ints {
  Ints() = default;
  Ints(__m256i lanes) : v(lanes) {}
  Ints(std::int32_t each) : v(_mm256_set1_epi32(each)) {}
  __m256i v;
};

struct Mask {
  Mask(__m256 lanes) : v(lanes) {}
  Mask(bool each) : v(_mm256_castsi256_ps(_mm256_set1_epi32(each ? -1 : 0))) {}
  __m256 v;
};

inline Mask operator&(Mask a, Mask b) { return _mm256_and_ps(a.v, b.v); }
inline Mask operator|(Mask a, Mask b) { return _mm256_or_ps(a.v, b.v); }
inline Mask operator!(Mask a) { return _mm256_xor_ps(a.v, Mask(true).v); }
inline std::uint32_t bits_of(Mask mask) { return static_cast<std::uint32_t>(_mm256_movemask_ps(mask.v)); }

inline Floats load(const float* from) { return _mm256_loadu_ps(from); }
inline Ints load(const std::uint32_t* from) { return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(from)); }
inline void store(float* to, Floats value) { _mm256_storeu_ps(to, value.v); }
inline void store(std::uint32_t* to, Ints value) { _mm256_storeu_si256(reinterpret_cast<__m256i*>(to), value.v); }

inline Floats operator+(Floats a, Floats b) { return _mm256_add_ps(a.v, b.v); }
inline Floats operator-(Floats a, Floats b) { return _mm256_sub_ps(a.v, b.v); }
inline Floats operator*(Floats a, Floats b) { return _mm256_mul_ps(a.v, b.v); }
inline Floats operator/(Floats a, Floats b) { return _mm256_div_ps(a.v, b.v); }
inline Floats operator-(Floats a) { return _mm256_xor_ps(a.v, _mm256_set1_ps(-0.0F)); }
inline Mask less(Floats a, Floats b) { return _mm256_cmp_ps(a.v, b.v, _CMP_LT_OQ); }
inline Mask at_most(Floats a, Floats b) { return _mm256_cmp_ps(a.v, b.v, _CMP_LE_OQ); }
inline Mask equal(Floats a, Floats b) { return _mm256_cmp_ps(a.v, b.v, _CMP_EQ_OQ); }
inline Floats select(Mask mask, Floats yes, Floats no) { return _mm256_blendv_ps(no.v, yes.v, mask.v); }
inline Floats smaller(Floats a, Floats b) { return _mm256_min_ps(a.v, b.v); }
inline Floats larger(Floats a, Floats b) { return _mm256_max_ps(a.v, b.v); }
inline Floats root(Floats a) { return _mm256_sqrt_ps(a.v); }
inline float least_of(Floats a) {
  const __m128 four = _mm_min_ps(_mm256_castps256_ps128(a.v), _mm256_extractf128_ps(a.v, 1));
  const __m128 two = _mm_min_ps(four, _mm_movehl_ps(four, four));
  return _mm_cvtss_f32(_mm_min_ss(two, _mm_shuffle_ps(two, two, 1)));
}

inline Floats as_floats(Ints a) { return _mm256_castsi256_ps(a.v); }
inline Ints as_ints(Floats a) { return _mm256_castps_si256(a.v); }
inline Ints operator+(Ints a, Ints b) { return _mm256_add_epi32(a.v, b.v); }
inline Ints operator&(Ints a, Ints b) { return _mm256_and_si256(a.v, b.v); }
inline Ints operator^(Ints a, Ints b) { return _mm256_xor_si256(a.v, b.v); }
inline Mask less(Ints a, Ints b) { return _mm256_castsi256_ps(_mm256_cmpgt_epi32(b.v, a.v)); }
inline Mask equal(Ints a, Ints b) { return _mm256_castsi256_ps(_mm256_cmpeq_epi32(a.v, b.v)); }
inline Ints select(Mask mask, Ints yes, Ints no) { return as_ints(select(mask, as_floats(yes), as_floats(no))); }
inline Ints counted(Ints count, Mask mask) { return _mm256_sub_epi32(count.v, _mm256_castps_si256(mask.v)); }

inline std::uint32_t store_where(std::uint32_t* to, Ints values, Mask mask) {
  const std::uint32_t bits = bits_of(mask);
  const __m256i order = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(lanes_of_mask[bits]));
  store(to, _mm256_permutevar8x32_epi32(values.v, order));
  return static_cast<std::uint32_t>(_mm_popcnt_u32(bits));
}

struct Quad {
  Ints a, b, c, d;
};

/// Each half by itself.
inline Quad transposed(const Quad& rows) {
  const __m256i low_ab = _mm256_unpacklo_epi32(rows.a.v, rows.b.v);
  const __m256i low_cd = _mm256_unpacklo_epi32(rows.c.v, rows.d.v);
  const __m256i high_ab = _mm256_unpackhi_epi32(rows.a.v, rows.b.v);
  const __m256i high_cd = _mm256_unpackhi_epi32(rows.c.v, rows.d.v);
  return {_mm256_unpacklo_epi64(low_ab, low_cd), _mm256_unpackhi_epi64(low_ab, low_cd),
          _mm256_unpacklo_epi64(high_ab, high_cd), _mm256_unpackhi_epi64(high_ab, high_cd)};
}

inline Ints load_rows(const std::byte* const* records, std::size_t offset) {
  return _mm256_loadu2_m128i(reinterpret_cast<const __m128i*>(records[4] + offset),
                             reinterpret_cast<const __m128i*>(records[0] + offset));
}
inline void store_rows(std::byte* const* records, std::size_t offset, Ints rows) {
  _mm256_storeu2_m128i(reinterpret_cast<__m128i*>(records[4] + offset), reinterpret_cast<__m128i*>(records[0] + offset),
                       rows.v);
}

inline Quad load_quad(const std::byte* const* records, std::size_t offset) {
  return transposed({load_rows(records, offset), load_rows(records + 1, offset), load_rows(records + 2, offset),
                     load_rows(records + 3, offset)});
}

inline void store_quad(std::byte* const* records, std::size_t offset, const Quad& quad) {
  const Quad rows = transposed(quad);
  store_rows(records, offset, rows.a);
  store_rows(records + 1, offset, rows.b);
  store_rows(records + 2, offset, rows.c);
  store_rows(records + 3, offset, rows.d);
}

}  // namespace npc::base::avx2
NPC_END_AVX2
