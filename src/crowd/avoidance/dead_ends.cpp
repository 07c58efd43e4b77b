#include "crowd/avoidance/deadlocks.hpp"
#include "crowd/avoidance/neighbour_scan.hpp"
#include "crowd/planning/progress.hpp"

namespace npc::crowd {
namespace {

// Seconds that breaking out may last, and that the body may have to wait for its turn at the passage.
constexpr float longest_breakout = 60;
constexpr float assignment_seconds = 0.5F;
// Bodies that cannot change places anywhere would otherwise drive each other to and fro for ever.
constexpr std::uint8_t most_breakouts = 3;
// Triangles searched for room to change places in. That is about a hundred tiles of maze.
constexpr std::size_t most_triangles = 256;
// Openings are probed with a disc of this share of the body's radius, which also finds those at an angle.
constexpr double probe_share = 0.5;

/// Whether walls close every direction but the presser's.
bool is_dead_end(Crowd& crowd, nav::Place place, double radius, Vec to_presser) {
  constexpr int directions = 16;      // close enough for a feeler to find any opening that the body fits
  constexpr double open_radii = 2.5;  // room to step its own width aside, and a little more
  const Vec turn = base::direction_at(2 * base::pi / directions);
  Vec direction = rotated(to_presser, turn);
  for (int i = 2; i <= directions - 2; ++i) {
    direction = rotated(direction, turn);
    const double open = open_radii * radius;
    if (crowd.mesh_query.room_ahead(*crowd.mesh, place, direction, probe_share * radius, 2 * open) > open) return false;
  }
  return true;
}

/// The middle of the nearest triangle, by edges crossed, where a disc of `room_radius` fits.
std::optional<Vec> find_room(Crowd& crowd, nav::TriangleId start, double radius, double room_radius) {
  const nav::Mesh& mesh = *crowd.mesh;
  std::array<nav::TriangleId, most_triangles> found{start};
  std::size_t count = 1;
  for (std::size_t i = 0; i < count; ++i) {
    Vec middle;
    for (const nav::Edge& edge : mesh.triangles[found[i]].edges) {
      middle += Vec(edge.start) / 3;
      if (edge.width < nav::width_for(radius) || count == found.size()) continue;
      const nav::TriangleId next = nav::triangle_of(edge.twin);
      const std::span<const nav::TriangleId> known = std::span(found).first(count);
      if (std::find(known.begin(), known.end(), next) == known.end()) found[count++] = next;
    }
    if (crowd.mesh_query.fits(mesh, {middle, found[i]}, room_radius)) return middle;
  }
  return std::nullopt;
}

}  // namespace

bool try_to_break_out(Crowd& crowd, Slot slot, Slot presser) {
  const Body& body = crowd.bodies[slot];
  AvoidanceState& avoidance = crowd.avoidance_states[slot];
  const bool has_own_way = body.drive == Drive::Route;
  if (crowd.mesh == nullptr || avoidance.yielding->breaks >= most_breakouts || crowd.views[presser].unyielding)
    return false;
  const nav::Place place = place_of(crowd, slot);
  if (!crowd.mesh->is_floor(place.triangle) || (!has_own_way && !avoidance.yielding->has_post)) return false;
  const Body& other = crowd.bodies[presser];
  const double radius = wall_radius(body);
  if (!is_dead_end(crowd, place, radius, unit_or(other.position - body.position, {1, 0}))) return false;

  ++avoidance.yielding.edit().breaks;
  if (!has_own_way) {
    const std::optional<Vec> room = find_room(crowd, place.triangle, radius, radius + other.radius);
    if (!room) return false;
    reset_progress(crowd, slot);
    avoidance.yielding.edit().escape = *room;
    const BodyRecords own = change_course(crowd, slot);
    own.body.drive = Drive::Return;
    own.body.pace = own.params.walk_speed;
    own.route.ready = false;
  }
  avoidance.forget(&YieldState::cornered);
  avoidance.yielding.edit().breaking_out = longest_breakout;
  avoidance.yielding.edit().promotion = ++crowd.serial;
  if (!has_own_way) crowd.planner.request(crowd, slot);
  return true;
}

void review_breakout(Crowd& crowd, Slot slot) {
  AvoidanceState& avoidance = crowd.avoidance_states[slot];
  if (avoidance.yielding->breaking_out == 0 || !crowd.routes[slot].ready) return;
  avoidance.yielding.edit().breaking_out -= static_cast<float>(crowd.scan_seconds());
  const bool is_out = avoidance.yielding->breaking_out < longest_breakout - assignment_seconds &&
                      avoidance.passage_turn != RightOfWay::Inside;
  if (avoidance.yielding->breaking_out > 0 && !is_out) return;
  avoidance.forget(&YieldState::breaking_out);
  if (crowd.bodies[slot].drive == Drive::Return) finish_return(crowd, slot);
}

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
    return worker.mesh_query.room_ahead(*crowd.mesh, place, left_of(their_way) * side, probe_share * wall_radius(body),
                                        needed + body.radius) >= needed;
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
