// Spacing. A body does not close right up to those in front who go its way. A crowd that is packed tight cannot move,
// and nobody can get through it; one with gaps stays fluid however deep it is.
#pragma once

#include "crowd/avoidance/neighbour_scan.hpp"

namespace npc::crowd {

/// The velocity nearest to the preferred one that keeps the body's gap. It takes on the speed of the one in front at
/// once, so a queue shuffles up together.
Vec kept_apart(const Crowd& crowd, Slot slot, const NeighbourSet& nearby, Vec preferred);

}  // namespace npc::crowd
