#include "crowd/locomotion/detail.hpp"

#include "base/hints.hpp"
#include "base/vectors.hpp"
#include "crowd/avoidance/parting.hpp"
#include "crowd/locomotion/ground.hpp"
#include "crowd/planning/progress.hpp"
#include "crowd/planning/route.hpp"
#include "crowd/unguarded.hpp"

namespace npc::crowd {
namespace {

constexpr double stride_interval = 0.5;  // seconds
// Metres outside a viewer's range at which a body is made whole, besides one stride, and metres more before it is coarse
// again.
constexpr double detail_margin = 4;
constexpr double detail_hysteresis = 3;
// Metres. A stride goes round a corner in lines of this length.
constexpr double arc_line = 0.1;
// Metres from a stride within which a door or a teleport needs ordinary steps.
constexpr double stride_clearance = 0.6;

Step stride_steps(const Crowd& crowd) { return std::max<Step>(1, crowd.steps_in(stride_interval)); }

double stride_length(const Crowd& crowd, const Body& body) {
  return body.pace * body.speed_factor * static_cast<double>(stride_steps(crowd)) * crowd.step_seconds;
}

bool needs_detail(const Crowd& crowd, Slot slot, double more_margin) {
  const Body& body = crowd.bodies[slot];
  return !crowd.viewers.are_set || body.moved_by_host || body.drive == Drive::Steer ||
         crowd.viewers.cover(body.position, detail_margin + stride_length(crowd, body) + more_margin);
}

void make_coarse(Crowd& crowd, Slot slot) {
  stop_parting(crowd, slot);
  crowd.coarse.set(slot);
  AvoidanceState& avoidance = crowd.avoidance_states[slot];
  avoidance.dodging = false;
  avoidance.inherited_rank = 0;
  avoidance.passage_turn = RightOfWay::Walking;
  avoidance.forget(&YieldState::ticket);
  avoidance.forget(&YieldState::knot_role);
  reset_progress(crowd, slot);
  const BodyRecords own = change_course(crowd, slot);
  own.route.gates = {};
  own.trip.avoid_blockers = false;
  if (own.body.drive == Drive::Route && own.trip.state == WalkState::Blocked) own.trip.state = WalkState::OnWay;
  wake(crowd, slot);
}

void make_whole(Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  if (!body.in_traversal && !body.moved_by_host) {
    const Placement here{place_of(crowd, slot), body.height};
    const Placement there = clear_of_others(crowd, slot, here);
    if (there.place.position != here.place.position) {
      crowd.strides.push_back({slot, {here.place.position, there.place.position}});
      relocate(crowd, slot, there.place, there.height);
      crowd.avoidance_states[slot].strayed = true;
    }
  }
  crowd.coarse.set(slot, false);
  reset_progress(crowd, slot);
  wake(crowd, slot);
  crowd.planner.find_gates_again(crowd, slot);
}

/// Whether nothing but walking is due within the next stride.
bool may_stride(const Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  const Trip& trip = crowd.trips[slot];
  if (body.drive != Drive::Route || !crowd.routes[slot].ready || trip.target.leader != none || body.pace == 0 ||
      body.in_traversal || (crowd.routes[slot].to_link && waits_at_link(crowd, slot)))
    return false;
  const double stride = stride_length(crowd, body);
  const double braking = base::squared(body.pace * body.speed_factor) / body.acceleration;
  const double room = stride + braking + trip.target.stop_within;
  if (trip.remaining <= room || length_squared(trip.target.goal.ground - body.position) <= room * room) return false;
  if (crowd.barriers.empty() && crowd.teleports.empty()) return true;
  const double reach = stride + body.radius + stride_clearance;
  const base::Box box = box_round(body.position, reach);
  const auto is_door_near = [&](std::uint32_t door) {
    return distance_squared(crowd.barriers[door].line, body.position) < reach * reach;
  };
  const auto is_teleport_near = [&](std::uint32_t zone) {
    return !is_empty(common(box, crowd.teleports[zone].area().bounds()));
  };
  return std::ranges::none_of(crowd.barriers.near(box), is_door_near) &&
         std::ranges::none_of(crowd.teleports.near(box), is_teleport_near);
}

/// False if a wall has stopped it, as that of a new obstacle may.
bool stride(Crowd& crowd, Slot slot) {
  Body& body = unguarded(crowd.bodies)[slot];
  Route& route = unguarded(crowd.routes)[slot];
  nav::Place place = place_of(crowd, slot);
  Course course = follow_route(route, place.position);
  bool is_clear = crowd.mesh == nullptr || crowd.mesh->is_floor(place.triangle);
  for (double left = stride_length(crowd, body); is_clear && left > 0;) {
    const double metres = std::min(left, std::max(course.to_bend, arc_line));
    const Vec to = place.position + course.heading * metres;
    const nav::TriangleId end =
        crowd.mesh != nullptr ? walk_to(*crowd.mesh, place, to, nav::width_for(wall_radius(body))) : none;
    is_clear = crowd.mesh == nullptr || end != none;
    if (!is_clear) break;
    crowd.strides.push_back({slot, {place.position, to}});
    place = {to, end};
    left -= metres;
    route.bends.erase(route.bends.begin(), route.bends.begin() + course.next_bend);
    course = follow_route(route, to);
  }
  // A line from beside the route may brush a corner.
  if (is_clear && crowd.mesh != nullptr && !crowd.mesh_query.may_stay(*crowd.mesh, place, wall_radius(body))) {
    const Spot spot{place.position, height_at(*crowd.mesh, place)};
    place = crowd.mesh_query.nearest(*crowd.mesh, spot, wall_radius(body), infinity, place.triangle).value_or(place);
    crowd.strides.back().way.to = place.position;
  }
  body.position = place.position;
  if (crowd.has_floors()) body.height = height_or(crowd.mesh, place, body.height);
  crowd.boundaries[slot].triangle = place.triangle;
  crowd.boundaries[slot].facet = none;
  if (body.uses_terrain) update_speed_factor(crowd, slot);
  unguarded(crowd.trips)[slot].remaining = static_cast<float>(course.remaining);
  if (!is_zero(course.heading)) body.facing = body.look = course.heading;
  body.velocity = body.next_velocity = course.heading * (body.pace * body.speed_factor);
  crowd.poses[slot].facing = body.facing;
  publish_position(crowd, slot);
  return is_clear;
}

void take_turn(Crowd& crowd, Slot slot) {
  if (!crowd.coarse[slot]) {
    if (crowd.params[slot].present && !needs_detail(crowd, slot, detail_hysteresis)) make_coarse(crowd, slot);
    return;
  }
  const bool was_striding = crowd.striding[slot];
  const bool is_stopped = was_striding && !(may_stride(crowd, slot) && stride(crowd, slot));
  if (needs_detail(crowd, slot, 0)) return make_whole(crowd, slot);
  if (!was_striding && !crowd.awake[slot]) return;
  if (!was_striding && crowd.routes[slot].ready) {
    unguarded(crowd.trips)[slot].remaining =
        static_cast<float>(follow_route(crowd.routes[slot], crowd.bodies[slot].position).remaining);
  }
  if (!is_stopped && may_stride(crowd, slot)) {
    // From a stand, it first has to get up to speed and turn.
    if (was_striding || is_zero(crowd.bodies[slot].velocity)) return;
    change_course(crowd, slot).body.climb = 0;
    crowd.striding.set(slot);
    crowd.awake.set(slot, false);
    crowd.changing_poses.set(slot, false);
    crowd.poses[slot] = {.facing = crowd.bodies[slot].facing, .gait = std::max(crowd.poses[slot].gait, Gait::Walk)};
  } else if (was_striding) {
    crowd.avoidance_states[slot].strayed = is_stopped;
    wake(crowd, slot);
  }
}

}  // namespace

void review_detail(Crowd& crowd, Slot slot) {
  if (crowd.coarse[slot] && !crowd.params[slot].suspended && needs_detail(crowd, slot, 0)) make_whole(crowd, slot);
}

void set_viewers(Crowd& crowd, std::optional<std::span<const Viewpoint>> viewers) {
  Viewers& own = crowd.viewers;
  own.are_set = viewers.has_value();
  own.all.clear();
  if (viewers) own.all.assign(viewers->begin(), viewers->end());
  std::ranges::sort(own.all, {}, [](const Viewpoint& it) { return std::tuple(it.position.x, it.position.y, it.range); });
  own.longest_range = 0;
  base::Vector<Slot> seen;
  for (const Viewpoint& viewer : own.all) {
    own.longest_range = std::max(own.longest_range, viewer.range);
    for (const Slot slot : bodies_near(crowd, viewer.position, viewer.range + detail_margin / 2)) {
      const double reach = viewer.range + detail_margin / 2;
      if (crowd.coarse[slot] && length_squared(crowd.bodies[slot].position - viewer.position) <= reach * reach)
        seen.push_back(slot);
    }
  }
  if (!viewers) crowd.coarse.for_each([&](Slot slot) { seen.push_back(slot); });
  base::sort_unique(seen);
  for (const Slot slot : seen) review_detail(crowd, slot);
}

void set_suspended(Crowd& crowd, Slot slot, bool suspended) {
  if (crowd.params[slot].suspended == suspended) return;
  change_course(crowd, slot).params.suspended = suspended;
  crowd.suspended.set(slot, suspended);
  if (suspended) {
    make_coarse(crowd, slot);
    stop_dead(crowd, slot);
    reset_pose(crowd, slot);
    return;
  }
  wake(crowd, slot);
  // It has lost its place in the queue at a link.
  if (crowd.routes[slot].to_link && !crowd.bodies[slot].in_traversal) restart_trip(crowd, slot);
  review_detail(crowd, slot);
}

void take_strides(Crowd& crowd) {
  if (!crowd.viewers.are_set) return;
  const auto period = static_cast<std::uint32_t>(stride_steps(crowd));
  const auto slots = static_cast<Slot>(crowd.bodies.size());
  constexpr Slot ahead = 6;
  for (auto word = static_cast<std::uint32_t>(crowd.now % period); word < crowd.coarse.words(); word += period) {
    const Slot first = word * base::Bits::per_word;
    const Slot end = std::min(first + base::Bits::per_word, slots);
    for (Slot slot = first; slot < end; ++slot) {
      if (slot + ahead < end && crowd.striding[slot + ahead]) {
        base::prefetch(crowd.routes[slot + ahead].bends.block());
        if (const nav::TriangleId triangle = crowd.boundaries[slot + ahead].triangle; triangle != none)
          base::prefetch(&crowd.mesh->triangles[triangle]);
      }
      if (!crowd.suspended[slot]) take_turn(crowd, slot);
    }
  }
}

}  // namespace npc::crowd
