#include "crowd/knots/following.hpp"

#include "crowd/avoidance/collision.hpp"
#include "crowd/locomotion/facing.hpp"
#include "crowd/locomotion/steering.hpp"
#include "crowd/planning/progress.hpp"
#include "crowd/tiles/traffic.hpp"

namespace npc::crowd {
namespace {

// Metres that a body may swing wide of a corner of its plan. It slows down enough to keep within this.
constexpr double plan_swing = 0.05;
// Metres from the point where it waits, within which it does not turn back for it.
constexpr double near_enough_to_wait = 0.12;

/// Along the points that are cleared, with room to stop at the last and to slow down for each corner.
Course course_along(const KnotMember& member, Vec position) {
  const std::span<const PlanPoint> points = member.points;
  Course course{unit_or(points[member.next].position - position, {})};
  double walked = course.to_bend = distance(position, points[member.next].position);
  Vec direction = course.heading;
  for (std::uint32_t i = member.next; i + 1 < member.cleared && !points[i].is_goal; ++i) {
    const Vec move = points[i + 1].position - points[i].position;
    const Vec out = unit_or(move, direction);
    const double sharpness = 1 - dot(std::exchange(direction, out), out);
    if (sharpness > 0) course.straight = std::min(course.straight, walked + plan_swing / (2 * sharpness));
    walked += length(move);
  }
  if (member.walks_on && member.cleared == points.size()) return course;
  course.remaining = walked;
  course.straight = std::min(course.straight, walked);
  return course;
}

/// Up to the point at which it has to wait, and then facing the way that it will go.
Course course_to_wait(const KnotMember& member, const Body& body) {
  const Vec offset = member.points[member.next - 1].position - body.position;
  const double left = length(offset);
  const bool is_short_of_it = member.next > 1 && left > nav::lattice_step && dot(offset, body.facing) > left / 2;
  if (is_short_of_it || left > near_enough_to_wait) return {offset / left, 0, left, left, left};
  return {member.has_finished() ? Vec{} : unit_or(member.points[member.next].position - body.position, {})};
}

}  // namespace

bool makes_way_in_knot(const Crowd& crowd, Slot slot) {
  return crowd.bodies[slot].is_on_grid() ? can_be_moved(crowd, slot) : !crowd.views[slot].unyielding;
}

void follow_knot_plan_on_tiles(Crowd& crowd, Slot slot) {
  const KnotMember& member = crowd.knots.members.find(slot)->second;
  if (member.next >= member.cleared) return;
  const Tile own = crowd.tiles.walkers[slot].tile;
  const Direction direction =
      nav::direction_between(own, shape_of(crowd, crowd.bodies[slot]).tile_at(member.points[member.next].position));
  if (direction == no_direction || step_off_route(crowd, slot, direction, pace_in_knot(crowd, slot))) return;
  // So that the plan knows that it has stalled.
  crowd.views[slot].intent = nav::unit_vector(direction) * pace_in_knot(crowd, slot);
}

Move follow_knot_plan(Crowd& crowd, Worker& worker, Slot slot, bool scan_due) {
  Body& body = change_course(crowd, slot).body;
  AvoidanceState& avoidance = crowd.avoidance_states[slot];
  const KnotMember& member = crowd.knots.members.find(slot)->second;

  // Its route is kept up meanwhile, for its arrival, for its turns at passages and for when the plan ends.
  const Course own_course = course_of(crowd, slot);
  if (own_course.next_bend > 0) worker.bends_passed.push_back({slot, own_course.next_bend});
  if (scan_due && body.drive != Drive::Stand && has_lost_route(crowd, worker, slot, own_course))
    worker.deferred.push_back({.slot = slot, .drive = body.drive, .is_off_route = true});

  Course course = member.next < member.cleared ? course_along(member, body.position) : course_to_wait(member, body);
  if (course.to_bend > 0) {
    course.speed = pace_in_knot(crowd, slot) * body.speed_factor;
    if (course.straight != infinity)
      course.speed = std::min(course.speed, braking_speed(course.straight, body.acceleration, crowd.step_seconds));
  }
  avoidance.dodging = avoidance.turns_gently = false;
  const Vec intent = course.heading * (course.speed * turn_for(crowd, body, avoidance, course.heading, {}));
  const Vec velocity = accelerate(crowd, body, intent, course, false);
  body.next_velocity = allowed_move(crowd, worker, slot, velocity * crowd.step_seconds) * crowd.steps_per_second;
  return {intent, course.speed > 0 ? course.heading : Vec{}, static_cast<float>(course.remaining)};
}

}  // namespace npc::crowd
