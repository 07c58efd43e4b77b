#include "crowd/locomotion/decision.hpp"

#include "crowd/avoidance/collision.hpp"
#include "crowd/avoidance/deadlocks.hpp"
#include "crowd/avoidance/packing.hpp"
#include "crowd/avoidance/single_file.hpp"
#include "crowd/knots/following.hpp"
#include "crowd/locomotion/facing.hpp"
#include "crowd/locomotion/steering.hpp"
#include "crowd/locomotion/turning_circle.hpp"
#include "crowd/passages/queueing.hpp"
#include "crowd/planning/progress.hpp"
#include "crowd/unguarded.hpp"

namespace npc::crowd {
namespace {

// Metres per second below which a body is at rest.
constexpr double rest_speed = 1e-3;
// Away from walls, a body that has strayed checks its route only once in this many scans. The number is prime, so that
// a body which makes only every second or third scan still gets its check.
constexpr Step scans_per_route_check = 5;

// Metres per second that a body has to lose for its move to be tried again.
constexpr double least_hold_up = 0.02;

// A neighbour is close if a body would cross the gap in these seconds.
constexpr float roomy_seconds = 0.3F;

/// The velocity along the route, adjusted for escaping, waiting or circling a pack.
Vec preferred_velocity(Crowd& crowd, Worker& worker, Slot slot, const Course& course) {
  const AvoidanceState& avoidance = crowd.avoidance_states[slot];
  if (avoidance.yielding->cornered > 0) return escape_velocity(crowd, worker, slot);
  Vec preferred = course.heading * course.speed;
  if (avoidance.passage_turn == RightOfWay::Waiting) {
    preferred = waits_at_link(crowd, slot) ? link_waiting_velocity(crowd, slot, course.heading, preferred)
                                           : waiting_velocity(crowd, slot, preferred);
  }
  return avoidance.yielding->circling != 0 ? circling_velocity(avoidance, preferred) : preferred;
}

/// How many scans the body may skip. A clear way stays clear for seconds, but a dodge soon goes out of date.
std::uint8_t scans_to_skip(const Crowd& crowd, Slot slot, const NeighbourSet& nearby, const AvoidanceResult& result) {
  const Body& body = crowd.bodies[slot];
  const AvoidanceState& avoidance = crowd.avoidance_states[slot];
  const auto seconds = static_cast<float>(crowd.scan_seconds());
  if (result.presser != none || avoidance.stalled_seconds > seconds || avoidance.passage_turn != RightOfWay::Walking ||
      crowd.scan_period == 1)
    return 0;
  const bool has_room =
      nearby.count == 0 || nearby.distances[0] - nearby.radii[0] > roomy_seconds * body.pace * body.speed_factor;
  if (!has_room) return result.is_clear ? 1 : 0;
  if (crowd.two_way[slot] > 0) return 1;
  if (body.pace * body.speed_factor > brisk_pace) return result.is_clear && !avoidance.dodging ? 2 : 1;
  if (!result.is_clear) return 2;
  return avoidance.dodging ? 3 : 4;
}

/// Scans the neighbours, and updates the body's dodge and its timers. Returns how many scans it may skip.
std::uint8_t scan_neighbours(Crowd& crowd, Worker& worker, const ScanCandidates& candidates, Vec preferred,
                             const Course& course, Move& move, DeferredWork& deferred) {
  const Slot slot = candidates.area.slot;
  const Body& body = crowd.bodies[slot];
  AvoidanceState& avoidance = crowd.avoidance_states[slot];
  ++worker.scans;
  const NeighbourSet nearby = find_neighbours(crowd, worker, candidates);
  if (avoidance.passage_turn == RightOfWay::Waiting) space_out(crowd, worker, slot, nearby);
  move.two_way = two_way_level(crowd, slot, nearby);
  const bool keeps_lane = move.two_way > 0 && body.drive == Drive::Route && avoidance.yielding->cornered == 0 &&
                          avoidance.yielding->circling == 0 && !avoidance.walled_in &&
                          avoidance.passage_turn != RightOfWay::Waiting;
  const std::optional<Lane> lane = keeps_lane ? find_lane(crowd, worker, slot, course) : std::nullopt;
  const AvoidanceResult result = avoid_neighbours(crowd, worker, slot, nearby, preferred, move.remaining, lane);
  const bool is_deadlocked = detect_deadlock(crowd, slot, nearby, result);
  // A follower needs no post, since it goes back to its leader.
  if (body.drive == Drive::Stand && (avoidance.dodging || avoidance.yielding->cornered > 0 || is_deadlocked) &&
      !avoidance.yielding->has_post && crowd.trips[slot].target.leader == none)
    take_post(body, avoidance);
  deferred.presser = result.presser;
  deferred.saw_blocker = (nearby.unyielding | nearby.at_my_goal) != 0;
  deferred.needs_review = note_progress(crowd, slot) || is_deadlocked;

  return scans_to_skip(crowd, slot, nearby, result);
}

void set_next_velocity(const Crowd& crowd, Body& body, Vec by, Vec intent) {
  const Vec velocity = by * crowd.steps_per_second;
  body.next_velocity = is_zero(intent) && length_squared(velocity) < base::squared(rest_speed) ? Vec{} : velocity;
}

bool should_check_route(const Crowd& crowd, Slot slot) {
  const Drive drive = crowd.bodies[slot].drive;
  if (drive != Drive::Route && drive != Drive::Return) return false;
  const bool is_in_the_open = crowd.coasting[slot] && !crowd.near_wall[slot];
  return !is_in_the_open || (crowd.now + slot) / crowd.scan_period % scans_per_route_check == 0;
}

}  // namespace

Move decide(Crowd& crowd, Worker& worker, Slot slot, bool scan_due, const ScanCandidates* candidates) {
  Body& body = unguarded(crowd.bodies)[slot];
  AvoidanceState& avoidance = crowd.avoidance_states[slot];
  if (avoidance.yielding->knot_role == KnotRole::Member) return follow_knot_plan(crowd, worker, slot, scan_due);
  const Course own_course = course_of(crowd, slot);
  Course course = is_stuck_in_knot(avoidance) ? Course{} : own_course;
  const bool waits = avoidance.passage_turn == RightOfWay::Waiting;
  const Vec preferred = preferred_velocity(crowd, worker, slot, course);
  if (avoidance.yielding->cornered > 0) {
    course = {unit_or(preferred, {}), length(preferred)};
    avoidance.strayed = true;
  }

  Move move{.intent = {}, .heading = own_course.heading, .remaining = static_cast<float>(course.remaining)};
  if (own_course.next_bend > 0) worker.bends_passed.push_back({slot, own_course.next_bend});
  DeferredWork deferred{.slot = slot, .drive = body.drive};
  std::uint8_t skippable_scans = 0;
  if (candidates != nullptr)
    skippable_scans = scan_neighbours(crowd, worker, *candidates, preferred, course, move, deferred);
  avoidance.strayed |= avoidance.dodging || waits;
  if (scan_due && avoidance.strayed && should_check_route(crowd, slot))
    deferred.is_off_route = has_lost_route(crowd, worker, slot, own_course);
  if (deferred.needs_review || deferred.is_off_route || (deferred.presser != none && makes_room_for_player(avoidance)))
    worker.deferred.push_back(deferred);
  if (body.drive == Drive::Line && deferred.needs_review) {
    // The review will end its line, so it stops now instead of dodging off it.
    change_course(crowd, slot);
    body.next_velocity = {};
    return move;
  }

  const Vec intent = avoidance.dodging ? Vec(avoidance.dodge) : preferred;
  move.intent = intent;
  if (keeps_to_circle(crowd, slot)) {
    ride(crowd, worker, slot, course, intent);
    // Swinging round is progress, and it is where the others have to expect it.
    if (!is_zero(move.heading)) move.heading = body.facing;
    move.intent = Vec(body.facing) * length(intent);
    return move;
  }
  const double share = turn_for(crowd, body, avoidance, course.heading, intent);
  const Vec velocity = accelerate(crowd, body, waits || avoidance.yielding->cornered > 0 ? intent : intent * share,
                                  course, avoidance.dodging);
  change_course(crowd, slot);
  set_next_velocity(crowd, body, allowed_move(crowd, worker, slot, velocity * crowd.step_seconds), intent);
  if (length_squared(velocity - body.next_velocity) > base::squared(least_hold_up) && crowd.collides(slot) &&
      !body.moved_by_host)
    worker.held_moves.push_back({slot, velocity * crowd.step_seconds});
  if (share == 1 && !deferred.needs_review)
    try_to_coast(crowd, worker, slot, course, move.intent, scan_due ? std::optional(skippable_scans) : std::nullopt);
  return move;
}

std::optional<Move> coast_with_limits(Crowd& crowd, Worker& worker, Slot slot) {
  Body& body = unguarded(crowd.bodies)[slot];
  const NeighbourView& view = crowd.views[slot];
  const Vec change = no_longer_than(Vec(view.intent) - body.next_velocity, body.acceleration * crowd.step_seconds);
  const Vec preferred = (body.next_velocity + change) * crowd.step_seconds;
  // `crowded` depends on the grid's age, which no snapshot holds. So that flag alone must not refresh the wall cache.
  if (!crowd.near_wall[slot] && !is_held_by_bodies(crowd, worker, slot, preferred)) return std::nullopt;
  const Vec by = allowed_move(crowd, worker, slot, preferred);
  if (by == preferred && crowd.coasting[slot]) return std::nullopt;
  // It has been deflected from the course that was checked against walls.
  crowd.near_wall.set(slot);
  crowd.skippable_scans[slot] = 0;
  ease_turn(crowd, body);
  set_next_velocity(crowd, body, by, view.intent);
  return Move{view.intent, view.heading, view.remaining};
}

}  // namespace npc::crowd
