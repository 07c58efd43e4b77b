// Which way a body faces.
//
// With nobody about it turns to its course at its own rate. Among others it turns gently, and once it has turned one
// way it does not turn back for half a second, or a fifth if it would otherwise walk backwards. So it neither wobbles
// nor flickers between two sprites. On a route, `Body::look` is the direction that it is turning to.
#pragma once

#include "crowd/crowd.hpp"
#include "crowd/planning/route.hpp"

namespace npc::crowd {

/// Seconds in which a gentle turn makes up about two thirds of what is left of it.
inline constexpr float turn_easing = 0.15F;
/// Radians short of its direction at which a gentle turn ends.
inline constexpr float facing_tolerance = 0.01F;

/// The share of a gentle turn that is made in one step.
inline float eased_share(const Crowd& crowd) {
  const auto step = static_cast<float>(crowd.step_seconds);
  return step / (step + turn_easing);
}

/// Turns the body for a step in which it means to have this velocity. Returns the share of its pace at which it can go.
double turn_for(const Crowd& crowd, Body& body, AvoidanceState& avoidance, Vec heading, Vec intent);

/// `max_turn` is as in `Body`.
Vec turned_towards(Vec facing, Vec direction, Vec max_turn);
/// One step of a turn at its own rate.
inline void turn_towards(Body& body, Vec direction) {
  body.facing = turned_towards(body.facing, direction, body.max_turn);
}
/// One step of a gentle turn to `Body::look`.
void ease_turn(const Crowd& crowd, Body& body);

}  // namespace npc::crowd
