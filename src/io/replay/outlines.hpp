#pragma once

#include <npc/map.hpp>

#include <span>
#include <vector>

namespace npc::io {

/// The closed outlines of the floor, or of the low walls, to be filled by the non-zero rule. Drawing the triangles
/// themselves would show seams between them.
std::vector<Polygon> outlines_of(std::span<const MapTriangle> triangles, Up up, bool low_walls);

}  // namespace npc::io
