#include "crowd/avoidance/deadlocks.hpp"
#include "crowd/avoidance/neighbour_scan.hpp"

namespace npc::crowd {
namespace {

// Openings are probed with a disc of this share of the body's radius, which also finds those at an angle.
constexpr double probe_share = 0.5;

}  // namespace

Vec retreat_direction(Crowd& crowd, Worker& worker, Slot slot, Slot presser) {
  const Vec their_way = crowd.views[presser].heading;
  if (crowd.mesh == nullptr || is_zero(their_way)) return {};
  const nav::Place place = place_of(crowd, slot);
  if (!crowd.mesh->is_floor(place.triangle)) return {};
  const Body& body = crowd.bodies[slot];
  const Body& other = crowd.bodies[presser];
  const double to_left = cross(their_way, body.position - other.position);
  if (std::abs(to_left) > body.radius + other.radius + touching_gap) return {};
  const auto has_room = [&](double side) {
    const double needed = body.radius * (2 - probe_share) + other.radius - side * to_left;
    return worker.mesh_query.room_ahead(*crowd.mesh, place, left_of(their_way) * side,
                                        probe_share * wall_radius(crowd, body), needed + body.radius) >= needed;
  };
  const double nearer = to_left > 0 ? 1 : -1;
  const bool nearer_is_open = has_room(nearer);
  if (nearer_is_open != has_room(-nearer)) return left_of(their_way) * (nearer_is_open ? nearer : -nearer);
  const Route& route = crowd.routes[presser];
  if (nearer_is_open || !route.ready) return {};
  // Beyond the end of the route, that direction points back at the presser.
  const Vec onwards = follow_route(route, body.position).heading;
  return dot(onwards, their_way) > 0 ? onwards : Vec{};
}

}  // namespace npc::crowd
