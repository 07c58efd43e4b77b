// How a type is described, once, for everything that walks its fields:
//
//     template <>
//     inline constexpr auto table<Wait> = record("Wait", field(1, "seconds", &Wait::seconds, seconds));
//
// Stored files know a field by its number, so a number is never changed or used again. A table that leaves out a member
// of its struct does not compile.
#pragma once

#include "schema/spec.hpp"

#include <array>
#include <optional>
#include <ranges>
#include <string>
#include <utility>
#include <variant>

namespace npc::schema {

struct FieldInfo {
  std::uint8_t number = 0;
  std::string_view name;
  Spec spec;
};

template <class Owner, class T>
struct Field : FieldInfo {
  T Owner::*member;
};

template <class Owner, class T>
constexpr Field<Owner, T> field(std::uint8_t number, std::string_view name, T Owner::*member, const Spec& spec = {}) {
  return {{number, name, spec}, member};
}

template <class ForEach>
struct Table {
  std::string_view name;
  ForEach for_each;             ///< Calls its argument with each `Field`, and that member of an owner if given one.
  std::size_t members = 0;      ///< Of the struct, as far as the table accounts for them.
  std::uint8_t number = 0;      ///< Of an order, an event or a kind of map, among the others.
  bool outlives_agent = false;  ///< Of an event: it is delivered even if its agent has been removed.

  /// Accounts for members that are not saved with the rest: they are worked out again, or are working state.
  [[nodiscard]] constexpr Table besides(auto... others) const {
    Table changed = *this;
    changed.members += sizeof...(others);
    return changed;
  }
};

template <class... F>
constexpr auto record(std::string_view name, F... fields) {
  const auto for_each = [=]([[maybe_unused]] auto&& visit, [[maybe_unused]] auto&... owner) {
    if constexpr (sizeof...(owner) == 0) {
      (visit(fields), ...);
    } else {
      [[maybe_unused]] auto& value = (owner, ...);
      (visit(fields, value.*fields.member), ...);
    }
  };
  return Table<decltype(for_each)>{name, for_each, sizeof...(F)};
}

/// A record that is stored in a variant, under that number.
template <class Number, class... F>
constexpr auto alternative(Number number, std::string_view name, F... fields) {
  auto made = record(name, fields...);
  made.number = static_cast<std::uint8_t>(number);
  return made;
}

/// An enumerator's place in the list is its value, which is what is stored.
template <std::size_t Count>
struct EnumTable {
  std::string_view name;
  std::array<std::string_view, Count> names;
};

constexpr auto enumeration(std::string_view name, auto... names) {
  return EnumTable<sizeof...(names)>{name, {names...}};
}

template <class T>
inline constexpr std::nullptr_t table = nullptr;
/// A private struct may hold its own table.
template <class T>
requires requires { T::fields(); }
inline constexpr auto table<T> = T::fields();

template <class T>
concept Record = requires {
  table<std::remove_const_t<T>>.for_each;
};
template <class T>
concept Text = std::same_as<std::remove_const_t<T>, std::string>;
template <class T>
concept List = std::ranges::range<T> && !Text<T>;
template <class T>
concept Variant = requires(const T& value) {
  value.valueless_by_exception();
};
template <class T>
concept FixedList = List<T> && !requires(T & list) {
  list.clear();
};
template <class T>
concept Optional = std::same_as<std::remove_const_t<T>, std::optional<typename T::value_type>>;

template <class First, class Second>
inline constexpr auto table<std::pair<First, Second>> = record("pair",
                                                               field(1, "first", &std::pair<First, Second>::first),
                                                               field(2, "second", &std::pair<First, Second>::second));

struct AnyMember {
  template <class T>
  operator T() const;
};

template <class T, std::size_t... Index>
constexpr bool takes_initialisers(std::index_sequence<Index...> /*count*/) {
  return requires { T{(static_cast<void>(Index), AnyMember{})...}; };
}

template <class T>
constexpr bool has_rising_numbers() {
  int last = 0;
  table<T>.for_each([&](const FieldInfo& info) { last = last >= 0 && info.number > last ? info.number : -1; });
  return last >= 0;
}

/// Calls `visit(field, member)` for each field, by rising number. A lambda within a template is compiled afresh for
/// every field of every record, so a visitor of many records builds far quicker as a class.
template <Record T, class Visit>
constexpr void for_each_field(T& value, Visit&& visit) {
  using Plain = std::remove_const_t<T>;
  static_assert(has_rising_numbers<Plain>(), "Number the fields from 1, and list them in that order.");
  if constexpr (std::is_aggregate_v<Plain>) {
    static_assert(!takes_initialisers<Plain>(std::make_index_sequence<table<Plain>.members + 1>()),
                  "The struct has a member that its table lacks.");
  }
  table<Plain>.for_each(visit, value);
}

/// Calls `visit(std::type_identity<T>)` for each alternative of a variant.
template <Variant V, class Visit>
constexpr void for_each_alternative(Visit visit) {
  [&]<class... T>(std::type_identity<std::variant<T...>>) {
    (visit(std::type_identity<T>()), ...);
  }(std::type_identity<V>());
}

/// The stable number of the order or event.
template <Variant V>
std::uint8_t number_of(const V& value) {
  return std::visit([]<class T>(const T& /*held*/) { return table<T>.number; }, value);
}

/// The order or event of that number, with its defaults.
template <Variant V>
std::optional<V> with_number(std::uint8_t number) {
  std::optional<V> made;
  for_each_alternative<V>([&]<class T>(std::type_identity<T>) {
    if (table<T>.number == number) made.emplace(std::in_place_type<T>);
  });
  return made;
}

/// Calls `visit(part, spec)` for each `Wanted` in a value, however deep it lies. It does not look inside those.
template <class Wanted, class T, class Visit>
void for_each(T& value, const Visit& visit, const Spec& spec = {}) {
  if constexpr (std::same_as<std::remove_const_t<T>, Wanted>) {
    visit(value, spec);
  } else if constexpr (Record<T>) {
    for_each_field(value,
                   [&](const FieldInfo& info, auto& member) { schema::for_each<Wanted>(member, visit, info.spec); });
  } else if constexpr (Variant<T>) {
    std::visit([&](auto& held) { schema::for_each<Wanted>(held, visit); }, value);
  } else if constexpr (List<T>) {
    for (auto& element : value) schema::for_each<Wanted>(element, visit, spec);
  }
}

/// `DoorOpened` to `door_opened`, as files spell a type or an enumerator.
inline std::string snake_case(std::string_view name) {
  std::string words;
  for (const char letter : name) {
    const bool is_capital = letter >= 'A' && letter <= 'Z';
    if (is_capital && !words.empty()) words += '_';
    words += is_capital ? static_cast<char>(letter - 'A' + 'a') : letter;
  }
  return words;
}

}  // namespace npc::schema
