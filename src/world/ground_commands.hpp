// What the World's calls about obstacles and links share with its other calls, and with snapshots.
#pragma once

#include "world/world_state.hpp"

namespace npc::world {

void validate_obstacle(const ObstacleDef& def, Up up, base::Validator& valid);
/// All but whether its ends are on the map.
void validate_link(const LinkDef& def, base::Validator& valid);

/// Call after anything that may have started or ended a crossing.
void conclude_crossings(rules::Cast& cast);

}  // namespace npc::world
