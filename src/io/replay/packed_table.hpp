// Rows of whole numbers as short text, which `unpack` in page/recording.js reads.
//
// Each number is written as its difference from the one above it, with the sign in the lowest bit, five bits to a
// base-64 digit, lowest first. A digit's sixth bit says that more follow. A walker's frame takes some seven digits.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace npc::io {

template <std::size_t Columns>
class PackedTable {
 public:
  template <class... Numbers>
  void add(Numbers... numbers) {
    static_assert(sizeof...(Numbers) == Columns);
    std::size_t column = 0;
    (add_cell(column++, static_cast<std::int64_t>(numbers)), ...);
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  void add_cell(std::size_t column, std::int64_t value) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    constexpr std::uint64_t more = 32;
    const std::int64_t change = value - std::exchange(above_[column], value);
    auto bits = static_cast<std::uint64_t>(change < 0 ? -2 * change - 1 : 2 * change);
    for (; bits >= more; bits /= more) text_ += digits[more + bits % more];
    text_ += digits[static_cast<std::size_t>(bits)];
  }

  std::array<std::int64_t, Columns> above_{};
  std::string text_;
};

}  // namespace npc::io
