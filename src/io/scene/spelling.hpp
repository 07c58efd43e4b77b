// Suggestions for a misspelt key or name.
#pragma once

#include "base/spelling.hpp"

#include <string>
#include <string_view>

namespace npc::io {

/// Finds the nearest of the words that it is shown, if any is near enough to be a slip of the hand.
class Speller {
 public:
  explicit Speller(std::string_view word) : nearest_(word) {}
  /// Considers a list of words, or the keys of a map.
  Speller(std::string_view word, const auto& candidates) : Speller(word) {
    for (const auto& one : candidates) {
      if constexpr (requires { one.first; }) {
        consider(one.first);
      } else {
        consider(one);
      }
    }
  }

  /// `candidate` must outlive the speller.
  void consider(std::string_view candidate);
  /// Empty if none is near.
  [[nodiscard]] std::string_view best() const { return nearest_.best(); }
  /// `; did you mean "x"?`, or else `; expected one of ...` if the candidates are few, or else nothing.
  [[nodiscard]] std::string advice() const;

 private:
  base::NearestWord nearest_;
  std::string listed_;
  std::size_t considered_ = 0;
};

}  // namespace npc::io
