// A map drawn in the scene itself.
#pragma once

#include "io/scene/reader.hpp"

#include <npc/map.hpp>

#include <optional>

namespace npc::io {

struct AsciiMapKeys {
  const Node* art = nullptr;
  const Node* legend = nullptr;
  const Node* marks = nullptr;
};

/// Reads the art as `Map::from_ascii` does, but says where each bad symbol is. Each mark becomes one of `places`.
std::optional<TileMapDef> read_ascii_map(Reader& reader, const AsciiMapKeys& keys, Node& places);

}  // namespace npc::io
