// Triangles run anticlockwise, so each lies to the left of its three half-edges.
#pragma once

#include <cstdint>

namespace npc::nav {

using TriangleId = std::uint32_t;
/// Four times the triangle plus the side, 0 to 2. Side k starts at the triangle's corner k.
using EdgeId = std::uint32_t;

inline constexpr std::uint32_t none = UINT32_MAX;

constexpr EdgeId edge_of(TriangleId triangle, std::uint32_t side) { return 4 * triangle + side; }
constexpr TriangleId triangle_of(EdgeId edge) { return edge / 4; }
constexpr std::uint32_t side_index(EdgeId edge) { return edge % 4; }
// Which side an edge is cannot be predicted, so these take no branch.
constexpr EdgeId next(EdgeId edge) { return edge + 1 - (edge & 2U) / 2 * 3; }
constexpr EdgeId previous(EdgeId edge) { return (edge & ~3U) | (0b01'00'10U >> 2 * side_index(edge) & 3U); }

/// Chooses which side a walk tries first. Walks that always try the same one can go round in circles.
class SideShuffler {
 public:
  constexpr std::uint32_t first_side() {
    state_ = state_ * 1664525U + 1013904223U;
    return (state_ >> 16U) % 3;
  }

 private:
  std::uint32_t state_ = 0;
};

}  // namespace npc::nav
