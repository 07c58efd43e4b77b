#include "crowd/locomotion/steering.hpp"
#include "crowd/unguarded.hpp"

namespace npc::crowd {
namespace {

// Metres inside the arrival radius at which a body aims to stop, so that rounding leaves it inside.
constexpr double arrival_margin = 0.002;
// The cosines of the angles off its course at which a body that turns starts to walk, and reaches its pace: 60 and 25
// degrees. Setting off sooner would look like skating.
constexpr double sets_off_at = 0.5;
constexpr double full_pace_at = 0.9;
// Sideways drift is removed over at least this many steps, or the last step would miss the goal.
constexpr double straightening_steps = 4;

Course course_of_trip(Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  const Route& route = crowd.routes[slot];
  Trip& trip = unguarded(crowd.trips)[slot];
  if (!route.ready) return {};
  Course course = follow_route(route, body.position);
  trip.remaining = static_cast<float>(course.remaining);
  const float pace = body.drive == Drive::Return ? crowd.params[slot].walk_speed : body.pace;
  course.speed = pace * body.speed_factor;

  const MoveTarget& target = trip.target;
  const Vec leaders_velocity = target.leader == none ? Vec{} : steady_velocity(crowd, target.leader);
  const auto lead_at = [&](double speed) {
    return speed * (speed / (2 * braking_share * body.acceleration) + 2 * crowd.step_seconds);
  };
  const bool stops_short = target.stop_within > 0 && !trip.options.passes_through && body.drive == Drive::Route &&
                           route.reaches_goal && !route.to_link;
  if (stops_short && course.next_bend == route.bends.size()) {
    const double to_ring = distance(body.position, goal_of(crowd, slot)) - target.stop_within;
    // A body that is within `stop_within` and has not arrived must have a wall in between, and walks on. Behind a
    // leader that is walking away, it only has to slow to the leader's speed.
    const double receding = std::max(0.0, dot(leaders_velocity, course.heading));
    if (to_ring > 0)
      course.straight = course.remaining = std::min(course.remaining, to_ring + arrival_margin) + lead_at(receding);
  } else if (target.leader != none && trip.options.passes_through && body.drive == Drive::Route && !route.to_link) {
    // Its pace keeps it clear of its leader. The end of its route moves on, and no corner holds it below their speed.
    const double lead = course.next_bend == route.bends.size() ? infinity : lead_at(length(leaders_velocity));
    course.straight += lead;
    course.remaining += lead;
  }
  if (!has_ample_room(course.straight, course.speed, body.acceleration, crowd.step_seconds)) {
    course.speed = std::min(course.speed, braking_speed(course.straight, body.acceleration, crowd.step_seconds));
  }
  return course;
}

void turn_towards(Body& body, Vec direction) {
  if (dot(body.facing, direction) >= body.max_turn.x) {
    body.facing = direction;
    return;
  }
  const Vec turn{body.max_turn.x, cross(body.facing, direction) < 0 ? -body.max_turn.y : body.max_turn.y};
  body.facing = unit_or(rotated(body.facing, turn), direction);
}

}  // namespace

Course course_of(Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  switch (body.drive) {
    case Drive::Route:
    case Drive::Return:
      return course_of_trip(crowd, slot);
    case Drive::Steer:
      return {body.look, body.pace * body.speed_factor};
    case Drive::Line: {
      const double left = std::max(0.0, dot(crowd.routes[slot].end - body.position, body.look));
      return {
          body.look,
          std::min<double>(body.pace * body.speed_factor, braking_speed(left, body.acceleration, crowd.step_seconds)),
          left, left};
    }
    case Drive::Stand:
      break;
  }
  return {};
}

void turn_with(Body& body, Vec heading, Vec intent) {
  const Vec towards = intent + heading * (body.pace / 2);
  if (std::abs(cross(body.facing, towards)) < facing_tolerance * dot(body.facing, towards)) return;
  const double least = is_zero(heading) ? sidestep_speed : std::min<double>(sidestep_speed, body.pace * sidestep_share);
  if (length_squared(towards) > base::squared(least)) turn_towards(body, towards * (1 / length(towards)));
}

double turn_for(Body& body, const Course& course, const AvoidanceState& avoidance) {
  // One that has caught up with somebody keeps turning to them while it is jostled, or it would never strike.
  if (body.drive == Drive::Stand && !is_zero(body.look) && (avoidance.dodging || !is_zero(course.heading)) &&
      !avoidance.yielding->has_post) {
    turn_towards(body, body.look);
    return 1;
  }
  if (avoidance.dodging) {
    turn_with(body, course.heading, avoidance.dodge);
    return 1;
  }
  if (is_zero(course.heading)) {
    if (!is_zero(body.look)) turn_towards(body, body.look);
    if (Vec(body.facing) == Vec(body.look)) body.look = {};
    return 1;
  }
  turn_towards(body, course.heading);
  return std::clamp((dot(body.facing, course.heading) - sets_off_at) / (full_pace_at - sets_off_at), 0.0, 1.0);
}

Vec accelerate(const Crowd& crowd, const Body& body, Vec preferred, const Course& course, bool dodging) {
  const Vec present = body.next_velocity;
  if (course.remaining != infinity && course.remaining == course.straight) {
    // Sideways drift grows near the goal, at drift x approach speed / distance, so it slows until the drift is gone.
    const double growth = std::abs(cross(course.heading, present)) * dot(preferred, course.heading);
    const double sheddable = (1 - braking_share) * body.acceleration * course.remaining;
    if (growth > sheddable && !dodging) preferred = preferred * (sheddable / growth);
  }
  Vec velocity = present + no_longer_than(preferred - present, body.acceleration * crowd.step_seconds);
  // With room to stop from twice its speed, neither limit below can apply.
  if (length_squared(velocity) <= body.acceleration * course.remaining / 4 &&
      length_squared(velocity) * base::squared(crowd.step_seconds) * 4 < base::squared(course.straight)) {
    return velocity;
  }
  if (course.remaining == infinity) return velocity;
  const double most = braking_speed(course.straight, body.acceleration / braking_share, crowd.step_seconds);
  const double ahead = dot(velocity, course.heading);
  // Drift that it cannot lose before the goal would make it orbit the goal.
  const double most_drift = std::min(std::sqrt(body.acceleration * course.remaining) / 2,
                                     course.remaining / (straightening_steps * crowd.step_seconds));
  const double drift = cross(course.heading, velocity);
  if (ahead > most) velocity -= course.heading * (ahead - most);
  if (std::abs(drift) > most_drift && course.remaining == course.straight)
    velocity -= left_of(course.heading) * (drift - std::copysign(most_drift, drift));
  return velocity;
}

}  // namespace npc::crowd
