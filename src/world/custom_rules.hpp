#pragma once

#include "world/world_state.hpp"

namespace npc::world {

/// Calls the game's rule for each custom frame that is awake, slot by slot and outermost first.
void run_custom_rules(detail::WorldState& state, const World& world);

}  // namespace npc::world
