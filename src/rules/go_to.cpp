#include "rules/pursuit.hpp"

namespace npc::rules {
namespace {

// A goal that moves by less than this share of the distance to it is still the same trip.
constexpr double same_trip_share = 0.1;

/// A search that has begun is left to finish, or a goal that moves in every frame would never get a route.
void plan_for_moved_goal(Actor actor, GoToTask& task) {
  task.goal_has_moved = actor.crowd().planner.suspended() == actor.slot;
  if (task.goal_has_moved) {
    actor.cast.decide_at[actor.slot] = 0;
  } else {
    aim_trip(actor.crowd(), actor.slot, actor.trip().errand.goal);
  }
}

}  // namespace

void validate(Actor actor, const GoTo& order, base::Validator& valid) {
  if (const auto* point = order.target.get_if<Point>()) {
    valid.position("GoTo::target", *point);
  } else if (const auto* leader = order.target.get_if<AgentId>()) {
    validate_leader(actor, *leader, valid);
  } else {
    valid.fail(ErrorCode::InvalidArgument, "GoTo::target is not set; give a point or an agent");
  }
  valid.metres("GoTo::stop_within", order.stop_within);
}

Ending take_up(Actor actor, GoToTask& task) {
  const GoTo& order = task.order;
  task.goal_has_moved = false;
  if (const auto* point = order.target.get_if<Point>()) {
    const crowd::Errand errand{base::spot_of(*point, actor.cast.up), order.stop_within};
    start_trip(actor.crowd(), actor.slot, errand, actor.cast.pace(actor.slot, order.run));
    return Ending::GoesOn;
  }
  const std::optional<Slot> leader = find_leader(actor, order.target);
  if (!leader) return Ending::Over;
  set_off_after(actor, *leader, order.stop_within, order.run);
  return Ending::GoesOn;
}

bool amend(Actor actor, GoToTask& task, const GoTo& order) {
  const auto* point = order.target.get_if<Point>();
  crowd::Errand& errand = actor.trip().errand;
  if (point == nullptr || errand.leader != none || actor.trip().state != WalkState::OnWay) return false;
  const base::Spot goal = base::spot_of(*point, actor.cast.up);
  const double moved = distance(goal.ground, errand.goal.ground);
  if (moved > same_trip_share * distance(actor.body().position, goal.ground)) return false;
  task.order = order;
  errand = {goal, order.stop_within};
  refit(actor, task);
  plan_for_moved_goal(actor, task);
  return true;
}

Ending decide(Actor actor, GoToTask& task) {
  if (task.goal_has_moved) plan_for_moved_goal(actor, task);
  if (task.order.target.get_if<AgentId>() == nullptr) return Ending::GoesOn;
  const std::optional<Slot> leader = find_leader(actor, task.order.target);
  if (!leader) return Ending::Over;
  actor.cast.decide_at[actor.slot] = 0;
  actor.trip().errand.stop_within = catching_distance(actor, *leader, task.order.stop_within);
  keep_after(actor, *leader);
  return Ending::GoesOn;
}

Ending conclude(Actor actor, GoToTask& task, WalkState outcome) {
  if (task.goal_has_moved) return take_up(actor, task);
  actor.cast.report(actor.slot, outcome, task.order.target);
  return outcome == WalkState::Arrived ? Ending::Over : Ending::GoesOn;
}

void refit(Actor actor, GoToTask& task) { actor.body().pace = actor.cast.pace(actor.slot, task.order.run); }

}  // namespace npc::rules
