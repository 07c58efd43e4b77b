#include "rules/pursuit.hpp"

namespace npc::rules {
namespace {

// Metres that the leader must gain before a follower that has stopped sets off again.
constexpr float slack = 0.5F;
// A follower that matches pace hovers in the middle of the slack, and closes on that at this rate per second.
constexpr double closing_rate = 1.5;
// Metres per second. A slower leader is taken to be standing, and a follower never trots slower.
constexpr double crawl = 0.1;

float wanted_distance(Actor actor, const Follow& order) {
  return order.distance < 0 ? 2 * actor.body().radius : order.distance;
}

bool is_within(Actor actor, Slot leader, double metres) {
  const base::Spot there = spot_of(actor.crowd().bodies[leader]);
  return distance(actor.body().position, there.ground) <= metres && has_clear_line(actor.crowd(), actor.slot, there);
}

float matched_pace(Actor actor, const Follow& order, const crowd::Body& leader) {
  const float full_pace = actor.cast.pace(actor.slot, order.run);
  if (!order.match_pace || length(leader.velocity) < crawl) return full_pace;
  const Vec apart = leader.position - actor.body().position;
  const double gap = std::max<double>(length(apart), actor.trip().remaining - slack);
  const double receding = dot(leader.velocity, unit_or(apart, {}));
  const double pace = receding + closing_rate * (gap - actor.trip().errand.stop_within - slack / 2);
  return std::min(static_cast<float>(std::max(pace, crawl)), full_pace);
}

}  // namespace

void validate(Actor actor, const Follow& order, base::Validator& valid) {
  validate_target(actor, "Follow::target", order.target, Aim::Agent, valid);
  valid.range_or_default("Follow::distance", order.distance, base::longest_distance, "m");
}

FollowTask task_for(Actor /*actor*/, const Follow& order) { return {order}; }

Ending take_up(Actor actor, FollowTask& task) {
  const std::optional<Slot> leader = find_leader(actor, task.order.target);
  if (!leader) return Ending::Over;
  set_off_after(actor, *leader, wanted_distance(actor, task.order), task.order.run);
  return Ending::GoesOn;
}

bool amend(Actor actor, FollowTask& task, const Follow& order) {
  if (order.target != task.order.target || actor.trip().errand.leader == none) return false;
  const bool same_distance = wanted_distance(actor, order) == wanted_distance(actor, task.order);
  task.order = order;
  refit(actor, task);
  const crowd::Trip& trip = actor.trip();
  if (same_distance || trip.state == WalkState::OnWay || trip.state == WalkState::Blocked) return true;
  task.settled_gap = 0;
  if (trip.state == WalkState::NoWay || !is_within(actor, trip.errand.leader, trip.errand.stop_within))
    set_off_again(actor, trip.errand.leader, wanted_distance(actor, order), order.run);
  return true;
}

Ending decide(Actor actor, FollowTask& task) {
  const std::optional<Slot> leader = find_leader(actor, task.order.target);
  if (!leader) return Ending::Over;
  actor.cast.decide_at[actor.slot] = 0;
  crowd::Trip& trip = actor.trip();
  const float wanted = wanted_distance(actor, task.order);
  trip.errand.stop_within = catching_distance(actor, *leader, wanted);
  const crowd::Body& ahead = actor.crowd().bodies[*leader];
  if (trip.state == WalkState::Arrived) {
    const double gap = distance(actor.body().position, ahead.position);
    // A pack closes up when its leader comes nearer.
    task.settled_gap = std::min(task.settled_gap, static_cast<float>(gap));
    const float touching = actor.body().radius + ahead.radius;
    if (gap > std::max({wanted, touching, task.settled_gap}) + slack ||
        (!ahead.carried && !actor.crowd().are_level(actor.slot, *leader)))
      set_off_again(actor, *leader, wanted, task.order.run);
  } else if (trip.state == WalkState::NoWay && is_within(actor, *leader, trip.errand.stop_within)) {
    end_trip(actor.crowd(), actor.slot, WalkState::Arrived);
  } else {
    keep_after(actor, *leader);
    set_pace(actor.crowd(), actor.slot, matched_pace(actor, task.order, ahead));
  }
  return Ending::GoesOn;
}

Ending conclude(Actor actor, FollowTask& task, WalkState outcome) {
  const double gap = distance(actor.body().position, goal_of(actor.crowd(), actor.slot));
  task.settled_gap = gap > actor.trip().errand.stop_within ? static_cast<float>(gap) : 0;
  actor.cast.report(actor.slot, outcome, task.order.target);
  return Ending::GoesOn;
}

void refit(Actor actor, FollowTask& task) {
  crowd::Errand& errand = actor.trip().errand;
  set_pace(actor.crowd(), actor.slot, actor.cast.pace(actor.slot, task.order.run));
  if (errand.leader != none)
    errand.stop_within = catching_distance(actor, errand.leader, wanted_distance(actor, task.order));
}

}  // namespace npc::rules
