#include "crowd/progress.hpp"

#include "crowd/ground.hpp"
#include "crowd/knots.hpp"
#include "crowd/packing.hpp"
#include "crowd/route.hpp"

namespace npc::crowd {
namespace {

// Metres from the end of its route at which a body is there. A game's physics never lands exactly.
constexpr double at_the_end = 1e-6;
constexpr double at_the_end_for_host = 0.1;
// The same for one that can get no nearer. A place that fits to within the map's tolerance may be a hair too tight.
constexpr double at_the_end_when_held = 0.05;
// It is held if it faces that way, within 25 degrees, and yet a step takes it less than this share of the way.
constexpr double facing_the_end = 0.9;
constexpr double held_share = 1e-4;

// Progress is as many metres along the route as the body walks in this many seconds.
constexpr float progress_seconds = 0.15F;
// Metres. Ground lost beyond this is forgiven in judging whether a body is stalled now.
constexpr float most_recent_deficit = 0.4F;

// Seconds without progress before a body...
constexpr float give_up_after = 0.5F;      // takes a line or its post for taken
constexpr float detour_after = 1.2F;       // plans again
constexpr float abandon_return_after = 4;  // stays where it is instead of going back to its post
constexpr float blocked_after = 45;        // says that it is blocked, whatever the cause
// Radii that a blocked body has to gain before it counts as on its way, or it would report each shuffle.
constexpr float well_clear = 4;
// Waiting for a turn at a passage counts towards that at this rate.
constexpr float waiting_rate = 0.25F;
// Seconds between plans, at most: for a body that is held up, and for one that waits for another way to open.
constexpr float longest_between_detours = 8;
constexpr float longest_walled_in = 3;

// Seconds of quiet before a body goes back to its post, and metres from the post within which it does not bother.
constexpr float return_after = 0.7F;
constexpr double near_post = 0.05;
constexpr double near_post_in_pack = 4;  // radii
// Bodies whose posts are too close together would otherwise displace each other for ever.
constexpr std::uint8_t most_returns = 6;

double arrival_tolerance(const Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  if (body.moved_by_host) return at_the_end_for_host;
  const Vec to_end = crowd.routes[slot].end - body.position;
  const bool is_held = crowd.routes[slot].ready && body.pace > 0 &&
                       dot(body.facing, to_end) > facing_the_end * length(to_end) &&
                       length(body.wish) * crowd.step_seconds < held_share * length(to_end);
  return is_held ? at_the_end_when_held : at_the_end;
}

bool is_post_taken(Crowd& crowd, Slot slot) {
  bool taken = false;
  const Manners& manners = crowd.manners[slot];
  const auto consider = [&](Slot other, Vec) {
    if (crowd.has_floors() &&
        std::abs(crowd.bodies[other].height - manners.dealings->post_height) > nav::floor_tolerance)
      return;
    taken = taken || crowd.signals[other].standing == Standing::Idle || crowd.signals[other].firm;
  };
  for_each_near(crowd, slot, manners.dealings->post, crowd.bodies[slot].radius - near_post, consider, Floors::All);
  return taken;
}

void review_post(Crowd& crowd, Slot slot) {
  Body& body = crowd.bodies[slot];
  Manners& manners = crowd.manners[slot];
  if (!manners.dealings->has_post || manners.calm < return_after) return;
  const double rise = std::abs(body.height - manners.dealings->post_height) - nav::floor_tolerance;
  if (std::max(distance(body.position, manners.dealings->post), crowd.has_floors() ? rise : 0) <
          (manners.dealings->packed ? near_post_in_pack * body.radius : near_post) ||
      manners.dealings->returns >= most_returns) {
    manners.forget(&Dealings::has_post);
    manners.forget(&Dealings::breaks);
    body.look = manners.dealings->post_facing;
  } else if (is_post_taken(crowd, slot)) {
    manners.calm = 0;
  } else {
    ++manners.dealings.edit().returns;
    reset_progress(crowd, slot);
    body.drive = Drive::Return;
    body.pace = std::max(body.pace, crowd.traits[slot].walk_speed);
    crowd.trips[slot].serial = ++crowd.serial;
    crowd.planner.request(crowd, slot);
  }
}

/// Whether it has a route or a line, and the pace to follow it.
bool is_getting_somewhere(const Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  if (body.drive == Drive::Stand || body.drive == Drive::Steer || body.pace == 0) return false;
  return body.drive == Drive::Line || crowd.routes[slot].ready;
}

/// For a walker that is getting on, whose post and tries count for nothing.
bool is_over(const Dealings& dealings) {
  return dealings.ticket == 0 && dealings.lane_neck == none && dealings.promotion == 0 && dealings.cornered == 0 &&
         dealings.breaking_out == 0 && dealings.breaks == 0 && dealings.circling == 0;
}

void count_progress(Crowd& crowd, Slot slot) {
  const auto seconds = static_cast<float>(crowd.think_seconds());
  Body& body = crowd.bodies[slot];
  Manners& manners = crowd.manners[slot];
  Trip& trip = crowd.trips[slot];
  manners.deficit -= body.gained;
  manners.recent_deficit -= std::exchange(body.gained, 0.0F);
  const float stride = body.pace * body.speed_factor * progress_seconds;
  const bool waits = manners.turn == Standing::Waiting;
  manners.fruitless += waits ? waiting_rate * seconds : seconds;
  manners.stalled = waits ? 0 : manners.stalled + seconds;
  manners.recent_deficit = std::min(manners.recent_deficit, most_recent_deficit);
  if (manners.recent_deficit <= -stride) {
    manners.recent_deficit = 0;
    manners.stalled = 0;
    if (Dealings* dealings = manners.dealings.edited()) {
      dealings->next_detour = 0;
      if (body.drive == Drive::Route && !waits && is_over(*dealings)) manners.dealings.reset();
    }
  }
  const bool blocked = trip.state == WalkState::Blocked;
  if (manners.deficit > (blocked ? -well_clear * body.radius : -stride)) return;
  manners.deficit = 0;
  manners.fruitless = 0;
  manners.walled_in = false;
  if (blocked) trip.state = WalkState::OnWay;
}

bool is_due_a_detour(const Crowd& crowd, Slot slot) {
  const Manners& manners = crowd.manners[slot];
  return manners.stalled >= std::max(detour_after, manners.dealings->next_detour) && may_plan_again(crowd, slot);
}

void seek_a_detour(Crowd& crowd, Slot slot, const Surroundings& surroundings) {
  Manners& manners = crowd.manners[slot];
  manners.dealings.edit().next_detour =
      manners.stalled + std::min(manners.stalled, manners.walled_in ? longest_walled_in : longest_between_detours);
  const Neighbours neighbours = surroundings.neighbours();
  const bool meets_fixture = std::any_of(neighbours.begin(), neighbours.end(), [&](const Neighbour& neighbour) {
    return is_fixture(crowd, slot, neighbour.slot) || crowd.manners[neighbour.slot].walled_in;
  });
  manners.walled_in = manners.walled_in && meets_fixture;
  // Otherwise it is held up by traffic, and a new plan only helps if it has been nudged off the old one.
  if (!meets_fixture && manners.stalled < longest_between_detours) return;
  crowd.trips[slot].round_bodies = crowd.trips[slot].round_bodies || meets_fixture;
  crowd.planner.request(crowd, slot);
}

void review_trip(Crowd& crowd, Slot slot, bool saw_one_who_stays) {
  const Manners& manners = crowd.manners[slot];
  const bool wants_a_detour = is_due_a_detour(crowd, slot);
  // Most are only held up in traffic, which is not worth a second look.
  if (saw_one_who_stays || wants_a_detour || manners.dealings->circling != 0) {
    refresh_grid(crowd);
    Worker& worker = crowd.workers.front();
    const Surroundings surroundings(crowd, worker, glance_round(crowd, worker.found, eye_of(crowd, slot)));
    if (settle_with_others(crowd, slot, surroundings)) return;
    if (wants_a_detour) seek_a_detour(crowd, slot, surroundings);
  }
  if (manners.fruitless > blocked_after) report_blocked(crowd, slot);
}

}  // namespace

void reset_progress(Crowd& crowd, Slot slot) {
  Manners& manners = crowd.manners[slot];
  crowd.bodies[slot].gained = 0;
  manners.deficit = manners.recent_deficit = 0;
  manners.fruitless = manners.stalled = manners.squeezed = manners.frozen = 0;
  manners.walled_in = false;
  if (Dealings* dealings = manners.dealings.edited()) {
    dealings->next_detour = dealings->cornered = dealings->breaking_out = 0;
    dealings->promotion = 0;
    dealings->circling = 0;
  }
}

void finish_return(Crowd& crowd, Slot slot) {
  Manners& manners = crowd.manners[slot];
  stand(crowd, slot, crowd.trips[slot].state);
  stop_dead(crowd, slot);
  manners.dealings.edit().has_post = true;
  crowd.bodies[slot].look = manners.dealings->post_facing;
}

bool is_fixture(const Crowd& crowd, Slot slot, Slot other) {
  const Body& body = crowd.bodies[other];
  return crowd.traits[other].present && crowd.signals[other].firm && crowd.traits[other].avoided &&
         crowd.collide(slot, other) && other != crowd.trips[slot].errand.leader &&
         length_squared(body.velocity) < base::squared(creeping_speed);
}

void report_blocked(Crowd& crowd, Slot slot) {
  Trip& trip = crowd.trips[slot];
  if (crowd.bodies[slot].drive != Drive::Route || trip.state != WalkState::OnWay) return;
  trip.state = WalkState::Blocked;
  crowd.manners[slot].deficit = std::max(crowd.manners[slot].deficit, 0.0F);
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
  const Errand& errand = crowd.trips[slot].errand;
  const Vec to_end = crowd.routes[slot].end - body.position;
  if (body.drive == Drive::Line) return dot(to_end, body.look) <= at_the_end_for_host;
  return errand.leader != none || length_squared(to_end) <= base::squared(at_the_end_for_host) ||
         length_squared(errand.goal.ground - body.position) <= base::squared(errand.stop_within + at_the_end_for_host);
}

void judge_arrival(Crowd& crowd, Slot slot) {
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

  const Spot goal = goal_spot_of(crowd, slot);
  const bool follows = trip.errand.leader != none;
  const bool is_last_leg = route.ready && !route.to_link;
  const double reach = std::max<double>(trip.errand.stop_within, follows ? 0 : tolerance);
  if (length_squared(goal.ground - body.position) <= reach * reach &&
      (has_clear_line(crowd, slot, goal) || (!follows && is_last_leg && route.reaches_goal &&
                                             route.end != goal.ground && has_clear_line(crowd, slot, end_of(route))))) {
    end_trip(crowd, slot, WalkState::Arrived);
  } else if (is_last_leg && at_end && !trip.wants_plan && !(follows && route.reaches_goal)) {
    end_trip(crowd, slot, route.reaches_goal ? WalkState::Arrived : WalkState::NoWay);
  }
}

bool has_lost_route(Crowd& crowd, Slot slot, const Course& course) {
  const Route& route = crowd.routes[slot];
  if (crowd.mesh == nullptr || !route.ready || !may_plan_again(crowd, slot)) return false;
  crowd.manners[slot].strayed = false;
  const nav::Place place = place_of(crowd, slot);
  if (!crowd.mesh->is_floor(place.triangle)) return false;
  Spot aim{place.position + course.heading * course.to_bend, std::nullopt};
  if (course.next_bend == route.bends.size()) aim.height = route.end_height;
  return !can_walk_straight(crowd, slot, place, aim);
}

bool note_progress(Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  const Manners& manners = crowd.manners[slot];
  if (body.drive == Drive::Stand) return manners.dealings->has_post && manners.calm >= return_after;
  if (!is_getting_somewhere(crowd, slot)) return false;
  count_progress(crowd, slot);
  if (body.drive == Drive::Line) return manners.dodging || manners.stalled > give_up_after;
  return manners.fruitless >= settle_after || manners.stalled > give_up_after || manners.dealings->circling != 0;
}

void review_progress(Crowd& crowd, Slot slot, bool saw_one_who_stays) {
  const Body& body = crowd.bodies[slot];
  const Manners& manners = crowd.manners[slot];
  if (body.drive == Drive::Stand) review_post(crowd, slot);
  if (!is_getting_somewhere(crowd, slot)) return;
  if (body.drive == Drive::Line) {
    if (manners.dodging || manners.stalled > give_up_after) end_trip(crowd, slot, WalkState::Stopped);
  } else if (body.drive == Drive::Return) {
    if (manners.dealings->breaking_out > 0) return;
    if (manners.stalled > abandon_return_after || manners.fruitless > blocked_after ||
        (manners.stalled > give_up_after && is_post_taken(crowd, slot)))
      finish_return(crowd, slot);
  } else {
    review_trip(crowd, slot, saw_one_who_stays);
  }
}

}  // namespace npc::crowd
