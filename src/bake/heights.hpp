// Voxels give a floor's height only roughly, and always too high. This looks it up on the level's own faces.
#pragma once

#include "bake/scenery.hpp"

#include <vector>

namespace npc::bake {

class TrueHeights {
 public:
  TrueHeights(const Scenery& scenery, const TileContents& tile);

  /// For the top of a floor voxel, measured from the grid's origin.
  [[nodiscard]] float under(Vec3 point) const;

 private:
  const Grid& grid_;
  std::vector<const Face*> floors_;
};

}  // namespace npc::bake
