// The walkable map. One map serves every body size.
#pragma once

#include <npc/export.hpp>
#include <npc/geometry.hpp>
#include <npc/limits.hpp>
#include <npc/links.hpp>
#include <npc/result.hpp>
#include <npc/terrain.hpp>
#include <npc/tiles.hpp>

#include <array>
#include <cstdint>
#include <memory>
#include <span>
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
  std::vector<TerrainPatch> terrain{};
  std::vector<OneWayEdge> one_way{};
  float tile_size = 0;  ///< Metres. If not 0, tiles are laid over the shapes from the origin on, for grid agents.
};

/// Tile (x, y) spans x..x+1, y..y+1, times `tile_size`.
struct TileMapDef {
  int width = 0;                        ///< Tiles.
  int height = 0;                       ///< Tiles.
  float tile_size = 1;                  ///< Metres.
  std::vector<std::uint8_t> blocked{};  ///< Row by row: 0 free, 1 wall, 2 low wall.
  Up up = Up::Z;
  float elevation = 0;  ///< Metres: the height of the floor.
  std::vector<std::string> terrain_kinds{};
  /// Empty, or row by row: 0 for plain ground, 1 for the first of `terrain_kinds`, and so on.
  std::vector<std::uint8_t> terrain{};
  std::vector<OneWayEdge> one_way{};  ///< `ledge` makes one.
};

/// All the floors of a surface again, as bodies of another height find them. The fields are as in `SurfaceDef`.
struct FloorsForHeight {
  float headroom = 0;
  std::vector<Vec3> vertices{};
  std::vector<std::vector<std::uint32_t>> polygons{};
  std::vector<std::array<Vec3, 3>> detail{};
};

/// Floors in three dimensions, which may slope and lie above each other: a navigation mesh. Polygons are joined
/// wherever their sides run together, and every other side is a wall.
struct SurfaceDef {
  std::vector<Vec3> vertices{};                        ///< The game's own vectors.
  std::vector<std::vector<std::uint32_t>> polygons{};  ///< Indices into `vertices`, in either winding.
  Up up = Up::Z;
  /// Optional triangles that give the heights within polygons more exactly than their corners do.
  std::vector<std::array<Vec3, 3>> detail{};
  float step_height = 0.3F;  ///< Metres by which two sides may differ in height and still be joined: 0 to 0.7.
  std::vector<TerrainPatch> terrain{};
  /// Triangles that stop sight from either side, three indices to each. A bake gives all of the level's. With none,
  /// sight runs along the floor and ends at its edge.
  std::vector<Vec3> occluder_vertices{};
  std::vector<std::uint32_t> occluder_indices{};
  /// Metres by which the polygons already keep clear of walls: the agent radius that another tool has built them for.
  float shrunk_by = 0;
  float headroom = limits::body_height;  ///< Metres: the tallest body that has room on all of the polygons.
  /// A body walks on the floors with the least `headroom` that it fits, or failing that, those with the most.
  std::vector<FloorsForHeight> other_heights{};
  std::vector<LinkDef> links{};  ///< Every world on the map starts with these.
};

/// Characters that stand for floor with a kind of terrain.
struct TerrainSymbols {
  std::string kind{};
  std::string symbols{};
};

/// How to read ASCII art. Each line is a row of tiles, and the first is y = 0.
struct AsciiLegend {
  std::string floor = ". ";
  std::string wall = "#";
  std::string low_wall = "~";
  float tile_size = 1;  ///< Metres.
  Up up = Up::Z;
  float elevation = 0;                    ///< Metres: the height of the floor.
  std::vector<TerrainSymbols> terrain{};  ///< These go before the other meanings of their characters.
  /// Four characters for floor with a `ledge` towards +x, +y, -x and -y, unless they have another meaning above.
  std::string ledges = ">v<^";
};

/// What `Map::random_point` looks for.
struct RandomPointQuery {
  Point from{};            ///< The point found can be walked to from here.
  float within = -1;       ///< Metres from `from`; -1 is anywhere on the map.
  float radius = 0.35F;    ///< Metres: the body that must get there.
  std::uint64_t seed = 0;  ///< The same seed gives the same point.
};

/// A rectangle in ground coordinates.
struct Bounds {  // NOLINT(cppcoreguidelines-special-member-functions)
  Vec2 low{0, 0};
  Vec2 high{0, 0};

  // With this it is returned through memory, whatever a game's GLM_FORCE_* make of `Vec2`.
  constexpr ~Bounds() {}  // NOLINT(modernize-use-equals-default)
};

/// A piece of the ground, for drawing. Its corners are the game's own vectors.
struct MapTriangle {
  Vec3 a{0, 0, 0};
  Vec3 b{0, 0, 0};
  Vec3 c{0, 0, 0};
  bool low_wall = false;  ///< Otherwise it is floor.
  std::string terrain{};  ///< Its kind, or empty on plain ground.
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
  [[nodiscard]] static Result<Map> from_surface(const SurfaceDef& def);
  [[nodiscard]] static Map open_plane(Up up);
  /// One with tiles of this many metres, for grid agents.
  [[nodiscard]] static Result<Map> open_plane(Up up, float tile_size);

  /// The bytes of a map file, which every later release can load.
  [[nodiscard]] std::vector<std::uint8_t> save() const;
  [[nodiscard]] static Result<Map> load(std::span<const std::uint8_t> bytes);
  /// Whether the bytes start as those of a map file do.
  [[nodiscard]] static bool is_map_file(std::span<const std::uint8_t> bytes);

  [[nodiscard]] bool is_open_plane() const;
  [[nodiscard]] Up up() const;
  /// Metres. It is 0 if the map has no tiles.
  [[nodiscard]] float tile_size() const;
  /// Those in a row are joined into one.
  [[nodiscard]] std::vector<OneWayEdge> one_way_edges() const;
  /// The box round the floor. On an open plane, the limit of coordinates.
  [[nodiscard]] Bounds bounds() const;
  /// Square metres of floor.
  [[nodiscard]] double walkable_area() const;
  /// The floor and the low walls. How they are cut up may change between releases.
  [[nodiscard]] std::vector<MapTriangle> triangles() const;

  /// The nearest place where a body of this radius fits, however far that is.
  [[nodiscard]] Result<Vec3> nearest_point(Point point, float radius = 0) const;
  [[nodiscard]] Result<Vec3> random_point(const RandomPointQuery& query) const;
  /// Whether no wall stands between two points, along the floor. Low walls do not count. See also `World::cast_ray`.
  [[nodiscard]] Result<bool> line_of_sight(Point from, Point to) const;
  /// The kind of terrain at a point. It is empty on plain ground, and off the floor.
  [[nodiscard]] Result<std::string> terrain_at(Point point) const;

 private:
  friend struct detail::MapAccess;
  std::shared_ptr<const detail::MapData> data_;
};

}  // namespace npc
