// Setting bodies going, and stopping them.
#include "crowd/coasting.hpp"
#include "crowd/progress.hpp"

namespace npc::crowd {
namespace {

// Often enough to follow a moving goal, without one body using up the budget.
constexpr int most_plans_per_second = 4;
// Metres. A goal this near is where the body stands, as the game sees it.
constexpr double underfoot = 0.002;

Spot grounded(const Crowd& crowd, const Spot& goal) {
  return crowd.has_floors() ? on_its_floor(*crowd.mesh, goal) : goal;
}

void set_drive(Crowd& crowd, Slot slot, Drive drive, WalkState state, float pace) {
  crowd.planner.cancel(crowd, slot);
  Body& body = crowd.bodies[slot];
  body.drive = drive;
  body.pace = pace;
  body.look = {};
  crowd.trips[slot].state = state;
  crowd.trips[slot].round_bodies = false;
  crowd.routes[slot].ready = crowd.routes[slot].to_link = false;
  Manners& manners = crowd.manners[slot];
  manners.forget(&Dealings::has_post);
  manners.forget(&Dealings::ticket);
  manners.forget(&Dealings::lane_neck);
  if (drive != Drive::Stand) manners.forget(&Dealings::packed);
  manners.turn = Standing::Walking;
  reset_progress(crowd, slot);
  wake(crowd, slot);
}

}  // namespace

void start_trip_unplanned(Crowd& crowd, Slot slot, const Errand& errand, float pace, Terms terms) {
  const bool is_there = distance(crowd.bodies[slot].position, errand.goal.ground) < underfoot;
  if (is_there && !terms.passes_through) crowd.bodies[slot].wish = {};
  Trip& trip = crowd.trips[slot];
  trip.set(errand, terms);
  trip.errand.goal = grounded(crowd, errand.goal);
  trip.serial = ++crowd.serial;
  crowd.manners[slot].dealings.reset();
  set_drive(crowd, slot, Drive::Route, WalkState::OnWay, pace);
}

void start_trip(Crowd& crowd, Slot slot, const Errand& errand, float pace, Terms terms) {
  start_trip_unplanned(crowd, slot, errand, pace, terms);
  crowd.planner.request(crowd, slot);
}

void aim_trip(Crowd& crowd, Slot slot, Spot goal) {
  Trip& trip = crowd.trips[slot];
  trip.errand.goal = grounded(crowd, goal);
  stop_coasting(crowd, slot);
  if (crowd.bodies[slot].drive != Drive::Route)
    set_drive(crowd, slot, Drive::Route, trip.state, crowd.bodies[slot].pace);
  crowd.planner.request(crowd, slot);
}

void restart_trip(Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  const Trip& trip = crowd.trips[slot];
  if (body.drive == Drive::Line) stand(crowd, slot, WalkState::Stopped);
  // The rule that asked for all or nothing has moved on from a trip that found no way.
  if (body.drive != Drive::Route && (trip.state != WalkState::NoWay || trip.terms.all_or_nothing)) return;
  Errand errand = trip.errand;
  errand.goal = goal_spot_of(crowd, slot);
  start_trip(crowd, slot, errand, body.pace, trip.terms);
}

void plan_afresh(Crowd& crowd, Slot slot) {
  const Drive drive = crowd.bodies[slot].drive;
  stop_coasting(crowd, slot);
  if (drive == Drive::Line) end_trip(crowd, slot, WalkState::Stopped);
  if (drive == Drive::Route || drive == Drive::Return) crowd.planner.request(crowd, slot);
}

void steer(Crowd& crowd, Slot slot, Vec direction, float pace) {
  Body& body = crowd.bodies[slot];
  const WalkState state = pace > 0 ? WalkState::OnWay : WalkState::Stopped;
  if (body.drive == Drive::Steer && Vec(body.look) == Vec(PackedVec(direction)) && body.pace == pace) return;
  crowd.trips[slot].set({});
  set_drive(crowd, slot, Drive::Steer, state, pace);
  body.look = direction;
}

void walk_line(Crowd& crowd, Slot slot, Vec direction, double metres, float pace) {
  Body& body = crowd.bodies[slot];
  const bool goes_straight_on = cross(body.wish, direction) == 0 && dot(body.wish, direction) > 0;
  if (!goes_straight_on) stop_dead(crowd, slot);
  Trip& trip = crowd.trips[slot];
  trip.set({.goal = {body.position + direction * metres, std::nullopt}});
  // Only right of way needs the number, and parked bodies take their turns out of order.
  if (crowd.collides(slot)) trip.serial = ++crowd.serial;
  set_drive(crowd, slot, Drive::Line, WalkState::OnWay, pace);
  body.look = direction;
  crowd.routes[slot].end = trip.errand.goal.ground;
  crowd.manners[slot].strayed = false;
}

void stand(Crowd& crowd, Slot slot, WalkState state) {
  if (state == WalkState::Stopped) crowd.trips[slot].set({});
  set_drive(crowd, slot, Drive::Stand, state, crowd.bodies[slot].pace);
}

void turn_to(Crowd& crowd, Slot slot, Vec direction) {
  Body& body = crowd.bodies[slot];
  if (Dealings* dealings = crowd.manners[slot].dealings.edited()) dealings->post_facing = direction;
  if (body.drive != Drive::Stand || Vec(body.facing) == Vec(PackedVec(direction))) return;
  body.look = direction;
  crowd.awake.set(slot);
}

void look_towards(Crowd& crowd, Slot slot, const Spot& goal) {
  Body& body = crowd.bodies[slot];
  body.look = unit_or(goal.ground - body.position, {});
  if (!has_clear_line(crowd, slot, grounded(crowd, goal)))
    crowd.planner.request_look(crowd, slot, grounded(crowd, goal));
}

void stop_dead(Crowd& crowd, Slot slot) {
  crowd.bodies[slot].velocity = {};
  crowd.bodies[slot].wish = {};
  stop_coasting(crowd, slot);
  crowd.manners[slot].dodging = false;
}

void end_trip(Crowd& crowd, Slot slot, WalkState outcome) {
  const Trip& trip = crowd.trips[slot];
  if (trip.state != outcome) crowd.reports.push_back({slot, outcome});
  stand(crowd, slot, outcome);
  crowd.manners[slot].dodging = false;
  // The step's own velocity stays, for drawing. With no wish, the body does not coast on it.
  Body& body = crowd.bodies[slot];
  if (trip.terms.passes_through) return;
  // Behind a leader that walks on there is room to slow down in.
  const bool has_caught_up = trip.errand.leader != none && outcome == WalkState::Arrived;
  const double receding = has_caught_up ? dot(crowd.bodies[trip.errand.leader].velocity, unit_or(body.wish, {})) : 0;
  body.wish = receding > 0 ? no_longer_than(body.wish, receding) : Vec{};
}

Vec goal_of(const Crowd& crowd, Slot slot) {
  const Errand& errand = crowd.trips[slot].errand;
  return errand.leader == none ? errand.goal.ground : crowd.bodies[errand.leader].position;
}

Spot goal_spot_of(const Crowd& crowd, Slot slot) {
  const Errand& errand = crowd.trips[slot].errand;
  return errand.leader == none ? errand.goal : spot_of(crowd.bodies[errand.leader]);
}

bool may_plan_again(const Crowd& crowd, Slot slot) {
  const Trip& trip = crowd.trips[slot];
  if (trip.wants_plan) return false;
  return trip.plans == 0 || Step{static_cast<std::uint32_t>(crowd.now) - trip.planned_at} * most_plans_per_second >=
                                static_cast<Step>(crowd.steps_per_second);
}

}  // namespace npc::crowd
