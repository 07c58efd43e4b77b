// On a ramp or a hill, one chunk's floor may be partly within an obstacle's heights and partly above or below them.
#pragma once

#include "nav/layout.hpp"

namespace npc::nav {

/// The floor of a surface's chunk, within a box, that is below `bottom` or above `top`. It comes as convex,
/// anticlockwise pieces, which overlap a little so that rounding opens no cracks between them.
std::vector<std::vector<LatticePoint>> floor_beyond_heights(const Layout& layout, ChunkId chunk, Box box, float bottom,
                                                            float top);

}  // namespace npc::nav
