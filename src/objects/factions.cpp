#include "objects/factions.hpp"

namespace npc::objects {

Relation relation_between(const ObjectStore& store, std::string_view faction, std::string_view other) {
  if (faction.empty() || other.empty()) return Relation::Neutral;
  const auto& relations = store.society.relations;
  if (const auto first = relations.find(std::min(faction, other)); first != relations.end()) {
    if (const auto second = first->second.find(std::max(faction, other)); second != first->second.end())
      return second->second;
  }
  return faction == other ? Relation::Ally : Relation::Neutral;
}

void set_relation(ObjectStore& store, const Standing& standing) {
  const std::string& first = std::min(standing.faction, standing.other);
  const std::string& second = std::max(standing.faction, standing.other);
  for_each_sharing(store, [&](ObjectStore& each) { each.society.relations[first][second] = standing.relation; });
}

std::vector<Standing> list_relations(const ObjectStore& store) {
  std::vector<Standing> all;
  for (const auto& [faction, others] : store.society.relations) {
    for (const auto& [other, relation] : others) all.push_back({faction, other, relation});
  }
  return all;
}

std::optional<Relation> relation_called(std::string_view word) {
  if (word == "enemy") return Relation::Enemy;
  if (word == "ally") return Relation::Ally;
  return word == "neutral" ? std::optional(Relation::Neutral) : std::nullopt;
}

bool counts_as(const ObjectStore& store, Slot slot, Slot other, std::string_view word) {
  const Profile& theirs = store.profile(other);
  if (theirs.has_tag(word) || theirs.faction == word) return true;
  const std::optional<Relation> relation = relation_called(word);
  if (!relation) return false;
  const std::string& own = store.profile(slot).faction;
  return !own.empty() && relation_between(store, own, theirs.faction) == relation;
}

}  // namespace npc::objects
