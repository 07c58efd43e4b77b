// Values whose stored size is known when compiling. A run of them needs one check for room and has no branches, which
// is what makes a rollback cheap.
#pragma once

#include "base/bytes.hpp"
#include "snapshot/meaning_fields.hpp"
#include "snapshot/public_fields.hpp"
#include "snapshot/working_fields.hpp"

#include <array>
#include <optional>

namespace npc::snapshot {

template <class T>
concept HasFields = requires(T& value) {
  fields_of(value);
};

/// Any sum of sizes that includes it is at least as large.
inline constexpr std::uint64_t varies = std::uint64_t{1} << 32U;

/// Says how a `T` is stored, if that takes a fixed number of bytes.
template <class T>
struct Fixed {
  static constexpr std::uint64_t size = varies;
};

template <class T>
concept IsFixed = (Fixed<std::remove_reference_t<T>>::size < varies);

struct WriteCursor {
  std::uint8_t* next = nullptr;
  std::uint64_t id_mask = 0;  ///< The bits of an id that are kept.
  const nav::Mesh* mesh = nullptr;

  template <class T>
  void put(T& value) {
    Fixed<T>::put(*this, value);
  }
};

struct ReadCursor {
  const std::uint8_t* next = nullptr;
  const nav::Mesh* mesh = nullptr;
  std::int64_t faults = 0;  ///< Negative once a value was out of its range.

