// What the game is shown of an agent. Unlike the simulation, this may depend on the length of the game's frames.
#include "base/hints.hpp"
#include "crowd/locomotion/ground.hpp"
#include "objects/spots.hpp"
#include "world/poses.hpp"
#include "world/world_state.hpp"

namespace npc {

using base::Vec;
using crowd::Drive;
using crowd::Slot;
using detail::WorldState;

namespace {

// Metres that a proposed move may graze a wall or pass a goal by, so that rounding does not slow it.
constexpr double grazing = 0.01;

/// Metres that the body can go straight on before it is past its goal or in a wall, up to `most`.
double room_to_go(const WorldState& world, Slot slot, Vec direction, double most) {
  const crowd::Crowd& crowd = world.store.crowd;
  const crowd::Body& body = crowd.bodies[slot];
  const crowd::Route& route = crowd.routes[slot];
  if (body.drive == Drive::Line) most = std::min(most, dot(route.end - body.position, body.look));
  if (route.ready) most = std::min<double>(most, distance(body.position, route.end) + grazing);
  const crowd::MoveTarget& move_target = crowd.trips[slot].target;
  if (route.ready && !crowd.trips[slot].options.passes_through && body.drive == Drive::Route) {
    const double to_ring = distance(body.position, goal_of(crowd, slot)) - move_target.stop_within;
    if (to_ring > 0) most = std::min(most, to_ring + grazing);
  }
  if (crowd.mesh == nullptr || most <= 0) return most;
  const nav::Place place = place_of(crowd, slot);
  if (!crowd.mesh->is_floor(place.triangle)) return most;
  return world.view_query.room_ahead(*crowd.mesh, place, direction, wall_radius(crowd, body) - grazing, most);
}

/// A wish is good for one step, but the game applies it for a whole frame. If the next frame is as long as the last,
/// this keeps the body from hopping over its goal or into a wall.
Vec proposed_velocity(const WorldState& world, Slot slot) {
  const crowd::Crowd& crowd = world.store.crowd;
  Vec wish = crowd.bodies[slot].next_velocity;
  if (is_zero(wish) || crowd.bodies[slot].in_traversal) return wish;
  wish = wish * ground_share(crowd, slot, wish);
  if (world.frames.frame_seconds <= crowd.step_seconds) return wish;
  const double speed = length(wish);
  const double room = room_to_go(world, slot, wish / speed, speed * world.frames.frame_seconds);
  return no_longer_than(wish, std::max(room, speed * crowd.step_seconds) / world.frames.frame_seconds);
}

template <Up Axis>
NPC_ALWAYS_INLINE Agent view_of(const WorldState& world, Slot slot, const crowd::Body& body) {
  const behaviour::AgentStore& store = world.store;
  // A body that has just arrived has no wish, but still has the velocity of its last step, for drawing.
  const double behind = 1 - world.frames.blend;
  const Vec lag = body.moved_by_host ? Vec{} : Vec(body.velocity) * (behind * store.crowd.step_seconds);
  return {
      .id = store.agent_ids.id_of(slot),
      .position = game_vector(body.position, body.feet(), Axis),
      .draw_position = game_vector(body.position - lag, body.feet() - static_cast<float>(behind) * body.climb, Axis),
      .velocity = game_vector(body.next_velocity, 0, Axis),
      .desired_velocity = game_vector(body.next_velocity, 0, Axis),
      .facing = game_vector(body.facing, 0, Axis),
      .radius = body.radius,
      .gait = world::gait_of(store, slot),
      .behaviour = store.behaviours[slot],
      .walk_state = store.crowd.trips[slot].state,
      .user_data = store.agent_ids[slot].user_data,
      .draw_facing =
          game_vector(world::drawn_facing(store.crowd, slot, static_cast<float>(world.frames.blend)), 0, Axis)};
}

/// For a body that the game moves, or has moved.
NPC_NEVER_INLINE void add_games_part(const WorldState& world, Slot slot, const crowd::Body& body, Agent& agent) {
  const behaviour::AgentStore& store = world.store;
  const Vec seen = world.seen_motion.velocity(slot);
  const Vec3 by_game = game_vector(seen, static_cast<float>(world.seen_motion.rise_speed(slot)), store.up);
  agent.velocity = body.moved_by_host ? by_game : by_game + agent.velocity;
  if (!body.moved_by_host) return;
  const double climb = body.in_traversal ? wished_climb(store.crowd, slot) : 0;
  agent.desired_velocity = game_vector(proposed_velocity(world, slot), static_cast<float>(climb), store.up);
}

/// For a body that has gone up or down in the latest step.
void add_climb(const WorldState& world, const crowd::Body& body, Agent& agent) {
  if (!body.in_traversal && is_zero(body.next_velocity)) return;
  const float rise_speed = body.climb * static_cast<float>(world.store.crowd.steps_per_second);
  agent.velocity = game_vector(body.velocity, rise_speed, world.store.up);
}

NPC_NEVER_INLINE void show_gaze(const WorldState& world, Slot slot, Agent& agent) {
  const objects::Gaze* gaze = world.store.gazes.find(slot);
  if (gaze == nullptr) return;
  const bool snaps = world.store.crowd.params[slot].turn_rate >= instant;
  const Vec drawn = Vec(gaze->facing) + (Vec(gaze->before) - gaze->facing) * (snaps ? 0 : 1 - world.frames.blend);
  agent.facing = game_vector(gaze->facing, 0, world.store.up);
  agent.draw_facing =
      is_zero(drawn) || drawn == Vec(gaze->facing) ? agent.facing : game_vector(unit_or(drawn, {}), 0, world.store.up);
}

NPC_NEVER_INLINE void draw_on_perch(const WorldState& world, Slot slot, Agent& agent) {
  const objects::Perch* perch = world.store.claims.perches.find(slot);
  if (perch == nullptr) return;
  const double share = share_perched(world.store, *perch, 1 - world.frames.blend);
  const base::Location drawn = base::location_of(agent.draw_position, world.store.up);
  const float height = drawn.height.value_or(0);
  agent.draw_position =
      game_vector(drawn.ground + (perch->on.ground - drawn.ground) * share,
                  height + (perch->on.height.value_or(height) - height) * static_cast<float>(share), world.store.up);
}

}  // namespace

Agent WorldState::view(Slot slot) const {
  const crowd::Body& body = store.crowd.bodies[slot];
  Agent agent = store.up == Up::Z ? view_of<Up::Z>(*this, slot, body) : view_of<Up::Y>(*this, slot, body);
  if (body.climb != 0) add_climb(*this, body, agent);
  if (!store.gazes.empty()) show_gaze(*this, slot, agent);
  if (body.moved_by_host || seen_motion.is_listed(slot)) add_games_part(*this, slot, body, agent);
  if (!store.claims.perches.empty()) draw_on_perch(*this, slot, agent);
  return agent;
}

}  // namespace npc
