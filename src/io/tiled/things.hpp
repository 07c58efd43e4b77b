// Turns a map's objects into what a scene file would have said about them.
#pragma once

#include "io/scene/level.hpp"
#include "io/tiled/model.hpp"

namespace npc::io::tiled {

/// For `Level::things`.
Node things_of(const Model& model, const LevelSource& source, Problems& problems);

}  // namespace npc::io::tiled
