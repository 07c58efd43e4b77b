// A crowd refers to triangles, edges and bottlenecks by ids, which depend on the obstacles that came and went. Across a
// save or a rebuild they are kept as names that last: a chunk, and a place in one of that chunk's lists.
#pragma once

#include "crowd/crowd.hpp"

namespace npc::crowd {

/// For every such id in the crowd, in a fixed order.
void list_mesh_names(Crowd& crowd, std::vector<std::uint64_t>& names);
/// Sets those ids for the crowd's present mesh. False if the names are not those of its parts.
[[nodiscard]] bool apply_mesh_names(Crowd& crowd, std::span<const std::uint64_t> names);

}  // namespace npc::crowd
