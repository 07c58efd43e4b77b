// Values whose stored size is known when compiling. A run of them needs one check for room, and is checked and copied
// in bulk, which is what makes a rollback cheap.
#pragma once

#include "snapshot/bounds.hpp"
#include "snapshot/cursors.hpp"
#include "snapshot/meaning_fields.hpp"
#include "snapshot/public_fields.hpp"
#include "snapshot/working_fields.hpp"

#include <array>
#include <cassert>
#include <optional>

namespace npc::snapshot {

template <class T>
concept HasFields = requires(T& value) {
  fields_of(value);
};

/// Any sum of sizes that includes it is at least as large.
inline constexpr std::uint64_t varies = std::uint64_t{1} << 32U;

/// Says how a `T` is stored, if that takes a fixed number of bytes. Such a one also has:
///
///     static constexpr void bound(Bounds&, const Range* outer);  // outer: of the nearest field round it that has one
///     static void copy(auto& cursor, T&);
template <class T>
struct Fixed {
  static constexpr std::uint64_t size = varies;
};

template <class T>
concept IsFixed = (Fixed<std::remove_reference_t<T>>::size < varies);

template <base::Storable T>
struct Fixed<T> {
  static constexpr std::uint64_t size = sizeof(T);
  static constexpr void bound(Bounds& bounds, const Range* outer) {
    bounds.add_number<T>(outer != nullptr ? *outer : std::is_integral_v<T> ? range::anything : range::ordinary);
  }
  static void copy(auto& cursor, T& value) { cursor.number(value); }
};

constexpr bool last_of(bool /*kind*/) { return true; }

template <class T>
requires std::is_enum_v<T> || std::is_same_v<T, bool>
struct Fixed<T> {
  static_assert(sizeof(T) == 1);
  static constexpr std::uint64_t size = 1;
  static constexpr void bound(Bounds& bounds, const Range* /*outer*/) {
    bounds.add_enumerator(static_cast<std::uint8_t>(last_of(T{})));
  }
  static void copy(auto& cursor, T& value) { cursor.bytes(&value, size); }
};

template <class Kind>
struct Fixed<Id<Kind>> {
  static constexpr std::uint64_t size = sizeof(std::uint64_t);
  static constexpr void bound(Bounds& bounds, const Range* /*outer*/) { bounds.size += size; }
  static void copy(auto& cursor, Id<Kind>& id) { cursor.id(id.value); }
};

template <MeshPart Part>
struct Fixed<InMesh<Part>> {
  static constexpr std::uint64_t size = sizeof(std::uint64_t);
  static constexpr void bound(Bounds& bounds, const Range* /*outer*/) { bounds.size += size; }
  static void copy(auto& cursor, InMesh<Part> field) { cursor.in_mesh(field); }
};

template <base::Storable T>
struct Fixed<std::optional<T>> {
  static constexpr std::uint64_t size = 1 + sizeof(T);
  static constexpr void bound(Bounds& bounds, const Range* outer) {
    Fixed<bool>::bound(bounds, outer);
    Fixed<T>::bound(bounds, outer);
  }
  static void copy(auto& cursor, std::optional<T>& value) { cursor.optional(value); }
};

template <class T, std::size_t N>
struct Fixed<std::array<T, N>> {
  static constexpr std::uint64_t size = N * Fixed<T>::size;
  static constexpr void bound(Bounds& bounds, const Range* outer) {
    for (std::size_t i = 0; i < N; ++i) Fixed<T>::bound(bounds, outer);
  }
  static void copy(auto& cursor, std::array<T, N>& values) {
    for (T& value : values) Fixed<T>::copy(cursor, value);
  }
};

template <>
struct Fixed<Elsewhere> {
  static constexpr std::uint64_t size = 0;
  static constexpr void bound(Bounds& /*bounds*/, const Range* /*outer*/) {}
  static void copy(auto& /*cursor*/, Elsewhere /*field*/) {}
};

template <const Range& Allowed, class T>
struct Fixed<Within<Allowed, T>> {
  static_assert(IsFixed<T>, "Give the range to the fields inside.");
  static constexpr std::uint64_t size = Fixed<T>::size;
  static constexpr void bound(Bounds& bounds, const Range* /*outer*/) { Fixed<T>::bound(bounds, &Allowed); }
  static void copy(auto& cursor, Within<Allowed, T> field) { Fixed<T>::copy(cursor, field.value); }
};

template <class... Field>
struct Fixed<Fields<Field...>> {
  static constexpr std::uint64_t size = (Fixed<std::remove_reference_t<Field>>::size + ... + 0);
  static constexpr void bound([[maybe_unused]] Bounds& bounds, [[maybe_unused]] const Range* outer) {
    (Fixed<std::remove_reference_t<Field>>::bound(bounds, outer), ...);
  }
  static void copy(auto& cursor, Fields<Field...>& fields) {
    fields.apply([&](auto&... field) { (Fixed<std::remove_reference_t<Field>>::copy(cursor, field), ...); });
  }
};

template <class First, class... Rest>
struct Fixed<InARow<First, Rest...>> : Fixed<Fields<First, Rest...>> {
  using OneByOne = Fixed<Fields<First, Rest...>>;

  static void copy(auto& cursor, InARow<First, Rest...>& row) {
    assert(row.is_as_stored(OneByOne::size));
    if constexpr (std::endian::native == std::endian::little) {
      cursor.bytes(&unwrapped(field_at<0>(row)), OneByOne::size);
    } else {
      OneByOne::copy(cursor, row);
    }
  }
};

template <HasFields T>
struct Fixed<T> {
  using Listed = Fixed<decltype(fields_of(std::declval<T&>()))>;

  static constexpr std::uint64_t size = Listed::size;
  static constexpr void bound(Bounds& bounds, const Range* outer) {
    constexpr bool is_ground = std::is_same_v<T, base::Vec> || std::is_same_v<T, base::PackedVec>;
    Listed::bound(bounds, outer == nullptr && is_ground ? &range::ground : outer);
  }
  static void copy(auto& cursor, T& value) {
    auto fields = fields_of(value);
    Listed::copy(cursor, fields);
  }
};

template <class... T>
inline constexpr Bounds bounds_of = [] {
  Bounds bounds;
  (Fixed<T>::bound(bounds, nullptr), ...);
  bounds.gather();
  return bounds;
}();

}  // namespace npc::snapshot
