#pragma once

#include "io/scene/problems.hpp"
#include "io/scene/stage.hpp"

namespace npc::io {

/// Warns of each waypoint or goal that the walls keep its agent from. Doors count as open, since they change.
void warn_of_unreachable_goals(const Stage& stage, Problems& problems);

}  // namespace npc::io
