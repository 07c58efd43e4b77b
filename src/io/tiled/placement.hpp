// Where Tiled draws things, turned into ground coordinates, in which cell (x, y) spans x..x+1, y..y+1.
//
// An object's position is in map pixels. Its rotation, layers' offsets and tiles' images are in screen pixels, which
// differ from those on an isometric map.
#pragma once

#include "io/tiled/model.hpp"

#include <vector>

namespace npc::io::tiled {

struct Outline {
  std::vector<Pair> corners{};  ///< None for text, and one for a point.
  bool is_closed = false;       ///< Otherwise a point or a line.
};

/// A shift on the screen, such as a layer's offset.
Pair ground_of(const Grid& grid, Pair screen);

/// For a tile object, the ground that it stands on.
Outline outline_of(const Grid& grid, const Layer& layer, const Object& object);

/// One of the collision shapes of a tile object's tile.
Outline shape_on_object(const Grid& grid, const Layer& layer, const Object& object, const Object& shape);

/// One of the collision shapes of a tile in cell (0, 0).
Outline shape_on_cell(const Grid& grid, const TileUse& use, const Object& shape);

/// The middle of the box round it, which must have a corner.
Pair middle_of(const Outline& outline);

}  // namespace npc::io::tiled
