// Hashes values field by field, so that padding and byte order do not matter.
#pragma once

#include "base/random.hpp"
#include "base/vec.hpp"

#include <bit>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace npc::base {

class Hasher {
 public:
  template <class... Values>
  void add(const Values&... values) {
    (add_one(values), ...);
  }
  [[nodiscard]] std::uint64_t value() const { return hash_; }

 private:
  template <class T>
  requires std::is_integral_v<T> || std::is_enum_v<T>
  void add_one(T value) {
    hash_ = scrambled(hash_ + 0x9e3779b97f4a7c15ULL) ^ scrambled(static_cast<std::uint64_t>(value));
  }
  void add_one(double value) { add_one(std::bit_cast<std::uint64_t>(value)); }
  void add_one(std::string_view text) {
    add_one(text.size());
    for (const char letter : text) add_one(static_cast<unsigned char>(letter));
  }
  void add_one(Vec value) { add(value.x, value.y); }

  std::uint64_t hash_ = 0;
};

}  // namespace npc::base
