#include "crowd/locomotion/steering.hpp"
#include "crowd/unguarded.hpp"

namespace npc::crowd {
namespace {

// Metres inside the arrival radius at which a body aims to stop, so that rounding leaves it inside.
constexpr double arrival_margin = 0.002;
// Sideways drift is removed over at least this many steps, or the last step would miss the goal.
constexpr double straightening_steps = 4;

/// It ends at a wall's corner, so the body stops short of that.
Course course_of_head_start(const Crowd& crowd, const Body& body, const Route& route) {
  Course course = follow_route(route, body.position);
  course.remaining = std::max(0.0, course.remaining - 2 * body.radius);
  if (course.remaining == 0) return {};
  course.straight = std::min(course.straight, course.remaining);
  course.speed = std::min<double>(body.pace * body.speed_factor,
                                  braking_speed(course.straight, body.acceleration, crowd.step_seconds));
  return course;
}

/// One that keeps to the axes and is a little off its line, after a corner or a dodge, goes back to that at once.
/// Aiming at the end of the line would be just the shallow slant that it is meant to avoid.
void regain_axis(const Route& route, Course& course) {
  constexpr double most_off_line = 1;
  constexpr double on_line = 0.002;
  constexpr double least_run_up = 0.1;
  if (course.next_bend < route.bends.size() && route.bends[course.next_bend].offset != 0) return;
  Vec way = course.heading * course.to_bend;
  double& along = std::abs(way.x) > std::abs(way.y) ? way.x : way.y;
  const double off_line = std::min(std::abs(way.x), std::abs(way.y));
  if (off_line < on_line || off_line > most_off_line) return;
  along = std::copysign(std::min(std::abs(along), std::max(off_line, least_run_up)), along);
  course.heading = way / length(way);
  course.to_bend = 0;
}

Course course_of_trip(Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  const Route& route = crowd.routes[slot];
  Trip& trip = unguarded(crowd.trips)[slot];
  if (!route.ready) return route.has_head_start ? course_of_head_start(crowd, body, route) : Course{};
  Course course = follow_route(route, body.position);
  if (body.movement == Movement::Axial) regain_axis(route, course);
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
    if (to_ring > 0) {
      course.straight = course.remaining = std::min(course.remaining, to_ring + arrival_margin) + lead_at(receding);
    } else if (!is_level_with_goal(crowd, slot)) {
      course.straight = course.remaining = 0;
    }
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
