// The walkable map. One map serves every body size.
#pragma once

#include <npc/export.hpp>
#include <npc/geometry.hpp>
#include <npc/result.hpp>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace npc {

namespace detail {
struct MapData;
struct MapAccess;
}  // namespace detail

/// The walkable ground is the floors less the walls and low walls. Any of them may overlap.
struct ShapeMapDef {
  std::vector<Polygon> floors{};
  std::vector<Polygon> walls{};      ///< Stop feet and sight, as does the edge of the floor.
  std::vector<Polygon> low_walls{};  ///< Stop feet only: water, pits, fences.
  Up up = Up::Z;
  float elevation = 0;  ///< Metres: the height of the floor.
};

/// Tile (x, y) spans x..x+1, y..y+1, times `tile_size`.
struct TileMapDef {
  int width = 0;                        ///< Tiles.
  int height = 0;                       ///< Tiles.
  float tile_size = 1;                  ///< Metres.
  std::vector<std::uint8_t> blocked{};  ///< Row by row: 0 free, 1 wall, 2 low wall.
  Up up = Up::Z;
  float elevation = 0;  ///< Metres: the height of the floor.
};

/// How to read ASCII art. Each line is a row of tiles, and the first is y = 0.
struct AsciiLegend {
  std::string floor = ". ";
  std::string wall = "#";
  std::string low_wall = "~";
  float tile_size = 1;  ///< Metres.
  Up up = Up::Z;
  float elevation = 0;  ///< Metres: the height of the floor.
};

/// What `Map::random_point` looks for.
struct RandomPointQuery {
  Point from{};            ///< The point found can be walked to from here.
  float within = -1;       ///< Metres from `from`; -1 is anywhere on the map.
  float radius = 0.35F;    ///< Metres: the body that must get there.
  std::uint64_t seed = 0;  ///< The same seed gives the same point.
};

/// A rectangle in ground coordinates.
struct Bounds {
  Vec2 low{0, 0};
  Vec2 high{0, 0};
};

/// A piece of the ground, for drawing. Its corners are the game's own vectors.
struct MapTriangle {
  Vec3 a{0, 0, 0};
  Vec3 b{0, 0, 0};
  Vec3 c{0, 0, 0};
  bool low_wall = false;  ///< Otherwise it is floor.
};

/// Immutable and cheap to copy. Worlds and threads can share one.
class NPC_API Map {
 public:
  /// An open plane with no walls.
  Map() = default;

  [[nodiscard]] static Result<Map> from_shapes(const ShapeMapDef& def);
  [[nodiscard]] static Result<Map> from_tiles(const TileMapDef& def);
  /// Blank lines before and after the art, and the indent that all its lines share, are ignored.
  /// Short lines end in wall.
  [[nodiscard]] static Result<Map> from_ascii(std::string_view art, const AsciiLegend& legend = {});
  [[nodiscard]] static Map open_plane(Up up);

  [[nodiscard]] bool is_open_plane() const;
  [[nodiscard]] Up up() const;
  /// The box round the floor. On an open plane, the limit of coordinates.
  [[nodiscard]] Bounds bounds() const;
  /// Square metres of floor.
  [[nodiscard]] double walkable_area() const;
  /// The floor and the low walls. How they are cut up may change between releases.
  [[nodiscard]] std::vector<MapTriangle> triangles() const;

  /// The nearest place where a body of this radius fits, however far that is.
  [[nodiscard]] Result<Vec3> nearest_point(Point point, float radius = 0) const;
  [[nodiscard]] Result<Vec3> random_point(const RandomPointQuery& query) const;
  /// Whether no wall stands between two points. Low walls do not count.
  [[nodiscard]] Result<bool> line_of_sight(Point from, Point to) const;

 private:
  friend struct detail::MapAccess;
  std::shared_ptr<const detail::MapData> data_;
};

}  // namespace npc
