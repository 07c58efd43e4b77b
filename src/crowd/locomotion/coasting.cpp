#include "crowd/locomotion/decision.hpp"
#include "crowd/locomotion/ground.hpp"
#include "crowd/locomotion/local_boundary.hpp"
#include "crowd/tiles/free_neighbours.hpp"

#include <npc/limits.hpp>

namespace npc::crowd {
namespace {

// A body that drifts sideways stops coasting this many times speed² / acceleration from its goal, to straighten up.
constexpr double approach_margin = 4;
// The sine of the largest angle off its course that is put down to rounding.
constexpr double straight_on = 1e-5;

/// Whether the body only walks to a fixed goal, and is not in a queue, in a deadlock or at a pack.
bool is_just_walking(const Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  const AvoidanceState& avoidance = crowd.avoidance_states[slot];
  if ((body.moved_by_host && !crowd.paced[slot]) || avoidance.yielding->cornered > 0) return false;
  if (body.drive == Drive::Line) return !body.moved_by_host && !avoidance.strayed && !avoidance.dodging;
  return body.drive == Drive::Route && crowd.trips[slot].target.leader == none && !crowd.routes[slot].to_link &&
         crowd.params[slot].turning_radius == 0 && avoidance.passage_turn != RightOfWay::Waiting &&
         avoidance.yielding->circling == 0;
}

/// And stands meanwhile.
bool awaits_route(const Crowd& crowd, Slot slot, const Course& course) {
  return crowd.bodies[slot].drive == Drive::Route && !crowd.routes[slot].ready && is_zero(course.heading);
}

/// Metres that the body can go before it has to turn, to slow down, or to see whether it has arrived.
double room_to_coast(const Crowd& crowd, Slot slot, const Course& course, double speed) {
  const Body& body = crowd.bodies[slot];
  const double step_length = speed * crowd.step_seconds;
  const double braking = std::max(speed * speed / body.acceleration, 2 * step_length);
  if (body.drive == Drive::Line) return course.remaining - braking;
  const MoveTarget& target = crowd.trips[slot].target;
  const bool drifts =
      crowd.avoidance_states[slot].dodging || std::abs(cross(course.heading, body.next_velocity)) > straight_on * speed;
  const double approach =
      target.stop_within + (drifts ? approach_margin : 1) * speed * speed / body.acceleration + 2 * step_length;
  // A route may lead past its goal before it ends there.
  const double to_goal = std::min(course.remaining, distance(body.position, target.goal.ground)) - approach;
  // A dodge ignores bends, so they do not limit it.
  return crowd.avoidance_states[slot].dodging || awaits_route(crowd, slot, course)
             ? to_goal
             : std::min({to_goal, course.to_bend, course.straight - braking});
}

/// Whether it could touch a wall or anything else that limits its move, as its velocity goes to the intended one.
bool could_touch_something(Crowd& crowd, Worker& worker, Slot slot, Vec intent, double seconds, double travel) {
  const Body& body = crowd.bodies[slot];
  const double radius = wall_radius(crowd, body) - wall_give;
  const double reach = radius + travel;
  if (std::max(std::abs(body.position.x), std::abs(body.position.y)) + reach > limits::coordinate) return true;
  if (body.uses_terrain && has_bans(crowd, slot)) return true;
  if (!crowd.teleports.empty() && is_near_teleport(crowd, worker, slot, travel)) return true;
  if (crowd.tiles.count > 0 && is_near_tile_step(crowd, slot, travel)) return true;
  bool touches = false;
  crowd.barriers.one_ways->for_each_near(
      box_round(body.position, reach), worker.barriers, [&](const nav::OneWay& edge) {
        touches = touches || distance_squared(edge.line, body.position) < reach * reach;
      });
  const auto test = [&](base::Segment wall) {
    const Vec offset = nearest_on(wall, body.position) - body.position;
    if (length_squared(offset) >= reach * reach) return;
    const double apart = length(offset);
    const double approach = std::max(dot(body.next_velocity, offset), dot(intent, offset));
    touches = touches || approach * seconds >= (apart - radius) * apart;
  };
  if (!crowd.barriers.empty()) {
    for (const std::uint32_t index : crowd.barriers.near(box_round(body.position, reach), worker.barriers))
      test(crowd.barriers[index].line);
  }
  // A line was checked against the walls when it was started.
  if (body.drive != Drive::Line) for_each_wall_near(crowd, worker, slot, reach, test);
  return touches;
}

}  // namespace

void try_to_coast(Crowd& crowd, Worker& worker, Slot slot, const Course& course, Vec intent,
                  std::optional<std::uint8_t> skippable_scans) {
  const Body& body = crowd.bodies[slot];
  const AvoidanceState& avoidance = crowd.avoidance_states[slot];
  const bool is_at_its_pace = course.speed > 0 && course.speed == body.pace * body.speed_factor;
  if (!(is_at_its_pace || awaits_route(crowd, slot, course)) || !is_just_walking(crowd, slot)) return;
  // A coasting body turns only gently.
  if (!avoidance.turns_gently && !is_zero(body.look) && Vec(body.facing) != Vec(body.look)) return;
  // Its velocity only ever moves from the present one towards the intended one.
  const double speed =
      std::sqrt(std::max({base::squared(course.speed), length_squared(body.next_velocity), length_squared(intent)}));
  const auto period = static_cast<std::uint32_t>(crowd.scan_period);
  const std::uint32_t steps =
      skippable_scans ? period : period - static_cast<std::uint32_t>((crowd.now + period - slot % period) % period);
  double seconds = steps * crowd.step_seconds;
  const double room =
      room_to_coast(crowd, slot, course, speed) / (body.moved_by_host ? most_host_haste : 1) - speed * seconds;
  if (room <= 0) return;

  const bool has_gates = !crowd.routes[slot].gates.empty() || avoidance.passage_turn != RightOfWay::Walking;
  const double may_pass = skippable_scans.value_or(0);
  const double per_scan = speed * crowd.scan_seconds();
  const auto passed = static_cast<std::uint8_t>(room >= may_pass * per_scan ? may_pass : room / per_scan);
  seconds += passed * crowd.scan_seconds();
  const bool outruns_pairs = crowd.collides(slot) && 2 * speed * crowd.step_seconds > most_contact_range;
  crowd.coasting.set(slot);
  crowd.near_wall.set(slot,
                      outruns_pairs || could_touch_something(crowd, worker, slot, intent, seconds, speed * seconds));
  crowd.no_passage.set(slot, !has_gates);
  crowd.skippable_scans[slot] = passed;
}

}  // namespace npc::crowd
