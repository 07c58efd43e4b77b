#include "rules/pursuit.hpp"

namespace npc::rules {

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

Ending decide(Actor actor, GoToTask& task) {
  if (task.order.target.get_if<AgentId>() == nullptr) return Ending::GoesOn;
  const std::optional<Slot> leader = find_leader(actor, task.order.target);
  if (!leader) return Ending::Over;
  actor.cast.decide_at[actor.slot] = 0;
  actor.trip().errand.stop_within = catching_distance(actor, *leader, task.order.stop_within);
  keep_after(actor, *leader);
  return Ending::GoesOn;
}

Ending conclude(Actor actor, GoToTask& task, WalkState outcome) {
  actor.cast.report(actor.slot, outcome, task.order.target);
  return outcome == WalkState::Arrived ? Ending::Over : Ending::GoesOn;
}

void refit(Actor actor, GoToTask& task) { actor.body().pace = actor.cast.pace(actor.slot, task.order.run); }

}  // namespace npc::rules
