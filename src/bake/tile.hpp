// Bakes one tile.
#pragma once

#include "bake/patchwork.hpp"

namespace npc::bake {

/// Adds the tile's floor to `work`.
Result<void> bake_tile(const Scenery& scenery, const TileContents& contents, glm::ivec2 tile, Patchwork& work);

}  // namespace npc::bake
