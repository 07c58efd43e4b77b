#include "realm/flights.hpp"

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

double speed_of(const crowd::Body& body) { return static_cast<double>(body.pace) * body.speed_factor; }

bool is_seated(const objects::ObjectStore& store, Slot slot) {
  const objects::Claim* claim = store.claims.all.find(slot);
  return claim != nullptr && claim->stage == objects::Claim::Stage::Seated;
}

}  // namespace

bool Flights::is_current(Slot slot, const Flight& flight) const {
  const crowd::Crowd& crowd = world_->store.crowd;
  const crowd::Trip& trip = crowd.trips[slot];
  return is_on_trip(crowd, slot) && trip.serial == flight.serial && trip.target.goal.ground == flight.goal &&
         !trip.wants_plan && !crowd.doubted[slot];
}

void Flights::start(Slot slot) {
  const Actor actor{world_->store, slot};
  crowd::Crowd& crowd = actor.crowd();
  if (actor.body().in_traversal) world::put_down(*world_, actor, crowd.links.traversals[slot].to);
  crowd.planner.cancel(crowd, slot);
  crowd.doubted.set(slot, false);
  Flight flight;
  flight.serial = actor.trip().serial;
  flight.goal = actor.trip().target.goal.ground;
  flight.at = location_of(actor.body());
  flight.moved_at = crowd.now;
  if (actor.body().drive == Drive::Line) {
    flight.way = {{flight.goal, flight.at.height}, flight.at};
  } else if (const std::optional<crowd::Way> way = world::way_of_trip(actor, &flight.points)) {
    flight.way = *way;
  } else {
    end_trip(crowd, slot, WalkState::NoWay);
    // So that it hears of a door that is unlocked.
    change_course(crowd, slot).trip.stopped_by_barrier = !crowd.barriers.empty();
    return;
  }
  flight.points.resize(std::max<std::size_t>(flight.points.size(), 2), {flight.at, false});
  flight.points.back().location = flight.way.end;
  for (std::size_t i = 1; i < flight.points.size(); ++i) {
    if (!flight.points[i].is_landing)
      flight.metres_left += crowd::length_of_way(flight.points[i - 1].location, flight.points[i].location);
  }
  all_.emplace(slot, std::move(flight));
}

void Flights::launch() {
  crowd::Crowd& crowd = world_->store.crowd;
  std::erase_if(all_, [&](const auto& entry) { return !is_current(entry.first, entry.second); });
  for (Slot slot = 0; slot < crowd.bodies.size(); ++slot) {
    if (is_on_trip(crowd, slot) && !all_.contains(slot)) start(slot);
  }
  next_end_ = objects::never;
  for (const auto& [slot, flight] : all_) {
    const crowd::Body& body = crowd.bodies[slot];
    if (speed_of(body) <= 0) continue;
    // Its speed changes with the ground.
    const double seconds =
        std::min<double>(flight.metres_left / speed_of(body), body.uses_terrain ? 1 : limits::seconds);
    next_end_ = std::min(next_end_, crowd.now + crowd.steps_in(seconds) + 1);
  }
}

bool Flights::fly(Slot slot, Flight& flight) {
  const Actor actor{world_->store, slot};
  const Step steps = actor.crowd().now - std::exchange(flight.moved_at, actor.crowd().now);
  double metres = speed_of(actor.body()) * static_cast<double>(steps) * actor.crowd().step_seconds;
  flight.metres_left = std::max(0.0, flight.metres_left - metres);
  for (; flight.next < flight.points.size(); ++flight.next) {
    const crowd::WayPoint& point = flight.points[flight.next];
    const base::Location from = std::exchange(flight.at, point.location);
    if (point.is_landing) continue;
    const double length = crowd::length_of_way(from, point.location);
    const base::Vec line = point.location.ground - from.ground;
    if (length > metres) {
      const auto rise = point.location.height.value_or(0) - from.height.value_or(0);
      flight.at = {from.ground + line * (metres / length),
                   from.height.value_or(0) + rise * static_cast<float>(metres / length)};
    }
    open_doors_along(actor.store, slot, {from.ground, flight.at.ground}, flight.at.height.value_or(0));
    metres -= length;
    if (metres >= 0) continue;
    world::put_down(*world_, actor, flight.at);
    face(actor.crowd(), slot, unit_or(line, actor.body().facing));
    return false;
  }
  return true;
}

void Flights::advance() {
  behaviour::AgentStore& store = world_->store;
  for (auto next = all_.begin(); next != all_.end();) {
    auto& [slot, flight] = *next;
    const bool goes_on = is_current(slot, flight);
    if (goes_on) moved_.insert(slot);
    if (goes_on && !fly(slot, flight)) {
      ++next;
      continue;
    }
    if (goes_on && store.crowd.bodies[slot].drive == Drive::Line) {
      world::put_down(*world_, {store, slot}, flight.way.end);
      end_trip(store.crowd, slot, WalkState::Stopped);
    } else if (goes_on) {
      world::end_trip_at_once(*world_, {store, slot}, flight.way);
    }
    appear_in_zones(store, slot);
    next = all_.erase(next);
  }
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
  for (const auto& entry : all_) moved_.insert(entry.first);
  std::erase_if(moved_, [&](Slot slot) { return !store.agent_ids.contains(slot); });
  for (const Slot slot : moved_) settle(slot);
  // A seat cannot give way, so whoever stood there does.
  for (const Slot slot : moved_) {
    if (!is_seated(store, slot) || !crowd.collides(slot)) continue;
    std::vector<Slot> in_the_way;
    for_each_near(crowd, slot, crowd.bodies[slot].position, crowd.bodies[slot].radius,
                  [&](Slot other, base::Vec /*offset*/) { in_the_way.push_back(other); });
    std::ranges::sort(in_the_way);
    for (const Slot other : in_the_way) settle(other);
  }
}

}  // namespace npc::realm
