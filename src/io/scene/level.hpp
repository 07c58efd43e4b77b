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
  bool is_in_realm = false;          ///< Then an object of the class `portal` is one.

  [[nodiscard]] Origin origin() const { return Origin::of_file(path); }
};

/// Where the tiles of an orthogonal Tiled map lie, in pixels from its origin.
struct TiledFrame {
  Vec2 tile{1, 1};
  Vec2 low{0, 0};
  Vec2 high{0, 0};
};

/// One map of a Tiled world.
struct PlacedMap {
  std::string path{};
  Vec2 position{0, 0};  ///< Of its origin, in pixels.
  Origin origin{};
};

struct Level {
  Map map{};
  /// A table with any of a scene's `places`, `routes`, `agents`, `doors`, `zones`, `items` and `spots`, and a realm's
  /// `portals`.
  Node things{};
  std::optional<TiledFrame> tiled{};
};

inline constexpr std::string_view map_formats = "a Tiled map (.tmx or .tmj), a Moving AI .map or an .npcmap";

/// Otherwise it may be a scene. The extension decides, and failing that the content.
bool is_map_file(std::string_view path, std::string_view bytes);

// Each gives nothing if it has reported an error. The first chooses among the formats.
std::optional<Level> read_level(const LevelSource& source, Problems& problems);
std::optional<TileMapDef> read_moving_ai_text(std::string_view bytes, const Origin& file, Problems& problems);

std::optional<Level> read_tiled_level(const LevelSource& source, Problems& problems);
/// The maps that a .world file lists.
std::vector<PlacedMap> read_tiled_world(const std::string& path, std::string_view bytes, Problems& problems);

// Terrain on a map of tiles, which has one kind for each whole tile.

/// The kind's value in `def.terrain`, which is made ready for it. `Map::from_tiles` refuses too many kinds.
std::uint8_t terrain_number(TileMapDef& def, const std::string& kind);

/// Marks the tiles whose middles are in each patch.
void paint_terrain(TileMapDef& def, std::span<const TerrainPatch> patches);

}  // namespace npc::io
