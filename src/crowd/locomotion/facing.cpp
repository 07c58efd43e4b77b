#include "crowd/locomotion/facing.hpp"

namespace npc::crowd {
namespace {

// The cosines of the angles off its course at which a body that turns starts to walk, and reaches its pace: 60 and 25
// degrees. Setting off sooner would look like skating.
constexpr double sets_off_at = 0.5;
constexpr double full_pace_at = 0.9;
// Metres per second below which a standing body does not turn to face a sidestep.
constexpr double sidestep_speed = 0.7;
// Metres per second, or for a slow walker the share of its pace, from which it faces a step backwards. It takes a
// slower one without turning.
constexpr double retreat_speed = 0.42;
constexpr double retreat_share = 0.3;
// Seconds after a turn before a body turns back, and the same for one that walks sideways or backwards meanwhile.
constexpr double turn_hold = 0.5;
constexpr double crabwise_hold = 0.2;
// The sine of 5 degrees. A body does not turn back for less, and going on turning by less does not prolong the hold.
constexpr double slight_turn = 0.087;
// The cosine of 45 degrees. A route that turns back by less than this, within the hold, only zigzags.
constexpr double zigzag = 0.7;
// The cosine of the angle off its velocity, 80 degrees, beyond which a body would seem to walk sideways or backwards.
constexpr double crabwise = 0.17;
// The cosine of the angle off its course, 1 degree, within which a body has recovered from a dodge.
constexpr double recovered = 0.99985;

void note_turn(const Crowd& crowd, AvoidanceState& avoidance, double leftward) {
  avoidance.turned_left = leftward > 0;
  avoidance.turned_at = static_cast<std::uint16_t>(crowd.now);
}

double seconds_since_turn(const Crowd& crowd, const AvoidanceState& avoidance) {
  return static_cast<std::uint16_t>(crowd.now - avoidance.turned_at) * crowd.step_seconds;
}

/// Its chest stays partly towards where it is bound, so that a sidestep does not spin it round.
Vec direction_to_face(const Body& body, Vec heading, Vec intent, bool is_moving) {
  if (dot(intent, heading) >= 0) return unit_or(intent + heading * (body.pace * body.speed_factor / 2), body.facing);
  return is_moving ? unit_or(intent, heading) : heading;
}

/// The share of its pace at which a body can go while it turns to its heading.
double share_while_turning(const Body& body, Vec heading) {
  return std::clamp((dot(body.facing, heading) - sets_off_at) / (full_pace_at - sets_off_at), 0.0, 1.0);
}

void turn_gently(const Crowd& crowd, Body& body, AvoidanceState& avoidance, Vec heading, Vec intent) {
  const double speed_squared = length_squared(intent);
  const bool is_moving =
      speed_squared > base::squared(std::min(retreat_speed, retreat_share * body.pace * body.speed_factor));
  const Vec wanted = avoidance.dodging ? direction_to_face(body, heading, intent, is_moving) : heading;
  const double leftward = cross(body.facing, wanted);
  const bool turns_back = avoidance.turned_left != (leftward > 0);
  const bool is_slight = std::abs(leftward) < slight_turn && dot(body.facing, wanted) > 0;
  const bool is_crabwise = is_moving && dot(body.facing, intent) < crabwise * std::sqrt(speed_squared);
  const bool holds = seconds_since_turn(crowd, avoidance) < (is_crabwise ? crabwise_hold : turn_hold) ||
                     (is_slight && avoidance.dodging && !is_crabwise);
  if (is_zero(wanted) || (turns_back && holds)) {
    body.look = body.facing;
    return;
  }
  if (turns_back || !is_slight) note_turn(crowd, avoidance, leftward);
  body.look = wanted;
  ease_turn(crowd, body);
}

double turn_on_route(const Crowd& crowd, Body& body, AvoidanceState& avoidance, Vec heading, Vec intent) {
  const double onward = dot(body.facing, heading);
  const double leftward = cross(body.facing, heading);
  const bool zigzags = onward < recovered && onward > zigzag && avoidance.turned_left != (leftward > 0) &&
                       seconds_since_turn(crowd, avoidance) < turn_hold;
  if (avoidance.dodging || avoidance.yielding->cornered > 0 || zigzags) {
    avoidance.turns_gently = true;
  } else if (onward > recovered) {
    avoidance.turns_gently = false;
  }
  if (avoidance.turns_gently) {
    turn_gently(crowd, body, avoidance, heading, intent);
    return 1;
  }
  body.look = heading;
  if (is_zero(heading)) return 1;
  if (onward < recovered) note_turn(crowd, avoidance, leftward);
  turn_towards(body, heading);
  return share_while_turning(body, heading);
}

}  // namespace

Vec turned_towards(Vec facing, Vec direction, Vec max_turn) {
  if (dot(facing, direction) >= max_turn.x) return direction;
  return unit_or(rotated(facing, {max_turn.x, cross(facing, direction) < 0 ? -max_turn.y : max_turn.y}), direction);
}

void ease_turn(const Crowd& crowd, Body& body) {
  if (std::abs(cross(body.facing, body.look)) <= facing_tolerance * dot(body.facing, body.look)) return;
  // More than a right angle is eased as a right angle, or a turn right round would hardly start.
  const Vec square = left_of(body.facing) * (cross(body.facing, body.look) < 0 ? -1 : 1);
  const Vec aim = dot(body.facing, body.look) < 0 ? square : Vec(body.look);
  turn_towards(body, unit_or(Vec(body.facing) + (aim - body.facing) * eased_share(crowd), aim));
}

double turn_for(const Crowd& crowd, Body& body, AvoidanceState& avoidance, Vec heading, Vec intent) {
  if (body.drive == Drive::Route || body.drive == Drive::Return)
    return turn_on_route(crowd, body, avoidance, heading, intent);
  // One that has caught up with somebody keeps turning to them while it is jostled, or it would never strike.
  if (body.drive == Drive::Stand && !is_zero(body.look) && (avoidance.dodging || !is_zero(heading)) &&
      !avoidance.yielding->has_post) {
    turn_towards(body, body.look);
    return 1;
  }
  if (avoidance.dodging) {
    const Vec towards = Vec(avoidance.dodge) + heading * (body.pace / 2);
    if (length(towards) > sidestep_speed) turn_towards(body, unit_or(towards, body.facing));
    return 1;
  }
  if (is_zero(heading)) {
    if (!is_zero(body.look)) turn_towards(body, body.look);
    if (Vec(body.facing) == Vec(body.look)) body.look = {};
    return 1;
  }
  turn_towards(body, heading);
  return share_while_turning(body, heading);
}

}  // namespace npc::crowd
