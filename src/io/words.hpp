// How files spell the library's enumerators.
#pragma once

#include "base/no_destructor.hpp"
#include "schema/events.hpp"

#include <span>
#include <string>
#include <vector>

namespace npc::io {

using Words = std::span<const std::string>;

/// In the order of their values.
template <class Enum>
Words words_of() {
  static const base::NoDestructor<std::vector<std::string>> words([] {
    std::vector<std::string> list(schema::table<Enum>.names.begin(), schema::table<Enum>.names.end());
    for (std::string& name : list) name = schema::snake_case(name);
    return list;
  }());
  return *words;
}

template <class Enum>
std::string word_of(Enum value) {
  const auto index = static_cast<std::size_t>(value);
  return index < words_of<Enum>().size() ? words_of<Enum>()[index] : std::to_string(index);
}

}  // namespace npc::io
