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

// Metres per second below which a body is at rest.
constexpr double rest_speed = 1e-3;
// Seconds without progress after which a body tries any part of a neck, not just its lane.
constexpr float leave_lane_after = 2;
// Away from walls a body that has strayed has time in hand, so it checks its route only once in this many looks round.
// The number is prime, since it may take only every second or third look.
constexpr Step looks_per_route_check = 5;

// A neighbour is close if a body would cross the gap in these seconds.
constexpr float roomy_seconds = 0.3F;

void take_post(Body& body, Manners& manners) {
  Dealings& dealings = manners.dealings.edit();
  dealings.has_post = true;
  dealings.post = body.position;
  dealings.post_height = body.height;
  dealings.post_facing = is_zero(body.look) ? body.facing : body.look;
}

/// Bends the velocity along the route for whatever the body has to do about others at present.
Vec mannerly_velocity(Crowd& crowd, Worker& worker, Slot slot, const Course& course) {
  const Manners& manners = crowd.manners[slot];
  if (manners.dealings->cornered > 0) return escape_velocity(crowd, worker, slot);
  Vec wanted = course.heading * course.speed;
  if (manners.turn == Standing::Waiting) {
    wanted = waits_at_link(crowd, slot) ? link_waiting_velocity(crowd, slot, course.heading, wanted)
                                        : waiting_velocity(crowd, slot, wanted);
  }
  if (manners.dealings->lane_neck != none && manners.stalled < leave_lane_after &&
      crowd.bodies[slot].drive == Drive::Route)
    wanted = lane_velocity(crowd, slot, wanted);
  return manners.dealings->circling != 0 ? circling_velocity(manners, wanted) : wanted;
}

/// The turns to look round that a body can let pass. Its way is judged for seconds ahead, but a dodge goes out of date.
std::uint8_t looks_to_spare(const Crowd& crowd, Slot slot, const Sight& sight, const Pressure& pressure) {
  const Body& body = crowd.bodies[slot];
  const Manners& manners = crowd.manners[slot];
  const auto seconds = static_cast<float>(crowd.think_seconds());
  if (pressure.presser != none || manners.stalled > seconds || manners.turn != Standing::Walking ||
      crowd.think_period == 1)
    return 0;
  const bool has_room =
      sight.count == 0 || sight.distances[0] - sight.radii[0] > roomy_seconds * body.pace * body.speed_factor;
  if (has_room && pressure.is_clear && !manners.dodging) return 2;
  return has_room || pressure.is_clear ? 1 : 0;
}

/// Returns its looks to spare.
std::uint8_t look_round(Crowd& crowd, Worker& worker, const Glance& glance, Vec wanted, float remaining,
                        Aftermath& aftermath) {
  const Slot slot = glance.eye.slot;
  Body& body = crowd.bodies[slot];
  Manners& manners = crowd.manners[slot];
  ++worker.looks;
  const Surroundings surroundings(crowd, worker, glance);
  if (manners.turn == Standing::Waiting) space_out(crowd, worker, slot, surroundings);
  const Pressure pressure = avoid_neighbours(crowd, worker, slot, surroundings, wanted, remaining);
  const bool is_in_a_knot = feel_pressure(crowd, slot, surroundings, pressure);
  // A follower's place is with its leader, wherever that is.
  if (body.drive == Drive::Stand && (manners.dodging || manners.dealings->cornered > 0 || is_in_a_knot) &&
      !manners.dealings->has_post && crowd.trips[slot].errand.leader == none)
    take_post(body, manners);
  aftermath.presser = pressure.presser;
  aftermath.saw_one_who_stays = (surroundings.sight().firm | surroundings.sight().at_my_goal) != 0;
  aftermath.needs_review = note_progress(crowd, slot) || is_in_a_knot;

  return looks_to_spare(crowd, slot, surroundings.sight(), pressure);
}

void wish_to_move(const Crowd& crowd, Body& body, Vec by, Vec intent) {
  const Vec velocity = by * crowd.steps_per_second;
  body.wish = is_zero(intent) && length_squared(velocity) < base::squared(rest_speed) ? Vec{} : velocity;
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
  if (manners.dealings->cornered > 0) {
    course = {unit_or(wanted, {}), length(wanted)};
    manners.strayed = true;
  }

  Move move{.intent = {}, .heading = own_course.heading, .remaining = static_cast<float>(course.remaining)};
  if (own_course.next_bend > 0) worker.bends_passed.push_back({slot, own_course.next_bend});
  Aftermath aftermath{.slot = slot, .drive = body.drive};
  std::uint8_t spare_looks = 0;
  if (glance != nullptr) spare_looks = look_round(crowd, worker, *glance, wanted, move.remaining, aftermath);
  manners.strayed |= manners.dodging || waits;
  if (thinks && manners.strayed && should_check_route(crowd, slot))
    aftermath.is_off_route = has_lost_route(crowd, slot, own_course);
  if (aftermath.needs_review || aftermath.is_off_route) worker.aftermaths.push_back(aftermath);
  if (body.drive == Drive::Line && aftermath.needs_review) {
    // Its line is about to end, and it does not step off it first.
    stop_coasting(crowd, slot);
    body.wish = {};
    return move;
  }

  const Vec intent = manners.dodging ? Vec(manners.dodge) : wanted;
  const double share = turn_for(body, course, manners);
  const Vec velocity = accelerate(crowd, body, waits || manners.dealings->cornered > 0 ? intent : intent * share,
                                  course, manners.dodging);
  stop_coasting(crowd, slot);
  wish_to_move(crowd, body, allowed_move(crowd, worker, slot, velocity * crowd.step_seconds), intent);
  move.intent = intent;
  if (share == 1 && !aftermath.needs_review)
    try_to_coast(crowd, worker, slot, course, move.intent, thinks ? std::optional(spare_looks) : std::nullopt);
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
  crowd.spare_looks[slot] = 0;
  turn_with(body, signal.heading, signal.intent);
  wish_to_move(crowd, body, by, signal.intent);
  return Move{signal.intent, signal.heading, signal.remaining};
}

}  // namespace npc::crowd
