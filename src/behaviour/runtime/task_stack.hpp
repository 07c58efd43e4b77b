// Checking, starting, ending and interrupting orders. An order is validated before it is given.
#pragma once

#include "base/validate.hpp"
#include "behaviour/runtime/agent_store.hpp"
#include "behaviour/runtime/named_targets.hpp"

namespace npc::behaviour {

/// The outermost order of a stack.
inline Order order_as_given(const Task& task, std::span<const Task> parents) {
  return (parents.empty() ? task : parents[0])->order();
}
/// Whether the order inside the first `depth` parents is exactly this one.
bool carries_out(const Mind& mind, std::size_t depth, const Order& order);
/// Whether the agent is carrying out exactly this order now.
bool is_live(Actor actor, const Order& order);
/// Brings `AgentStore::behaviours` up to date with the agent's stack.
void note_behaviour(Actor actor);
/// The index of the step that is under way, or -1 if the task is not a routine's.
int routine_step_of(const Task& task);
/// The steps that it has yet to start, which for a looped one are all. Empty if the task is not a routine's.
std::span<const Order> steps_ahead(const Task& task);
bool is_muted_routine(const Task& task);

/// Whether the current task is a reaction's, and there is no custom rule to say what becomes of it.
bool is_in_plain_reaction(Actor actor);

/// Replaces everything, orders that were set aside included. `map` is as in `Cause`.
void give_order(Actor actor, const Order& order, std::string_view map = {});
void interrupt(Actor actor, const Order& order, int reaction_priority = not_a_reaction, Cause cause = {});
/// Drops what is inside the first `depth` parents for this order, or amends it where that is enough.
void replace_from(Actor actor, std::size_t depth, const Order& order);

/// Takes what a hook of the current task returned. If that has ended, the agent goes on to whatever comes next: its
/// parent's next child, the order that was set aside, or standing. The walk state then stays as the task left it.
void carry_on(Actor actor, Progress progress);
/// Ends the task inside the first `depth` parents, with all that is inside it.
void end_at(Actor actor, std::size_t depth, Progress progress);
/// Ends the current order, and resumes the latest that was set aside, or stands.
void end_order(Actor actor);
/// Makes a task current that has been under way before, with these steps to its tick or 0, and has it go on.
void take_up(Actor actor, Task task, Step steps_to_tick);
/// 0 if it has no tick to come.
Step steps_to_tick(Actor actor);
/// Has the agent's containers judge again what it should be doing.
void review_containers(Actor actor);
/// The innermost that does more than wrap one order, as `Until` and the lookup of a name do. Null if none.
const Task* container_within(std::span<const Task> parents);

/// How many orders lie under the agent's latest interruption of that name, if it has one.
std::optional<std::size_t> find_interruption(const Agenda& agenda, std::string_view name);
/// Drops the order that has so many under it, or ends it if it is the current one.
void end_interruption(Actor actor, std::size_t level);
/// Sets the current order aside, once that has had its `on_suspend`. Then it takes all but the interruption of that
/// name off the stack, and returns them.
base::ShortList<Suspended> single_out(Actor actor, std::string_view name);
/// For an agent that has no current order: takes up the latest that was set aside.
void resume_orders(Actor actor);
/// See `World::finish`.
void finish(Actor actor, Behaviour behaviour, Outcome outcome);

// order_checks.cpp checks an order of any kind, with all the orders inside it.

void validate_order(TaskContext self, const Order& order, base::Validator& valid);
/// For an order that starts at once, so that a name or a fact which nothing has is known already.
void validate_order_now(TaskContext self, const Order& order, base::Validator& valid, std::string_view map = {});
/// Only what the tables cannot say, for an order that has passed those.
void validate_in_world(TaskContext self, const Order& order, base::Validator& valid);

}  // namespace npc::behaviour
