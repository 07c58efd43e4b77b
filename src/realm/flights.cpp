#include "realm/flights.hpp"

#include "crowd/locomotion/movement.hpp"
#include "objects/doors.hpp"
#include "objects/zones.hpp"
#include "world/commands.hpp"

namespace npc::realm {
namespace {

using crowd::Drive;

bool is_on_trip(const crowd::Crowd& crowd, Slot slot) {
  const Drive drive = crowd.bodies[slot].drive;
  return (drive == Drive::Route || drive == Drive::Line) && !crowd.suspended[slot];
}

/// For a patrol that last took its present leg in this step: the steps of all the whole laps that are left in the skip.
/// They would change nothing, unless it reacts to something on its rounds.
Step laps_to_sit_out(Actor actor, Step taken_at) {
  const Step now = actor.crowd().now;
  const Order order = actor.mind().task->order();
  if (std::get_if<Patrol>(&order)->mode == PatrolMode::Once) return 0;
  const auto own = actor.store.reactions.find(actor.slot);
  const auto is_met_on_rounds = [](const Reaction& reaction) {
    return reaction.on == Trigger::Arrived || reaction.on == Trigger::ZoneEntered || reaction.on == Trigger::ZoneLeft;
  };
  if (own != actor.store.reactions.end() && std::ranges::any_of(own->second, is_met_on_rounds)) return 0;
  const Step left = std::max(end_of_skip(actor.store), now) - now;
  return left - left % (now - taken_at);
}

bool is_seated(const objects::ObjectStore& store, Slot slot) {
  const objects::Claim* claim = store.claims.all.find(slot);
  return claim != nullptr && claim->stage == objects::Claim::Stage::Seated;
}

}  // namespace

bool Flights::is_current(Slot slot) const {
  const crowd::Crowd& crowd = world_->store.crowd;
  const crowd::Trip& trip = crowd.trips[slot];
  return is_on_trip(crowd, slot) && trip.serial == flights_[slot].serial &&
         trip.target.goal.ground == flights_[slot].goal && !trip.wants_plan && !crowd.doubted[slot];
}

bool Flights::find_course(Actor actor, Course& course) {
  const base::Location from = location_of(actor.body());
  const crowd::MoveTarget& target = actor.trip().target;
  const bool recurs = actor.mind().task.is(behaviour::kind_of(Behaviour::Patrol));
  const Leg leg{flights_[actor.slot].agent,
                {from.ground.x, from.ground.y, actor.body().height, target.goal.ground.x, target.goal.ground.y,
                 target.goal.height.value_or(0), target.stop_within}};
  if (const auto known = recurs ? courses_.find(leg) : courses_.end(); known != courses_.end()) {
    course = known->second;
    known->second.taken_at = actor.crowd().now;
    return true;
  }
  course.points.clear();
  const std::optional<crowd::Way> way = actor.body().drive == Drive::Line
                                            ? crowd::Way{{target.goal.ground, from.height}, from}
                                            : world::way_of_trip(actor, &course.points);
  if (!way) return false;
  course.way = *way;
  course.points.resize(std::max<std::size_t>(course.points.size(), 2), {from, false});
  course.points.back().location = way->end;
  course.taken_at = actor.crowd().now;
  course.metres = 0;
  course.has_doors = false;
  double walked = 0;
  const crowd::Barriers& doors = actor.crowd().barriers;
  for (std::size_t i = 1; i < course.points.size(); ++i) {
    const base::Location& before = course.points[i - 1].location;
    const crowd::WayPoint& point = course.points[i];
    if (point.is_landing) continue;
    course.metres += crowd::length_of_way(before, point.location);
    walked +=
        crowd::length_of_way(before, point.location) * winding_of(actor.body(), point.location.ground - before.ground);
    const base::Box box = grown(box_of(base::Segment{before.ground, point.location.ground}), actor.body().radius);
    course.has_doors = course.has_doors || (!doors.empty() && !doors.near(box).empty());
  }
  course.winding = course.metres > 0 ? walked / course.metres : 1;
  // It may lose the key to one.
  if (recurs && !course.has_doors) courses_.emplace(leg, course);
  return true;
}

void Flights::set_speed(Slot slot) {
  const crowd::Crowd& crowd = world_->store.crowd;
  const crowd::Body& body = crowd.bodies[slot];
  Flight& flight = flights_[slot];
  flight.speed = static_cast<double>(body.pace) * body.speed_factor / flight.course.winding;
  // Its speed changes with the ground.
  const double longest = body.uses_terrain ? 1 : limits::seconds;
  flight.ends_at = flight.speed > 0
                       ? flight.moved_at + crowd.steps_in(std::min(flight.metres_left / flight.speed, longest)) + 1
                       : objects::never;
}

void Flights::start(Slot slot) {
  const Actor actor{world_->store, slot};
  crowd::Crowd& crowd = actor.crowd();
  if (actor.body().in_traversal) world::put_down(*world_, actor, crowd.links.traversals[slot].to);
  crowd.planner.cancel(crowd, slot);
  crowd.doubted.set(slot, false);
  Flight& flight = flights_[slot];
  flight.agent = actor.store.agent_ids.id_of(slot);
  if (!find_course(actor, flight.course)) {
    flight.agent = {};
    end_trip(crowd, slot, WalkState::NoWay);
    // So that it hears of a door that is unlocked.
    change_course(crowd, slot).trip.stopped_by_barrier = !crowd.barriers.empty();
    return;
  }
  flight.serial = actor.trip().serial;
  flight.goal = actor.trip().target.goal.ground;
  flight.next = 1;
  flight.at = location_of(actor.body());
  flight.metres_left = flight.course.metres;
  flight.moved_at =
      crowd.now + (flight.course.taken_at < crowd.now ? laps_to_sit_out(actor, flight.course.taken_at) : 0);
  flight.has_moved = true;
  set_speed(slot);
  flying_.push_back(slot);
}

void Flights::launch() {
  const behaviour::AgentStore& store = world_->store;
  const crowd::Crowd& crowd = store.crowd;
  flights_.resize(crowd.bodies.size());
  std::erase_if(flying_, [&](Slot slot) {
    Flight& flight = flights_[slot];
    if (flight.agent && is_current(slot)) return false;
    // One that has been stopped or sent elsewhere has come so far.
    const bool has_stayed = store.agent_ids.slot_of(flight.agent) == slot && flight.moved_at < crowd.now;
    if (has_stayed && fly(slot)) world::put_down(*world_, {world_->store, slot}, flight.at);
    flight.agent = {};
    return true;
  });
  crowd.awake.for_each([&](Slot slot) {
    if (is_on_trip(crowd, slot) && !flights_[slot].agent) start(slot);
  });
  next_end_ = objects::never;
  for (const Slot slot : flying_) next_end_ = std::min(next_end_, flights_[slot].ends_at);
}

bool Flights::fly(Slot slot) {
  const Actor actor{world_->store, slot};
  Flight& flight = flights_[slot];
  const Step steps = actor.crowd().now - std::exchange(flight.moved_at, actor.crowd().now);
  double metres = flight.speed * static_cast<double>(steps) * actor.crowd().step_seconds;
  flight.metres_left = std::max(0.0, flight.metres_left - metres);
  for (; flight.next < flight.course.points.size(); ++flight.next) {
    const crowd::WayPoint& point = flight.course.points[flight.next];
    const base::Location from = std::exchange(flight.at, point.location);
    if (point.is_landing) continue;
    const double length = crowd::length_of_way(from, point.location);
    const base::Vec line = point.location.ground - from.ground;
    if (length > metres) {
      const float rise = point.location.height.value_or(0) - from.height.value_or(0);
      flight.at = {from.ground + line * (metres / length),
                   from.height.value_or(0) + rise * static_cast<float>(metres / length)};
    }
    if (flight.course.has_doors)
      open_doors_along(actor.store, slot, {from.ground, flight.at.ground}, flight.at.height.value_or(0));
    metres -= length;
    if (metres >= 0) continue;
    world::put_down(*world_, actor, flight.at);
    face(actor.crowd(), slot, unit_or(line, actor.body().facing));
    set_speed(slot);
    return false;
  }
  return true;
}

void Flights::advance(bool moves_all) {
  behaviour::AgentStore& store = world_->store;
  const Step now = store.crowd.now;
  // An order that is after somebody ticks in every step.
  const bool has_pursuers = std::ranges::count(store.next_ticks, Step{0}) > 0;
  for (const Slot slot : flying_) {
    Flight& flight = flights_[slot];
    const bool matters = moves_all || flight.ends_at <= now || flight.course.has_doors || store.next_ticks[slot] == 0 ||
                         store.wakeups.is_due(slot, now) || (has_pursuers && store.agent_ids[slot].ever_targeted);
    if (!matters || flight.moved_at > now || !is_current(slot) || !fly(slot)) continue;
    if (store.crowd.bodies[slot].drive == Drive::Line) {
      world::put_down(*world_, {store, slot}, flight.at);
      end_trip(store.crowd, slot, WalkState::Stopped);
    } else {
      world::end_trip_at_once({store, slot}, flight.course.way);
    }
    appear_in_zones(store, slot);
    flight.agent = {};
  }
}

void Flights::note_arrival(Slot slot) {
  flights_.resize(world_->store.crowd.bodies.size());
  flights_[slot].has_moved = true;
}

void Flights::settle(Slot slot) {
  const Actor actor{world_->store, slot};
  crowd::Crowd& crowd = actor.crowd();
  world::review_detail(actor);
  world::Placement placement{place_of(crowd, slot), actor.body().height};
  if (!is_seated(actor.store, slot)) placement = clear_of_others(crowd, slot, placement);
  place_body(crowd, slot, placement.place, placement.height);
  world_->seen_motion.forget(slot);
  appear_in_zones(actor.store, slot);
}

void Flights::land() {
  behaviour::AgentStore& store = world_->store;
  crowd::Crowd& crowd = store.crowd;
  const auto has_moved = [&](Slot slot) { return flights_[slot].has_moved && store.agent_ids.contains(slot); };
  for (Slot slot = 0; slot < flights_.size(); ++slot) {
    if (has_moved(slot)) settle(slot);
  }
  // A seat cannot give way, so whoever stood there does.
  for (Slot slot = 0; slot < flights_.size(); ++slot) {
    if (!has_moved(slot) || !is_seated(store, slot) || !crowd.collides(slot)) continue;
    std::vector<Slot> in_the_way;
    for_each_near(crowd, slot, crowd.bodies[slot].position, crowd.bodies[slot].radius,
                  [&](Slot other, base::Vec /*offset*/) { in_the_way.push_back(other); });
    std::ranges::sort(in_the_way);
    for (const Slot other : in_the_way) settle(other);
  }
}

}  // namespace npc::realm
