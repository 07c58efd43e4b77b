// A map file holds the definition that a map was made from, so it does not depend on how maps are built or searched.
// docs/map-files.md describes the format.
#pragma once

#include "schema/maps.hpp"

#include <cstdint>
#include <vector>

namespace npc::nav {

// For definitions that have been checked.
std::vector<std::uint8_t> map_file_of(const schema::MapDef& def);
/// Snapshots name their map by this, so it never changes: it is the hash of the map's file in format 1.
std::uint64_t map_hash_of(const schema::MapDef& def);

}  // namespace npc::nav
