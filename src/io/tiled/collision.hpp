// Finds what a map marks as collision, in any of the ways that games do.
#pragma once

#include "io/scene/level.hpp"
#include "io/tiled/model.hpp"
#include "io/tiled/walls.hpp"

namespace npc::io::tiled {

/// Notes each way that it used, and warns if there was none.
void find_collision(const Model& model, const LevelSource& source, Walls& walls, Problems& problems);

}  // namespace npc::io::tiled
