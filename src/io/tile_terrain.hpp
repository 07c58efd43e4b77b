// Terrain on a map of tiles, which has one kind for each whole tile.
#pragma once

#include <npc/map.hpp>

#include <cstdint>
#include <span>
#include <string>

namespace npc::io {

/// The kind's value in `def.terrain`, which is made ready for it. `Map::from_tiles` refuses too many kinds.
std::uint8_t terrain_number(TileMapDef& def, const std::string& kind);

/// Marks the tiles whose middles are in each patch.
void paint_terrain(TileMapDef& def, std::span<const TerrainPatch> patches);

}  // namespace npc::io
