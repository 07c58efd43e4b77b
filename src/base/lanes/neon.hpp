// The operations of plain.hpp for 64-bit ARM's NEON. baseline.hpp includes it inside its namespace.

struct Floats {
  Floats() = default;
  Floats(float32x4_t lanes) : v(lanes) {}
  Floats(float each) : v(vdupq_n_f32(each)) {}
  float32x4_t v;
};

struct Ints {
  Ints() = default;
  Ints(int32x4_t lanes) : v(lanes) {}
  Ints(std::int32_t each) : v(vdupq_n_s32(each)) {}
  int32x4_t v;
};

struct Mask {
  Mask(uint32x4_t lanes) : v(lanes) {}
  Mask(bool each) : v(vdupq_n_u32(each ? ~0U : 0U)) {}
  uint32x4_t v;
};

inline Mask operator&(Mask a, Mask b) { return vandq_u32(a.v, b.v); }
inline Mask operator|(Mask a, Mask b) { return vorrq_u32(a.v, b.v); }
inline Mask operator!(Mask a) { return vmvnq_u32(a.v); }
inline std::uint32_t bits_of(Mask mask) {
  constexpr std::array<std::uint32_t, width> values{1, 2, 4, 8};
  return vaddvq_u32(vandq_u32(mask.v, vld1q_u32(values.data())));
}

inline Floats load(const float* from) { return vld1q_f32(from); }
inline Ints load(const std::uint32_t* from) { return vreinterpretq_s32_u32(vld1q_u32(from)); }
inline void store(float* to, Floats value) { vst1q_f32(to, value.v); }
inline void store(std::uint32_t* to, Ints value) { vst1q_u32(to, vreinterpretq_u32_s32(value.v)); }

inline Floats operator+(Floats a, Floats b) { return vaddq_f32(a.v, b.v); }
inline Floats operator-(Floats a, Floats b) { return vsubq_f32(a.v, b.v); }
inline Floats operator*(Floats a, Floats b) { return vmulq_f32(a.v, b.v); }
inline Floats operator/(Floats a, Floats b) { return vdivq_f32(a.v, b.v); }
inline Floats operator-(Floats a) { return vnegq_f32(a.v); }
inline Mask less(Floats a, Floats b) { return vcltq_f32(a.v, b.v); }
inline Mask at_most(Floats a, Floats b) { return vcleq_f32(a.v, b.v); }
inline Mask equal(Floats a, Floats b) { return vceqq_f32(a.v, b.v); }
inline Floats select(Mask mask, Floats yes, Floats no) { return vbslq_f32(mask.v, yes.v, no.v); }
inline Floats smaller(Floats a, Floats b) { return select(less(a, b), a, b); }
inline Floats larger(Floats a, Floats b) { return select(less(b, a), a, b); }
inline Floats root(Floats a) { return vsqrtq_f32(a.v); }
inline float least_of(Floats a) { return vminvq_f32(a.v); }

inline Floats as_floats(Ints a) { return vreinterpretq_f32_s32(a.v); }
inline Ints as_ints(Floats a) { return vreinterpretq_s32_f32(a.v); }
inline Ints operator&(Ints a, Ints b) { return vandq_s32(a.v, b.v); }
inline Ints operator^(Ints a, Ints b) { return veorq_s32(a.v, b.v); }
inline Mask less(Ints a, Ints b) { return vcltq_s32(a.v, b.v); }
inline Mask equal(Ints a, Ints b) { return vceqq_s32(a.v, b.v); }
inline Ints select(Mask mask, Ints yes, Ints no) { return as_ints(select(mask, as_floats(yes), as_floats(no))); }
inline Ints counted(Ints count, Mask mask) { return vsubq_s32(count.v, vreinterpretq_s32_u32(mask.v)); }

inline Ints zip_low(Ints a, Ints b) { return vzip1q_s32(a.v, b.v); }
inline Ints zip_high(Ints a, Ints b) { return vzip2q_s32(a.v, b.v); }
