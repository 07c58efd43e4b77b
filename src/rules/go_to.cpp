#include "rules/pursuit.hpp"

namespace npc::rules {
namespace {

// A goal that moves by less than this share of the distance to it is still the same trip.
constexpr double same_trip_share = 0.1;

/// A search that has begun is left to finish, or a goal that moves in every frame would never get a route.
void plan_for_moved_goal(Actor actor) {
  actor.trip().goal_has_moved = actor.crowd().planner.suspended() == actor.slot;
  if (actor.trip().goal_has_moved) {
    actor.cast.decide_at[actor.slot] = 0;
  } else {
    aim_trip(actor.crowd(), actor.slot, actor.trip().errand.goal);
  }
}

}  // namespace

void validate(Actor actor, const GoTo& order, base::Validator& valid) {
  validate_target(actor, "GoTo::target", order.target, Aim::Anything, valid);
  valid.metres("GoTo::stop_within", order.stop_within);
}

Ending take_up(Actor actor, GoToTask& task) {
  actor.trip().goal_has_moved = false;
  return approach(actor, task.order.target, task.order.stop_within, task.order.run);
}

bool amend(Actor actor, GoToTask& task, const GoTo& order) {
  const auto* point = order.target.get_if<Point>();
  crowd::Errand& errand = actor.trip().errand;
  if (point == nullptr || task.order.target.get_if<Point>() == nullptr || actor.trip().state != WalkState::OnWay)
    return false;
  const base::Spot goal = base::spot_of(*point, actor.cast.up);
  const double moved = distance(goal.ground, errand.goal.ground);
  const bool changes_floor = actor.crowd().has_floors() &&
                             std::abs(goal.height.value_or(0) - errand.goal.height.value_or(0)) > nav::storey_tolerance;
  if (changes_floor || moved > same_trip_share * distance(actor.body().position, goal.ground)) return false;
  task.order = order;
  errand = {goal, order.stop_within};
  refit(actor, task);
  plan_for_moved_goal(actor);
  return true;
}

Ending decide(Actor actor, GoToTask& task) {
  if (actor.trip().goal_has_moved) plan_for_moved_goal(actor);
  return keep_approaching(actor, task.order.target, task.order.stop_within);
}

Ending conclude(Actor actor, GoToTask& task, WalkState outcome) {
  if (actor.trip().goal_has_moved) return take_up(actor, task);
  actor.cast.report(actor.slot, outcome, task.order.target);
  return outcome == WalkState::Arrived ? Ending::Over : Ending::GoesOn;
}

void refit(Actor actor, GoToTask& task) {
  set_pace(actor.crowd(), actor.slot, actor.cast.pace(actor.slot, task.order.run));
}

}  // namespace npc::rules
