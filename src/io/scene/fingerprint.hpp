// A hash of a value that is the same in every world and release. docs/scenes.md defines it.
#pragma once

#include "base/no_destructor.hpp"
#include "schema/definitions.hpp"

#include <npc/io/event_json.hpp>

#include <bit>

namespace npc::io {

/// 64-bit FNV-1a.
struct Fingerprint {
  Namer namer{};  ///< An id counts as the name that this gives it.
  std::uint64_t hash = 0xcbf29ce484222325U;

  Fingerprint& add_bytes(std::string_view bytes) {
    for (const char byte : bytes) hash = (hash ^ static_cast<std::uint8_t>(byte)) * 0x100000001b3U;
    return *this;
  }

  /// A field that has its default is left out, so that a later release may add fields.
  template <class Field, class T>
  void add_field(const Field& field, const T& record) {
    const T& defaults = base::defaults_of<T>();
    if (record.*field.member != defaults.*field.member) add(field.number).add(record.*field.member);
  }

  template <class T>
  Fingerprint& add(const T& value) {
    if constexpr (std::same_as<T, float>) {
      add(std::bit_cast<std::uint32_t>(value));
    } else if constexpr (std::same_as<T, double>) {
      add(std::bit_cast<std::uint64_t>(value));
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      for (unsigned shift = 0; shift < 64; shift += 8) {
        const auto byte = static_cast<char>(static_cast<std::uint64_t>(value) >> shift);
        add_bytes({&byte, 1});
      }
    } else if constexpr (schema::Text<T>) {
      add(value.size()).add_bytes(value);
    } else if constexpr (schema::IsId<T>) {
      add(namer ? namer(value) : std::string());
    } else if constexpr (std::same_as<T, Target>) {
      add(schema::alternative_of(value));
      value.visit([this](const auto& held) { this->add(held); });
    } else if constexpr (schema::Variant<T>) {
      add(schema::number_of(value));
      std::visit([this](const auto& held) { this->add(held); }, value);
    } else if constexpr (schema::List<T>) {
      add(value.size());
      for (const auto& element : value) add(element);
    } else if constexpr (!std::same_as<T, std::monostate>) {
      schema::table<T>.for_each([&](const auto& field) { this->add_field(field, value); });
      add(0);
    }
    return *this;
  }
};

}  // namespace npc::io
