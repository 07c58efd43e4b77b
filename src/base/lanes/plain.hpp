// The SIMD operations, for vectors of one lane. This file defines what each means. The other files here give the same
// names to real vector instructions, with the same bits in each lane.
#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace npc::base::plain {

inline constexpr std::uint32_t width = 1;

using Floats = float;
using Ints = std::int32_t;

struct Mask {
  Mask(bool value) : is_set(value) {}
  bool is_set;
};

inline Mask operator&(Mask a, Mask b) { return a.is_set && b.is_set; }
inline Mask operator|(Mask a, Mask b) { return a.is_set || b.is_set; }
inline Mask operator!(Mask a) { return !a.is_set; }
/// Bit `i` is lane `i`.
inline std::uint32_t bits_of(Mask mask) { return mask.is_set ? 1 : 0; }

inline Floats load(const float* from) { return *from; }
inline Ints load(const std::uint32_t* from) { return static_cast<Ints>(*from); }
inline void store(float* to, Floats value) { *to = value; }
inline void store(std::uint32_t* to, Ints value) { *to = static_cast<std::uint32_t>(value); }

inline Mask less(Floats a, Floats b) { return a < b; }
inline Mask at_most(Floats a, Floats b) { return a <= b; }
inline Mask equal(Floats a, Floats b) { return a == b; }
inline Floats select(Mask mask, Floats yes, Floats no) { return mask.is_set ? yes : no; }
inline Floats smaller(Floats a, Floats b) { return a < b ? a : b; }
inline Floats larger(Floats a, Floats b) { return a > b ? a : b; }
inline Floats root(Floats a) { return std::sqrt(a); }
/// The least of the lanes, none of which may be NaN.
inline float least_of(Floats a) { return a; }

/// Compares as signed numbers.
inline Mask less(Ints a, Ints b) { return a < b; }
inline Mask equal(Ints a, Ints b) { return a == b; }
inline Ints select(Mask mask, Ints yes, Ints no) { return mask.is_set ? yes : no; }
/// Adds one in the lanes of the mask.
inline Ints counted(Ints count, Mask mask) { return count + (mask.is_set ? 1 : 0); }
inline Floats as_floats(Ints a) { return std::bit_cast<float>(a); }
inline Ints as_ints(Floats a) { return std::bit_cast<Ints>(a); }

/// Packs the lanes of the mask together, and returns their number. It may write a whole vector.
inline std::uint32_t store_where(std::uint32_t* to, Ints values, Mask mask) {
  store(to, values);
  return bits_of(mask);
}

/// Four words that lie together in a record, with a record in each lane.
struct Quad {
  Ints a, b, c, d;
};

inline Quad load_quad(const std::byte* const* records, std::size_t offset) {
  Quad quad;
  std::memcpy(&quad, records[0] + offset, sizeof(quad));
  return quad;
}

inline void store_quad(std::byte* const* records, std::size_t offset, const Quad& quad) {
  std::memcpy(records[0] + offset, &quad, sizeof(quad));
}

}  // namespace npc::base::plain
