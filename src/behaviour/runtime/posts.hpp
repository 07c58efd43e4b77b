// An agent's post is where it left its own orders, and the way that it faced there. A leash counts from it, and one
// that stood there goes back to it.
#pragma once

#include "behaviour/runtime/agent_store.hpp"

namespace npc::behaviour {

/// What its post would be if it were interrupted now. That is still the old one while it is on its way back.
Post post_of(Actor actor);
/// Call when it has taken up an order that was set aside. One that is to stand turns back, or walks back.
void take_up_post(Actor actor, bool was_reacting);
/// Sets off for the post if it owes that walk, still has nothing to do but stand, and has nobody to flee there.
void walk_back_if_owed(Actor actor);
/// Call before a task is told how a trip came out. Returns whether the trip was the walk back to the post, which the
/// task did not ask for and must not be told of.
bool note_trip_end(Actor actor, WalkState outcome);
/// For one that the game has put somewhere else for good.
void forget_posts(Actor actor);
/// Has its containers look at whether it is still where they put it.
void note_jump(Actor actor);
/// Where the leash of the current task, a chase, counts from.
Vec tie_leash(TaskContext self);

}  // namespace npc::behaviour
