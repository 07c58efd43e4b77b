// Moving from tile to tile, and edges that can be crossed only one way.
#pragma once

#include <npc/export.hpp>
#include <npc/geometry.hpp>

#include <cstdint>

namespace npc {

/// How an agent gets about, under any order. Open.
enum class Movement : std::uint8_t {
  Free,   ///< At any angle.
  Grid4,  ///< From the middle of one tile to the middle of the next, along the axes.
  Grid8,  ///< The same, and diagonally.
  Axial,  ///< Freely, on routes that keep to the axes where there is room.
};

/// Tile (x, y) spans x..x+1, y..y+1, times the map's `tile_size`.
struct TileIndex {
  int x = 0;
  int y = 0;

  bool operator==(const TileIndex&) const = default;
};

/// A line that nobody walks across, except in one direction. It hides nothing. All are ground coordinates.
struct OneWayEdge {
  Vec2 from{0, 0};
  Vec2 to{0, 0};
  Vec2 direction{0, 1};  ///< Any vector that points to the side which agents may cross to.
};

/// The edge between a tile and its neighbour in a direction such as {0, 1}. Agents leave the tile by it, and cannot
/// come back.
[[nodiscard]] NPC_API OneWayEdge ledge(int x, int y, Point direction, float tile_size = 1);

}  // namespace npc
