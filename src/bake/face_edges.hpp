// The edges of a level's faces. Edge 3 * f + i runs from corner i of face f to the next.
#pragma once

#include "bake/binned_level.hpp"

#include <algorithm>
#include <numeric>

namespace npc::bake {

inline Vec3 edge_start(std::span<const Face> faces, std::uint32_t edge) { return faces[edge / 3].corners[edge % 3]; }
inline Vec3 edge_end(std::span<const Face> faces, std::uint32_t edge) {
  return faces[edge / 3].corners[(edge + 1) % 3];
}

/// Visits each set of edges that lie on each other. Exporters split vertices along creases, so this goes by position.
template <class Visit>
void for_each_edge_group(std::span<const Face> faces, Visit visit) {
  const auto ends_of = [&](std::uint32_t edge) {
    const Vec3 a = edge_start(faces, edge);
    const Vec3 b = edge_end(faces, edge);
    return std::min(std::array{a.x, a.y, a.z, b.x, b.y, b.z}, std::array{b.x, b.y, b.z, a.x, a.y, a.z});
  };
  std::vector<std::uint32_t> edges(3 * faces.size());
  std::iota(edges.begin(), edges.end(), 0);
  std::ranges::sort(edges, {}, ends_of);
  for (std::size_t first = 0, end = 0; first < edges.size(); first = end) {
    while (end < edges.size() && ends_of(edges[end]) == ends_of(edges[first])) ++end;
    visit(std::span<const std::uint32_t>(edges).subspan(first, end - first));
  }
}

}  // namespace npc::bake
