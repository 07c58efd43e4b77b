#include "rules/rule.hpp"

#include <npc/limits.hpp>

namespace npc::rules {

void validate(Actor actor, const Move& order, base::Validator& valid) {
  valid.direction("Move::direction", order.direction).metres("Move::distance", order.distance);
  if (is_zero(base::spot_of(order.direction, actor.cast.up).ground)) {
    valid.fail(ErrorCode::InvalidArgument, "Move::direction has no length along the ground; give it some");
  }
}

MoveTask task_for(Actor actor, const Move& order) {
  const Vec direction = base::spot_of(order.direction, actor.cast.up).ground;
  const Vec goal = nearest_in(base::box_round({}, limits::coordinate),
                              actor.body().position + direction / length(direction) * order.distance);
  // It stays on the floor that leads that way, up or down.
  nav::Place end = place_of(actor.crowd(), actor.slot);
  if (actor.crowd().has_floors() && end.triangle != none) end = place_along(*actor.crowd().mesh, end, goal);
  return {order, {goal, height_or(actor.crowd().mesh, end, actor.body().height)}};
}

Ending take_up(Actor actor, MoveTask& task) {
  start_trip(actor.crowd(), actor.slot, {.goal = task.goal}, actor.cast.pace(actor.slot, task.order.run));
  return Ending::GoesOn;
}

Ending conclude(Actor actor, MoveTask& task, WalkState outcome) {
  actor.cast.report(actor.slot, outcome, Point(actor.cast.vector_at(task.goal)));
  return outcome == WalkState::Arrived ? Ending::Over : Ending::GoesOn;
}

void refit(Actor actor, MoveTask& task) {
  set_pace(actor.crowd(), actor.slot, actor.cast.pace(actor.slot, task.order.run));
}

}  // namespace npc::rules
