// The points on a mesh's edges between which the coarse search goes, and for which a guide knows costs.
#pragma once

#include "nav/mesh.hpp"
#include "/tmp/w/tune.hpp"

namespace npc::nav {

/// Cuts an edge into equal parts, with a point in the middle of each. Its twin has the same points, backwards.
struct EdgePoints {
  Vec first;
  Vec stride;
  std::uint32_t count = 1;

  EdgePoints(const Mesh& mesh, EdgeId edge) {
    const double spacing = TUNE(SP, 6);  // metres
    const double most = TUNE(MO, 4);
    const Segment portal = mesh.segment(edge);
    count = static_cast<std::uint32_t>(std::min(distance(portal.from, portal.to) / spacing + 1, most));
    stride = (portal.to - portal.from) / count;
    first = portal.from + stride / 2;
  }

  [[nodiscard]] Vec operator[](std::uint32_t index) const { return first + stride * index; }
};

}  // namespace npc::nav
