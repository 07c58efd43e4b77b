// One body's decision for one step.
//
// Many bodies decide at once, on any threads. So a decision writes only what no other body reads meanwhile: its own
// manners, footing, facing, wish and coast. What the others see of it changes when it moves, and the rest is its
// `Aftermath`.
#pragma once

#include "crowd/surroundings.hpp"

#include <optional>

namespace npc::crowd {

/// `thinks` says whether it is the body's turn to look round, which one that collides does from `glance`.
Move decide(Crowd& crowd, Worker& worker, Slot slot, bool thinks, const Glance* glance);

/// For a body that coasts close to something: its move, unless it can go on as if nothing were there.
std::optional<Move> coast_with_care(Crowd& crowd, Worker& worker, Slot slot);

}  // namespace npc::crowd
