#include "crowd/locomotion/detail.hpp"

#include "base/hints.hpp"
#include "base/vectors.hpp"
#include "crowd/avoidance/parting.hpp"
#include "crowd/locomotion/ground.hpp"
#include "crowd/planning/progress.hpp"
#include "crowd/planning/route.hpp"
#include "crowd/unguarded.hpp"

namespace npc::crowd {
namespace {

// Seconds between a body's turns. It may sit out every other one.
constexpr double turn_interval = 0.5;
// Seconds between the steps in which bodies change their detail. Each such step has to sort the neighbour grid again.
constexpr double review_interval = 0.25;
// Metres outside a viewer's range at which a body is made whole, besides one stride, and metres more before it is
// coarse again.
constexpr double detail_margin = 3;
constexpr double detail_hysteresis = 1;
// Metres that viewers may move before the bodies round them are searched again.
constexpr double most_unsearched = 0.5;
// Metres. A stride goes round a corner in lines of this length.
constexpr double arc_line = 0.1;
// Metres. So it does over terrain that changes its speed, and on a surface, where zones count heights.
constexpr double terrain_line = 0.1;
constexpr double surface_line = 0.35;
constexpr double fastest_terrain = 10;  // see `TerrainRule::speed`
// Metres outside a viewer's range at which a stride ends, at the least.
constexpr double least_beyond_view = 1;
// Metres from a stride within which a door or a teleport needs ordinary steps.
constexpr double stride_clearance = 0.6;

std::int32_t turn_period(const Crowd& crowd) {
  return std::max(1, static_cast<std::int32_t>(crowd.steps_in(turn_interval)));
}
std::int32_t longest_nap(const Crowd& crowd) { return 2 * turn_period(crowd); }

double metres_in(const Crowd& crowd, const Body& body, std::int32_t steps) {
  return static_cast<double>(body.pace * body.speed_factor) * steps * crowd.step_seconds;
}

/// Negative for a step that is yet to come.
std::int32_t steps_since(const Crowd& crowd, std::uint32_t step) {
  constexpr std::int32_t ages = 1 << 24;
  return std::clamp(static_cast<std::int32_t>(static_cast<std::uint32_t>(crowd.now) - step), -ages, ages);
}

std::uint32_t step_in(const Crowd& crowd, std::int32_t steps) {
  return static_cast<std::uint32_t>(crowd.now) + static_cast<std::uint32_t>(steps);
}

bool needs_detail(const Crowd& crowd, Slot slot, double more_margin) {
  const Body& body = crowd.bodies[slot];
  const double margin = detail_margin + metres_in(crowd, body, longest_nap(crowd)) + more_margin;
  return !crowd.viewers.are_set || body.moved_by_host || body.drive == Drive::Steer ||
         crowd.viewers.gap(body.position, margin) < margin;
}

void make_coarse(Crowd& crowd, Slot slot) {
  stop_parting(crowd, slot);
  crowd.coarse.set(slot);
  if (slot >= crowd.naps.size()) crowd.naps.resize(crowd.bodies.size());
  crowd.naps[slot] = {};
  AvoidanceState& avoidance = crowd.avoidance_states[slot];
  avoidance.dodging = false;
  avoidance.inherited_rank = 0;
  avoidance.passage_turn = RightOfWay::Walking;
  avoidance.forget(&YieldState::ticket);
  avoidance.forget(&YieldState::knot_role);
  reset_progress(crowd, slot);
  const BodyRecords own = change_course(crowd, slot);
  own.route.gates = {};
  own.trip.avoid_blockers = false;
  if (own.body.drive == Drive::Route && own.trip.state == WalkState::Blocked) own.trip.state = WalkState::OnWay;
  wake(crowd, slot);
}

/// Metres, up to `most`, for which nothing but walking is due.
double free_metres(const Crowd& crowd, Slot slot, double most) {
  const Body& body = crowd.bodies[slot];
  const Trip& trip = crowd.trips[slot];
  if (body.drive != Drive::Route || !crowd.routes[slot].ready || trip.target.leader != none || body.pace == 0 ||
      body.in_traversal || (crowd.routes[slot].to_link && waits_at_link(crowd, slot)))
    return 0;
  const double to_goal = std::min<double>(trip.remaining, distance(trip.target.goal.ground, body.position));
  const double braking = base::squared(body.pace * body.speed_factor) / body.acceleration;
  most = std::min(most, to_goal - braking - trip.target.stop_within);
  if (most <= 0 || (crowd.barriers.empty() && crowd.teleports.empty())) return most;
  const double clearance = body.radius + stride_clearance;
  const base::Box box = box_round(body.position, most + clearance);
  for (const std::uint32_t door : crowd.barriers.near(box))
    most = std::min(most, std::sqrt(distance_squared(crowd.barriers[door].line, body.position)) - clearance);
  for (const std::uint32_t zone : crowd.teleports.near(box)) {
    const Vec nearest = nearest_in(crowd.teleports[zone].area().bounds(), body.position);
    most = std::min(most, distance(nearest, body.position) - clearance);
  }
  return most;
}

double longest_line(const Crowd& crowd, Slot slot) {
  if (has_speeds(crowd, slot)) return terrain_line;
  return crowd.has_floors() ? surface_line : infinity;
}

/// Walks the body along its route for these seconds, but no more than `most` metres. Returns the seconds that are left.
/// If a wall stops it, as that of a new obstacle may, it has strayed.
double stride(Crowd& crowd, Slot slot, double seconds, double most) {
  Body& body = unguarded(crowd.bodies)[slot];
  Route& route = unguarded(crowd.routes)[slot];
  bool& strayed = crowd.avoidance_states[slot].strayed;
  const double line = longest_line(crowd, slot);
  const std::size_t lines_before = crowd.strides.size();
  nav::Place place = place_of(crowd, slot);
  Course course = follow_route(route, place.position);
  strayed = crowd.mesh != nullptr && !crowd.mesh->is_floor(place.triangle);
  while (!strayed && seconds > 0 && most > 0) {
    const double speed = body.pace * body.speed_factor;
    const double metres = std::min({seconds * speed, most, line, std::max(course.to_bend, arc_line)});
    const Vec to = place.position + course.heading * metres;
    const nav::TriangleId end =
        crowd.mesh != nullptr ? walk_to(*crowd.mesh, place, to, nav::width_for(wall_radius(body))) : none;
    strayed = crowd.mesh != nullptr && end == none;
    if (strayed) break;
    if (crowd.has_floors()) body.height = height_at(*crowd.mesh, {to, end});
    crowd.strides.push_back({slot, {place.position, to}, body.height});
    place = {to, end};
    seconds = metres == seconds * speed ? 0 : seconds - metres / speed;
    most -= metres;
    if (body.uses_terrain) update_speed_factor_at(crowd, slot, end);
    route.bends.erase(route.bends.begin(), route.bends.begin() + course.next_bend);
    course = follow_route(route, to);
  }
  if (crowd.strides.size() == lines_before) return seconds;
  // A line from beside the route may brush a corner.
  if (crowd.mesh != nullptr && !crowd.mesh_query.may_stay(*crowd.mesh, place, wall_radius(body))) {
    const Spot spot{place.position, height_at(*crowd.mesh, place)};
    place = crowd.mesh_query.nearest(*crowd.mesh, spot, wall_radius(body), infinity, place.triangle).value_or(place);
    if (crowd.has_floors()) body.height = height_or(crowd.mesh, place, body.height);
    if (body.uses_terrain) update_speed_factor_at(crowd, slot, place.triangle);
    crowd.strides.back().way.to = place.position;
  }
  body.position = place.position;
  crowd.boundaries[slot].triangle = place.triangle;
  crowd.boundaries[slot].facet = none;
  unguarded(crowd.trips)[slot].remaining = static_cast<float>(course.remaining);
  if (!is_zero(course.heading)) body.facing = body.look = course.heading;
  body.next_velocity = course.heading * (body.pace * body.speed_factor);
  crowd.poses[slot].facing = body.facing;
  publish_position(crowd, slot);
  return seconds;
}

/// Makes the walking that a sleeping body is owed. False if something is in the way, or it would come into view.
bool catch_up(Crowd& crowd, Slot slot) {
  Nap& nap = crowd.naps[slot];
  const Body& body = crowd.bodies[slot];
  const std::int32_t steps = std::min(steps_since(crowd, nap.from), longest_nap(crowd));
  if (steps <= 0) return true;
  const double seconds = steps * crowd.step_seconds;
  const double utmost =
      seconds * body.pace * (has_speeds(crowd, slot) ? fastest_terrain : body.speed_factor) + arc_line;
  const double out_of_view = crowd.viewers.gap(body.position, utmost + least_beyond_view) - least_beyond_view;
  const double left = stride(crowd, slot, seconds, free_metres(crowd, slot, out_of_view));
  nap.from += static_cast<std::uint32_t>(steps) - static_cast<std::uint32_t>(crowd.steps_in(left));
  return left == 0;
}

void make_whole(Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  if (crowd.striding[slot]) catch_up(crowd, slot);
  if (!body.in_traversal && !body.moved_by_host) {
    const Placement here{place_of(crowd, slot), body.height};
    const Placement there = clear_of_others(crowd, slot, here);
    if (there.place.position != here.place.position) {
      crowd.strides.push_back({slot, {here.place.position, there.place.position}, there.height});
      relocate(crowd, slot, there.place, there.height);
      crowd.avoidance_states[slot].strayed = true;
    }
  }
  crowd.coarse.set(slot, false);
  reset_progress(crowd, slot);
  wake(crowd, slot);
  crowd.planner.find_gates_again(crowd, slot);
}

/// Works out how long a body may sleep, whose walking is owed from the step `from` on. False if not until its next
/// turn.
bool plan_nap(Crowd& crowd, Slot slot, std::uint32_t from) {
  const Body& body = crowd.bodies[slot];
  const std::int32_t period = turn_period(crowd);
  Nap& nap = crowd.naps[slot];
  if (nap.pursued_at != 0 && steps_since(crowd, nap.pursued_at) <= period) return false;
  const auto cycle = static_cast<Step>(period);
  const auto to_turn =
      static_cast<std::int32_t>(cycle - (crowd.now + cycle - slot / base::Bits::per_word % cycle) % cycle);
  const double longest = metres_in(crowd, body, longest_nap(crowd));
  const double free = free_metres(crowd, slot, longest);
  if (free <= 0 || free < std::min(longest, metres_in(crowd, body, steps_since(crowd, from) + to_turn))) return false;
  nap.from = from;
  nap.until = from + static_cast<std::uint32_t>(longest_nap(crowd) * (free / longest));
  return true;
}

/// Seconds that a body loses by getting up to speed and turning, against one that is already on its way.
double seconds_to_set_off(const Body& body, float turn_rate, Vec heading) {
  const double pace = body.pace * body.speed_factor;
  const double speeding_up = length_squared(heading * pace - Vec(body.next_velocity)) / (2 * body.acceleration * pace);
  const double turning = turn_rate > 0 ? (1 - dot(heading, Vec(body.facing))) / turn_rate : 0;
  return std::max(speeding_up, turning);
}

void end_nap(Crowd& crowd, Slot slot) {
  if (!catch_up(crowd, slot) || !plan_nap(crowd, slot, crowd.naps[slot].from)) wake(crowd, slot);
}

void try_to_nap(Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  if (body.drive != Drive::Route || !crowd.routes[slot].ready || body.pace == 0) return;
  const Course course = follow_route(crowd.routes[slot], body.position);
  unguarded(crowd.trips)[slot].remaining = static_cast<float>(course.remaining);
  const double seconds_lost = seconds_to_set_off(body, crowd.params[slot].turn_rate, course.heading);
  if (!(seconds_lost <= turn_interval)) return;
  // What it had walked when it was woken is made good, or new orders would slow it down.
  const Nap last = crowd.naps[slot];
  const std::int32_t awake_for = steps_since(crowd, last.until);
  const bool was_just_woken = awake_for >= 0 && awake_for <= turn_period(crowd);
  const std::int32_t longest = longest_nap(crowd);
  const std::int32_t arrears =
      was_just_woken ? std::clamp(steps_since(crowd, last.from) - awake_for, -longest, 2 * longest) : 0;
  if (!plan_nap(crowd, slot, step_in(crowd, static_cast<std::int32_t>(crowd.steps_in(seconds_lost)) - arrears - 1)))
    return;

  Body& own = change_course(crowd, slot).body;
  own.climb = 0;
  if (!is_zero(course.heading)) own.facing = own.look = course.heading;
  own.velocity = {};
  own.next_velocity = course.heading * (body.pace * body.speed_factor);
  crowd.striding.set(slot);
  crowd.awake.set(slot, false);
  crowd.placed.set(slot);
  crowd.changing_poses.set(slot, false);
  crowd.poses[slot] = {.facing = body.facing, .gait = std::max(crowd.poses[slot].gait, Gait::Walk)};
  // It may be woken again before its turn.
  if (arrears > 0) end_nap(crowd, slot);
}

void take_turn(Crowd& crowd, Slot slot) {
  if (crowd.striding[slot]) {
    end_nap(crowd, slot);
  } else if (crowd.coarse[slot]) {
    try_to_nap(crowd, slot);
  }
  const bool is_coarse = crowd.coarse[slot];
  if (needs_detail(crowd, slot, is_coarse ? 0 : detail_hysteresis) == is_coarse) crowd.to_review.set(slot);
}

/// Those of one word of slots. Coarse bodies that stand need no turn, since `set_viewers` finds them.
void take_turns(Crowd& crowd, std::uint32_t word) {
  const Slot first = word * base::Bits::per_word;
  const base::Bits::Word striding = crowd.striding.word(word);
  base::Bits::Word due = (~crowd.coarse.word(word) | crowd.awake.word(word) | striding) & ~crowd.suspended.word(word);
  for (const Slot slot : SetBits(due, first)) {
    if (slot >= crowd.bodies.size() ||
        (crowd.striding[slot] && steps_since(crowd, crowd.naps[slot].until) <= -turn_period(crowd))) {
      due &= ~(base::Bits::Word{1} << (slot - first));
    } else if (crowd.striding[slot]) {
      base::prefetch_all(crowd.bodies[slot], crowd.routes[slot], crowd.trips[slot], crowd.boundaries[slot],
                         crowd.views[slot], crowd.params[slot]);
    }
  }
  for (const Slot slot : SetBits(due & striding, first)) {
    base::prefetch(crowd.routes[slot].bends.block());
    if (const nav::TriangleId triangle = crowd.boundaries[slot].triangle; triangle != none)
      base::prefetch(&crowd.mesh->triangles[triangle]);
  }
  for (const Slot slot : SetBits(due, first)) {
    if (crowd.params[slot].present) take_turn(crowd, slot);
  }
}

void change_details(Crowd& crowd) {
  crowd.to_review.for_each([&](Slot slot) {
    if (crowd.coarse[slot]) return review_detail(crowd, slot);
    if (!needs_detail(crowd, slot, detail_hysteresis)) make_coarse(crowd, slot);
  });
  crowd.to_review.clear();
}

/// Metres by which the rim of any viewer's range has moved outwards, at most.
double advance_between(std::span<const Viewpoint> before, std::span<const Viewpoint> after) {
  if (before.size() != after.size()) return infinity;
  double most = 0;
  for (std::size_t i = 0; i < after.size(); ++i)
    most = std::max(most, distance(before[i].position, after[i].position) + after[i].range - before[i].range);
  return most;
}

}  // namespace

void review_detail(Crowd& crowd, Slot slot) {
  if (crowd.coarse[slot] && !crowd.params[slot].suspended && needs_detail(crowd, slot, 0)) make_whole(crowd, slot);
}

void note_pursuit(Crowd& crowd, Slot pursuer, Slot slot) {
  if (!crowd.coarse[slot]) return;
  const Body& body = crowd.bodies[slot];
  const double strides =
      metres_in(crowd, body, longest_nap(crowd)) + metres_in(crowd, crowd.bodies[pursuer], longest_nap(crowd));
  if (distance(crowd.bodies[pursuer].position, body.position) >
      crowd.trips[pursuer].target.stop_within + detail_margin + 2 * strides)
    return;
  Nap& nap = crowd.naps[slot];
  nap.pursued_at = step_in(crowd, 0);
  if (crowd.striding[slot]) nap.until = nap.pursued_at;
}

void set_viewers(Crowd& crowd, std::optional<std::span<const Viewpoint>> viewers) {
  base::Vector<Viewpoint> sorted;
  if (viewers) sorted.assign(viewers->begin(), viewers->end());
  std::ranges::sort(sorted, {}, [](const Viewpoint& it) { return std::tuple(it.position.x, it.position.y, it.range); });
  Viewers& own = crowd.viewers;
  own.unsearched += own.are_set ? advance_between(own.all, sorted) : infinity;
  own.are_set = viewers.has_value();
  own.all = std::move(sorted);
  own.longest_range = 0;
  for (const Viewpoint& viewer : own.all) own.longest_range = std::max(own.longest_range, viewer.range);
  if (own.are_set && own.unsearched < most_unsearched) return;

  own.unsearched = 0;
  base::Vector<Slot> seen;
  for (const Viewpoint& viewer : own.all) {
    for (const Slot slot : bodies_near(crowd, viewer.position, viewer.range + detail_margin)) {
      if (!crowd.coarse[slot]) continue;
      const double beyond = distance(crowd.bodies[slot].position, viewer.position) - viewer.range;
      if (beyond <= detail_margin) crowd.to_review.set(slot);
      if (beyond <= detail_margin / 2) seen.push_back(slot);
    }
  }
  if (!viewers) crowd.coarse.for_each([&](Slot slot) { seen.push_back(slot); });
  base::sort_unique(seen);
  for (const Slot slot : seen) review_detail(crowd, slot);
}

void set_suspended(Crowd& crowd, Slot slot, bool suspended) {
  if (crowd.params[slot].suspended == suspended) return;
  change_course(crowd, slot).params.suspended = suspended;
  crowd.suspended.set(slot, suspended);
  if (suspended) {
    make_coarse(crowd, slot);
    stop_dead(crowd, slot);
    reset_pose(crowd, slot);
    return;
  }
  wake(crowd, slot);
  // It has lost its place in the queue at a link.
  if (crowd.routes[slot].to_link && !crowd.bodies[slot].in_traversal) restart_trip(crowd, slot);
  review_detail(crowd, slot);
}

void take_strides(Crowd& crowd) {
  if (!crowd.viewers.are_set) return;
  const auto period = static_cast<std::uint32_t>(turn_period(crowd));
  for (auto word = static_cast<std::uint32_t>(crowd.now % period); word < crowd.coarse.words(); word += period)
    take_turns(crowd, word);
  // One that has just been given a route need not wait for its turn.
  for (std::uint32_t word = 0; word < crowd.coarse.words(); ++word) {
    const base::Bits::Word active = crowd.coarse.word(word) & crowd.awake.word(word) & ~crowd.suspended.word(word);
    for (const Slot slot : SetBits(active & ~crowd.coasting.word(word), word * base::Bits::per_word)) {
      if (steps_since(crowd, crowd.trips[slot].planned_at) <= 1) try_to_nap(crowd, slot);
    }
  }
  if (crowd.now % std::max<Step>(1, crowd.steps_in(review_interval)) == 0) change_details(crowd);
}

}  // namespace npc::crowd
