// How a struct says what a snapshot holds of it. Its one list serves the writer, the reader and the state hash:
//
//     inline auto fields_of(Thing& t) { return all_of(t, t.name, within<range::speed>(t.pace), elsewhere(t.cache)); }
//
// A list that leaves out a field does not compile. The reader refuses any number that is outside its range.
#pragma once

#include "base/vec.hpp"

#include <npc/limits.hpp>

#include <utility>

namespace npc::snapshot {

/// Wide enough for all that a world can come to hold, and narrow enough that stepping it is safe.
struct Range {
  double low = 0;
  double high = 0;
};

namespace range {
/// Not even NaN is refused: for the game's own numbers, and those that are checked afterwards.
inline constexpr Range anything{-base::infinity, base::infinity};
/// The default for a real number. Products of a few of them stay finite.
inline constexpr Range ordinary{-1e15, 1e15};
inline constexpr Range amount{0, 1e15};
/// The default for a ground vector. The tests of geometry are exact up to here.
inline constexpr Range ground{-3.0 * limits::coordinate, 3.0 * limits::coordinate};
inline constexpr Range in_world{-1.01 * limits::coordinate, 1.01 * limits::coordinate};
inline constexpr Range direction{-2, 2};
inline constexpr Range radius{0, limits::radius};
inline constexpr Range speed{0, 1.01 * limits::speed};
/// Terrain can multiply a pace by ten.
inline constexpr Range velocity{-40.0 * limits::speed, 40.0 * limits::speed};
inline constexpr Range agility{1e-4, 2e30};
inline constexpr Range seconds{0, 2.0 * limits::seconds};
inline constexpr Range seconds_or_default{-1, 2.0 * limits::seconds};
inline constexpr Range stack{1, limits::stack};
inline constexpr Range step_rate{1, limits::steps_per_second};
inline constexpr Range tag{1, UINT16_MAX};
/// Leaves room to count on for longer than any machine runs.
inline constexpr Range counter{0, 0x1p62};
}  // namespace range

/// The range also holds for the fields inside, unless they have their own.
template <const Range& Allowed, class T>
struct Within {
  T& value;
};

template <const Range& Allowed, class T>
Within<Allowed, T> within(T& value) {
  return {value};
}

struct Elsewhere {};

/// A field that is in the working state, is worked out from others, or means nothing between steps.
template <class T>
Elsewhere elsewhere(const T& /*value*/) {
  return {};
}

template <std::size_t Index, class Field>
struct NumberedField {
  Field field;
};

template <class Indices, class... Field>
struct NumberedFields;

template <std::size_t... Index, class... Field>
struct NumberedFields<std::index_sequence<Index...>, Field...> : NumberedField<Index, Field>... {
  void apply(auto&& visit) { visit(this->NumberedField<Index, Field>::field...); }
};

/// A tuple that is far quicker to compile than the standard one.
template <class... Field>
struct Fields : NumberedFields<std::index_sequence_for<Field...>, Field...> {};

template <std::size_t Index, class Field>
auto& field_at(NumberedField<Index, Field>& fields) {
  return fields.field;
}

template <class... Field>
Fields<Field...> listed(Field&&... fields) {
  return {{{fields}...}};
}

template <class T>
T& unwrapped(T& field) {
  return field;
}
template <const Range& Allowed, class T>
T& unwrapped(Within<Allowed, T>& field) {
  return field.value;
}

template <class... Field>
struct InARow : Fields<Field...> {
  [[nodiscard]] bool is_as_stored(std::size_t stored_size) {
    const auto* const first = reinterpret_cast<const char*>(&unwrapped(field_at<0>(*this)));
    std::size_t size = 0;
    bool has_no_gaps = true;
    this->apply([&](auto&... field) {
      ((has_no_gaps &= reinterpret_cast<const char*>(&unwrapped(field)) == first + size,
        size += sizeof(unwrapped(field))),
       ...);
    });
    return has_no_gaps && size == stored_size;
  }
};

/// Numbers, enumerators and vectors that follow each other in memory with no gap. They are stored as if listed one by
/// one, and copied all at once.
template <class... Field>
InARow<Field...> in_a_row(Field&&... fields) {
  return {{{{fields}...}}};
}

template <class Field>
inline constexpr std::size_t fields_in = 1;
template <class... Field>
inline constexpr std::size_t fields_in<InARow<Field...>> = sizeof...(Field);

struct AnyField {
  template <class T>
  operator T() const;
};

template <class T, std::size_t... Index>
constexpr bool has_room_for(std::index_sequence<Index...> /*fields*/) {
  return requires { T{(static_cast<void>(Index), AnyField{})...}; };
}

template <class T, class... Field>
Fields<Field...> all_of(const T& /*whole*/, Field&&... fields) {
  constexpr std::size_t count = (fields_in<Field> + ... + 0);
  static_assert(
      has_room_for<T>(std::make_index_sequence<count>()) && !has_room_for<T>(std::make_index_sequence<count + 1>()),
      "List every field of the struct. docs/snapshot-format.md says which part a new one belongs in.");
  return {{{fields}...}};
}

template <class First, class Second>
auto fields_of(std::pair<First, Second>& pair) {
  return listed(pair.first, pair.second);
}

}  // namespace npc::snapshot
