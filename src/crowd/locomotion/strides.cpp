#include "crowd/locomotion/strides.hpp"

#include "crowd/locomotion/ground.hpp"
#include "crowd/planning/progress.hpp"
#include "crowd/planning/route.hpp"
#include "crowd/tiles/tile_steps.hpp"
#include "crowd/unguarded.hpp"

#include <npc/limits.hpp>

namespace npc::crowd {
namespace {

// Metres. A stride goes round a corner in lines of this length.
constexpr double arc_line = 0.1;
// Metres. So it does over terrain that changes its speed, and on a surface, where zones count heights.
constexpr double terrain_line = 0.1;
constexpr double surface_line = 0.35;
// Metres outside a viewer's range at which a stride ends, at the least.
constexpr double least_beyond_view = 1;
// Metres from a stride within which a door or a teleport needs ordinary steps.
constexpr double stride_clearance = 0.6;

/// Metres, up to `most`, for which nothing but walking is due.
double free_metres(const Crowd& crowd, Slot slot, double most) {
  const Body& body = crowd.bodies[slot];
  const Trip& trip = crowd.trips[slot];
  if (body.drive != Drive::Route || !crowd.routes[slot].ready || trip.target.leader != none || body.pace == 0 ||
      body.in_traversal || (crowd.routes[slot].to_link && waits_at_link(crowd, slot)))
    return 0;
  const double to_goal = std::min<double>(trip.remaining, distance(trip.target.goal.ground, body.position));
  const double braking = base::squared(body.pace * body.speed_factor) / body.acceleration;
  most = std::min(most, to_goal - braking - trip.target.stop_within);
  if (most <= 0 || (crowd.barriers.empty() && crowd.teleports.empty())) return most;
  const double clearance = body.radius + stride_clearance;
  const base::Box box = box_round(body.position, most + clearance);
  for (const std::uint32_t door : crowd.barriers.near(box))
    most = std::min(most, std::sqrt(distance_squared(crowd.barriers[door].line, body.position)) - clearance);
  for (const std::uint32_t zone : crowd.teleports.near(box)) {
    const Vec nearest = nearest_in(crowd.teleports[zone].area().bounds(), body.position);
    most = std::min(most, distance(nearest, body.position) - clearance);
  }
  return most;
}

double longest_line(const Crowd& crowd, Slot slot) {
  if (has_speeds(crowd, slot)) return terrain_line;
  return crowd.has_floors() ? surface_line : infinity;
}

/// Walks the body along its route for these seconds, but no more than `most` metres. Returns the seconds that are left.
/// If a wall stops it, as that of a new obstacle may, it has strayed.
double stride(Crowd& crowd, Slot slot, double seconds, double most) {
  Body& body = unguarded(crowd.bodies)[slot];
  if (body.is_on_grid()) return stride_on_tiles(crowd, slot, seconds, most);
  Route& route = unguarded(crowd.routes)[slot];
  bool& strayed = crowd.avoidance_states[slot].strayed;
  const double line = longest_line(crowd, slot);
  const std::size_t lines_before = crowd.strides.size();
  nav::Place place = place_of(crowd, slot);
  Course course = follow_route(route, place.position);
  strayed = crowd.mesh != nullptr && !crowd.mesh->is_floor(place.triangle);
  while (!strayed && seconds > 0 && most > 0) {
    if (crowd.has_floors()) height_near(*crowd.mesh, place, crowd.boundaries[slot].facet);
    const double speed = body.pace * body.speed_factor * ground_share(crowd, slot, course.heading);
    const double metres = std::min({seconds * speed, most, line, std::max(course.to_bend, arc_line)});
    const Vec to = place.position + course.heading * metres;
    const nav::TriangleId end =
        crowd.mesh != nullptr ? walk_to(*crowd.mesh, place, to, nav::width_for(wall_radius(crowd, body))) : none;
    strayed = crowd.mesh != nullptr && end == none;
    if (strayed) break;
    if (crowd.has_floors()) body.height = height_at(*crowd.mesh, {to, end});
    crowd.strides.push_back({slot, {place.position, to}, body.height});
    place = {to, end};
    seconds = metres == seconds * speed ? 0 : seconds - metres / speed;
    most -= metres;
    if (body.uses_terrain) update_speed_factor_at(crowd, slot, end);
    route.bends.erase(route.bends.begin(), route.bends.begin() + course.next_bend);
    course = follow_route(route, to);
  }
  if (crowd.strides.size() == lines_before) return seconds;
  // A line from beside the route may brush a corner.
  if (crowd.mesh != nullptr && !crowd.mesh_query.may_stay(*crowd.mesh, place, wall_radius(crowd, body))) {
    const Location spot{place.position, height_at(*crowd.mesh, place)};
    place =
        crowd.mesh_query.nearest(*crowd.mesh, spot, wall_radius(crowd, body), infinity, place.triangle).value_or(place);
    if (crowd.has_floors()) body.height = height_or(crowd.mesh, place, body.height);
    if (body.uses_terrain) update_speed_factor_at(crowd, slot, place.triangle);
    crowd.strides.back().way.to = place.position;
  }
  body.position = place.position;
  crowd.boundaries[slot].triangle = place.triangle;
  crowd.boundaries[slot].facet = none;
  unguarded(crowd.trips)[slot].remaining = static_cast<float>(course.remaining);
  if (!is_zero(course.heading)) body.facing = body.look = course.heading;
  body.next_velocity = course.heading * (body.pace * body.speed_factor);
  crowd.poses[slot].facing = body.facing;
  publish_position(crowd, slot);
  return seconds;
}

/// Works out how long a body may sleep, whose walking is owed from the step `from` on. False if not until its next
/// turn.
bool plan_nap(Crowd& crowd, Slot slot, std::uint32_t from) {
  const Body& body = crowd.bodies[slot];
  const std::int32_t period = turn_period(crowd);
  Nap& nap = crowd.naps[slot];
  if (nap.pursued_at != 0 && steps_since(crowd, nap.pursued_at) <= period) return false;
  const auto cycle = static_cast<Step>(period);
  const auto to_turn =
      static_cast<std::int32_t>(cycle - (crowd.now + cycle - slot / base::Bits::per_word % cycle) % cycle);
  const double longest = metres_in(crowd, body, longest_nap(crowd));
  const double free = free_metres(crowd, slot, longest);
  if (free <= 0 || free < std::min(longest, metres_in(crowd, body, steps_since(crowd, from) + to_turn))) return false;
  nap.from = from;
  nap.until = from + static_cast<std::uint32_t>(longest_nap(crowd) * (free / longest));
  return true;
}

/// Seconds that a body loses by getting up to speed and turning, against one that is already on its way.
double seconds_to_set_off(const Body& body, float turn_rate, Vec heading) {
  const double pace = body.pace * body.speed_factor;
  const double speeding_up = length_squared(heading * pace - Vec(body.next_velocity)) / (2 * body.acceleration * pace);
  const double turning = turn_rate > 0 ? (1 - dot(heading, Vec(body.facing))) / turn_rate : 0;
  return std::max(speeding_up, turning);
}

}  // namespace

bool catch_up(Crowd& crowd, Slot slot) {
  Nap& nap = crowd.naps[slot];
  const Body& body = crowd.bodies[slot];
  const std::int32_t steps = std::min(steps_since(crowd, nap.from), longest_nap(crowd));
  if (steps <= 0) return true;
  const double seconds = steps * crowd.step_seconds;
  const double utmost =
      seconds * body.pace * (has_speeds(crowd, slot) ? limits::terrain_speed : body.speed_factor) + arc_line;
  const double out_of_view = crowd.viewers.gap(body.position, utmost + least_beyond_view) - least_beyond_view;
  const double left = stride(crowd, slot, seconds, free_metres(crowd, slot, out_of_view));
  nap.from += static_cast<std::uint32_t>(steps) - static_cast<std::uint32_t>(crowd.steps_in(left));
  return left == 0;
}

void end_nap(Crowd& crowd, Slot slot) {
  if (!catch_up(crowd, slot) || !plan_nap(crowd, slot, crowd.naps[slot].from)) wake(crowd, slot);
}

void try_to_nap(Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  if (body.drive != Drive::Route || !crowd.routes[slot].ready || body.pace == 0) return;
  const Course course = follow_route(crowd.routes[slot], body.position);
  unguarded(crowd.trips)[slot].remaining = static_cast<float>(course.remaining);
  const double seconds_lost = seconds_to_set_off(body, crowd.params[slot].turn_rate, course.heading);
  if (!(seconds_lost <= turn_interval)) return;
  // What it had walked when it was woken is made good, or new orders would slow it down.
  const Nap last = crowd.naps[slot];
  const std::int32_t awake_for = steps_since(crowd, last.until);
  const bool was_just_woken = awake_for >= 0 && awake_for <= turn_period(crowd);
  const std::int32_t longest = longest_nap(crowd);
  const std::int32_t arrears =
      was_just_woken ? std::clamp(steps_since(crowd, last.from) - awake_for, -longest, 2 * longest) : 0;
  if (!plan_nap(crowd, slot, step_in(crowd, static_cast<std::int32_t>(crowd.steps_in(seconds_lost)) - arrears - 1)))
    return;

  Body& own = change_course(crowd, slot).body;
  own.climb = 0;
  if (!is_zero(course.heading)) own.facing = own.look = course.heading;
  own.velocity = {};
  own.next_velocity = course.heading * (body.pace * body.speed_factor);
  crowd.striding.set(slot);
  crowd.awake.set(slot, false);
  crowd.placed.set(slot);
  crowd.changing_poses.set(slot, false);
  crowd.poses[slot] = {.facing = body.facing, .gait = std::max(crowd.poses[slot].gait, Gait::Walk)};
  // It may be woken again before its turn.
  if (arrears > 0) end_nap(crowd, slot);
}

}  // namespace npc::crowd
