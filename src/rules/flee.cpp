#include "base/trig.hpp"
#include "crowd/ground.hpp"
#include "rules/targets.hpp"

#include <npc/limits.hpp>

namespace npc::rules {
namespace {

// Refuges are tried in this many directions from the threat, and at as many random places.
constexpr int directions = 12;
constexpr int random_refuges = 6;
// It makes for a little more than the safe distance, so that it does not slow down before it is safe.
constexpr double beyond_safe = 1.25;
// Paths longer than this many times the safe distance are not considered.
constexpr double longest_share = 4;
// It chooses again once the threat has moved this many metres, and no more often than so many seconds.
constexpr double threat_drift = 1.5;
constexpr double choose_every = 0.5;
// What a refuge is worth, in metres of distance from the threat.
constexpr double cost_of_nearing = 1.5;   // for each metre by which the way there comes nearer to the threat
constexpr double cost_of_walking = 0.15;  // for each metre of the way
constexpr double most_elbow_room = 2;     // a metre for each from the nearest wall, up to this
constexpr double worth_of_keeping = 1;    // so that it does not dither between two

struct Flight {
  Actor actor;
  Vec threat;
  double safe = 0;
  nav::Place from;
};

/// How good a refuge is, or -infinity if there is no way to it.
double worth_of(const Flight& flight, nav::Place refuge) {
  Cast& cast = flight.actor.cast;
  crowd::Crowd& crowd = cast.crowd;
  const crowd::Body& body = flight.actor.body();
  std::vector<nav::Bend> way{{flight.from.position, 0}, {refuge.position, 0}};
  double elbow_room = most_elbow_room;
  if (crowd.mesh != nullptr) {
    if (!scout_path(cast, {flight.from, refuge, nav::width_for(wall_radius(body)), longest_share * flight.safe}))
      return -base::infinity;
    way.clear();
    for (const nav::Turn& turn : cast.scouted) way.push_back({turn.place.position, 0});
    crowd.fitter.flood().for_each_wall_near(*crowd.mesh, refuge, most_elbow_room, [&](nav::EdgeId wall) {
      elbow_room = std::min(elbow_room, std::sqrt(distance_squared(crowd.mesh->segment(wall), refuge.position)));
    });
  }
  if (crowd.barriers.first_stop(crowd.mesh, body, flight.actor.slot, flight.from.triangle, way)) return -base::infinity;
  const double now = distance(flight.from.position, flight.threat);
  double nearest = now;
  double walked = 0;
  for (std::size_t i = 1; i < way.size(); ++i) {
    nearest = std::min(nearest, std::sqrt(distance_squared({way[i - 1].centre, way[i].centre}, flight.threat)));
    walked += distance(way[i - 1].centre, way[i].centre);
  }
  const double apart = distance(refuge.position, flight.threat);
  // Getting to safety counts double, so that a corner that is nearly far enough does not win.
  const double gain = std::min(apart, beyond_safe * flight.safe) + (apart > flight.safe ? flight.safe : 0);
  return gain + elbow_room - cost_of_nearing * (now - nearest) - cost_of_walking * walked;
}

void choose_refuge(Actor actor, FleeTask& task, Vec threat) {
  crowd::Crowd& crowd = actor.crowd();
  const crowd::Body& body = actor.body();
  task.threat_was = threat;
  task.chose_at = crowd.now;
  const std::optional<nav::Place> from =
      crowd.mesh != nullptr ? footing_of(crowd, actor.slot) : nav::Place{body.position, none};
  if (!from) return;
  const Flight flight{actor, threat, task.order.distance, *from};
  const double reach = beyond_safe * flight.safe + body.radius;

  std::optional<base::Spot> best;
  double best_worth = worth_of(flight, *from);
  const auto consider = [&](base::Spot spot, double bonus) {
    spot.ground = nearest_in(base::box_round({}, limits::coordinate), spot.ground);
    std::optional<nav::Place> refuge = nav::Place{spot.ground, none};
    if (crowd.mesh != nullptr)
      refuge = crowd.fitter.nearest(*crowd.mesh, spot, wall_radius(body), reach, from->triangle);
    if (refuge && is_banned(crowd, actor.slot, *refuge)) return;
    const double worth = refuge ? worth_of(flight, *refuge) + bonus : -base::infinity;
    if (!refuge || worth <= best_worth) return;
    best_worth = worth;
    best = {refuge->position, height_or(crowd.mesh, *refuge, body.height)};
  };
  const bool is_fleeing = body.drive == crowd::Drive::Route && actor.trip().state == WalkState::OnWay;
  if (is_fleeing) consider(actor.trip().errand.goal, worth_of_keeping);
  const Vec turn = base::direction_at(2 * base::pi / directions);
  Vec away = unit_or(body.position - threat, body.facing);
  for (int i = 0; i < directions; ++i, away = rotated(away, turn)) consider({threat + away * reach, std::nullopt}, 0);
  for (int i = 0; i < random_refuges && crowd.mesh != nullptr; ++i) {
    if (const std::optional<base::Spot> spot = random_spot(actor, base::Area(body.position, 2 * reach)))
      consider(*spot, 0);
  }

  if (!best) {
    stand(crowd, actor.slot, WalkState::Stopped);
  } else if (!is_fleeing) {
    start_trip(crowd, actor.slot, {.goal = *best}, actor.cast.pace(actor.slot, task.order.run));
  } else if (best->ground != actor.trip().errand.goal.ground) {
    aim_trip(crowd, actor.slot, *best);
  }
}

}  // namespace

void validate(Actor actor, const Flee& order, base::Validator& valid) {
  validate_target(actor, "Flee::target", order.target, Aim::Anything, valid);
  valid.metres("Flee::distance", order.distance);
}

FleeTask task_for(Actor /*actor*/, const Flee& order) { return {order, {}}; }

Ending take_up(Actor actor, FleeTask& task) {
  const std::optional<base::Spot> threat = whereabouts_or_gone(actor, task.order.target);
  if (!threat) return Ending::Over;
  stand(actor.crowd(), actor.slot, WalkState::Stopped);
  if (const auto* agent = task.order.target.get_if<AgentId>())
    actor.cast.roster[actor.cast.roster.slot_of(*agent).value_or(none)].ever_targeted = true;
  if (distance(actor.body().position, threat->ground) < task.order.distance) choose_refuge(actor, task, threat->ground);
  actor.cast.decide_at[actor.slot] = 0;
  return Ending::GoesOn;
}

Ending decide(Actor actor, FleeTask& task) {
  const std::optional<base::Spot> threat = whereabouts_or_gone(actor, task.order.target);
  if (!threat) return Ending::Over;
  if (distance(actor.body().position, threat->ground) >= task.order.distance) {
    actor.cast.raise(actor.slot, Escaped{.target = task.order.target});
    stand(actor.crowd(), actor.slot, WalkState::Stopped);
    return Ending::Over;
  }
  actor.cast.decide_at[actor.slot] = 0;
  // At bay, with the threat standing still, it looks for a way out less often.
  const bool threat_moved = distance(threat->ground, task.threat_was) > threat_drift;
  const double wait = threat_moved ? choose_every : 4 * choose_every;
  const bool has_cause = threat_moved || actor.trip().state != WalkState::OnWay;
  if (has_cause && actor.crowd().now - task.chose_at >= actor.crowd().steps_in(wait))
    choose_refuge(actor, task, threat->ground);
  return Ending::GoesOn;
}

Ending conclude(Actor actor, FleeTask& task, WalkState /*outcome*/) {
  if (const std::optional<base::Spot> threat = whereabouts(actor.cast, task.order.target))
    choose_refuge(actor, task, threat->ground);
  return Ending::GoesOn;
}

void refit(Actor actor, FleeTask& task) {
  set_pace(actor.crowd(), actor.slot, actor.cast.pace(actor.slot, task.order.run));
}

}  // namespace npc::rules
