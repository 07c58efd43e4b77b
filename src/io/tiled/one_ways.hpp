// The properties by which tiles close some of their sides to those who would come in.
#pragma once

#include "io/tiled/model.hpp"

#include <bitset>
#include <string_view>

namespace npc::io::tiled {

/// Up, right, down and left. Side `i` of a cell runs from its corner `i` to the next, clockwise from the lowest x and
/// y.
using Sides = std::bitset<4>;

struct OneWayMarks {
  Sides closed{};
  std::string_view unclear{};  ///< The name of a property that is meant to close a side, and names none.
};

OneWayMarks one_way_marks(const Tile& tile);
/// Where the sides of a tile lie once it is drawn in a cell with its flips.
Sides flipped(Sides sides, Gid gid, const Grid& grid);

}  // namespace npc::io::tiled
