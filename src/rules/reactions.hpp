#pragma once

#include "rules/rule.hpp"

namespace npc::rules {

void validate_reactions(Actor actor, std::span<const Reaction> reactions, base::Validator& valid);
void set_reactions(Actor actor, const std::vector<Reaction>& reactions);

/// Fires the reactions to the events that have been raised. Those that this raises in turn wait for the next step,
/// so reactions that set each other off cannot hang it.
void react(Cast& cast);

}  // namespace npc::rules
