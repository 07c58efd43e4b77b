// What matters of a Tiled map, with its tilesets and templates resolved. Lengths are pixels.
#pragma once

#include "io/tiled/element.hpp"

#include <glm/vec2.hpp>

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace npc::io::tiled {

/// A global tile id, with its flips in the top bits. Zero is no tile.
using Gid = std::uint32_t;

inline constexpr Gid flipped_across = 1U << 31U;
inline constexpr Gid flipped_down = 1U << 30U;
inline constexpr Gid flipped_diagonally = 1U << 29U;
inline constexpr Gid id_bits = (1U << 28U) - 1;  ///< The bit between is for hexagons, but lingers on converted maps.

std::optional<Gid> gid_in(std::string_view text);

/// Exactly `count` cells from the text of `holder`, which is `data` or one of its chunks. Empty after an error.
std::vector<Gid> decode_cells(const Element& data, const Element& holder, std::size_t count, Problems& problems);

using Pair = glm::vec<2, double, glm::packed_highp>;

struct Tile;
struct Tileset;

/// What a global tile id stands for.
struct TileUse {
  Gid gid = 0;
  const Tileset* tileset = nullptr;
  const Tile* tile = nullptr;  ///< Null if the tileset has nothing to say about it.
};

enum class Shape : std::uint8_t { Rectangle, Ellipse, Capsule, Point, Polygon, Polyline, Text, Tile };

struct Object {
  Origin origin{};
  std::int64_t id = 0;
  std::string_view name{};
  std::string_view class_name{};
  Shape shape = Shape::Rectangle;
  Pair position{0, 0};
  Pair size{0, 0};
  double rotation = 0;                        ///< Degrees clockwise, about `position`.
  const std::vector<Pair>* points = nullptr;  ///< Of a polygon or polyline, from `position`.
  TileUse use{};
  const Element* properties = nullptr;
  const Object* from_template = nullptr;
  bool has_own_class = false;  ///< Or its template's. Otherwise it has its tile's.
};

struct Tile {
  std::string_view class_name{};
  Pair size{0, 0};
  const Element* properties = nullptr;
  const Element* old_properties = nullptr;  ///< Before Tiled 1.1 its group of shapes could have some. Its own win.
  std::vector<Object> shapes{};             ///< From the collision editor.
};

/// How tiles lie on the screen.
struct Grid {
  bool is_isometric = false;
  Pair cell{1, 1};
};

struct Tileset {
  Pair tile_size{0, 0};
  Pair offset{0, 0};
  std::optional<Pair> anchor{};  ///< Of tile objects, from (0, 0) at their top left to (1, 1).
  bool fills_cell = false;       ///< On a tile layer, tiles are scaled to the map's grid.
  bool keeps_aspect = false;
  Grid shape_grid{};  ///< What the collision shapes were drawn on.
  std::map<Gid, Tile> tiles{};
  std::string unreadable{};  ///< Why its file could not be read. That matters only if its tiles are used.
  Origin origin{};
  mutable bool is_used = false;  ///< Set by `look_up`.
};

/// By the global id of their first tile.
using Tilesets = std::map<Gid, const Tileset*>;

/// A rectangle of cells.
struct CellBox {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  [[nodiscard]] std::size_t count() const { return static_cast<std::size_t>(width) * static_cast<std::size_t>(height); }
};

struct Chunk {
  CellBox box{};
  std::vector<Gid> cells{};  ///< Row by row.
};

struct Layer {
  enum class Type : std::uint8_t { Tiles, Objects, Group, Image };

  Type type = Type::Tiles;
  Origin origin{};
  std::string_view name{};
  std::string_view class_name{};
  const Layer* group = nullptr;
  Pair offset{0, 0};  ///< On the screen, with those of its groups.
  const Element* properties = nullptr;
  bool is_ignored = false;  ///< It gives neither walls nor things.
  std::vector<Chunk> chunks{};
  std::vector<Object> objects{};
};

/// Its parts point into each other, so it is never copied.
struct Model {
  Origin origin{};
  Grid grid{};
  CellBox bounds{};
  Tilesets tilesets{};
  std::deque<Layer> layers{};

  std::deque<Element> files{};
  std::deque<Tileset> all_tilesets{};
  std::deque<Object> templates{};
  std::deque<std::vector<Pair>> point_lists{};
};

TileUse look_up(const Tilesets& tilesets, Gid gid);

/// Its own lists of properties and its template's, each overriding those after it. Some may be null.
std::vector<const Element*> own_properties(const Object& object);

}  // namespace npc::io::tiled
