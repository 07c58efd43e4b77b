// What the tables of generated.cpp are made of.
#pragma once

#include "base/read_file.hpp"
#include "bindings/reflection/reflection.hpp"

#include <npc/target.hpp>

#include <array>
#include <functional>
#include <vector>

namespace npc::bindings {

template <class T>
void destroy_value(void* value) {
  delete static_cast<T*>(value);
}

template <class T>
constexpr Operations value_operations() {
  return {.create = []() -> void* { return new T(); }, .destroy = destroy_value<T>};
}

template <class T>
constexpr Operations handle_operations() {
  if constexpr (std::is_copy_assignable_v<T> && std::is_default_constructible_v<T>) {
    Operations made = value_operations<T>();
    made.copy = [](void* to, const void* from) { *static_cast<T*>(to) = *static_cast<const T*>(from); };
    return made;
  } else {
    return {.destroy = destroy_value<T>};
  }
}

/// For arrays too.
template <class T>
constexpr Operations list_operations() {
  Operations made = value_operations<T>();
  made.elements = [](const void* list) {
    return Elements{static_cast<const T*>(list)->data(), static_cast<const T*>(list)->size()};
  };
  made.resize = [](void* list, [[maybe_unused]] std::size_t count) -> void* {
    if constexpr (requires { T().clear(); }) *static_cast<T*>(list) = T(count);
    return static_cast<T*>(list)->data();
  };
  return made;
}

template <class T>
constexpr Operations optional_operations() {
  Operations made = value_operations<T>();
  made.elements = [](const void* optional) {
    const T& held = *static_cast<const T*>(optional);
    return held ? Elements{&*held, 1} : Elements{};
  };
  made.resize = [](void* optional, std::size_t count) -> void* {
    T& held = *static_cast<T*>(optional) = std::nullopt;
    return count == 0 ? nullptr : &held.emplace();
  };
  return made;
}

template <class T>
constexpr Operations map_operations() {
  Operations made = value_operations<T>();
  made.insert = [](void* map, const std::string& key) -> void* { return &(*static_cast<T*>(map))[key]; };
  return made;
}

template <class Variant, class T>
constexpr Member alternative(Member member) {
  member.get_if = [](const void* variant) -> const void* {
    if constexpr (std::same_as<Variant, Target>) {
      return static_cast<const Target*>(variant)->get_if<T>();
    } else {
      return std::get_if<T>(static_cast<const Variant*>(variant));
    }
  };
  member.move_into = [](void* variant, void* held) {
    if constexpr (std::same_as<Variant, Target>) {
      *static_cast<Target*>(variant) = Target(*static_cast<T*>(held));
    } else {
      static_cast<Variant*>(variant)->template emplace<T>(std::move(*static_cast<T*>(held)));
    }
  };
  return member;
}

/// The tables know all text as `std::string`.
template <class T>
using AsInTables = std::conditional_t<std::same_as<T, std::string_view>, std::string, const T&>;

inline std::string text_of(const std::vector<std::uint8_t>& bytes) { return {bytes.begin(), bytes.end()}; }
using base::path_of;

template <class R, class... Arguments>
R ask(Callee& callee, const Arguments&... arguments) {
  const std::array<const void*, sizeof...(Arguments)> values{&arguments...};
  if constexpr (std::is_void_v<R> || std::same_as<R, bool>) {
    return static_cast<R>(callee.call(values, nullptr));
  } else if constexpr (std::same_as<R, Result<std::string>>) {
    std::vector<std::uint8_t> bytes;
    if (callee.call(values, &bytes)) return text_of(bytes);
    return Error{ErrorCode::BadFile, "the game's reader does not have it"};
  } else {
    R result;
    return callee.call(values, &result) ? result : R();
  }
}

template <class R, class... Arguments>
void bind_callee(std::function<R(Arguments...)>& function, std::shared_ptr<Callee> callee) {
  function = [callee = std::move(callee)](Arguments... arguments) {
    // The game may replace this function while it runs.
    const std::shared_ptr<Callee> held = callee;  // NOLINT(performance-unnecessary-copy-initialization)
    return ask<R>(*held, static_cast<AsInTables<Arguments>>(arguments)...);
  };
}

template <class T>
constexpr Operations callback_operations() {
  Operations made = value_operations<T>();
  made.bind = [](void* function, std::shared_ptr<Callee> callee) {
    bind_callee(*static_cast<T*>(function), std::move(callee));
  };
  return made;
}

/// Each binding reports errors in its own language's way, so by default none is also printed.
template <class Def>
Def& without_printing(Def& def) {
  if (!def.on_error) def.on_error = [](const Error& /*error*/) {};
  return def;
}

}  // namespace npc::bindings
