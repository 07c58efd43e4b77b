// Facts: named values of the world or of one agent, which conditions read and orders set.
#pragma once

#include <npc/export.hpp>
#include <npc/limits.hpp>
#include <npc/target.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace npc {

enum class ValueKind : std::uint8_t { Nothing, Number, Truth, Text, Target };

/// Made from a number, a `bool`, text, or a `Target`, a point or an id. The members that its kind does not use are
/// empty.
struct Value {
  ValueKind kind = ValueKind::Nothing;
  double number = 0;  ///< For a truth, 1 or 0.
  std::string text{};
  Target target{};

  Value() = default;
  template <detail::Number N>
  Value(N given)
      : kind(std::same_as<N, bool> ? ValueKind::Truth : ValueKind::Number), number(static_cast<double>(given)) {}
  template <detail::Text Text>
  Value(const Text& given) : kind(ValueKind::Text), text(given) {}  // NOLINT(modernize-pass-by-value): may be an array
  Value(Target given) : kind(ValueKind::Target), target(std::move(given)) {}
  Value(Point given) : Value(Target(given)) {}
  template <class Kind>
  Value(Id<Kind> given) : Value(Target(given)) {}

  /// False for nothing, 0, false, empty text and an empty target.
  [[nodiscard]] bool truth() const { return number != 0 || !text.empty() || static_cast<bool>(target); }
  bool operator==(const Value&) const = default;
};

struct Fact {
  std::string name{};
  Value value{};
  double drift = 0;                 ///< What a number gains in each simulated second.
  double lowest = -limits::number;  ///< A number stays between these two, whether it drifts or is set.
  double highest = limits::number;

  bool operator==(const Fact&) const = default;
};

/// A fact that a condition reads, or the word in a reading's brackets.
struct ConditionWord {
  std::string reading{};  ///< Such as "holds". Empty for a fact.
  std::string word{};
  std::size_t offset = 0;  ///< Bytes from the start of the condition.
};

struct ParsedCondition {
  std::string mistake{};   ///< Empty if there is none.
  std::size_t offset = 0;  ///< Of the mistake, in bytes.
  std::vector<ConditionWord> words{};
};

/// For editors: checks a condition or a formula with no world at hand.
[[nodiscard]] NPC_API ParsedCondition parse_condition(std::string_view text);

}  // namespace npc
