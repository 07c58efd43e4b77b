// Polygons in three dimensions, to chunks that do not overlap themselves.
#pragma once

#include "nav/layout.hpp"

namespace npc::nav {

/// The definition must have been checked. Nothing if it is past the limits.
std::optional<Layout> surface_layout(const SurfaceDef& def);

}  // namespace npc::nav
