// Which heights of body a bake makes floors for. Each costs as much as the first, so only those are made at which the
// level's own ceilings make a difference.
#pragma once

#include "bake/poly_mesh.hpp"

#include <optional>
#include <set>

namespace npc::bake {

/// The least headroom that any floor has, of those with at least this much. All are in voxels.
std::optional<int> next_ceiling(const Ceilings& ceilings, int least);

/// Metres: the tallest body that fits under so many voxels.
float tallest_under(int headroom, float voxel_height);

/// The headroom which, added to those that are `served`, would give the most floor to the most heights of body.
std::optional<int> best_headroom_to_add(const Ceilings& ceilings, const std::set<int>& served, float voxel_height);

}  // namespace npc::bake
