// One step of movement. First every body decides on a move from how things stood, then all make their moves.
#include "base/prefetch.hpp"
#include "crowd/coasting.hpp"
#include "crowd/contact.hpp"
#include "crowd/ground.hpp"
#include "crowd/knots.hpp"
#include "crowd/packing.hpp"
#include "crowd/progress.hpp"
#include "crowd/queueing.hpp"

namespace npc::crowd {
namespace {

// Metres inside the arrival radius at which a body aims to stop, so that rounding leaves it inside.
constexpr double arrival_margin = 0.002;
// Metres per second below which a body is at rest, and below which it does not turn to face a sidestep.
constexpr double rest_speed = 1e-3;
constexpr double sidestep_speed = 0.7;
// A slow walker would never reach that, so on a route it turns from this share of its pace.
constexpr double sidestep_share = 0.25;
// The cosines of the angles off its course at which a body that turns starts to walk, and reaches its pace: 60 and 25
// degrees. Setting off sooner would look like skating.
constexpr double sets_off_at = 0.5;
constexpr double full_pace_at = 0.9;
// Steps in which drift is shed at the least, or the last of them would carry the body past its goal sideways.
constexpr double shedding_steps = 4;
// Radians off its course that a body puts down to rounding, and does not turn for.
constexpr double facing_tolerance = 1e-6;
// Seconds without progress after which a body tries any part of a neck, not just its lane.
constexpr float leave_lane_after = 2;
// Seconds of quiet before a standing body is skipped.
constexpr float sleep_after = 0.3F;
// Away from walls a body that has strayed has time in hand, so it checks its route only once in this many looks round.
constexpr Step looks_per_route_check = 4;
// Bodies ahead of the one that is deciding, whose data is fetched meanwhile.
constexpr std::size_t prefetch_lead = 2;

Course course_of_trip(Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  Route& route = crowd.routes[slot];
  Trip& trip = crowd.trips[slot];
  if (!route.ready) return {};
  const Guidance guidance = follow_route(route, body.position);
  trip.remaining = static_cast<float>(guidance.remaining);
  const float pace = body.drive == Drive::Return ? crowd.traits[slot].walk_speed : body.pace;
  Course course{guidance.direction, pace * body.speed_factor, guidance.brake_room, guidance.remaining,
                guidance.straight};

  const Errand& errand = trip.errand;
  const bool stops_short = errand.stop_within > 0 && !errand.passes_through && body.drive == Drive::Route &&
                           route.reaches_goal && !route.to_link;
  if (stops_short && route.next_bend == route.bends.size()) {
    const double to_ring = distance(body.position, goal_of(crowd, slot)) - errand.stop_within;
    // Inside the ring and not arrived, a wall must be between.
    // A leader that is walking away takes the ring with it, so the body only has to slow to the leader's pace.
    const double receding =
        errand.leader == none ? 0 : std::max(0.0, dot(crowd.bodies[errand.leader].velocity, course.heading));
    const double lead = receding * (receding / (2 * braking_share * body.acceleration) + 2 * crowd.step_seconds);
    if (to_ring > 0) course.straight = course.remaining = std::min(course.remaining, to_ring + arrival_margin) + lead;
  }
  if (!has_ample_room(course.straight, course.speed, body.acceleration, crowd.step_seconds)) {
    course.speed = std::min(course.speed, braking_speed(course.straight, body.acceleration, crowd.step_seconds));
  }
  return course;
}

Course course_of(Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  switch (body.drive) {
    case Drive::Route:
    case Drive::Return:
      return course_of_trip(crowd, slot);
    case Drive::Steer:
      return {body.look, body.pace * body.speed_factor};
    case Drive::Line: {
      const double left = std::max(0.0, dot(crowd.routes[slot].end - body.position, body.look));
      return {
          body.look,
          std::min<double>(body.pace * body.speed_factor, braking_speed(left, body.acceleration, crowd.step_seconds)),
          left, left};
    }
    case Drive::Stand:
      break;
  }
  return {};
}

void turn_towards(Body& body, Vec direction) {
  if (dot(body.facing, direction) >= body.most_turn.x) {
    body.facing = direction;
    return;
  }
  const Vec turn{body.most_turn.x, cross(body.facing, direction) < 0 ? -body.most_turn.y : body.most_turn.y};
  body.facing = unit_or(rotated(body.facing, turn), direction);
}

/// Turns the body for a velocity that may be a dodge. Its chest stays partly towards where it is bound, so a sidestep
/// does not spin it round.
void turn_with(Body& body, Vec heading, Vec intent) {
  const Vec towards = intent + heading * (body.pace / 2);
  if (std::abs(cross(body.facing, towards)) < facing_tolerance * dot(body.facing, towards)) return;
  const double least = is_zero(heading) ? sidestep_speed : std::min<double>(sidestep_speed, body.pace * sidestep_share);
  if (length_squared(towards) > base::squared(least)) turn_towards(body, towards * (1 / length(towards)));
}

/// Turns the body, and returns the share of its pace at which it can go.
double turn_for(Body& body, const Course& course, const Manners& manners) {
  if (manners.dodging) {
    turn_with(body, course.heading, manners.dodge);
    return 1;
  }
  if (is_zero(course.heading)) {
    if (!is_zero(body.look)) turn_towards(body, body.look);
    if (Vec(body.facing) == Vec(body.look)) body.look = {};
    return 1;
  }
  turn_towards(body, course.heading);
  return std::clamp((dot(body.facing, course.heading) - sets_off_at) / (full_pace_at - sets_off_at), 0.0, 1.0);
}

/// Speeds up or slows down towards `wanted` within the body's limit, and brakes harder only so as not to overshoot.
Vec accelerate(const Crowd& crowd, const Body& body, Vec wanted, const Course& course, bool dodging) {
  const Vec present = body.wish;
  if (course.remaining != infinity && course.remaining == course.straight) {
    // Drift grows as the goal nears, by drift x approach / distance, so the approach waits until drift is shed.
    const double growth = std::abs(cross(course.heading, present)) * dot(wanted, course.heading);
    const double sheddable = (1 - braking_share) * body.acceleration * course.remaining;
    if (growth > sheddable && !dodging) wanted = wanted * (sheddable / growth);
  }
  Vec velocity = present + no_longer_than(wanted - present, body.acceleration * crowd.step_seconds);
  // With room to stop from twice its speed, neither limit below can apply.
  if (length_squared(velocity) <= body.acceleration * course.remaining / 4 &&
      length_squared(velocity) * base::squared(crowd.step_seconds) * 4 < base::squared(course.straight)) {
    return velocity;
  }
  if (course.remaining == infinity) return velocity;
  const double most = braking_speed(course.straight, body.acceleration / braking_share, crowd.step_seconds);
  const double ahead = dot(velocity, course.heading);
  // Drift that it could not shed on the way would carry it round the goal.
  const double most_drift = std::min(std::sqrt(body.acceleration * course.remaining) / 2,
                                     course.remaining / (shedding_steps * crowd.step_seconds));
  const double drift = cross(course.heading, velocity);
  if (ahead > most) velocity -= course.heading * (ahead - most);
  if (std::abs(drift) > most_drift && course.remaining == course.straight)
    velocity -= left_of(course.heading) * (drift - std::copysign(most_drift, drift));
  return velocity;
}

void take_post(Body& body, Manners& manners) {
  manners.has_post = true;
  manners.post = body.position;
  manners.post_facing = is_zero(body.look) ? body.facing : body.look;
}

/// Bends the velocity along the route for whatever the body has to do about others at present.
Vec mannerly_velocity(Crowd& crowd, Slot slot, const Course& course) {
  Vec wanted = course.heading * course.speed;
  const Manners& manners = crowd.manners[slot];
  if (manners.cornered > 0) return escape_velocity(crowd, slot);
  if (manners.turn == Standing::Waiting) {
    wanted = waits_at_link(crowd, slot) ? link_waiting_velocity(crowd, slot, course.heading, wanted)
                                        : waiting_velocity(crowd, slot, wanted);
  }
  if (manners.lane_neck != none && manners.stalled < leave_lane_after && crowd.bodies[slot].drive == Drive::Route)
    wanted = lane_velocity(crowd, slot, wanted);
  return manners.circling != 0 ? circling_velocity(manners, wanted) : wanted;
}

void look_round(Crowd& crowd, Slot slot, Vec wanted) {
  Body& body = crowd.bodies[slot];
  Manners& manners = crowd.manners[slot];
  const Surroundings surroundings(crowd, slot);
  if (manners.turn == Standing::Waiting) space_out(crowd, slot, surroundings);
  review_pressure(crowd, slot, surroundings, avoid_neighbours(crowd, slot, surroundings, wanted));
  // A follower's place is with its leader, wherever that is.
  if ((manners.dodging || manners.cornered > 0) && body.drive == Drive::Stand && !manners.has_post &&
      crowd.trips[slot].errand.leader == none)
    take_post(body, manners);
  review_progress(crowd, slot, surroundings);
}

bool should_check_route(const Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  if (body.drive != Drive::Route && body.drive != Drive::Return) return false;
  const bool is_in_the_open = is_coasting(body) && !body.coast.near_walls;
  return !is_in_the_open || (crowd.now + slot) / crowd.think_period % looks_per_route_check == 0;
}

Move decide(Crowd& crowd, Slot slot, bool thinks) {
  Body& body = crowd.bodies[slot];
  Manners& manners = crowd.manners[slot];
  Course course = course_of(crowd, slot);
  const Vec route_heading = course.heading;
  const bool waits = manners.turn == Standing::Waiting;
  Vec wanted = mannerly_velocity(crowd, slot, course);
  if (manners.cornered > 0) {
    course = {unit_or(wanted, {}), length(wanted)};
    manners.strayed = true;
  }

  if (crowd.collides(slot) && thinks) {
    crowd.signals[slot].remaining = static_cast<float>(course.remaining);
    const Drive before = body.drive;
    look_round(crowd, slot, wanted);
    if (body.drive != before) {
      course = {};
      wanted = {};
    }
  }
  manners.strayed |= manners.dodging || waits;
  if (thinks && manners.strayed && should_check_route(crowd, slot)) keep_to_route(crowd, slot);

  const Vec intent = manners.dodging ? Vec(manners.dodge) : wanted;
  const double share = turn_for(body, course, manners);
  const Vec velocity =
      accelerate(crowd, body, waits || manners.cornered > 0 ? intent : intent * share, course, manners.dodging);
  const Vec by = allowed_move(crowd, slot, velocity * crowd.step_seconds);
  body.coast = thinks && share == 1 && crowd.collides(slot)
                   ? coast_for(crowd, slot, course, by * crowd.steps_per_second)
                   : Coast{};
  return {by, intent, route_heading, slot, thinks};
}

/// What `decide` comes to for a body that coasts.
Move coast_on(Crowd& crowd, Slot slot) {
  Body& body = crowd.bodies[slot];
  const Signal& signal = crowd.signals[slot];
  turn_with(body, signal.heading, signal.intent);
  const Vec change = no_longer_than(Vec(signal.intent) - body.wish, body.acceleration * crowd.step_seconds);
  Vec by = (body.wish + change) * crowd.step_seconds;
  const bool has_room = length_squared(by * 2) < base::squared(crowd.grid.elbow_room(slot));
  if (!has_room || body.coast.near_walls || !crowd.barriers.empty()) by = allowed_move(crowd, slot, by);
  return {by, signal.intent, signal.heading, slot, false};
}

void make_move(Crowd& crowd, const Move& move) {
  Body& body = crowd.bodies[move.slot];
  Manners& manners = crowd.manners[move.slot];
  const Vec velocity = move.by * crowd.steps_per_second;
  const bool at_rest = is_zero(move.intent) && length_squared(velocity) < base::squared(rest_speed);
  body.wish = at_rest ? Vec{} : velocity;
  if (!body.moved_by_host) {
    body.velocity = body.wish;
    if (!at_rest) body.position += move.by;
  }
  const auto gain = static_cast<float>(dot(body.velocity, move.heading) * crowd.step_seconds);
  manners.deficit -= gain;
  manners.recent_deficit -= gain;

  if (crowd.collides(move.slot)) {
    Signal& signal = crowd.signals[move.slot];
    signal.velocity = body.velocity;
    signal.intent = body.moved_by_host && body.drive == Drive::Stand ? body.velocity : move.intent;
    signal.heading = move.heading;
  }
  if (body.drive != Drive::Stand && body.drive != Drive::Steer) return;
  const bool is_quiet =
      !crowd.collides(move.slot) || (manners.calm > sleep_after && !manners.has_post && manners.cornered == 0);
  const bool stands = body.drive == Drive::Stand || body.pace == 0;
  if (stands && at_rest && is_zero(body.velocity) && is_zero(body.look) && is_quiet) body.awake = false;
}

/// Lists a move for each body that is awake, and works out those of the bodies that coast.
void list_moves(Crowd& crowd, Step phase) {
  crowd.moves.clear();
  crowd.undecided.clear();
  Step slot_phase = 0;
  for (Slot slot = 0; slot < crowd.bodies.size(); ++slot) {
    const Body& body = crowd.bodies[slot];
    const bool thinks = slot_phase == phase;
    if (++slot_phase == crowd.think_period) slot_phase = 0;
    if (!body.awake || body.carried) continue;
    if (is_coasting(body) && !thinks) {
      crowd.moves.push_back(coast_on(crowd, slot));
    } else {
      crowd.undecided.push_back(static_cast<std::uint32_t>(crowd.moves.size()));
      crowd.moves.push_back({{}, {}, {}, slot, thinks});
    }
  }
}

/// These bodies are scattered through the arrays, so the data of each is asked for a little ahead.
void decide_the_rest(Crowd& crowd) {
  const std::span<const std::uint32_t> undecided = crowd.undecided;
  for (std::size_t i = 0; i < undecided.size(); ++i) {
    if (i + 2 * prefetch_lead < undecided.size()) {
      const Slot later = crowd.moves[undecided[i + 2 * prefetch_lead]].slot;
      // A record that spans cache lines is asked for by a field in each.
      for (const void* data : std::initializer_list<const void*>{
               &crowd.bodies[later], &crowd.bodies[later].drive, &crowd.routes[later], &crowd.routes[later].next_bend,
               &crowd.trips[later], &crowd.trips[later].remaining, &crowd.manners[later], &crowd.manners[later].stalled,
               &crowd.manners[later].strayed, &crowd.footings[later], &crowd.signals[later], &crowd.traits[later]})
        base::prefetch(data);
      // Bends lie apart in memory, and where is only known once the route has come.
      const Route& route = crowd.routes[crowd.moves[undecided[i + prefetch_lead]].slot];
      base::prefetch(route.bends.data() + route.next_bend);
    }
    Move& move = crowd.moves[undecided[i]];
    move = decide(crowd, move.slot, move.thought);
  }
}

}  // namespace

void move_bodies(Crowd& crowd) {
  const Step phase = crowd.now % crowd.think_period;
  if (crowd.avoidance && crowd.mesh != nullptr && phase == 0) crowd.passages.deal_turns(crowd);
  queue_at_links(crowd);

  list_moves(crowd, phase);
  decide_the_rest(crowd);
  for (const Move& move : crowd.moves) make_move(crowd, move);
  tread(crowd);
  carry_bodies(crowd);
  for (const std::uint32_t index : crowd.undecided) {
    const Slot slot = crowd.moves[index].slot;
    if (crowd.moves[index].thought && crowd.collides(slot)) publish_standing(crowd, slot);
    const Body& body = crowd.bodies[slot];
    if (body.drive != Drive::Stand && body.drive != Drive::Steer && !is_coasting(body)) judge_arrival(crowd, slot);
  }
  for (const Slot slot : crowd.woken) {
    crowd.bodies[slot].awake = true;
    crowd.manners[slot].calm = 0;
  }
  crowd.woken.clear();
}

}  // namespace npc::crowd
