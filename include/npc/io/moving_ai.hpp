// Grid maps in the text format of the Moving AI pathfinding benchmarks. Part of npc::io.
#pragma once

#include <npc/export.hpp>
#include <npc/map.hpp>
#include <npc/result.hpp>

#include <filesystem>
#include <string_view>

namespace npc::io {

/// Reads a .map file into tiles for `Map::from_tiles`. The file's first row is y = 0.
/// `.`, `G` and `S` are floor; `@`, `O` and `T` are wall; `W` (water) is low wall. Errors name the file and line.
[[nodiscard]] NPC_IO_API Result<TileMapDef> read_moving_ai(const std::filesystem::path& path);

/// The same, from a file's contents. `name` stands for the file in errors.
[[nodiscard]] NPC_IO_API Result<TileMapDef> parse_moving_ai(std::string_view text, std::string_view name = "<memory>");

}  // namespace npc::io
