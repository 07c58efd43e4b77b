// Keeps `Mesh::corners` up to date as chunks are replaced.
#pragma once

#include "nav/quilt.hpp"

namespace npc::nav {

/// Before the draft is sewn in. Adds the indices that fall out of use to `spare`.
void remove_corners(Mesh& mesh, const Draft& draft, std::vector<std::uint32_t>& spare);
/// Afterwards.
void add_corners(Mesh& mesh, const Draft& draft, std::vector<std::uint32_t>& spare);

}  // namespace npc::nav
