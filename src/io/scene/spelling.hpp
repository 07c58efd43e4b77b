// Suggestions for a misspelt key or name.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace npc::io {

/// Finds the nearest of the words that it is shown, if any is near enough to be a slip of the hand.
class Speller {
 public:
  explicit Speller(std::string_view word);

  /// `candidate` must outlive the speller.
  void consider(std::string_view candidate);
  /// Empty if none is near.
  [[nodiscard]] std::string_view best() const { return best_; }
  /// `; did you mean "x"?`, or else `; expected one of ...` if the candidates are few, or else nothing.
  [[nodiscard]] std::string advice() const;

 private:
  std::string word_;
  std::string_view best_;
  std::size_t best_slips_;
  std::string listed_;
  std::size_t considered_ = 0;
};

Speller speller_among(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace npc::io
