// Path following. A route is a list of circles round corners. A body aims at the tangent from wherever it is to the
// next one, so after a dodge it does not walk back to a line.
#pragma once

#include "crowd/body.hpp"

#include <span>
#include <vector>

namespace npc::crowd {

/// `bends` includes both ends.
void set_route(Route& route, std::span<const nav::Bend> bends);

inline Location end_of(const Route& route) { return {route.end, route.end_height}; }

/// Where a body would go with nobody about.
struct Course {
  Vec heading;  ///< A unit vector, or zero.
  double speed = 0;
  double straight = infinity;   ///< Metres in which it must be able to stop, for a turn or the end.
  double remaining = infinity;  ///< Metres before it stops.
  double to_bend = 0;           ///< Metres before its heading changes.
  std::uint32_t next_bend = 0;  ///< The first that it has not left behind.
};

/// The way on from a position on or near the route. The speed is left at 0.
Course follow_route(const Route& route, Vec position);

/// What is left of the route, from the body to the end.
std::vector<nav::Bend> bends_ahead(const Route& route, Vec position);

struct Crowd;

/// Whether a door that the body may not open, or a teleport that it does not mean to take, lies on its route.
bool is_route_barred(const Crowd& crowd, Slot slot);

/// The share of its acceleration with which a body means to brake. The rest is kept back for steering.
inline constexpr double braking_share = 0.9;

/// A quick test that a body at this speed has ample room, so that `braking_speed` would not slow it.
inline bool has_ample_room(double room, double speed, double acceleration, double step_seconds) {
  return speed * speed <= acceleration * room && 2 * speed * step_seconds <= room;
}

/// The highest speed from which a body stops in exactly `room` metres, in whole steps.
inline double braking_speed(double room, double acceleration, double step_seconds) {
  const double braking = braking_share * acceleration;
  const double half_step = braking * step_seconds / 2;
  const double speed = 2 * braking * room / (std::sqrt(half_step * half_step + 2 * braking * room) + half_step);
  return std::min(speed, room / step_seconds);
}

}  // namespace npc::crowd
