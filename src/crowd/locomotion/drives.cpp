// Setting bodies going, and stopping them.
#include "crowd/avoidance/parting.hpp"
#include "crowd/locomotion/movement.hpp"
#include "crowd/planning/progress.hpp"
#include "crowd/tiles/tile_steps.hpp"

namespace npc::crowd {
namespace {

// Often enough to follow a moving goal, without one body using up the budget.
constexpr int most_plans_per_second = 4;
// Metres. A goal this near counts as where the body stands, since the game's floats cannot tell them apart.
constexpr double already_there = 0.002;

Location grounded(const Crowd& crowd, const Location& goal) {
  return crowd.has_floors() ? snap_to_floor(*crowd.mesh, goal) : goal;
}

void set_drive(Crowd& crowd, Slot slot, Drive drive, WalkState state, float pace) {
  crowd.planner.cancel(crowd, slot);
  stop_parting(crowd, slot);
  const BodyRecords own = change_course(crowd, slot);
  own.body.drive = drive;
  own.body.pace = pace;
  own.body.look = {};
  own.trip.state = state;
  own.trip.avoid_blockers = false;
  own.route.ready = own.route.to_link = own.route.has_head_start = false;
  AvoidanceState& avoidance = crowd.avoidance_states[slot];
  avoidance.forget(&YieldState::has_post);
  avoidance.forget(&YieldState::ticket);
  avoidance.forget(&YieldState::knot_role);
  avoidance.forget(&YieldState::shunned);
  avoidance.turns_gently = false;
  if (drive != Drive::Stand) avoidance.forget(&YieldState::packed);
  avoidance.passage_turn = RightOfWay::Walking;
  if (own.body.is_on_grid()) {
    TileWalker& walker = crowd.tiles.walkers[slot];
    walker.escape.clear();
    walker.next_try = 0;
    if (drive != Drive::Steer) walker.steering = {};
  }
  reset_progress(crowd, slot);
  wake(crowd, slot);
}

}  // namespace

void start_trip_unplanned(Crowd& crowd, Slot slot, const MoveTarget& target, float pace, TripOptions options) {
  const bool is_there = distance(crowd.bodies[slot].position, target.goal.ground) < already_there;
  if (is_there && !options.passes_through) change_course(crowd, slot).body.next_velocity = {};
  Trip& trip = change_course(crowd, slot).trip;
  trip.set(target, options);
  trip.goal_has_moved = trip.is_out_of_reach = false;
  trip.target.goal = grounded(crowd, target.goal);
  trip.serial = ++crowd.serial;
  crowd.avoidance_states[slot].yielding.reset();
  crowd.avoidance_states[slot].lost_seconds = 0;
  set_drive(crowd, slot, Drive::Route, WalkState::OnWay, pace);
}

void start_trip(Crowd& crowd, Slot slot, const MoveTarget& target, float pace, TripOptions options) {
  start_trip_unplanned(crowd, slot, target, pace, options);
  crowd.planner.request(crowd, slot);
}

void retarget_trip(Crowd& crowd, Slot slot, Location goal) {
  Trip& trip = change_course(crowd, slot).trip;
  trip.target.goal = grounded(crowd, goal);
  if (crowd.bodies[slot].drive != Drive::Route)
    set_drive(crowd, slot, Drive::Route, trip.state, crowd.bodies[slot].pace);
  crowd.planner.request(crowd, slot);
}

void amend_trip(Crowd& crowd, Slot slot, const MoveTarget& target) {
  Trip& trip = change_course(crowd, slot).trip;
  trip.target = target;
  trip.goal_has_moved = crowd.planner.suspended() == slot;
  if (!trip.goal_has_moved) retarget_trip(crowd, slot, target.goal);
}

void set_stop_within(Crowd& crowd, Slot slot, float metres) {
  change_course(crowd, slot).trip.target.stop_within = metres;
}

void set_passes_through(Crowd& crowd, Slot slot, bool passes_through) {
  change_course(crowd, slot).trip.options.passes_through = passes_through;
}

void move_route_end(Crowd& crowd, Slot slot, Vec end, float height) {
  Route& route = change_course(crowd, slot).route;
  route.end = end;
  route.end_height = height;
}

void forget_leader(Crowd& crowd, Slot slot) { change_course(crowd, slot).trip.target.leader = none; }

void stand_with_no_way(Crowd& crowd, Slot slot, const Location& goal) {
  change_course(crowd, slot).trip.set({.goal = goal}, {.all_or_nothing = true});
  stand(crowd, slot, WalkState::NoWay);
}

void restart_trip(Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  const Trip& trip = crowd.trips[slot];
  if (body.drive == Drive::Line) stand(crowd, slot, WalkState::Stopped);
  // A failed `all_or_nothing` trip is not retried, since its rule has already chosen something else.
  if (body.drive != Drive::Route && (trip.state != WalkState::NoWay || trip.options.all_or_nothing)) return;
  MoveTarget target = trip.target;
  target.goal = goal_location_of(crowd, slot);
  start_trip(crowd, slot, target, body.pace, trip.options);
}

void replan(Crowd& crowd, Slot slot) {
  const Drive drive = change_course(crowd, slot).body.drive;
  if (drive == Drive::Line) end_trip(crowd, slot, WalkState::Stopped);
  if (drive == Drive::Route || drive == Drive::Return) crowd.planner.request(crowd, slot);
}

void steer(Crowd& crowd, Slot slot, Vec direction, float pace, float turn_seconds) {
  const Body& body = crowd.bodies[slot];
  const WalkState state = pace > 0 ? WalkState::OnWay : WalkState::Stopped;
  if (body.drive != Drive::Steer || Vec(body.look) != Vec(PackedVec(direction)) || body.pace != pace) {
    change_course(crowd, slot).trip.set({});
    set_drive(crowd, slot, Drive::Steer, state, pace);
    change_course(crowd, slot).body.look = direction;
  }
  if (body.is_on_grid()) note_steering(crowd, slot, turn_seconds);
}

void walk_line(Crowd& crowd, Slot slot, Vec direction, double metres, float pace, TripOptions options) {
  Body& body = change_course(crowd, slot).body;
  const bool goes_straight_on = cross(body.next_velocity, direction) == 0 && dot(body.next_velocity, direction) > 0;
  if (!goes_straight_on) stop_dead(crowd, slot);
  Trip& trip = change_course(crowd, slot).trip;
  trip.set({.goal = {resting_position(crowd, slot) + direction * metres, std::nullopt}}, options);
  // The serial is used only for right of way.
  if (crowd.collides(slot)) trip.serial = ++crowd.serial;
  set_drive(crowd, slot, Drive::Line, WalkState::OnWay, pace);
  body.look = direction;
  change_course(crowd, slot).route.end = trip.target.goal.ground;
  crowd.avoidance_states[slot].strayed = false;
}

void stand(Crowd& crowd, Slot slot, WalkState state) {
  if (state == WalkState::Stopped) change_course(crowd, slot).trip.set({});
  set_drive(crowd, slot, Drive::Stand, state, crowd.bodies[slot].pace);
}

void stand_before(Crowd& crowd, Slot slot, Slot other) {
  change_course(crowd, slot).trip.set({.goal = location_of(crowd.bodies[other]), .leader = other});
  set_drive(crowd, slot, Drive::Stand, WalkState::Stopped, crowd.bodies[slot].pace);
}

void turn_to(Crowd& crowd, Slot slot, Vec direction) {
  const Body& body = crowd.bodies[slot];
  if (YieldState* yielding = crowd.avoidance_states[slot].yielding.edited()) yielding->post_facing = direction;
  if (body.drive != Drive::Stand || Vec(body.facing) == Vec(PackedVec(direction))) return;
  change_course(crowd, slot).body.look = direction;
  crowd.awake.set(slot);
}

void keep_no_way(Crowd& crowd, Slot slot) {
  if (crowd.bodies[slot].drive == Drive::Route && crowd.trips[slot].wants_plan)
    change_course(crowd, slot).trip.state = WalkState::NoWay;
}

void look_towards(Crowd& crowd, Slot slot, const Location& goal) {
  if (crowd.bodies[slot].drive == Drive::Route) return;
  Body& body = change_course(crowd, slot).body;
  if (body.movement == Movement::Free) body.look = unit_or(goal.ground - body.position, {});
  const Location end = grounded(crowd, goal);
  if (body.movement == Movement::Free && has_clear_line(crowd, slot, end)) return;
  move_route_end(crowd, slot, end.ground, end.height.value_or(body.height));
  crowd.planner.request(crowd, slot);
}

void stop_dead(Crowd& crowd, Slot slot) {
  Body& body = change_course(crowd, slot).body;
  if (resting_position(crowd, slot) == body.position) body.velocity = body.next_velocity = {};
  crowd.avoidance_states[slot].dodging = false;
}

void end_trip(Crowd& crowd, Slot slot, WalkState outcome) {
  const Trip& trip = crowd.trips[slot];
  if (trip.state != outcome) crowd.reports.push_back({slot, outcome});
  stand(crowd, slot, outcome);
  crowd.avoidance_states[slot].dodging = false;
  // `velocity` is kept, for drawing this step. Clearing `next_velocity` keeps the body from sliding on.
  Body& body = change_course(crowd, slot).body;
  if (trip.options.passes_through) return;
  // Behind a leader that walks on, it keeps the leader's speed and slows down gradually.
  const bool has_caught_up = trip.target.leader != none && outcome == WalkState::Arrived;
  const double receding =
      has_caught_up ? dot(steady_velocity(crowd, trip.target.leader), unit_or(body.next_velocity, {})) : 0;
  body.next_velocity = receding > 0 ? no_longer_than(body.next_velocity, receding) : Vec{};
  // Or a neighbour that looks in the next step would make way for a walker that has stopped.
  crowd.views[slot].intent = crowd.views[slot].velocity = body.next_velocity;
}

Location goal_location_of(const Crowd& crowd, Slot slot) {
  const MoveTarget& target = crowd.trips[slot].target;
  return target.leader == none ? target.goal : location_of(crowd.bodies[target.leader]);
}

bool is_level_with_goal(const Crowd& crowd, Slot slot) {
  const Slot leader = crowd.trips[slot].target.leader;
  if (leader != none) return crowd.are_in_arms_reach(slot, leader);
  // A game may well lay a flat map over hills of its own.
  return !crowd.has_floors() || std::abs(crowd.bodies[slot].lift()) <= upward_reach(crowd.bodies[slot]);
}

bool may_plan_again(const Crowd& crowd, Slot slot) {
  const Trip& trip = crowd.trips[slot];
  if (trip.wants_plan) return false;
  return trip.plans == 0 || Step{static_cast<std::uint32_t>(crowd.now) - trip.planned_at} * most_plans_per_second >=
                                static_cast<Step>(crowd.steps_per_second);
}

}  // namespace npc::crowd
