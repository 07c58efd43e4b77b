#include "crowd/coasting.hpp"

#include "crowd/ground.hpp"
#include "crowd/walls.hpp"

#include <npc/limits.hpp>

namespace npc::crowd {
namespace {

// Times speed squared over acceleration. From that far off its goal, a body may have to shed its drift.
constexpr double approach_margin = 4;
// The sine of an angle off its course that is only rounding.
constexpr double straight_on = 1e-5;

/// Whether the body only walks to a fixed goal, and is not in a queue, in a knot or at a pack.
bool is_just_walking(const Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  const Manners& manners = crowd.manners[slot];
  if (body.moved_by_host || manners.dealings->cornered > 0) return false;
  if (body.drive == Drive::Line) return !manners.strayed && !manners.dodging;
  return body.drive == Drive::Route && crowd.trips[slot].errand.leader == none && !crowd.routes[slot].to_link &&
         manners.turn != Standing::Waiting && manners.dealings->circling == 0;
}

bool awaits_route(const Crowd& crowd, Slot slot) {
  return crowd.bodies[slot].drive == Drive::Route && !crowd.routes[slot].ready;
}

/// Metres that the body can go before it has to turn, to slow down, or to see whether it has arrived.
double room_to_coast(const Crowd& crowd, Slot slot, const Course& course, double speed) {
  const Body& body = crowd.bodies[slot];
  const double stride = speed * crowd.step_seconds;
  const double braking = std::max(speed * speed / body.acceleration, 2 * stride);
  if (body.drive == Drive::Line) return course.remaining - braking;
  const Errand& errand = crowd.trips[slot].errand;
  const bool drifts = crowd.manners[slot].dodging || std::abs(cross(course.heading, body.wish)) > straight_on * speed;
  const double approach =
      errand.stop_within + (drifts ? approach_margin : 1) * speed * speed / body.acceleration + 2 * stride;
  // A route may lead past its goal before it ends there.
  const double to_goal = std::min(course.remaining, distance(body.position, errand.goal.ground)) - approach;
  // A dodge takes no notice of bends anyhow.
  return crowd.manners[slot].dodging || awaits_route(crowd, slot)
             ? to_goal
             : std::min({to_goal, course.to_bend, course.straight - braking});
}

/// Whether it could touch a wall, a door or banned ground, as its velocity goes from the present to the intended one.
bool could_touch_something(Crowd& crowd, Worker& worker, Slot slot, Vec intent, double seconds, double travel) {
  const Body& body = crowd.bodies[slot];
  const double radius = wall_radius(body) - wall_give;
  const double reach = radius + travel;
  if (std::max(std::abs(body.position.x), std::abs(body.position.y)) + reach > limits::coordinate) return true;
  if (body.heeds_terrain && has_bans(crowd, slot)) return true;
  bool touches = false;
  const auto test = [&](base::Segment wall) {
    const Vec offset = nearest_on(wall, body.position) - body.position;
    if (length_squared(offset) >= reach * reach) return;
    const double apart = length(offset);
    const double approach = std::max(dot(body.wish, offset), dot(intent, offset));
    touches = touches || approach * seconds >= (apart - radius) * apart;
  };
  if (!crowd.barriers.empty()) {
    for (const std::uint32_t index : crowd.barriers.near(box_round(body.position, reach), worker.barriers))
      test(crowd.barriers[index].line);
  }
  // The walls have left room for the whole of a line.
  if (body.drive != Drive::Line) for_each_wall_near(crowd, worker, slot, reach, test);
  return touches;
}

}  // namespace

void try_to_coast(Crowd& crowd, Worker& worker, Slot slot, const Course& course, Vec intent,
                  std::optional<std::uint8_t> spare_looks) {
  const Body& body = crowd.bodies[slot];
  const Manners& manners = crowd.manners[slot];
  const bool is_at_its_pace = course.speed > 0 && course.speed == body.pace * body.speed_factor;
  if (!(is_at_its_pace || awaits_route(crowd, slot)) || !is_just_walking(crowd, slot)) return;
  // Its velocity only ever moves from the present one towards the intended one.
  const double speed =
      std::sqrt(std::max({base::squared(course.speed), length_squared(body.wish), length_squared(intent)}));
  const auto period = static_cast<std::uint32_t>(crowd.think_period);
  const std::uint32_t steps =
      spare_looks ? period : period - static_cast<std::uint32_t>((crowd.now + period - slot % period) % period);
  double seconds = steps * crowd.step_seconds;
  const double room = room_to_coast(crowd, slot, course, speed) - speed * seconds;
  if (room <= 0) return;

  const bool has_gates =
      !crowd.routes[slot].gates.empty() || manners.turn != Standing::Walking || manners.dealings->lane_neck != none;
  const bool is_steady = !crowd.collides(slot) && Vec(body.wish) == intent && cross(body.facing, intent) == 0;
  // On a line, such a body has nothing to look at before the end.
  const double may_pass = body.drive == Drive::Line && is_steady ? UINT8_MAX : spare_looks.value_or(0);
  const double per_look = speed * crowd.think_seconds();
  const auto passed = static_cast<std::uint8_t>(room >= may_pass * per_look ? may_pass : room / per_look);
  seconds += passed * crowd.think_seconds();
  const bool outruns_pairs = crowd.collides(slot) && 2 * speed * crowd.step_seconds > most_elbow_room;
  crowd.coasting.set(slot);
  crowd.careful.set(slot,
                    outruns_pairs || could_touch_something(crowd, worker, slot, intent, seconds, speed * seconds));
  crowd.gateless.set(slot, !has_gates);
  crowd.gliding.set(slot, is_steady && !crowd.careful[slot]);
  crowd.spare_looks[slot] = passed;
}

}  // namespace npc::crowd
