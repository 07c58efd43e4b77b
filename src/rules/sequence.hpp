// What comes next for an agent: the next step of a routine, the order that was set aside, or standing.
#pragma once

#include "rules/rule.hpp"

namespace npc::rules {

/// Brings `Cast::behaviours` and `Cast::customised` up to date with the agent's mind.
void note_behaviour(Actor actor);
Order order_of(const Task& task);
Order order_of(const Frame& frame);
/// Nothing for an order that has none.
Target target_of(const Task& task);

/// Whether the order inside the first `depth` frames is exactly this one.
bool carries_out(const Mind& mind, std::size_t depth, const Order& order);
bool is_routine_step(const Mind& mind);

/// Begins an order inside the agent's present frames.
void start(Actor actor, const Order& order);
/// Drops what is inside the first `depth` frames for this order, or amends it where that is enough.
void replace_from(Actor actor, std::size_t depth, const Order& order);
/// Call before the task is replaced or set aside.
void put_task_aside(Actor actor);
void set_order_aside(Actor actor);
/// The task has run its course. If nothing but standing follows, the walk state stays as the task left it.
void move_on(Actor actor);
/// The custom rule in this frame has ended its order.
void leave_frame(Actor actor, std::size_t depth, bool failed);

}  // namespace npc::rules
