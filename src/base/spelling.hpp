// Finds the word that a misspelt one was meant to be. It is inline, so that npc::io can call it.
#pragma once

#include <algorithm>
#include <array>
#include <numeric>
#include <string>
#include <string_view>

namespace npc::base {

/// Keeps the nearest of the words that it is shown, if any is near enough to be a slip of the hand.
class NearestWord {
 public:
  // One slip in three letters, and three at most.
  explicit NearestWord(std::string_view word)
      : word_(folded(word)), best_slips_(std::min<std::size_t>(word_.size() / 3, 3) + 1) {}

  /// `candidate` must outlive this.
  void consider(std::string_view candidate) {
    const std::string other = folded(candidate);
    if (std::max(other.size(), word_.size()) - std::min(other.size(), word_.size()) >= best_slips_) return;
    if (const std::size_t slips = slips_between(word_, other); slips < best_slips_) {
      best_ = candidate;
      best_slips_ = slips;
    }
  }
  /// Empty if none is near.
  [[nodiscard]] std::string_view best() const { return best_; }

 private:
  static constexpr std::size_t longest_spelt = 40;  // bytes; the rest of a longer word is not compared

  static std::string folded(std::string_view word) {
    std::string plain;
    for (const char letter : word.substr(0, longest_spelt)) {
      if (letter == '_' || letter == '-' || letter == ' ') continue;
      plain += letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
    return plain;
  }

  /// Letters added, dropped, changed or swapped with a neighbour (optimal string alignment).
  static std::size_t slips_between(std::string_view a, std::string_view b) {
    using Row = std::array<std::size_t, longest_spelt + 1>;
    Row earlier{};
    Row above{};
    Row row{};
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
      earlier = above;
      above = row;
      row[0] = i;
      for (std::size_t j = 1; j <= b.size(); ++j) {
        row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
        if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
          row[j] = std::min(row[j], earlier[j - 2] + 1);
      }
    }
    return row[b.size()];
  }

  std::string word_;
  std::string_view best_;
  std::size_t best_slips_;
};

}  // namespace npc::base
