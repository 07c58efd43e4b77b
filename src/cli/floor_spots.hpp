#pragma once

#include <npc/map.hpp>

#include <cstddef>
#include <vector>

namespace npc::cli {

/// The middle of each square metre that is on a floor, at the floor's height. Of a vast floor only some are listed,
/// though far more than `wanted`. An open plane gives a square round the origin.
std::vector<Vec3> floor_spots(const Map& map, std::size_t wanted);

}  // namespace npc::cli
