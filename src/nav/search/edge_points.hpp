// The points on a mesh's edges between which the coarse search goes, and for which a guide knows costs.
#pragma once

#include "nav/mesh.hpp"

namespace npc::nav {

/// Cuts an edge into equal parts, with a point in the middle of each. Its twin has the same points, backwards.
struct EdgePoints {
  static constexpr std::uint32_t most = 4;
  /// Metres. Half of this makes a long path cheaper by under 1%, and its search slower by a third.
  static constexpr double usual_spacing = 6;

  Vec first;
  Vec stride;
  std::uint32_t count = 1;

  /// There is a point for each `spacing` metres.
  EdgePoints(const Mesh& mesh, EdgeId edge, double spacing = usual_spacing) {
    constexpr std::array<double, most> shares{1.0, 1.0 / 2, 1.0 / 3, 1.0 / 4};
    const Segment portal = mesh.segment(edge);
    for (std::uint32_t more = 1; more < most; ++more)
      count += length_squared(portal.to - portal.from) >= base::squared(more * spacing) ? 1U : 0U;
    stride = (portal.to - portal.from) * shares[count - 1];
    first = portal.from + stride / 2;
  }

  [[nodiscard]] Vec operator[](std::uint32_t index) const { return first + stride * index; }
};

}  // namespace npc::nav
