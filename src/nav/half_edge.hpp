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
// Branchless, because the processor cannot predict which side an edge is.
constexpr EdgeId next(EdgeId edge) { return edge + 1 - (edge & 2U) / 2 * 3; }
constexpr EdgeId previous(EdgeId edge) { return (edge & ~3U) | (0b01'00'10U >> 2 * side_index(edge) & 3U); }

/// Picks the side that a stochastic walk tries first. A walk that always tries the same side can loop for ever.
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