  /// `Outer` is the range of the nearest field round the value that has one.
  template <const Range* Outer = nullptr, class T>
  void get(T& value) {
    Fixed<T>::template get<Outer>(*this, value);
  }
  void require(bool holds) { faults |= holds ? 0 : -1; }
  /// Neither may be negative.
  void require_at_most(std::int64_t value, std::int64_t most) { faults |= most - value; }
};

template <const Range* Outer, const Range& Default>
struct RangeOr {
  static constexpr const Range* value = Outer;
};
template <const Range& Default>
struct RangeOr<nullptr, Default> {
  static constexpr const Range* value = &Default;
};

template <base::Storable T>
struct Fixed<T> {
  static constexpr std::uint64_t size = sizeof(T);
  static void put(WriteCursor& to, T value) {
    base::store_little_endian(std::exchange(to.next, to.next + size), value);
  }
  template <const Range* Outer>
  static void get(ReadCursor& from, T& value) {
    const T read = base::load_little_endian<T>(std::exchange(from.next, from.next + size));
    value = read;
    constexpr Range allowed =
        std::is_integral_v<T> ? *RangeOr<Outer, range::anything>::value : *RangeOr<Outer, range::ordinary>::value;
    if constexpr (allowed.low == -base::infinity) {
      return;
    } else if constexpr (std::is_floating_point_v<T> && allowed.low == -allowed.high) {
      // The bits of reals are in the order of their sizes, with NaN last, and are quicker to compare.
      using Bits = std::conditional_t<sizeof(T) == sizeof(std::int32_t), std::int32_t, std::int64_t>;
      from.require_at_most(std::bit_cast<Bits>(read) & std::numeric_limits<Bits>::max(),
                           std::bit_cast<Bits>(static_cast<T>(allowed.high)));
    } else {
      from.require(read >= static_cast<T>(allowed.low));
      from.require(read <= static_cast<T>(allowed.high));
    }
  }
};

constexpr bool last_of(bool /*kind*/) { return true; }

template <class T>
requires std::is_enum_v<T> || std::is_same_v<T, bool>
struct Fixed<T> {
  static_assert(sizeof(T) == 1);
  static constexpr std::uint64_t size = 1;
  static void put(WriteCursor& to, T value) { *to.next++ = static_cast<std::uint8_t>(value); }
  template <const Range*>
  static void get(ReadCursor& from, T& value) {
    const std::uint8_t read = *from.next++;
    from.require_at_most(read, static_cast<std::uint8_t>(last_of(T{})));
    value = static_cast<T>(read);
  }
};

template <class Kind>
struct Fixed<Id<Kind>> {
  static constexpr std::uint64_t size = sizeof(std::uint64_t);
  static void put(WriteCursor& to, Id<Kind> id) { Fixed<std::uint64_t>::put(to, id.value & to.id_mask); }
  template <const Range*>
  static void get(ReadCursor& from, Id<Kind>& id) {
    from.get(id.value);
  }
};

template <MeshPart Part>
struct Fixed<InMesh<Part>> {
  static constexpr std::uint64_t size = sizeof(std::uint64_t);
  static void put(WriteCursor& to, InMesh<Part> field) {
    Fixed<std::uint64_t>::put(to, lasting_name<Part>(to.mesh, field.id));
  }
  template <const Range*>
  static void get(ReadCursor& from, InMesh<Part> field) {
    std::uint64_t name = 0;
    from.get(name);
    const std::optional<std::uint32_t> id = id_named<Part>(from.mesh, name);
    from.require(id.has_value());
    field.id = id.value_or(nav::none);
  }
};

template <base::Storable T>
struct Fixed<std::optional<T>> {
  static constexpr std::uint64_t size = 1 + sizeof(T);
  static void put(WriteCursor& to, const std::optional<T>& value) {
    Fixed<bool>::put(to, value.has_value());
    Fixed<T>::put(to, value.value_or(0));
  }
  template <const Range* Outer>
  static void get(ReadCursor& from, std::optional<T>& value) {
    bool present = false;
    T read = 0;
    from.get(present);
    from.get<Outer>(read);
    value = present ? std::optional(read) : std::nullopt;
  }
};

template <class T, std::size_t N>
struct Fixed<std::array<T, N>> {
  static constexpr std::uint64_t size = N * Fixed<T>::size;
  static void put(WriteCursor& to, std::array<T, N>& values) {
    for (T& value : values) to.put(value);
  }
  template <const Range* Outer>
  static void get(ReadCursor& from, std::array<T, N>& values) {
    for (T& value : values) from.get<Outer>(value);
  }
};

template <>
struct Fixed<Elsewhere> {
  static constexpr std::uint64_t size = 0;
  static void put(WriteCursor& /*to*/, Elsewhere /*field*/) {}
  template <const Range*>
  static void get(ReadCursor& /*from*/, Elsewhere /*field*/) {}
};

template <const Range& Allowed, class T>
struct Fixed<Within<Allowed, T>> {
  static_assert(IsFixed<T>, "Give the range to the fields inside.");
  static constexpr std::uint64_t size = Fixed<T>::size;
  static void put(WriteCursor& to, Within<Allowed, T> field) { to.put(field.value); }
  template <const Range*>
  static void get(ReadCursor& from, Within<Allowed, T> field) {
    from.get<&Allowed>(field.value);
  }
};

template <class... Field>
struct Fixed<std::tuple<Field...>> {
  static constexpr std::uint64_t size = (Fixed<std::remove_reference_t<Field>>::size + ... + 0);
  static void put(WriteCursor& to, std::tuple<Field...>& fields) {
    std::apply([&](auto&... field) { (to.put(field), ...); }, fields);
  }
  template <const Range* Outer>
  static void get(ReadCursor& from, std::tuple<Field...>& fields) {
    std::apply([&](auto&... field) { (from.get<Outer>(field), ...); }, fields);
  }
};

template <HasFields T>
struct Fixed<T> {
  static constexpr std::uint64_t size = Fixed<decltype(fields_of(std::declval<T&>()))>::size;
  static void put(WriteCursor& to, T& value) {
    auto fields = fields_of(value);
    to.put(fields);
  }
  template <const Range* Outer>
  static void get(ReadCursor& from, T& value) {
    auto fields = fields_of(value);
    if constexpr (std::is_same_v<T, base::Vec> || std::is_same_v<T, base::PackedVec>) {
      from.get<RangeOr<Outer, range::ground>::value>(fields);
    } else {
      from.get<Outer>(fields);
    }
  }
};

}  // namespace npc::snapshot
