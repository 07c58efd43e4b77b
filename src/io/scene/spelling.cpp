#include "io/scene/spelling.hpp"

#include "io/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

namespace npc::io {
namespace {

constexpr std::size_t longest_spelt = 40;      ///< Bytes. The rest of a longer word is not compared.
constexpr std::size_t most_considered = 5000;  ///< Keeps a scene with many names and many mistakes quick to refuse.
constexpr std::size_t most_listed = 26;

std::string folded(std::string_view word) {
  std::string plain;
  for (const char letter : word.substr(0, longest_spelt)) {
    if (letter != '_' && letter != '-' && letter != ' ') plain += lower_case(letter);
  }
  return plain;
}

/// Letters added, dropped, changed or swapped with a neighbour (optimal string alignment).
std::size_t slips_between(std::string_view a, std::string_view b) {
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
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) row[j] = std::min(row[j], earlier[j - 2] + 1);
    }
  }
  return row[b.size()];
}

}  // namespace

// One slip in three letters, and three at most.
Speller::Speller(std::string_view word)
    : word_(folded(word)), best_slips_(std::min<std::size_t>(word_.size() / 3, 3) + 1) {}

void Speller::consider(std::string_view candidate) {
  if (++considered_ > most_considered) return;
  if (considered_ <= most_listed) listed_ += (listed_.empty() ? "" : ", ") + excerpt(candidate);
  const std::string other = folded(candidate);
  if (std::max(other.size(), word_.size()) - std::min(other.size(), word_.size()) >= best_slips_) return;
  if (const std::size_t slips = slips_between(word_, other); slips < best_slips_) {
    best_ = candidate;
    best_slips_ = slips;
  }
}

std::string Speller::advice() const {
  if (!best_.empty()) return fmt::format("; did you mean {}?", excerpt(best_));
  if (considered_ == 0 || considered_ > most_listed) return {};
  return fmt::format("; expected {}{}", considered_ > 1 ? "one of " : "", listed_);
}

}  // namespace npc::io
