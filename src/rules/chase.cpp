#include "objects/senses.hpp"
#include "rules/pursuit.hpp"

#include <npc/limits.hpp>

namespace npc::rules {
namespace {

using ChasePhase = ChaseTask::Phase;

// A search covers this many metres round where the target was last seen, with a pause of so many seconds at each spot.
constexpr double search_radius = 4;
constexpr double search_pause = 0.7;
// A shooter closes to this share of its range, so that a target that shuffles does not set it off again.
constexpr float shooting_share = 0.9F;
// Metres that the target gains on one that has closed in, before that sets off again.
constexpr double lunge = 0.15;

void go_to(Actor actor, const base::Spot& spot, bool run) {
  start_trip(actor.crowd(), actor.slot, {spot, actor.body().radius}, actor.cast.pace(actor.slot, run));
}

Ending give_up(Actor actor, const ChaseTask& task, bool leashed) {
  actor.cast.raise(actor.slot, ChaseEnded{.target = *task.order.target.get_if<AgentId>(), .leashed = leashed});
  stand(actor.crowd(), actor.slot, WalkState::Stopped);
  return Ending::Over;
}

void close_in(Actor actor, ChaseTask& task, Slot quarry, double gap, double range) {
  const Chase& order = task.order;
  const crowd::Body& body = actor.body();
  const bool stands = body.drive != crowd::Drive::Route;
  if (order.shoots && gap <= range * (task.phase == ChasePhase::Shooting ? 1 : shooting_share) &&
      objects::is_in_view(actor.cast, actor.slot, quarry)) {
    if (std::exchange(task.phase, ChasePhase::Shooting) != ChasePhase::Shooting)
      stand(actor.crowd(), actor.slot, WalkState::Stopped);
  } else {
    const bool was_closing =
        std::exchange(task.phase, ChasePhase::Closing) == ChasePhase::Closing && actor.trip().errand.leader == quarry;
    const bool has_got_away = gap > std::min(range, catching_distance(actor, quarry, 0) + lunge);
    if (was_closing && actor.trip().state != WalkState::Arrived) {
      actor.trip().errand.stop_within = catching_distance(actor, quarry, 0);
      keep_after(actor, quarry);
    } else if (!was_closing || (has_got_away && may_plan_again(actor.crowd(), actor.slot))) {
      set_off_after(actor, quarry, 0, order.run);
    }
  }
  if (stands && body.drive == crowd::Drive::Stand)
    turn_to(actor.crowd(), actor.slot, unit_or(actor.crowd().bodies[quarry].position - body.position, body.facing));
}

void hunt(Actor actor, ChaseTask& task, Slot quarry) {
  const Step now = actor.crowd().now;
  const Vec there = actor.crowd().bodies[quarry].position;
  task.search_ends = never;
  const double gap = distance(actor.body().position, there);
  const double range = std::max<double>(task.order.attack_range, catching_distance(actor, quarry, 0) + lunge);
  close_in(actor, task, quarry, gap, range);
  // A blow needs a way for the feet, and a shot only one for the eyes.
  const bool is_placed = task.order.shoots ? task.phase == ChasePhase::Shooting
                                           : gap <= range && has_clear_line(actor.crowd(), actor.slot,
                                                                            spot_of(actor.crowd().bodies[quarry]));
  if (!is_placed || now < task.next_attack || !objects::is_in_view(actor.cast, actor.slot, quarry)) return;
  task.next_attack = now + std::max<Step>(1, actor.crowd().steps_in(task.order.cooldown));
  actor.cast.raise(actor.slot,
                   Attacked{.target = actor.cast.roster.id_of(quarry), .distance = static_cast<float>(gap)});
}

Ending search(Actor actor, ChaseTask& task) {
  const crowd::Crowd& crowd = actor.crowd();
  if (task.phase == ChasePhase::Closing || task.phase == ChasePhase::Shooting) {
    task.phase = ChasePhase::GoingToLook;
    go_to(actor, task.last_seen, task.order.run);
  }
  if (task.phase != ChasePhase::Searching) return Ending::GoesOn;
  if (crowd.now >= task.search_ends) return give_up(actor, task, false);
  if (crowd.now < task.next_look) return Ending::GoesOn;
  const std::optional<base::Spot> spot = random_spot(actor, base::Area(task.last_seen.ground, search_radius));
  task.next_look = spot ? never : crowd.now + crowd.steps_in(search_pause);
  if (spot) go_to(actor, *spot, false);
  return Ending::GoesOn;
}

}  // namespace

void validate(Actor actor, const Chase& order, base::Validator& valid) {
  validate_target(actor, "Chase::target", order.target, Aim::Agent, valid);
  valid.metres("Chase::attack_range", order.attack_range)
      .seconds("Chase::cooldown", order.cooldown)
      .seconds("Chase::search_seconds", order.search_seconds)
      .range_or_default("Chase::leash", order.leash, base::longest_distance, "m");
}

ChaseTask task_for(Actor actor, const Chase& order) { return {order, actor.body().position, {}}; }

Ending take_up(Actor actor, ChaseTask& task) {
  const std::optional<Slot> quarry = find_leader(actor, task.order.target);
  if (!quarry) return Ending::Over;
  // It is told where its quarry is now. From then on it has only its own eyes.
  objects::focus_on(actor.cast, actor.slot, *quarry);
  task.last_seen = spot_of(actor.crowd().bodies[*quarry]);
  task.phase = ChasePhase::Closing;
  set_off_after(actor, *quarry, 0, task.order.run);
  return Ending::GoesOn;
}

Ending decide(Actor actor, ChaseTask& task) {
  const std::optional<Slot> quarry = find_leader(actor, task.order.target);
  if (!quarry) return Ending::Over;
  actor.cast.decide_at[actor.slot] = 0;
  if (task.order.leash >= 0 && distance(actor.body().position, task.origin) > task.order.leash)
    return give_up(actor, task, true);
  const objects::Contact* contact = objects::contact_with(actor.cast, actor.slot, actor.cast.roster.id_of(*quarry));
  if (contact != nullptr) task.last_seen = contact->position;
  if (contact == nullptr || !contact->in_view) return search(actor, task);
  hunt(actor, task, *quarry);
  return Ending::GoesOn;
}

Ending conclude(Actor actor, ChaseTask& task, WalkState outcome) {
  if (task.phase == ChasePhase::Closing) {
    if (outcome != WalkState::Arrived) actor.cast.report(actor.slot, outcome, task.order.target);
    return Ending::GoesOn;
  }
  const Step now = actor.crowd().now;
  if (task.phase == ChasePhase::GoingToLook) task.search_ends = now + actor.crowd().steps_in(task.order.search_seconds);
  task.phase = ChasePhase::Searching;
  task.next_look = now + actor.crowd().steps_in(search_pause);
  return Ending::GoesOn;
}

void put_aside(Actor actor, ChaseTask& /*task*/) { objects::drop_focus(actor.cast, actor.slot); }

void refit(Actor actor, ChaseTask& task) {
  set_pace(actor.crowd(), actor.slot,
           actor.cast.pace(actor.slot, task.order.run && task.phase != ChasePhase::Searching));
}

}  // namespace npc::rules
