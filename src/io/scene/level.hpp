// A map file of any format, with the things that it places.
#pragma once

#include "io/scene/problems.hpp"

#include <npc/io/map_file.hpp>
#include <npc/map.hpp>

#include <cstdint>
#include <span>
#include <string>

namespace npc::io {

struct LevelSource {
  std::string path{};  ///< Names it in messages, and is what the files that it refers to are beside.
  std::string_view bytes{};
  MapOptions options{};
  std::vector<std::string> kinds{};  ///< The scene's kinds of agent. An object of such a class is an agent.

  [[nodiscard]] Origin origin() const { return Origin::of_file(path); }
};

struct Level {
  Map map{};
  Node
      things{};  ///< A table with any of a scene's `places`, `routes`, `agents`, `doors`, `zones`, `items` and `spots`.
};

inline constexpr std::string_view map_formats = "a Tiled map (.tmx or .tmj), a Moving AI .map or an .npcmap";

/// Otherwise it may be a scene. The extension decides, and failing that the content.
bool is_map_file(std::string_view path, std::string_view bytes);

// Each gives nothing if it has reported an error. The first chooses among the formats.
std::optional<Level> read_level(const LevelSource& source, Problems& problems);
std::optional<TileMapDef> read_moving_ai_text(std::string_view bytes, const Origin& file, Problems& problems);

std::optional<Level> read_tiled_level(const LevelSource& source, Problems& problems);

// Terrain on a map of tiles, which has one kind for each whole tile.

/// The kind's value in `def.terrain`, which is made ready for it. `Map::from_tiles` refuses too many kinds.
std::uint8_t terrain_number(TileMapDef& def, const std::string& kind);

/// Marks the tiles whose middles are in each patch.
void paint_terrain(TileMapDef& def, std::span<const TerrainPatch> patches);

}  // namespace npc::io
