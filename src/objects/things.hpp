// Agents, doors, zones, items, spots, links and obstacles alike, by `Target`: what they are called, and where they are.
#pragma once

#include "objects/object_store.hpp"

namespace npc::objects {

/// Null if the target is no id, or the id of something in this world. Otherwise what is wrong with it.
const char* fault_of(const ObjectStore& store, const Target& thing);
/// Empty unless the target is the id of something in this world.
std::string name_of(const ObjectStore& store, const Target& thing);
/// For something in this world.
void set_name(ObjectStore& store, const Target& thing, std::string_view name);
/// Kind by kind, and oldest first.
std::vector<Target> find_named(const ObjectStore& store, const std::string& name);
/// Null if there is none of that name.
const Place* find_place(const ObjectStore& store, std::string_view name);
/// Builds the index of names for a store that has been read from a snapshot.
void index_names(ObjectStore& store);

/// Where the point or thing is now, unless it has been removed. For a zone that is its middle, and for a link its
/// start.
std::optional<base::Location> position_of(const ObjectStore& store, const Target& target);

}  // namespace npc::objects
