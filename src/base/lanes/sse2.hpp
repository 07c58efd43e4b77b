// The operations of plain.hpp for SSE2.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <emmintrin.h>

namespace npc::base::sse2 {

inline constexpr std::uint32_t width = 4;

struct Floats {
  Floats() = default;
  Floats(__m128 lanes) : v(lanes) {}
  Floats(float each) : v(_mm_set1_ps(each)) {}
  __m128 v;
};

struct Ints {
  Ints() = default;
  Ints(__m128i lanes) : v(lanes) {}
  Ints(std::int32_t each) : v(_mm_set1_epi32(each)) {}
  __m128i v;
};

struct Mask {
  Mask(__m128 lanes) : v(lanes) {}
  Mask(bool each) : v(_mm_castsi128_ps(_mm_set1_epi32(each ? -1 : 0))) {}
  __m128 v;
};

inline Mask operator&(Mask a, Mask b) { return _mm_and_ps(a.v, b.v); }
inline Mask operator|(Mask a, Mask b) { return _mm_or_ps(a.v, b.v); }
inline Mask operator!(Mask a) { return _mm_xor_ps(a.v, Mask(true).v); }
inline std::uint32_t bits_of(Mask mask) { return static_cast<std::uint32_t>(_mm_movemask_ps(mask.v)); }

inline Floats load(const float* from) { return _mm_loadu_ps(from); }
inline Ints load(const std::uint32_t* from) { return _mm_loadu_si128(reinterpret_cast<const __m128i*>(from)); }
inline void store(float* to, Floats value) { _mm_storeu_ps(to, value.v); }
inline void store(std::uint32_t* to, Ints value) { _mm_storeu_si128(reinterpret_cast<__m128i*>(to), value.v); }

inline Floats operator+(Floats a, Floats b) { return _mm_add_ps(a.v, b.v); }
inline Floats operator-(Floats a, Floats b) { return _mm_sub_ps(a.v, b.v); }
inline Floats operator*(Floats a, Floats b) { return _mm_mul_ps(a.v, b.v); }
inline Floats operator/(Floats a, Floats b) { return _mm_div_ps(a.v, b.v); }
inline Floats operator-(Floats a) { return _mm_xor_ps(a.v, _mm_set1_ps(-0.0F)); }
inline Mask less(Floats a, Floats b) { return _mm_cmplt_ps(a.v, b.v); }
inline Mask at_most(Floats a, Floats b) { return _mm_cmple_ps(a.v, b.v); }
inline Mask equal(Floats a, Floats b) { return _mm_cmpeq_ps(a.v, b.v); }
inline Floats select(Mask mask, Floats yes, Floats no) {
  return _mm_or_ps(_mm_and_ps(mask.v, yes.v), _mm_andnot_ps(mask.v, no.v));
}
inline Floats smaller(Floats a, Floats b) { return _mm_min_ps(a.v, b.v); }
inline Floats larger(Floats a, Floats b) { return _mm_max_ps(a.v, b.v); }
inline Floats root(Floats a) { return _mm_sqrt_ps(a.v); }
inline float least_of(Floats a) {
  const __m128 two = _mm_min_ps(a.v, _mm_movehl_ps(a.v, a.v));
  return _mm_cvtss_f32(_mm_min_ss(two, _mm_shuffle_ps(two, two, 1)));
}

inline Floats as_floats(Ints a) { return _mm_castsi128_ps(a.v); }
inline Ints as_ints(Floats a) { return _mm_castps_si128(a.v); }
inline Ints operator+(Ints a, Ints b) { return _mm_add_epi32(a.v, b.v); }
inline Ints operator&(Ints a, Ints b) { return _mm_and_si128(a.v, b.v); }
inline Ints operator^(Ints a, Ints b) { return _mm_xor_si128(a.v, b.v); }
inline Mask less(Ints a, Ints b) { return _mm_castsi128_ps(_mm_cmpgt_epi32(b.v, a.v)); }
inline Mask equal(Ints a, Ints b) { return _mm_castsi128_ps(_mm_cmpeq_epi32(a.v, b.v)); }
inline Ints select(Mask mask, Ints yes, Ints no) { return as_ints(select(mask, as_floats(yes), as_floats(no))); }
inline Ints counted(Ints count, Mask mask) { return _mm_sub_epi32(count.v, _mm_castps_si128(mask.v)); }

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

struct Quad {
  Ints a, b, c, d;
};

inline Quad transposed(const Quad& rows) {
  const __m128i low_ab = _mm_unpacklo_epi32(rows.a.v, rows.b.v);
  const __m128i low_cd = _mm_unpacklo_epi32(rows.c.v, rows.d.v);
  const __m128i high_ab = _mm_unpackhi_epi32(rows.a.v, rows.b.v);
  const __m128i high_cd = _mm_unpackhi_epi32(rows.c.v, rows.d.v);
  return {_mm_unpacklo_epi64(low_ab, low_cd), _mm_unpackhi_epi64(low_ab, low_cd), _mm_unpacklo_epi64(high_ab, high_cd),
          _mm_unpackhi_epi64(high_ab, high_cd)};
}

inline Ints load_row(const std::byte* from) { return _mm_loadu_si128(reinterpret_cast<const __m128i*>(from)); }
inline void store_row(std::byte* to, Ints row) { _mm_storeu_si128(reinterpret_cast<__m128i*>(to), row.v); }

inline Quad load_quad(const std::byte* const* records, std::size_t offset) {
  return transposed({load_row(records[0] + offset), load_row(records[1] + offset), load_row(records[2] + offset),
                     load_row(records[3] + offset)});
}

inline void store_quad(std::byte* const* records, std::size_t offset, const Quad& quad) {
  const Quad rows = transposed(quad);
  store_row(records[0] + offset, rows.a);
  store_row(records[1] + offset, rows.b);
  store_row(records[2] + offset, rows.c);
  store_row(records[3] + offset, rows.d);
}

}  // namespace npc::base::sse2
