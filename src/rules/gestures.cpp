// The orders that are carried out on the spot: Wait, Say, Emit and Face.
#include "rules/targets.hpp"

namespace npc::rules {
namespace {

// The cosine of the angle within which a body faces something: about a degree.
constexpr double facing_it = 0.9998;

/// On resuming, the time that was left has already been set.
Ending stand_for(Actor actor, bool& begun, double seconds) {
  const Step steps = actor.crowd().steps_in(seconds);
  if (!std::exchange(begun, true)) {
    if (steps == 0) return Ending::Over;
    actor.cast.decide_at[actor.slot] = actor.crowd().now + steps;
  }
  stand(actor.crowd(), actor.slot, WalkState::Stopped);
  return Ending::GoesOn;
}

}  // namespace

void validate(Actor /*actor*/, const Wait& order, base::Validator& valid) {
  valid.seconds("Wait::seconds", order.seconds);
}

Ending take_up(Actor actor, GestureTask<Wait>& task) { return stand_for(actor, task.begun, task.order.seconds); }

Ending decide(Actor /*actor*/, GestureTask<Wait>& /*task*/) { return Ending::Over; }

void validate(Actor /*actor*/, const Say& order, base::Validator& valid) {
  valid.seconds("Say::seconds", order.seconds);
}

Ending take_up(Actor actor, GestureTask<Say>& task) {
  if (!task.begun) actor.cast.raise(actor.slot, Said{.text = task.order.text});
  return stand_for(actor, task.begun, task.order.seconds);
}

Ending decide(Actor /*actor*/, GestureTask<Say>& /*task*/) { return Ending::Over; }

void validate(Actor /*actor*/, const Emit& order, base::Validator& valid) { valid.named("Emit::name", order.name); }

Ending take_up(Actor actor, GestureTask<Emit>& task) {
  actor.cast.raise(actor.slot, Emitted{.name = task.order.name});
  return Ending::Over;
}

void validate(Actor actor, const Face& order, base::Validator& valid) {
  valid.direction("Face::direction", order.direction);
  const bool has_direction = !is_zero(base::spot_of(order.direction, actor.cast.up).ground);
  if (!has_direction && !order.target && !valid.awaits_subject()) {
    valid.fail(ErrorCode::InvalidArgument, "Face has neither a target nor a direction along the ground; give one");
  }
  validate_target(actor, "Face::target", order.target, Aim::AnythingOrNothing, valid);
}

Ending take_up(Actor actor, GestureTask<Face>& /*task*/) {
  stand(actor.crowd(), actor.slot, WalkState::Stopped);
  actor.cast.decide_at[actor.slot] = 0;
  return Ending::GoesOn;
}

Ending decide(Actor actor, GestureTask<Face>& task) {
  const crowd::Body& body = actor.body();
  Vec wanted = base::spot_of(task.order.direction, actor.cast.up).ground;
  if (task.order.target) {
    const std::optional<base::Spot> spot = whereabouts_or_gone(actor, task.order.target);
    if (!spot) return Ending::Over;
    wanted = spot->ground - body.position;
  }
  wanted = unit_or(wanted, body.facing);
  if (dot(body.facing, wanted) > facing_it) {
    face(actor.crowd(), actor.slot, wanted);
    return Ending::Over;
  }
  turn_to(actor.crowd(), actor.slot, wanted);
  actor.cast.decide_at[actor.slot] = 0;
  return Ending::GoesOn;
}

}  // namespace npc::rules
