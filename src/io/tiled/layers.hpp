// Reads a map file: its grid, its layers and their cells.
#pragma once

#include "io/scene/level.hpp"
#include "io/tiled/model.hpp"

namespace npc::io::tiled {

/// The model is of no use if this reports an error.
void read_model(const LevelSource& source, Model& model, Problems& problems);

}  // namespace npc::io::tiled
