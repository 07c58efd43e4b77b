// Outlines to triangles, chunk by chunk.
#pragma once

#include "nav/effort.hpp"
#include "nav/mesh.hpp"

namespace npc::nav {

/// Appends a sheet whose triangles know their ground, their neighbours and their edges' widths. Strokes that belong
/// to no shape are the necks from `mesh.necks[first_neck]` on. False if the outlines are past the limits.
[[nodiscard]] bool add_sheet(Mesh& mesh, const Outlines& outlines, const ChunkGrid& grid, std::uint32_t first_neck,
                             Effort& effort);

}  // namespace npc::nav
