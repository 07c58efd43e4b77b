// Factions, and the words by which one agent knows another.
#pragma once

#include "objects/object_store.hpp"

namespace npc::objects {

/// An empty name is no faction, which is neutral to all.
Relation relation_between(const ObjectStore& store, std::string_view faction, std::string_view other);
void set_relation(ObjectStore& store, const Standing& standing);
std::vector<Standing> list_relations(const ObjectStore& store);

/// The relation that a word such as "enemy" stands for.
std::optional<Relation> relation_called(std::string_view word);
/// Whether a word is one of the other's tags, its faction, or how that stands to the agent's. To an agent with no
/// faction, "enemy" is only a tag.
bool counts_as(const ObjectStore& store, Slot slot, Slot other, std::string_view word);
/// The same, or its name.
inline bool answers_to(const ObjectStore& store, Slot slot, Slot other, std::string_view word) {
  return store.profile(other).name == word || counts_as(store, slot, other, word);
}

}  // namespace npc::objects
