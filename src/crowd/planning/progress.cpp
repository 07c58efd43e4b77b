#include "crowd/planning/progress.hpp"

#include "crowd/avoidance/deadlocks.hpp"
#include "crowd/avoidance/packing.hpp"
#include "crowd/locomotion/ground.hpp"
#include "crowd/planning/reach.hpp"
#include "crowd/tiles/traffic.hpp"
#include "crowd/unguarded.hpp"

namespace npc::crowd {
namespace {

// Metres from the end of its route at which a body has arrived. A game's physics never lands exactly.
constexpr double at_the_end = 1e-6;
constexpr double at_the_end_for_host = 0.1;
// The same for one that a wall holds back. An end that fits within the map's tolerance may be slightly too tight.
constexpr double at_the_end_when_held = 0.05;
// It is held back if it faces the end, within 25 degrees, and yet a step covers less than this share of the way.
constexpr double facing_the_end = 0.9;
constexpr double held_share = 1e-4;

// A body has made progress once it has gained the distance that it walks in this many seconds.
constexpr float progress_seconds = 0.15F;
// Below this share of its pace a body is losing time, and above it it is making that up.
constexpr float lagging_pace = 0.7F;
// Metres. Ground lost beyond this is forgiven in judging whether a body is stalled now.
constexpr float most_recent_deficit = 0.4F;

// Seconds without progress before a body...
constexpr float give_up_after = 0.5F;      // ends its line, or checks whether its post is taken
constexpr float abandon_return_after = 4;  // stays where it is instead of going back to its post
// Radii that a blocked body has to gain before it counts as on its way, or it would report each shuffle.
constexpr float well_clear = 4;
// A body that has stalled has got away once it is as far off as it walks in this many seconds.
constexpr float getaway_seconds = 2;
// Waiting for a turn at a passage counts towards `blocked_after` at this rate.
constexpr float waiting_rate = 0.25F;
// Seconds between plans, at most, for a body that is held up.
constexpr float longest_between_detours = 8;

// Seconds of quiet before a body goes back to its post, and metres from the post within which it does not bother.
constexpr float return_after = 0.7F;
constexpr double near_post = 0.05;
constexpr double near_post_in_pack = 4;  // radii
// Radii from a post that is taken at which a body stops, to wait for it. It sets off from twice as far.
constexpr double beside_post = 4;
// Bodies whose posts are too close together would otherwise displace each other for ever.
constexpr std::uint8_t most_returns = 6;

double arrival_tolerance(const Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  if (body.moved_by_host) return at_the_end_for_host;
  const Vec to_end = crowd.routes[slot].end - body.position;
  const bool is_held = crowd.routes[slot].ready && body.pace > 0 &&
                       dot(body.facing, to_end) > facing_the_end * length(to_end) &&
                       length(body.next_velocity) * crowd.step_seconds < held_share * length(to_end);
  return is_held ? at_the_end_when_held : at_the_end;
}

/// Whether the body has arrived at a goal that is beyond a low wall or inside a wall. `is_near` is within
/// `stop_within`.
bool reaches_goal_off_floor(const Crowd& crowd, Slot slot, bool is_near, bool at_end) {
  const Route& route = crowd.routes[slot];
  const Trip& trip = crowd.trips[slot];
  const bool is_last_leg = route.ready && !route.to_link;
  if (is_last_leg && route.ending == Ending::InReach) {
    // A body that the game moves stops only near the end, perhaps just out of reach.
    if (at_end && crowd.mesh != nullptr &&
        is_in_reach(crowd, slot,
                    {route.end, locate(*crowd.mesh, end_of(route), height_class_of(crowd, crowd.bodies[slot]))}))
      return true;
    // It steps right up to a counter, unless others are in the way.
    const bool is_held_up = crowd.avoidance_states[slot].stalled_seconds > give_up_after;
    return (is_near || is_held_up) && is_in_reach(crowd, slot, place_of(crowd, slot));
  }
  if (!is_near) return false;
  if (trip.options.over_low_wall == OverLowWall::ByVoice && is_in_reach(crowd, slot, place_of(crowd, slot)))
    return true;
  return trip.target.leader == none && is_last_leg && route.reaches_goal && route.end != trip.target.goal.ground &&
         has_clear_line(crowd, slot, end_of(route));
}

/// A jump is over before this gives up.
void wait_out_of_reach(Crowd& crowd, Slot slot) {
  constexpr float longest_jump = 1;  // seconds
  if (crowd.avoidance_states[slot].stalled_seconds < longest_jump && crowd.collides(slot)) return;
  end_trip(crowd, slot, WalkState::NoWay);
  change_course(crowd, slot).trip.is_out_of_reach = true;
}

bool is_post_taken(Crowd& crowd, Slot slot) {
  bool taken = false;
  const AvoidanceState& avoidance = crowd.avoidance_states[slot];
  const auto consider = [&](Slot other, Vec) {
    if (crowd.has_floors() &&
        std::abs(crowd.bodies[other].height - avoidance.yielding->post_height) > nav::floor_tolerance)
      return;
    taken = taken || crowd.views[other].right_of_way == RightOfWay::Idle || crowd.views[other].unyielding;
  };
  for_each_near(crowd, slot, avoidance.yielding->post, crowd.bodies[slot].radius - near_post, consider, Floors::All);
  return taken;
}

void set_off_for_post(Crowd& crowd, Slot slot) {
  reset_progress(crowd, slot);
  const BodyRecords own = change_course(crowd, slot);
  own.body.drive = Drive::Return;
  own.body.pace = std::max(own.body.pace, own.params.walk_speed);
  own.trip.serial = ++crowd.serial;
  crowd.planner.request(crowd, slot);
}

void review_post(Crowd& crowd, Slot slot) {
  Body& body = change_course(crowd, slot).body;
  AvoidanceState& avoidance = crowd.avoidance_states[slot];
  if (!avoidance.yielding->has_post || avoidance.calm_seconds < return_after) return;
  const double rise = std::abs(body.height - avoidance.yielding->post_height) - nav::floor_tolerance;
  const double away = std::max(distance(body.position, avoidance.yielding->post), crowd.has_floors() ? rise : 0);
  if (away < (avoidance.yielding->packed ? near_post_in_pack * body.radius : near_post) ||
      avoidance.yielding->returns >= most_returns) {
    avoidance.forget(&YieldState::has_post);
    body.look = avoidance.yielding->post_facing;
  } else if (away < 2 * beside_post * body.radius && is_post_taken(crowd, slot)) {
    avoidance.calm_seconds = 0;
  } else {
    ++avoidance.yielding.edit().returns;
    set_off_for_post(crowd, slot);
  }
}

bool is_nearly_back(const Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  return body.drive == Drive::Return && crowd.trips[slot].remaining < beside_post * body.radius;
}

/// Whether it has a route or a line, and the pace to follow it.
bool is_under_way(const Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  if (body.drive == Drive::Stand || body.drive == Drive::Steer || body.pace == 0) return false;
  return body.drive == Drive::Line || (crowd.routes[slot].ready && !is_stuck_in_knot(crowd.avoidance_states[slot]));
}

/// Whether a walker that is making progress has no more use for its `YieldState`.
bool is_finished_with(const YieldState& yielding) {
  return yielding.ticket == 0 && yielding.shunned.worth == 0 && yielding.promotion == 0 && yielding.cornered == 0 &&
         yielding.circling == 0 && yielding.held_seconds == 0;
}

/// A body that circles, or backs out and comes again, makes progress along each new route and yet gets nowhere.
void count_time_held(const Body& body, AvoidanceState& avoidance, float seconds) {
  if (avoidance.yielding->held_seconds > 0) {
    YieldState& yielding = avoidance.yielding.edit();
    const bool has_got_away =
        distance(body.position, yielding.held_at) > getaway_seconds * body.pace * body.speed_factor;
    yielding.held_seconds = has_got_away ? 0 : yielding.held_seconds + seconds;
  } else if (avoidance.stalled_seconds >= detour_after && body.drive == Drive::Route) {
    avoidance.yielding.edit().held_at = body.position;
    avoidance.yielding.edit().held_seconds = avoidance.stalled_seconds;
  }
}

void count_progress(Crowd& crowd, Slot slot) {
  const auto seconds = static_cast<float>(crowd.scan_seconds());
  Body& body = unguarded(crowd.bodies)[slot];
  AvoidanceState& avoidance = crowd.avoidance_states[slot];
  Trip& trip = unguarded(crowd.trips)[slot];
  const float lost = seconds * lagging_pace - body.progress / (body.pace * body.speed_factor);
  avoidance.lost_seconds = std::max(0.0F, avoidance.lost_seconds + lost / lagging_pace);
  avoidance.deficit -= body.progress;
  avoidance.recent_deficit -= std::exchange(body.progress, 0.0F);
  const float step_length = body.pace * body.speed_factor * progress_seconds;
  const bool waits = avoidance.passage_turn == RightOfWay::Waiting;
  avoidance.no_progress_seconds += waits ? waiting_rate * seconds : seconds;
  avoidance.stalled_seconds = waits ? 0 : avoidance.stalled_seconds + seconds;
  avoidance.recent_deficit = std::min(avoidance.recent_deficit, most_recent_deficit);
  if (avoidance.recent_deficit <= -step_length) {
    avoidance.recent_deficit = 0;
    avoidance.stalled_seconds = 0;
    if (YieldState* yielding = avoidance.yielding.edited()) {
      yielding->next_detour = 0;
      if (body.drive == Drive::Route && !waits && is_finished_with(*yielding)) avoidance.yielding.reset();
    }
  }
  count_time_held(body, avoidance, waits ? 0 : seconds);
  const bool blocked = trip.state == WalkState::Blocked;
  if (avoidance.deficit > (blocked ? -well_clear * body.radius : -step_length)) return;
  avoidance.deficit = 0;
  avoidance.no_progress_seconds = 0;
  avoidance.walled_in = false;
  if (blocked && avoidance.yielding->held_seconds <= blocked_after) trip.state = WalkState::OnWay;
}

bool is_due_a_detour(const Crowd& crowd, Slot slot) {
  const AvoidanceState& avoidance = crowd.avoidance_states[slot];
  return avoidance.stalled_seconds >= std::max(detour_after, avoidance.yielding->next_detour) &&
         may_plan_again(crowd, slot);
}

void seek_a_detour(Crowd& crowd, Slot slot, const NeighbourSet& nearby) {
  AvoidanceState& avoidance = crowd.avoidance_states[slot];
  avoidance.yielding.edit().next_detour =
      avoidance.stalled_seconds +
      std::min(avoidance.stalled_seconds, avoidance.walled_in ? longest_walled_in : longest_between_detours);
  bool meets_blocker = false;
  for (const std::uint32_t i : SetBits(nearby.seen))
    meets_blocker |= is_blocker(crowd, slot, nearby.slots[i]) || crowd.avoidance_states[nearby.slots[i]].walled_in;
  avoidance.walled_in = avoidance.walled_in && meets_blocker;
  // Otherwise it is held up by traffic, and a new plan only helps if it has been nudged off the old one.
  if (!meets_blocker && avoidance.stalled_seconds < longest_between_detours) return;
  unguarded(crowd.trips)[slot].avoid_blockers = crowd.trips[slot].avoid_blockers || meets_blocker;
  crowd.planner.request(crowd, slot);
}

void review_trip(Crowd& crowd, Slot slot, bool saw_blocker) {
  const AvoidanceState& avoidance = crowd.avoidance_states[slot];
  const bool wants_a_detour = is_due_a_detour(crowd, slot);
  // Most are only held up in traffic, which is not worth a second scan.
  if (saw_blocker || wants_a_detour || avoidance.yielding->circling != 0) {
    refresh_grid(crowd);
    Worker& worker = crowd.workers.front();
    const NeighbourSet nearby =
        find_neighbours(crowd, worker, find_candidates(crowd, worker.found, scan_area_of(crowd, slot)));
    if (settle_with_others(crowd, slot, nearby)) return;
    if (wants_a_detour) seek_a_detour(crowd, slot, nearby);
  }
  if (std::max(avoidance.no_progress_seconds, avoidance.yielding->held_seconds) > blocked_after)
    report_blocked(crowd, slot);
}

}  // namespace

void reset_progress(Crowd& crowd, Slot slot) {
  AvoidanceState& avoidance = crowd.avoidance_states[slot];
  unguarded(crowd.bodies)[slot].progress = 0;
  avoidance.deficit = avoidance.recent_deficit = 0;
  avoidance.no_progress_seconds = avoidance.stalled_seconds = avoidance.squeezed_seconds = avoidance.frozen_seconds = 0;
  avoidance.walled_in = false;
  if (YieldState* yielding = avoidance.yielding.edited()) {
    yielding->next_detour = yielding->cornered = 0;
    yielding->promotion = 0;
    yielding->circling = 0;
  }
}

void take_post(const Body& body, AvoidanceState& avoidance) {
  YieldState& yielding = avoidance.yielding.edit();
  yielding.has_post = true;
  yielding.post = body.position;
  yielding.post_height = body.height;
  yielding.post_facing = is_zero(body.look) ? body.facing : body.look;
}

void move_post(Crowd& crowd, Slot slot, const Location& post) {
  AvoidanceState& avoidance = crowd.avoidance_states[slot];
  if (!avoidance.yielding->has_post) take_post(crowd.bodies[slot], avoidance);
  avoidance.yielding.edit().post = post.ground;
  avoidance.yielding.edit().post_height = post.height.value_or(crowd.bodies[slot].height);
  set_off_for_post(crowd, slot);
  wake(crowd, slot);
}

void finish_return(Crowd& crowd, Slot slot) {
  AvoidanceState& avoidance = crowd.avoidance_states[slot];
  stand(crowd, slot, crowd.trips[slot].state);
  stop_dead(crowd, slot);
  avoidance.yielding.edit().has_post = true;
  change_course(crowd, slot).body.look = avoidance.yielding->post_facing;
}

bool is_blocker(const Crowd& crowd, Slot slot, Slot other) {
  const Body& body = crowd.bodies[other];
  const bool may_step_aside = body.is_on_grid() && can_be_moved(crowd, other);
  return crowd.params[other].present && crowd.views[other].unyielding && !may_step_aside &&
         crowd.params[other].is_avoided() && !crowd.coarse[other] && crowd.collide(slot, other) &&
         other != crowd.trips[slot].target.leader && length_squared(body.velocity) < base::squared(creeping_speed);
}

void report_blocked(Crowd& crowd, Slot slot) {
  Trip& trip = unguarded(crowd.trips)[slot];
  if (crowd.bodies[slot].drive != Drive::Route || trip.state != WalkState::OnWay) return;
  trip.state = WalkState::Blocked;
  crowd.avoidance_states[slot].deficit = std::max(crowd.avoidance_states[slot].deficit, 0.0F);
  crowd.reports.push_back({slot, WalkState::Blocked});
}

void give_up(Crowd& crowd, Slot slot) {
  if (crowd.bodies[slot].drive == Drive::Route) {
    end_trip(crowd, slot, WalkState::NoWay);
  } else {
    stand(crowd, slot, crowd.trips[slot].state);
  }
}

bool may_have_arrived(const Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  const MoveTarget& target = crowd.trips[slot].target;
  const Vec to_end = crowd.routes[slot].end - body.position;
  if (body.drive == Drive::Line) return dot(to_end, body.look) <= at_the_end_for_host;
  return target.leader != none || crowd.routes[slot].ending == Ending::InReach ||
         length_squared(to_end) <= base::squared(at_the_end_for_host) ||
         length_squared(target.goal.ground - body.position) <= base::squared(target.stop_within + at_the_end_for_host);
}

void check_arrival(Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  const Route& route = crowd.routes[slot];
  const Trip& trip = crowd.trips[slot];
  const double tolerance = arrival_tolerance(crowd, slot);
  const bool at_end = length_squared(route.end - body.position) <= tolerance * tolerance &&
                      (!crowd.has_floors() || std::abs(route.end_height - body.height) <= nav::floor_tolerance);
  if (body.drive == Drive::Line) {
    if (dot(route.end - body.position, body.look) <= tolerance) end_trip(crowd, slot, WalkState::Stopped);
    return;
  }
  if (body.drive == Drive::Return) {
    if (route.ready && at_end) finish_return(crowd, slot);
    return;
  }

  const Location goal = goal_location_of(crowd, slot);
  const bool follows = trip.target.leader != none;
  if (follows && trip.options.passes_through) return;
  const bool is_last_leg = route.ready && !route.to_link;
  const double reach = std::max<double>(trip.target.stop_within, follows ? 0 : tolerance);
  const bool is_near = length_squared(goal.ground - body.position) <= reach * reach;
  if (!is_level_with_goal(crowd, slot)) {
    if (is_near || at_end) wait_out_of_reach(crowd, slot);
  } else if ((is_near && has_clear_line(crowd, slot, goal)) || reaches_goal_off_floor(crowd, slot, is_near, at_end)) {
    end_trip(crowd, slot, WalkState::Arrived);
  } else if (is_last_leg && at_end && route.ending == Ending::InReach) {
    // The goal has moved, or a hatch has shut.
    if (may_plan_again(crowd, slot)) retarget_trip(crowd, slot, goal);
  } else if (is_last_leg && at_end && !trip.wants_plan && !(follows && route.reaches_goal)) {
    end_trip(crowd, slot, route.reaches_goal ? WalkState::Arrived : WalkState::NoWay);
  }
}

bool has_lost_route(Crowd& crowd, Worker& worker, Slot slot, const Course& course) {
  const Route& route = crowd.routes[slot];
  if (!route.ready || !may_plan_again(crowd, slot)) return false;
  crowd.avoidance_states[slot].strayed = false;
  Location aim{crowd.bodies[slot].position + course.heading * course.to_bend, std::nullopt};
  if (has_been_thrown(crowd, slot) || is_behind_teleport(crowd, worker, slot, aim.ground)) return true;
  if (crowd.mesh == nullptr) return false;
  const nav::Place place = place_of(crowd, slot);
  if (!crowd.mesh->is_floor(place.triangle)) return false;
  if (course.next_bend == route.bends.size()) aim.height = route.end_height;
  return !can_walk_straight(crowd, slot, place, aim);
}

bool note_progress(Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  const AvoidanceState& avoidance = crowd.avoidance_states[slot];
  if (body.drive == Drive::Stand) return avoidance.yielding->has_post && avoidance.calm_seconds >= return_after;
  if (!is_under_way(crowd, slot)) return false;
  count_progress(crowd, slot);
  if (body.drive == Drive::Line) return avoidance.dodging || avoidance.stalled_seconds > give_up_after;
  return avoidance.no_progress_seconds >= settle_after || avoidance.stalled_seconds > give_up_after ||
         avoidance.yielding->circling != 0 || is_nearly_back(crowd, slot);
}

void review_progress(Crowd& crowd, Slot slot, bool saw_blocker) {
  const Body& body = crowd.bodies[slot];
  const AvoidanceState& avoidance = crowd.avoidance_states[slot];
  if (body.drive == Drive::Stand) review_post(crowd, slot);
  if (!is_under_way(crowd, slot)) return;
  if (body.drive == Drive::Line) {
    if (avoidance.dodging || avoidance.stalled_seconds > give_up_after) end_trip(crowd, slot, WalkState::Stopped);
  } else if (body.drive == Drive::Return) {
    if (avoidance.stalled_seconds > abandon_return_after || avoidance.no_progress_seconds > blocked_after ||
        ((avoidance.stalled_seconds > give_up_after || is_nearly_back(crowd, slot)) && is_post_taken(crowd, slot)))
      finish_return(crowd, slot);
  } else {
    review_trip(crowd, slot, saw_blocker);
  }
}

}  // namespace npc::crowd
