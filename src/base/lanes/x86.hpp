// The operations of plain.hpp that SSE2 and AVX2 spell alike. It is included inside the namespace of each, which first
// defines NPC_LANES and NPC_WHOLE to name its intrinsics for lanes and for whole registers.

using FloatVector = decltype(NPC_LANES(setzero_ps)());
using IntVector = decltype(NPC_WHOLE(setzero)());

struct Floats {
  Floats() = default;
  Floats(FloatVector lanes) : v(lanes) {}
  Floats(float each) : v(NPC_LANES(set1_ps)(each)) {}
  FloatVector v;
};

struct Ints {
  Ints() = default;
  Ints(IntVector lanes) : v(lanes) {}
  Ints(std::int32_t each) : v(NPC_LANES(set1_epi32)(each)) {}
  IntVector v;
};

inline Floats as_floats(Ints a);
inline Ints as_ints(Floats a) { return NPC_WHOLE(castps)(a.v); }

struct Mask {
  Mask(FloatVector lanes) : v(lanes) {}
  Mask(bool each) : v(as_floats(each ? -1 : 0).v) {}
  FloatVector v;
};

inline Mask operator&(Mask a, Mask b) { return NPC_LANES(and_ps)(a.v, b.v); }
inline Mask operator|(Mask a, Mask b) { return NPC_LANES(or_ps)(a.v, b.v); }
inline Mask operator!(Mask a) { return NPC_LANES(xor_ps)(a.v, Mask(true).v); }
inline std::uint32_t bits_of(Mask mask) { return static_cast<std::uint32_t>(NPC_LANES(movemask_ps)(mask.v)); }

inline Floats load(const float* from) { return NPC_LANES(loadu_ps)(from); }
inline Ints load(const std::uint32_t* from) { return NPC_WHOLE(loadu)(reinterpret_cast<const IntVector*>(from)); }
inline void store(float* to, Floats value) { NPC_LANES(storeu_ps)(to, value.v); }
inline void store(std::uint32_t* to, Ints value) { NPC_WHOLE(storeu)(reinterpret_cast<IntVector*>(to), value.v); }

inline Floats operator+(Floats a, Floats b) { return NPC_LANES(add_ps)(a.v, b.v); }
inline Floats operator-(Floats a, Floats b) { return NPC_LANES(sub_ps)(a.v, b.v); }
inline Floats operator*(Floats a, Floats b) { return NPC_LANES(mul_ps)(a.v, b.v); }
inline Floats operator/(Floats a, Floats b) { return NPC_LANES(div_ps)(a.v, b.v); }
inline Floats operator-(Floats a) { return NPC_LANES(xor_ps)(a.v, Floats(-0.0F).v); }
inline Floats select(Mask mask, Floats yes, Floats no);
inline Floats smaller(Floats a, Floats b) { return NPC_LANES(min_ps)(a.v, b.v); }
inline Floats larger(Floats a, Floats b) { return NPC_LANES(max_ps)(a.v, b.v); }
inline Floats root(Floats a) { return NPC_LANES(sqrt_ps)(a.v); }

inline Ints operator&(Ints a, Ints b) { return as_ints(NPC_LANES(and_ps)(as_floats(a).v, as_floats(b).v)); }
inline Ints operator^(Ints a, Ints b) { return as_ints(NPC_LANES(xor_ps)(as_floats(a).v, as_floats(b).v)); }
inline Mask less(Ints a, Ints b) { return as_floats(NPC_LANES(cmpgt_epi32)(b.v, a.v)).v; }
inline Mask equal(Ints a, Ints b) { return as_floats(NPC_LANES(cmpeq_epi32)(a.v, b.v)).v; }
inline Ints select(Mask mask, Ints yes, Ints no) { return as_ints(select(mask, as_floats(yes), as_floats(no))); }
inline Ints counted(Ints count, Mask mask) { return NPC_LANES(sub_epi32)(count.v, as_ints(mask.v).v); }
inline Ints zip_low(Ints a, Ints b) { return NPC_LANES(unpacklo_epi32)(a.v, b.v); }
inline Ints zip_high(Ints a, Ints b) { return NPC_LANES(unpackhi_epi32)(a.v, b.v); }

#undef NPC_LANES
#undef NPC_WHOLE
