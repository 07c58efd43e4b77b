#pragma once

#include "nav/mesh.hpp"

#include <optional>
#include <span>

namespace npc::nav {

/// Nothing if the outlines are past the limits on corners, or packed too closely to build in reasonable time.
std::optional<Mesh> build_mesh(std::span<const Outlines> sheets);

}  // namespace npc::nav
