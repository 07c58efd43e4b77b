// A whole path at once, for the public calls that ask for one.
#pragma once

#include "nav/journey.hpp"

#include <npc/pathfinder.hpp>

namespace npc::nav {

/// It keeps its memory between uses.
class PathQuery {
 public:
  /// `mesh` is that of `map`, perhaps with obstacles, or null on a bare open plane.
  Result<Path> find(std::string_view call, const Map& map, const Mesh* mesh, Point from, Point to, float radius,
                    std::span<const TerrainRule> terrain);

 private:
  Fitter fitter_;
  Journey journey_;
};

}  // namespace npc::nav
