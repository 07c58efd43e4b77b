#include "rules/pursuit.hpp"
#include "crowd/ground.hpp"
#include "crowd/route.hpp"

namespace npc::rules {
namespace {

// The leader may be this many metres from where the route leads, or this share of the distance between the two.
constexpr double least_drift = 1;
constexpr double drift_share = 0.1;
// Metres. With no way to the leader, a smaller move may be the one that opens a way.
constexpr double drift_with_no_way = 0.25;
// Metres from the end of a route that has not led to the leader, at which it needs a new one.
constexpr double end_of_route = 0.1;
// Metres between a door and the edge of a body that stands before it.
constexpr float door_step = 0.4F;
// Metres between edges that count as touching. Bodies stop a little short of each other.
constexpr float touching_gap = 0.02F;

/// One that is crossing a link is looked for where it will land.
base::Spot where_to_find(const crowd::Crowd& crowd, Slot leader) {
  const crowd::Body& body = crowd.bodies[leader];
  return body.carried ? crowd.links.carriages.find(leader)->second.to : spot_of(body);
}

/// On the last leg, with a free line to the leader, the end of the route moves with it. That needs no plan.
void home_in(Actor actor, const crowd::Body& leader) {
  crowd::Crowd& crowd = actor.crowd();
  crowd::Route& route = crowd.routes[actor.slot];
  const bool is_on_last_leg = route.ready && route.reaches_goal && !route.to_link && route.bends.empty();
  if (!is_on_last_leg || route.end == leader.position || leader.carried) return;
  if (is_shut_off(crowd, actor.slot, leader.position) || !can_walk_straight(crowd, actor.slot, spot_of(leader))) return;
  route.end = leader.position;
  route.end_height = leader.height;
}

crowd::Errand errand_after(Actor actor, Slot leader, float wanted_distance) {
  return {where_to_find(actor.crowd(), leader), catching_distance(actor, leader, wanted_distance), leader};
}

/// The game's physics may leave a leader's centre in a wall, where no clear line leads. The route ends beside it.
bool has_reached_leader_in_wall(Actor actor, Slot leader) {
  const crowd::Crowd& crowd = actor.crowd();
  const crowd::Body& ahead = crowd.bodies[leader];
  const crowd::Route& route = crowd.routes[actor.slot];
  const double reach = actor.trip().errand.stop_within;
  if (!ahead.moved_by_host || crowd.mesh == nullptr || !route.ready || !route.reaches_goal || route.to_link)
    return false;
  if (distance(actor.body().position, ahead.position) > reach || distance(route.end, ahead.position) > reach)
    return false;
  const nav::TriangleId triangle = place_of(crowd, leader).triangle;
  const bool is_in_wall = !crowd.mesh->is_floor(triangle);
  return is_in_wall && has_clear_line(crowd, actor.slot, end_of(route));
}

}  // namespace

std::optional<Slot> find_leader(Actor actor, const Target& target) {
  if (!whereabouts_or_gone(actor, target)) return std::nullopt;
  return actor.cast.roster.slot_of(*target.get_if<AgentId>());
}

float catching_distance(Actor actor, Slot leader, float wanted) {
  const crowd::Crowd& crowd = actor.crowd();
  const bool solid = crowd.collides(actor.slot) && crowd.collides(leader) && crowd.collide(actor.slot, leader);
  const crowd::Body& ahead = crowd.bodies[leader];
  // A body closes half of a gap in a step, so it comes no nearer than two strides of a leader that walks away.
  const double receding = std::max(0.0, dot(ahead.velocity, unit_or(ahead.position - actor.body().position, {})));
  const auto strides = static_cast<float>(2 * receding * crowd.step_seconds);
  return std::max(wanted, actor.body().radius + ahead.radius + (solid ? touching_gap + strides : 0));
}

void set_off_after(Actor actor, Slot leader, float wanted_distance, bool run) {
  actor.cast.roster[leader].ever_targeted = true;
  start_trip(actor.crowd(), actor.slot, errand_after(actor, leader, wanted_distance), actor.cast.pace(actor.slot, run));
  actor.cast.decide_at[actor.slot] = 0;
}

void set_off_again(Actor actor, Slot leader, float wanted_distance, bool run) {
  const crowd::Errand errand = errand_after(actor, leader, wanted_distance);
  start_trip_unplanned(actor.crowd(), actor.slot, errand, actor.cast.pace(actor.slot, run));
  keep_after(actor, leader);
}

void keep_after(Actor actor, Slot leader) {
  crowd::Crowd& crowd = actor.crowd();
  if (actor.body().carried) return;
  if (has_reached_leader_in_wall(actor, leader)) {
    end_trip(crowd, actor.slot, WalkState::Arrived);
    return;
  }
  const crowd::Body& body = actor.body();
  const crowd::Body& ahead = crowd.bodies[leader];
  const crowd::Trip& trip = actor.trip();
  const crowd::Route& route = crowd.routes[actor.slot];
  const double gap = distance(body.position, ahead.position);
  const bool walks = body.drive == crowd::Drive::Route;
  if (walks && gap < trip.errand.stop_within + 2 * least_drift + body.pace) home_in(actor, ahead);

  const base::Spot there = where_to_find(crowd, leader);
  const float rise = crowd.has_floors() ? trip.errand.goal.height.value_or(0) - there.height.value_or(0) : 0;
  const double drift =
      std::max<double>(distance(trip.errand.goal.ground, there.ground), std::abs(rise) - nav::floor_tolerance);
  const double allowed =
      trip.state == WalkState::NoWay && !walks ? drift_with_no_way : std::max(least_drift, drift_share * gap);
  const bool ran_out = walks && route.ready && !route.to_link && drift > 0 && route.end != ahead.position &&
                       distance(body.position, route.end) < end_of_route;
  const bool has_no_route = walks && !route.ready;
  if ((drift > allowed || ran_out || has_no_route) && may_plan_again(crowd, actor.slot))
    aim_trip(crowd, actor.slot, there);
}

Ending approach(Actor actor, const Target& target, float within, bool run) {
  const std::optional<base::Spot> spot = whereabouts_or_gone(actor, target);
  if (!spot) return Ending::Over;
  if (const auto* leader = target.get_if<AgentId>()) {
    set_off_after(actor, actor.cast.roster.slot_of(*leader).value_or(none), within, run);
    return Ending::GoesOn;
  }
  crowd::Errand errand{*spot, within};
  if (const auto* door = target.get_if<DoorId>()) {
    // It stands before the door, clear of the frame.
    const base::Segment line = actor.cast.doors[actor.cast.doors.index_of(*door).value_or(none)].line;
    const Vec normal = left_of(unit_or(line.to - line.from, {1, 0}));
    const double side = dot(normal, actor.body().position - spot->ground) < 0 ? -1 : 1;
    errand.goal.ground += normal * (side * (actor.body().radius + door_step));
    errand.stop_within = std::max(within, door_step / 2);
  }
  start_trip(actor.crowd(), actor.slot, errand, actor.cast.pace(actor.slot, run));
  if (target.get_if<Point>() == nullptr) actor.cast.decide_at[actor.slot] = 0;
  return Ending::GoesOn;
}

Ending keep_approaching(Actor actor, const Target& target, float within) {
  if (target.get_if<Point>() != nullptr) return Ending::GoesOn;
  if (!whereabouts_or_gone(actor, target)) return Ending::Over;
  actor.cast.decide_at[actor.slot] = 0;
  if (const Slot leader = actor.trip().errand.leader; leader != none) {
    actor.trip().errand.stop_within = catching_distance(actor, leader, within);
    keep_after(actor, leader);
  }
  return Ending::GoesOn;
}

}  // namespace npc::rules
