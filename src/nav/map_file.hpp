// A map file holds the definition that a map was made from, so it does not depend on how maps are built or searched.
// docs/map-files.md describes the format.
#pragma once

#include <npc/map.hpp>

#include <cstdint>
#include <vector>

namespace npc::nav {

// For definitions that have been checked.
std::vector<std::uint8_t> map_file_of(Up open_plane);
std::vector<std::uint8_t> map_file_of(const TileMapDef& def);
std::vector<std::uint8_t> map_file_of(const ShapeMapDef& def);
std::vector<std::uint8_t> map_file_of(const SurfaceDef& def);

}  // namespace npc::nav
