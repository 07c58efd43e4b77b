#include "io/text.hpp"
#include "io/tiled/passes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

namespace npc::io::tiled {
namespace {

/// In the order of `Role`.
constexpr std::array<std::string_view, 7> role_words{"agent", "route", "door", "zone", "item", "place", "ignore"};

Claim claim_by_word(std::string_view word, const LevelSource& source) {
  for (const std::string& kind : source.kinds) {
    if (!word.empty() && is_keyword(word, kind)) return {Role::Agent, kind};
  }
  for (std::size_t i = 0; i < role_words.size(); ++i) {
    if (is_keyword(word, role_words[i])) return {static_cast<Role>(i)};
  }
  return {};
}

bool answers_to(const Object& object, std::string_view name) {
  return !name.empty() && (is_keyword(object.class_name, name) || is_keyword(object.name, name));
}

}  // namespace

Claim claim_on(const Object& object, const LevelSource& source) {
  for (const auto& [name, word] : source.options.objects) {
    if (!answers_to(object, name)) continue;
    const Claim claim = claim_by_word(word, source);
    return claim.role == Role::Item ? Claim{Role::Item, name} : claim;
  }
  if (!object.class_name.empty()) return claim_by_word(object.class_name, source);
  // Many maps name their spawn points and give them no class. A bare "door" is too common a name to go by.
  const Claim by_name = claim_by_word(object.name, source);
  return by_name.kind.empty() ? Claim{} : by_name;
}

void check_claims(const Model& model, const LevelSource& source, Problems& problems) {
  for (const auto& entry : source.options.objects) {
    const auto holds_one = [&](const Layer& layer) {
      return std::ranges::any_of(layer.objects, [&](const Object& object) { return answers_to(object, entry.first); });
    };
    if (claim_by_word(entry.second, source).role == Role::Unclaimed) {
      problems.error(model.origin,
                     fmt::format("the objects option makes {} a {}; expected {} or one of the scene's kinds",
                                 excerpt(entry.first), excerpt(entry.second), fmt::join(role_words, ", ")),
                     ErrorCode::InvalidArgument);
    } else if (std::ranges::none_of(model.layers, holds_one)) {
      problems.warning(model.origin, fmt::format("the objects option names {}, but no object has that class or name",
                                                 excerpt(entry.first)));
    }
  }
}

}  // namespace npc::io::tiled
