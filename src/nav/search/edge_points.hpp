// The points on a mesh's edges between which the coarse search goes, and for which a guide knows costs.
#pragma once

#include "nav/mesh.hpp"

namespace npc::nav {

/// Cuts an edge into equal parts, with a point in the middle of each. Its twin has the same points, backwards.
struct EdgePoints {
  static constexpr std::uint32_t most = 4;

  Vec first;
  Vec stride;
  std::uint32_t count = 1;

  EdgePoints(const Mesh& mesh, EdgeId edge) {
    // The metres of an edge that gets two points, three and four. More would cost time, and gain under 1%.
    constexpr std::array lengths{6.0, 12.0, 18.0};
    constexpr std::array<double, most> shares{1.0, 1.0 / 2, 1.0 / 3, 1.0 / 4};
    const Segment portal = mesh.segment(edge);
    for (const double metres : lengths) count += length_squared(portal.to - portal.from) >= metres * metres ? 1U : 0U;
    stride = (portal.to - portal.from) * shares[count - 1];
    first = portal.from + stride / 2;
  }

  [[nodiscard]] Vec operator[](std::uint32_t index) const { return first + stride * index; }
};

}  // namespace npc::nav
