// Kinds of ground: where a map has them, and what they mean to an agent.
#pragma once

#include "io/scene/reader.hpp"

#include <npc/map.hpp>

#include <vector>

namespace npc::io {

std::vector<TerrainPatch> read_terrain_patches(Reader& reader, const Node& list);

/// Lays the table's rules over those that are there, kind by kind.
void read_terrain_rules(Reader& reader, const Node& table, std::vector<TerrainRule>& rules);

/// Tells the reader which kinds the map has, so that it can warn of a misspelt rule.
void define_terrain_words(Reader& reader, const Map& map);

}  // namespace npc::io
