// A scene's `[map]`.
#pragma once

#include "io/scene/level.hpp"
#include "io/scene/reader.hpp"

#include <optional>

namespace npc::io {

/// `source` gives the scene's path, its kinds and the default options. Sets the reader's `up` and `tile_size`.
/// With no `map` the ground is an open plane. Gives nothing if there is no telling what the ground is.
std::optional<Level> read_map(Reader& reader, const Node* map, LevelSource source);

}  // namespace npc::io
