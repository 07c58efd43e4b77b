#include "io/scene/spelling.hpp"

#include "io/text.hpp"

#include <fmt/format.h>

namespace npc::io {
namespace {

constexpr std::size_t most_considered = 5000;  ///< Keeps a scene with many names and many mistakes quick to refuse.
constexpr std::size_t most_listed = 26;

}  // namespace

void Speller::consider(std::string_view candidate) {
  if (++considered_ > most_considered) return;
  if (considered_ <= most_listed) listed_ += (listed_.empty() ? "" : ", ") + excerpt(candidate);
  nearest_.consider(candidate);
}

std::string Speller::advice() const {
  if (!best().empty()) return fmt::format("; did you mean {}?", excerpt(best()));
  if (considered_ == 0 || considered_ > most_listed) return {};
  return fmt::format("; expected {}{}", considered_ > 1 ? "one of " : "", listed_);
}

}  // namespace npc::io
