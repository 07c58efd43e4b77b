// The ranges of the numbers in a run of stored bytes. They are listed when compiling, so that floats can be checked
// several at a time, and before anything is copied into the world.
#pragma once

#include "base/bytes.hpp"
#include "base/lanes/baseline.hpp"
#include "snapshot/fields.hpp"

#include <cstdlib>

// Otherwise GCC takes what follows a long chain of tests for code that never runs, and optimises it for size.
#if defined(__GNUC__) || defined(__clang__)
#define NPC_LIKELY(condition) (__builtin_expect(static_cast<long>(condition), 1) != 0)
#else
#define NPC_LIKELY(condition) (condition)
#endif

namespace npc::snapshot {

struct Bound {
  enum class Kind : std::uint8_t { Byte, Bools, I8, U16, I32, U64, Float, Double };

  Kind kind = Kind::Byte;
  std::size_t offset = 0;
  Range range;
  std::uint32_t forbidden = 0;  ///< For `Bools`: the bits that none of them may have, among four bytes.

  template <class T>
  static constexpr Kind kind_of() {
    if constexpr (std::is_same_v<T, std::int8_t>) return Kind::I8;
    if constexpr (std::is_same_v<T, std::uint16_t>) return Kind::U16;
    if constexpr (std::is_same_v<T, std::int32_t>) return Kind::I32;
    if constexpr (std::is_same_v<T, std::uint64_t>) return Kind::U64;
    if constexpr (std::is_same_v<T, float>) return Kind::Float;
    if constexpr (std::is_same_v<T, double>) return Kind::Double;
    // No other kind of number has had a range yet. This stops the compiler if one does.
    std::abort();
  }

  [[nodiscard]] constexpr bool is_bool() const { return kind == Kind::Byte && range.high == 1; }
  [[nodiscard]] bool holds(const std::uint8_t* run) const {
    switch (kind) {
      case Kind::Byte:
        return holds_as<std::uint8_t>(run);
      case Kind::Bools:
        return NPC_LIKELY((base::load_little_endian<std::uint32_t>(run + offset) & forbidden) == 0);
      case Kind::I8:
        return holds_as<std::int8_t>(run);
      case Kind::U16:
        return holds_as<std::uint16_t>(run);
      case Kind::I32:
        return holds_as<std::int32_t>(run);
      case Kind::U64:
        return holds_as<std::uint64_t>(run);
      case Kind::Float:
        return holds_as<float>(run);
      case Kind::Double:
        return holds_as<double>(run);
    }
    return false;
  }

 private:
  template <class T>
  [[nodiscard]] bool holds_as(const std::uint8_t* run) const {
    const T value = base::load_little_endian<T>(run + offset);
    if constexpr (std::is_floating_point_v<T>) {
      if (range.low == -range.high) return NPC_LIKELY(std::abs(value) <= static_cast<T>(range.high));
    }
    return NPC_LIKELY(value >= static_cast<T>(range.low)) && NPC_LIKELY(value <= static_cast<T>(range.high));
  }
};

/// For the floats among as many bytes as a vector holds.
struct VectorBound {
  static constexpr std::size_t width = base::baseline::width;
  static constexpr std::size_t bytes = width * sizeof(float);

  std::size_t offset = 0;
  std::array<std::uint32_t, width> kept{};  ///< No bit of other fields, and no sign where the range is symmetric.
  std::array<float, width> low{};
  std::array<float, width> high{};
  bool has_lows = false;

  [[nodiscard]] base::baseline::Mask holds(const std::uint8_t* run) const {
    using namespace base::baseline;
    std::array<std::uint32_t, width> stored;
    std::memcpy(stored.data(), run + offset, bytes);
    const Floats values = as_floats(load(stored.data()) & load(kept.data()));
    const Mask is_low_enough = at_most(values, load(high.data()));
    return has_lows ? is_low_enough & at_most(load(low.data()), values) : is_low_enough;
  }
};

/// Its lists are as long as the longest run needs. One that needs more does not compile.
struct Bounds {
  std::array<Bound, 48> singles{};
  std::array<VectorBound, 12> vectors{};
  std::size_t single_count = 0;
  std::size_t vector_count = 0;
  std::size_t size = 0;  ///< Of the run, in bytes.

  template <class T>
  constexpr void add_number(Range range) {
    if (range.low != -base::infinity) singles[single_count++] = {Bound::kind_of<T>(), size, range};
    size += sizeof(T);
  }
  constexpr void add_enumerator(std::uint8_t last) {
    singles[single_count++] = {Bound::Kind::Byte, size++, {0, static_cast<double>(last)}};
  }

  /// Call last. Floats that lie close together leave `singles` for `vectors`, and bools that do become one.
  constexpr void gather() {
    std::size_t left = 0;
    for (std::size_t first = 0; first < single_count;) {
      if (const std::size_t taken = gather_floats(first); taken > 0) {
        first += taken;
      } else {
        Bound single = singles[first];
        first += gather_bools(first, single);
        singles[left++] = single;
      }
    }
    single_count = left;
  }

 private:
  /// Returns how many `joined` now stands for.
  constexpr std::size_t gather_bools(std::size_t first, Bound& joined) const {
    constexpr std::size_t bytes = sizeof(std::uint32_t);
    if (size < bytes) return 1;
    Bound bools{.kind = Bound::Kind::Bools, .offset = std::min(joined.offset, size - bytes), .range = {}};
    std::size_t end = first;
    for (; end < single_count && singles[end].is_bool() && singles[end].offset < bools.offset + bytes; ++end)
      bools.forbidden |= 0xfeU << 8 * (singles[end].offset - bools.offset);
    if (end - first < 2) return 1;
    joined = bools;
    return end - first;
  }

  /// Returns how many it took.
  constexpr std::size_t gather_floats(std::size_t first) {
    if (size < VectorBound::bytes || std::endian::native != std::endian::little) return 0;
    VectorBound vector{.offset = std::min(singles[first].offset, size - VectorBound::bytes)};
    std::size_t end = first;
    for (; end < single_count && singles[end].kind == Bound::Kind::Float; ++end) {
      const std::size_t inset = singles[end].offset - vector.offset;
      if (inset >= VectorBound::bytes || inset % sizeof(float) != 0) break;
      const std::size_t lane = inset / sizeof(float);
      const Range range = singles[end].range;
      const bool is_symmetric = range.low == -range.high;
      vector.kept[lane] = is_symmetric ? UINT32_MAX / 2 : UINT32_MAX;
      vector.low[lane] = static_cast<float>(range.low);
      vector.high[lane] = static_cast<float>(range.high);
      vector.has_lows = vector.has_lows || !is_symmetric;
    }
    if (end - first < 2) return 0;
    vectors[vector_count++] = vector;
    return end - first;
  }
};

template <const Bounds& All, std::size_t... Single, std::size_t... Vector>
bool is_within([[maybe_unused]] const std::uint8_t* run, std::index_sequence<Single...> /*singles*/,
               std::index_sequence<Vector...> /*vectors*/) {
  if constexpr (sizeof...(Vector) > 0) {
    if (!NPC_LIKELY(bits_of((All.vectors[Vector].holds(run) & ...)) == (1U << VectorBound::width) - 1)) return false;
  }
  return (All.singles[Single].holds(run) && ...);
}

template <const Bounds& All>
bool is_within(const std::uint8_t* run) {
  return is_within<All>(run, std::make_index_sequence<All.single_count>(),
                        std::make_index_sequence<All.vector_count>());
}

}  // namespace npc::snapshot
