// Maps from the Tiled editor, in its XML and JSON formats.
#pragma once

#include "io/scene/level.hpp"

#include <optional>

namespace npc::io {

/// Gives nothing if it has reported an error.
std::optional<Level> read_tiled_level(const LevelSource& source, Problems& problems);

}  // namespace npc::io
