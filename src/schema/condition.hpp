// Parses a condition or a formula into a tree, by recursive descent. docs/deciding.md has the grammar.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace npc::schema {

struct Condition {
  // clang-format off
  enum class Op : std::uint8_t {
    Number, Truth, Text, Fact, Time, Day, Weekday,
    Holds, Sees, Awareness, Near, Distance, Inside, Tagged, Free, Occupies, Subject, Chance,
    Not, And, Or, Add, Subtract, Multiply, Divide, Remainder,
    Equal, Unequal, Less, AtMost, Greater, AtLeast, Between,
  };
  // clang-format on
  using Index = std::uint16_t;

  struct Node {
    Op op = Op::Number;
    Index left = 0;  ///< Also a reading's number.
    Index right = 0;
    Index third = 0;
    double number = 0;
    std::string word{};
    std::size_t offset = 0;  ///< Of the word.
  };

  std::vector<Node> nodes;  ///< The root comes last. Of no use if there is a mistake.
  std::string mistake;
  std::size_t offset = 0;  ///< Of the mistake.
  bool is_past_limit = false;

  explicit Condition(std::string_view text);
};

/// What follows the name of the field that holds the text.
std::string mistake_text(std::string_view text, std::size_t offset, std::string_view mistake);
/// `; did you mean "x"?`, or nothing if the word is empty.
std::string suggestion_of(std::string_view word);

/// The words that mean something with no brackets. The first seven are in the order of `Weekday`.
inline constexpr std::array<std::string_view, 11> bare_words{
    "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday", "time", "day", "true", "false"};

}  // namespace npc::schema
