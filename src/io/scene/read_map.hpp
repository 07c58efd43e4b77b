// A scene's `[map]`, and its terrain.
#pragma once

#include "io/scene/level.hpp"
#include "io/scene/reader.hpp"

namespace npc::io {

std::optional<std::string> read_path(Reader& reader, const Node& node, std::string_view what);

/// `source` gives the scene's path, its kinds and the default options. Sets the reader's `up` and `tile_size`.
/// With no `map` the ground is an open plane. Gives nothing if there is no telling what the ground is.
std::optional<Level> read_map(Reader& reader, const Node* map, LevelSource source);

/// Reads the art as `Map::from_ascii` does, but says where each bad symbol is. Each mark becomes one of `places`.
std::optional<TileMapDef> read_ascii_map(Reader& reader, const Node& art, const Node* legend, const Node* marks,
                                         Node& places);

std::vector<TerrainPatch> read_terrain_patches(Reader& reader, const Node& list);
/// Lays the table's rules over those that are there, kind by kind.
std::vector<TerrainRule> read_terrain_rules(Reader& reader, const Node& table, std::string_view what,
                                            std::vector<TerrainRule> rules);
/// Tells the reader which kinds the map has, so that it can warn of a misspelt rule.
void define_terrain_words(Reader& reader, const Map& map);

}  // namespace npc::io
