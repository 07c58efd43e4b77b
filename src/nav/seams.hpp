// Works out where the chunks of a surface meet, from the joints that cross their borders.
#pragma once

#include "nav/layout.hpp"

namespace npc::nav {

/// A joined side that lies along its chunk's border.
struct BorderJoint {
  std::uint32_t joint = 0;
  ChunkId chunk = 0;
  LatticePoint from;
  LatticePoint to;

  auto operator<=>(const BorderJoint&) const = default;
};

void add_seams(std::vector<BorderJoint> joints, std::span<Plot> plots, Effort& effort);

}  // namespace npc::nav
