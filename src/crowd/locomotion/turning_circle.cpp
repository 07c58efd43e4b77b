#include "crowd/locomotion/turning_circle.hpp"

#include "base/trig.hpp"
#include "crowd/avoidance/collision.hpp"
#include "crowd/locomotion/facing.hpp"
#include "crowd/unguarded.hpp"

namespace npc::crowd {
namespace {

// Seconds without progress after which it shuffles.
constexpr float shuffles_after = 1.5F;
// Metres from its goal within which it takes its last steps as any other body does.
constexpr float last_steps = 0.3F;
// Radians off its course within which it needs no room to turn.
constexpr double needs_no_room = 0.2;
// The share of its circle's radius that it wants to spare, for each radian that it has still to turn. The margin
// shrinks as it turns, so a turn that has begun is not broken off by rounding.
constexpr double circle_margin = 0.03;
// Radians of an arc that are tested against walls as one line, and the share of its radius that has to be clear there.
constexpr double arc_piece = 0.4;
constexpr double arc_clearance = 0.9;
// The sine of the angle by which it may slide along what it touches.
constexpr double most_slip = 0.2;

/// Whether walls leave room for so many radians of the body's circle. Positive is to the left.
bool has_room_to_turn(const Crowd& crowd, Worker& worker, Slot slot, double angle) {
  if (crowd.mesh == nullptr || std::abs(angle) < needs_no_room) return true;
  const Body& body = crowd.bodies[slot];
  nav::Place place = place_of(crowd, slot);
  const int pieces = static_cast<int>(std::abs(angle) / arc_piece) + 1;
  const Vec half_turn = base::direction_at(angle / pieces / 2);
  const double chord = 2 * crowd.params[slot].turning_radius * std::abs(half_turn.y);
  Vec direction = rotated(body.facing, half_turn);
  for (int piece = 0; piece < pieces && crowd.mesh->is_floor(place.triangle); ++piece) {
    if (worker.mesh_query.room_ahead(*crowd.mesh, place, direction, arc_clearance * wall_radius(crowd, body), chord) <
        chord)
      return false;
    place = place_along(*crowd.mesh, place, place.position + direction * chord);
    direction = rotated(rotated(direction, half_turn), half_turn);
  }
  return true;
}

/// Turning towards such a goal would only take the body round and round it.
bool is_goal_inside_circle(const Crowd& crowd, Slot slot, const Course& course, double angle) {
  const Body& body = crowd.bodies[slot];
  if (body.drive != Drive::Route || course.next_bend < crowd.routes[slot].bends.size() ||
      crowd.avoidance_states[slot].dodging)
    return false;
  const double radius = crowd.params[slot].turning_radius;
  // It turns before each move, so the circle touches the middle of its last one.
  const Vec centre = body.position - Vec(body.next_velocity) * (crowd.step_seconds / 2) +
                     left_of(body.facing) * std::copysign(radius, angle);
  const Vec to_goal = crowd.routes[slot].end - centre;
  double to_turn = base::angle_between(body.position - centre, to_goal) * std::copysign(1.0, angle);
  if (to_turn < 0) to_turn += 2 * base::pi;
  const double leeway = std::max(crowd.trips[slot].target.stop_within, last_steps) / 2;
  return length(to_goal) + leeway < radius * (1 + circle_margin * to_turn);
}

/// Radians by which to turn on the move, for a direction at this angle. Nothing if there is no room.
std::optional<double> choose_turn(const Crowd& crowd, Worker& worker, Slot slot, const Course& course, double angle) {
  if (is_goal_inside_circle(crowd, slot, course, angle)) {
    const bool has_room = has_room_to_turn(crowd, worker, slot, std::copysign(1.5 * base::pi, angle));
    return has_room ? std::optional(0.0) : std::nullopt;
  }
  if (has_room_to_turn(crowd, worker, slot, angle)) return angle;
  const double other_way = angle - std::copysign(2 * base::pi, angle);
  const bool goes_other_way = std::abs(angle) > base::pi / 2 && has_room_to_turn(crowd, worker, slot, other_way);
  return goes_other_way ? std::optional(other_way) : std::nullopt;
}

}  // namespace

bool keeps_to_circle(const Crowd& crowd, Slot slot) {
  if (crowd.params[slot].turning_radius == 0) return false;
  const Body& body = crowd.bodies[slot];
  const AvoidanceState& avoidance = crowd.avoidance_states[slot];
  if (body.drive == Drive::Steer) return true;
  return body.drive == Drive::Route && body.movement == Movement::Free && avoidance.stalled_seconds < shuffles_after &&
         avoidance.yielding->cornered == 0 && avoidance.passage_turn != RightOfWay::Waiting &&
         (!crowd.routes[slot].ready || crowd.trips[slot].remaining >= last_steps);
}

void ride(Crowd& crowd, Worker& worker, Slot slot, const Course& course, Vec intent) {
  Body& body = change_course(crowd, slot).body;
  const BodyParams& params = crowd.params[slot];
  const Vec direction = unit_or(intent, body.facing);
  const double angle = base::angle_between(body.facing, direction);
  const std::optional<double> turn = is_zero(intent) ? 0 : choose_turn(crowd, worker, slot, course, angle);
  double wanted = turn ? length(intent) : 0;
  if (std::abs(angle) > needs_no_room) {
    wanted = std::min(wanted, double{params.turn_rate} * params.turning_radius);
    crowd.avoidance_states[slot].strayed = true;
  }
  const double present = length(body.next_velocity);
  const double change = body.acceleration * crowd.step_seconds;
  const double speed = std::clamp(wanted, present - change, present + change);
  if (!turn && present == 0) {
    turn_towards(body, direction);
  } else {
    const double most = std::min(speed * crowd.step_seconds / params.turning_radius, base::pi / 2);
    body.facing =
        unit_or(rotated(body.facing, base::direction_at(std::clamp(turn.value_or(angle), -most, most))), direction);
  }
  if (body.drive == Drive::Route) body.look = body.facing;
  const Vec ahead = Vec(body.facing) * (speed * crowd.step_seconds);
  Vec move = allowed_move(crowd, worker, slot, ahead);
  if (std::abs(cross(body.facing, move)) > most_slip * dot(body.facing, move))
    move = longest_allowed(ahead, worker.limits);
  // One that is stopped dead by what it touches could never turn away from that otherwise.
  if (length(move) < length(ahead) / 2 && present <= change) turn_towards(body, direction);
  body.next_velocity = move * crowd.steps_per_second;
}

}  // namespace npc::crowd
