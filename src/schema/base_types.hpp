// The tables of the small private values that saved records are made of, and the ranges that those records share.
// A range here is wide enough for all that a world can come to hold, and narrow enough that stepping it is safe.
#pragma once

#include "base/random.hpp"
#include "base/vec.hpp"
#include "schema/validate.hpp"

namespace npc::schema {

namespace as {
inline constexpr Spec ordinary = between(-1e15, 1e15);
/// The tests of geometry are exact up to here.
inline constexpr Spec ground = between(-3.0 * limits::coordinate, 3.0 * limits::coordinate);
inline constexpr Spec in_world = between(-1.01 * limits::coordinate, 1.01 * limits::coordinate);
inline constexpr Spec unit_vector = between(-2, 2);
/// Leaves room to count on for longer than any machine runs.
inline constexpr Spec counter = between(0, 0x1p62);

/// For a private enumeration, which has no table.
template <class Enum>
constexpr Spec enumerator(Enum last) {
  return between(0, static_cast<int>(last), "(an enumerator)");
}
}  // namespace as

// clang-format off
template <> inline constexpr auto table<base::Vec> = record("Vec",
    field(1, "x", &base::Vec::x), field(2, "y", &base::Vec::y));
template <> inline constexpr auto table<base::PackedVec> = record("PackedVec",
    field(1, "x", &base::PackedVec::x), field(2, "y", &base::PackedVec::y));
template <> inline constexpr auto table<base::Segment> = record("Segment",
    field(1, "from", &base::Segment::from), field(2, "to", &base::Segment::to));
template <> inline constexpr auto table<base::Location> = record("Location",
    field(1, "ground", &base::Location::ground), field(2, "height", &base::Location::height, as::ground));
template <> inline constexpr auto table<base::Random> = record("Random", field(1, "state", &base::Random::state));

template <> inline constexpr Range usual_range<base::Vec> = as::ground.range;
template <> inline constexpr Range usual_range<base::PackedVec> = as::ground.range;
// clang-format on

}  // namespace npc::schema
