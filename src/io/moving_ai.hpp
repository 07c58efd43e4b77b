#pragma once

#include "io/scene/problems.hpp"

#include <npc/map.hpp>

#include <optional>
#include <string_view>

namespace npc::io {

/// `parse_moving_ai` for the loaders, which list problems. Gives nothing if it has reported an error.
std::optional<TileMapDef> read_moving_ai_text(std::string_view bytes, const Origin& file, Problems& problems);

}  // namespace npc::io
