// The hash covers what agents are and do. It leaves out the world's tag, the carried part of a frame, and whatever
// is only remembered to save work.
#include "base/hasher.hpp"
#include "world/world_state.hpp"

namespace npc {
namespace {

using base::Hasher;

void add(Hasher& hash, const Point& point) { hash.add(point.x, point.y, point.z, point.has_height); }

void add(Hasher& hash, const Target& target) {
  hash.add(static_cast<bool>(target));
  if (const auto* point = target.get_if<Point>()) add(hash, *point);
  if (const auto* agent = target.get_if<AgentId>()) hash.add(rules::Roster::without_tag(*agent));
}

void add(Hasher& /*hash*/, const rules::IdleTask& /*task*/) {}

void add(Hasher& hash, const rules::WanderTask& task) {
  const Wander& order = task.order;
  hash.add(order.radius, order.style, order.shortest_pause, order.longest_pause, order.longest_leg, order.run,
           order.area.size());
  for (const Vec2& corner : order.area) hash.add(corner.x, corner.y);
  hash.add(task.home, task.spot, task.pauses);
}

void add(Hasher& hash, const rules::PatrolTask& task) {
  const Patrol& order = task.order;
  hash.add(order.mode, order.wait, order.stop_within, order.face_next_leg, order.run, order.waypoints.size());
  for (const Waypoint& waypoint : order.waypoints) {
    add(hash, waypoint.position);
    hash.add(waypoint.wait);
  }
  hash.add(task.next, task.last_reached, task.backwards, task.waits, task.rest_position, task.rest_radius,
           task.skipped.size());
  for (const std::uint32_t index : task.skipped) hash.add(index);
}

void add(Hasher& hash, const rules::FollowTask& task) {
  add(hash, task.order.target);
  hash.add(task.order.distance, task.order.run, task.order.match_pace, task.settled_gap);
}

void add(Hasher& hash, const rules::PlayerTask& task) { hash.add(task.steering, task.run); }

void add(Hasher& hash, const rules::GoToTask& task) {
  add(hash, task.order.target);
  hash.add(task.order.stop_within, task.order.run, task.goal_has_moved);
}

void add_task(Hasher& hash, const rules::Task& task) {
  hash.add(task.index());
  std::visit([&](const auto& current) { add(hash, current); }, task);
}

void add_body(Hasher& hash, const crowd::Crowd& crowd, crowd::Slot slot) {
  const crowd::Body& body = crowd.bodies[slot];
  hash.add(body.position, body.height, body.velocity, body.wish, body.facing, body.look, body.radius, body.pace,
           body.acceleration, body.drive, body.moved_by_host);
  const crowd::Traits& traits = crowd.traits[slot];
  hash.add(traits.walk_speed, traits.run_speed, traits.turn_rate, traits.layers, traits.priority, traits.immovable,
           traits.avoided);
  const crowd::Trip& trip = crowd.trips[slot];
  hash.add(trip.errand.goal.ground, trip.errand.stop_within, trip.errand.leader, trip.state, trip.serial, trip.plans,
           trip.wants_plan);
  const crowd::Manners& manners = crowd.manners[slot];
  hash.add(manners.turn, manners.stalled, manners.fruitless, manners.has_post);
  if (manners.has_post) hash.add(manners.post);
}

}  // namespace

std::uint64_t World::state_hash() const {
  const rules::Cast& cast = state_->cast;
  Hasher hash;
  hash.add(state_->seed, cast.crowd.now, cast.crowd.steps_per_second, cast.roster.spawned(), cast.raised.size());
  for (crowd::Slot slot = 0; slot < cast.roster.slots(); ++slot) {
    const rules::Roster::Entry& entry = cast.roster[slot];
    hash.add(entry.alive, entry.generation);
    if (!entry.alive) continue;
    const rules::Mind& mind = cast.minds[slot];
    hash.add(entry.user_data, mind.random.state, cast.decide_at[slot], mind.set_aside.size());
    add_task(hash, mind.task);
    for (const rules::SetAside& aside : mind.set_aside) {
      add_task(hash, aside.task);
      hash.add(aside.steps_to_wait);
    }
    add_body(hash, cast.crowd, slot);
  }
  return hash.value();
}

}  // namespace npc
