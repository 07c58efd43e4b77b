// Walls that come and go while the game runs. They belong to one world, and leave its map as it is.
#pragma once

#include <npc/geometry.hpp>
#include <npc/ids.hpp>

#include <cstdint>

namespace npc {

/// A box, a polygon or a circle.
struct ObstacleDef {
  /// Where it stands. With a height, it blocks floors from 1.5 m below that, where a body would hit its head, up to its
  /// own top. With none, it blocks every floor.
  Point position{};
  Polygon outline{};  ///< Measured from `position`. `box` makes one. Without it, the obstacle is a circle.
  float radius = 0;   ///< Metres, of the circle.
  float angle = 0;    ///< Radians by which the outline is turned, from the ground's first axis towards its second.
  float height = 1;   ///< Metres from `position` to its top.
  bool low = false;   ///< Stops feet, but not sight.
  std::uint64_t user_data = 0;
  std::string name{};
};

/// A copy of an obstacle.
struct Obstacle {
  ObstacleId id{};
  ObstacleDef definition{};
  Polygon footprint{};  ///< The ground that it covers, in ground coordinates. A circle is built as a polygon round it.
};

/// The values of `TileMapDef::blocked`.
enum class TileKind : std::uint8_t { Free, Wall, LowWall };

/// A tile that `World::set_tile` has made other than it is on the map.
struct ChangedTile {
  int x = 0;
  int y = 0;
  TileKind kind = TileKind::Free;
  Vec2 low{0, 0};  ///< Its corners, in ground coordinates.
  Vec2 high{0, 0};

  bool operator==(const ChangedTile&) const = default;
};

}  // namespace npc
