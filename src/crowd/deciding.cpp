#include "crowd/deciding.hpp"

#include "crowd/coasting.hpp"
#include "crowd/contact.hpp"
#include "crowd/knots.hpp"
#include "crowd/packing.hpp"
#include "crowd/progress.hpp"
#include "crowd/queueing.hpp"
#include "crowd/steering.hpp"

namespace npc::crowd {
namespace {

// Seconds without progress after which a body tries any part of a neck, not just its lane.
constexpr float leave_lane_after = 2;
// Away from walls a body that has strayed has time in hand, so it checks its route only once in this many looks round.
constexpr Step looks_per_route_check = 4;

void take_post(Body& body, Manners& manners) {
  manners.has_post = true;
  manners.post = body.position;
  manners.post_height = body.height;
  manners.post_facing = is_zero(body.look) ? body.facing : body.look;
}

/// Bends the velocity along the route for whatever the body has to do about others at present.
Vec mannerly_velocity(Crowd& crowd, Worker& worker, Slot slot, const Course& course) {
  const Manners& manners = crowd.manners[slot];
  if (manners.cornered > 0) return escape_velocity(crowd, worker, slot);
  Vec wanted = course.heading * course.speed;
  if (manners.turn == Standing::Waiting) {
    wanted = waits_at_link(crowd, slot) ? link_waiting_velocity(crowd, slot, course.heading, wanted)
                                        : waiting_velocity(crowd, slot, wanted);
  }
  if (manners.lane_neck != none && manners.stalled < leave_lane_after && crowd.bodies[slot].drive == Drive::Route)
    wanted = lane_velocity(crowd, slot, wanted);
  return manners.circling != 0 ? circling_velocity(manners, wanted) : wanted;
}

void look_round(Crowd& crowd, Worker& worker, const Glance& glance, Vec wanted, Move& move) {
  const Slot slot = glance.eye.slot;
  Body& body = crowd.bodies[slot];
  Manners& manners = crowd.manners[slot];
  ++worker.looks;
  const Surroundings surroundings(crowd, worker, glance);
  if (manners.turn == Standing::Waiting) space_out(crowd, worker, slot, surroundings);
  const Pressure pressure = avoid_neighbours(crowd, worker, slot, surroundings, wanted, move.remaining);
  const bool is_in_a_knot = feel_pressure(crowd, slot, surroundings, pressure);
  // A follower's place is with its leader, wherever that is.
  if (body.drive == Drive::Stand && (manners.dodging || manners.cornered > 0 || is_in_a_knot) && !manners.has_post &&
      crowd.trips[slot].errand.leader == none)
    take_post(body, manners);
  move.aftermath.presser = pressure.presser;
  move.aftermath.needs_review = note_progress(crowd, slot) || is_in_a_knot;
}

bool should_check_route(const Crowd& crowd, Slot slot) {
  const Drive drive = crowd.bodies[slot].drive;
  if (drive != Drive::Route && drive != Drive::Return) return false;
  const bool is_in_the_open = crowd.coasting[slot] && !crowd.careful[slot];
  return !is_in_the_open || (crowd.now + slot) / crowd.think_period % looks_per_route_check == 0;
}

}  // namespace

Move decide(Crowd& crowd, Worker& worker, Slot slot, bool thinks, const Glance* glance) {
  Body& body = crowd.bodies[slot];
  Manners& manners = crowd.manners[slot];
  const Course own_course = course_of(crowd, slot);
  Course course = own_course;
  const bool waits = manners.turn == Standing::Waiting;
  const Vec wanted = mannerly_velocity(crowd, worker, slot, course);
  if (manners.cornered > 0) {
    course = {unit_or(wanted, {}), length(wanted)};
    manners.strayed = true;
  }

  Move move{.by = {},
            .intent = {},
            .heading = own_course.heading,
            .remaining = static_cast<float>(course.remaining),
            .next_bend = own_course.next_bend,
            .aftermath = {slot},
            .thought = thinks};
  if (glance != nullptr) look_round(crowd, worker, *glance, wanted, move);
  manners.strayed |= manners.dodging || waits;
  if (thinks && manners.strayed && should_check_route(crowd, slot))
    move.aftermath.is_off_route = has_lost_route(crowd, slot, own_course);
  if (body.drive == Drive::Line && move.aftermath.needs_review) {
    // Its line is about to end, and it does not step off it first.
    stop_coasting(crowd, slot);
    return move;
  }

  const Vec intent = manners.dodging ? Vec(manners.dodge) : wanted;
  const double share = turn_for(body, course, manners);
  const Vec velocity =
      accelerate(crowd, body, waits || manners.cornered > 0 ? intent : intent * share, course, manners.dodging);
  stop_coasting(crowd, slot);
  move.by = allowed_move(crowd, worker, slot, velocity * crowd.step_seconds);
  move.intent = intent;
  if (share == 1 && !move.aftermath.needs_review) try_to_coast(crowd, worker, course, move);
  return move;
}

std::optional<Move> coast_with_care(Crowd& crowd, Worker& worker, Slot slot) {
  Body& body = crowd.bodies[slot];
  const Signal& signal = crowd.signals[slot];
  const Vec change = no_longer_than(Vec(signal.intent) - body.wish, body.acceleration * crowd.step_seconds);
  const Vec wanted = (body.wish + change) * crowd.step_seconds;
  // Who counts as crowded depends on the age of the grid, so that alone must not make it look for walls.
  if (!crowd.careful[slot] && !is_held_by_bodies(crowd, worker, slot, wanted)) return std::nullopt;
  const Vec by = allowed_move(crowd, worker, slot, wanted);
  if (by == wanted && crowd.coasting[slot]) return std::nullopt;
  // It has been turned off the course that was found clear of walls.
  crowd.careful.set(slot);
  turn_with(body, signal.heading, signal.intent);
  return Move{by, signal.intent, signal.heading, signal.remaining, crowd.routes[slot].next_bend, {slot}};
}

}  // namespace npc::crowd
