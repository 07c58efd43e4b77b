// Finds the triangles that are wound back to front, and turns them over.
#pragma once

#include "bake/binned_level.hpp"

#include <span>

namespace npc::bake {

/// The floor that turning faces over has made.
struct TurnedFloor {
  double area = 0;      ///< Square metres.
  Vec3 place{0, 0, 0};  ///< A corner of it, from the grid's origin.
  /// Nothing shows which way up the level is, and the other way there would be a floor under the one that it has.
  bool may_be_roof = false;
  /// Nothing shows it either, and the other way its rooms would be solid, with the floor on top.
  bool may_be_block = false;
};

/// Only the first `loose` faces may turn: the rest are those of boxes.
TurnedFloor mend_winding(std::span<Face> faces, std::size_t loose, const Grid& grid);

}  // namespace npc::bake
