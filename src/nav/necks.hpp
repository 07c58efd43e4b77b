// Finds the necks of a floor: the saddles of the distance to the walls.
//
// A neck joins two wall points, and the circle that has it as a diameter holds no other wall. These are the Gabriel
// edges of the walls. Within a region that necks enclose, the distance to the walls has one peak, so a body that fits
// at two places in a region can always get from one to the other. Only the necks can stop it.
#pragma once

#include "nav/effort.hpp"
#include "nav/mesh.hpp"

#include <vector>

namespace npc::nav {

struct FoundNeck {
  LatticePoint corner;
  LatticePoint foot;    ///< On the wall across from the corner.
  EdgeId split = none;  ///< That wall, if the foot lies between its ends.
  float width = 0;
};

/// Each neck that some body within the radius limit is too wide for, once. It stops if the effort is used up.
std::vector<FoundNeck> find_necks(const Mesh& mesh, Effort& effort);

}  // namespace npc::nav
