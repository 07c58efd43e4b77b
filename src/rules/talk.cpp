// A talk is a task on both sides. Whichever side's task is ended, replaced or interrupted, the talk ends for both.
#include "rules/orders.hpp"
#include "rules/pursuit.hpp"
#include "rules/sequence.hpp"

#include <npc/limits.hpp>

namespace npc::rules {
namespace {

using TalkPhase = TalkTask::Phase;

TalkTask* talk_of(Actor actor) {
  auto* task = actor.mind().task.get_if<TalkTask>();
  return task != nullptr && task->phase == TalkPhase::Talking ? task : nullptr;
}

Ending begin_talk(Actor actor, TalkTask& task, Actor partner) {
  if (talk_of(partner) != nullptr || partner.mind().agenda->set_aside.size() >= limits::interruptions)
    return actor.fail(Failure::Busy);
  const Step now = actor.crowd().now;
  task.phase = TalkPhase::Talking;
  task.ends_at = task.order.seconds < 0 ? never : now + actor.crowd().steps_in(task.order.seconds);
  actor.cast.decide_at[actor.slot] = 0;

  // One that was on its way to talk to this agent has now had its wish.
  const AgentId self = actor.cast.roster.id_of(actor.slot);
  auto* theirs = partner.mind().task.get_if<TalkTask>();
  if (theirs == nullptr || theirs->order.target != Target(self)) {
    interrupt(partner, Talk{self, task.order.seconds, task.order.distance});
    theirs = partner.mind().task.get_if<TalkTask>();
  }
  theirs->phase = TalkPhase::Talking;
  theirs->began_it = false;
  stand(partner.crowd(), partner.slot, WalkState::Stopped);
  actor.cast.raise(actor.slot, TalkStarted{.partner = actor.cast.roster.id_of(partner.slot)});
  return Ending::GoesOn;
}

}  // namespace

void validate(Actor actor, const Talk& order, base::Validator& valid) {
  validate_target(actor, "Talk::target", order.target, Aim::Agent, valid);
  valid.range_or_default("Talk::seconds", order.seconds, limits::seconds, "s").metres("Talk::distance", order.distance);
}

TalkTask task_for(Actor /*actor*/, const Talk& order) { return {order}; }

Ending take_up(Actor actor, TalkTask& task) {
  return task.phase == TalkPhase::Over ? Ending::Over
                                       : approach(actor, task.order.target, task.order.distance, task.order.run);
}

Ending decide(Actor actor, TalkTask& task) {
  if (task.phase == TalkPhase::WalkingUp) return keep_approaching(actor, task.order.target, task.order.distance);
  const std::optional<base::Spot> partner = whereabouts(actor.cast, task.order.target);
  if (!partner || actor.crowd().now >= task.ends_at) return Ending::Over;
  turn_to(actor.crowd(), actor.slot, unit_or(partner->ground - actor.body().position, actor.body().facing));
  actor.cast.decide_at[actor.slot] = 0;
  return Ending::GoesOn;
}

Ending conclude(Actor actor, TalkTask& task, WalkState outcome) {
  if (task.phase != TalkPhase::WalkingUp) return Ending::GoesOn;
  const std::optional<Slot> partner = find_leader(actor, task.order.target);
  if (!partner) return Ending::Over;
  actor.cast.report(actor.slot, outcome, task.order.target);
  return outcome == WalkState::Arrived ? begin_talk(actor, task, {actor.cast, *partner}) : Ending::GoesOn;
}

void put_aside(Actor actor, TalkTask& task) {
  if (task.phase != TalkPhase::Talking) return;
  task.phase = TalkPhase::Over;
  const AgentId other = *task.order.target.get_if<AgentId>();
  const Actor partner{actor.cast, actor.cast.roster.slot_of(other).value_or(none)};
  const AgentId self = actor.cast.roster.id_of(actor.slot);
  // An agent that is being removed has left the roster already, and its events would go unheard.
  const bool speaks = task.began_it && actor.cast.roster[actor.slot].alive;
  actor.cast.raise(speaks ? actor.slot : partner.slot, TalkEnded{.partner = speaks ? other : self});
  talk_of(partner)->phase = TalkPhase::Over;
  move_on(partner);
}

void refit(Actor actor, TalkTask& task) {
  set_pace(actor.crowd(), actor.slot, actor.cast.pace(actor.slot, task.order.run));
}

void end_talk(Actor actor) {
  if (talk_of(actor) != nullptr) move_on(actor);
}

}  // namespace npc::rules
