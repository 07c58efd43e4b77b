// Steering: path following with arrival, under limits on acceleration and turn rate.
#pragma once

#include "crowd/crowd.hpp"
#include "crowd/planning/route.hpp"

namespace npc::crowd {

/// Metres per second below which a body does not turn to face a sidestep.
inline constexpr float sidestep_speed = 0.7F;
/// A slow walker would never reach that, so on a route it turns from this share of its pace.
inline constexpr float sidestep_share = 0.25F;
/// Radians off its course that a body puts down to rounding, and does not turn for.
inline constexpr float facing_tolerance = 1e-6F;

/// Where the body would go with nobody about. It also updates `Trip::remaining`.
Course course_of(Crowd& crowd, Slot slot);

/// Turns the body for a velocity that may be a dodge. Its chest stays partly towards where it is bound, so a sidestep
/// does not spin it round.
void turn_with(Body& body, Vec heading, Vec intent);
/// Turns the body, and returns the share of its pace at which it can go.
double turn_for(Body& body, const Course& course, const AvoidanceState& avoidance);

/// Speeds up or slows down towards `preferred` within the body's limit, and brakes harder only so as not to overshoot.
Vec accelerate(const Crowd& crowd, const Body& body, Vec preferred, const Course& course, bool dodging);

}  // namespace npc::crowd
