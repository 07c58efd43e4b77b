#include "io/scene/spelling.hpp"
#include "io/text.hpp"
#include "io/tiled/passes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>

namespace npc::io::tiled {
namespace {

/// In the order of `Role`.
constexpr std::array<std::string_view, 8> role_words{"agent", "route", "door", "zone",
                                                     "item",  "place", "spot", "ignore"};

Claim claim_by_word(std::string_view word, const LevelSource& source) {
  for (const std::string& kind : source.kinds) {
    if (!word.empty() && is_keyword(word, kind)) return {Role::Agent, kind};
  }
  for (std::size_t i = 0; i < role_words.size(); ++i) {
    if (is_keyword(word, role_words[i])) return {static_cast<Role>(i)};
  }
  return source.is_in_realm && is_keyword(word, "portal") ? Claim{Role::Place, {}, true} : Claim{};
}

/// For an object or a layer.
bool answers_to(const auto& named, std::string_view name) {
  return !name.empty() && (is_keyword(named.class_name, name) || is_keyword(named.name, name));
}

/// Games have classes of their own, so only one that is near a known word is suspect.
void warn_of_misspelt_classes(const Model& model, const LevelSource& source, Problems& problems) {
  constexpr std::size_t most_classes_checked = 500;
  std::vector<std::string_view> known(role_words.begin(), role_words.end());
  if (source.is_in_realm) known.emplace_back("portal");
  known.insert(known.end(), source.kinds.begin(), source.kinds.end());
  for (const auto& entry : source.options.objects) known.emplace_back(entry.first);
  std::set<std::string_view> checked;
  for (const Layer& layer : model.layers) {
    for (const Object& object : layer.objects) {
      if (checked.size() == most_classes_checked) return;
      if (claim_on(layer, object, source).role != Role::Unclaimed || !checked.insert(object.class_name).second)
        continue;
      const Speller speller(object.class_name, known);
      if (speller.best().empty()) continue;
      problems.warning(object.origin, fmt::format("objects of the class {} are not part of the scene{}",
                                                  excerpt(object.class_name), speller.advice()));
    }
  }
}

}  // namespace

bool is_ignored(const Layer& layer, const LevelSource& source) {
  const auto ignores = [&](std::string_view word) { return claim_by_word(word, source).role == Role::Ignored; };
  return (layer.group != nullptr && layer.group->is_ignored) || ignores(layer.class_name) ||
         std::ranges::any_of(source.options.objects, [&](const auto& entry) {
           return answers_to(layer, entry.first) && ignores(entry.second);
         });
}

Claim claim_on(const Layer& layer, const Object& object, const LevelSource& source) {
  if (layer.is_ignored) return {Role::Ignored};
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
      return (layer.is_ignored && answers_to(layer, entry.first)) ||
             std::ranges::any_of(layer.objects, [&](const Object& object) { return answers_to(object, entry.first); });
    };
    if (claim_by_word(entry.second, source).role == Role::Unclaimed) {
      problems.error(model.origin,
                     fmt::format("the objects option makes {} a {}; expected {} or one of the scene's kinds",
                                 excerpt(entry.first), excerpt(entry.second), fmt::join(role_words, ", ")),
                     ErrorCode::InvalidArgument);
    } else if (std::ranges::none_of(model.layers, holds_one)) {
      problems.warning(model.origin,
                       fmt::format("the objects option names {}, but no object or ignored layer has that class or name",
                                   excerpt(entry.first)));
    }
  }
  warn_of_misspelt_classes(model, source, problems);
}

}  // namespace npc::io::tiled
