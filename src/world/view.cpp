// What the game is shown of an agent. Unlike the simulation, this may depend on the length of the game's frames.
#include "base/hints.hpp"
#include "world/world_state.hpp"

namespace npc {

using base::PackedVec;
using base::Vec;
using crowd::Drive;
using crowd::Slot;
using detail::WorldState;

namespace {

// Metres per second below which a body that is jostled or nudged is drawn standing.
constexpr float standing_speed = 0.05F;
// Seconds for which a body on a trip keeps its legs going without getting anywhere, as when it turns on the spot.
constexpr float marks_time_for = 0.5F;
// The cosine of 25 degrees. A steered body that is further off its course is held back by the turn, not by a wall.
constexpr double still_turning = 0.9;
// Metres that a proposed move may graze a wall or pass a goal by, so that rounding does not slow it.
constexpr double grazing = 0.01;

/// It stands for one step only, as at a waypoint with no wait.
bool is_between_legs(const behaviour::AgentStore& store, Slot slot) {
  if (store.next_ticks[slot] != store.crowd.now + 1) return false;
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): this hook only reads.
  return store.minds[slot].task->waiting({const_cast<behaviour::AgentStore&>(store), slot}).reason ==
         WaitReason::NotWaiting;
}

/// Whether a body that is hardly moving is only starting, turning or passing a waypoint.
NPC_NEVER_INLINE bool is_in_mid_stride(const behaviour::AgentStore& store, Slot slot) {
  const crowd::Body& body = store.crowd.bodies[slot];
  if (body.pace == 0) return false;
  if (body.drive == Drive::Steer) return dot(body.facing, body.look) < still_turning;
  if (body.drive == Drive::Stand) return is_between_legs(store, slot);
  const crowd::AvoidanceState& avoidance = store.crowd.avoidance_states[slot];
  return store.crowd.trips[slot].state == WalkState::OnWay && avoidance.stalled_seconds < marks_time_for &&
         avoidance.passage_turn != crowd::RightOfWay::Waiting &&
         (body.drive == Drive::Line || store.crowd.routes[slot].ready);
}

NPC_ALWAYS_INLINE Gait gait_of(const behaviour::AgentStore& store, Slot slot, PackedVec velocity) {
  const crowd::BodyParams& params = store.crowd.params[slot];
  const crowd::Body& body = store.crowd.bodies[slot];
  const float speed_squared = velocity.x * velocity.x + velocity.y * velocity.y;
  // On a ladder it walks without getting anywhere on the ground.
  if (body.in_traversal && body.climb != 0 && speed_squared < params.walk_speed * params.walk_speed) return Gait::Walk;
  const float walks_from = body.speed_factor * std::min(standing_speed, params.walk_speed / 2);
  if (speed_squared <= walks_from * walks_from)
    return !body.moved_by_host && is_in_mid_stride(store, slot) ? Gait::Walk : Gait::Idle;
  const float runs_from = body.speed_factor * (params.walk_speed + params.run_speed) / 2;
  return speed_squared > runs_from * runs_from && params.run_speed > params.walk_speed ? Gait::Run : Gait::Walk;
}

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
  return world.view_query.room_ahead(*crowd.mesh, place, direction, wall_radius(body) - grazing, most);
}

/// A wish is good for one step, but the game applies it for a whole frame. If the next frame is as long as the last,
/// this keeps the body from hopping over its goal or into a wall.
Vec proposed_velocity(const WorldState& world, Slot slot) {
  const crowd::Crowd& crowd = world.store.crowd;
  const Vec wish = crowd.bodies[slot].next_velocity;
  const double speed = length(wish);
  if (speed == 0 || crowd.bodies[slot].in_traversal || world.frames.frame_seconds <= crowd.step_seconds) return wish;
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
      .position = game_vector(body.position, body.height, Axis),
      .draw_position = game_vector(body.position - lag, body.height - static_cast<float>(behind) * body.climb, Axis),
      .velocity = game_vector(body.next_velocity, 0, Axis),
      .desired_velocity = game_vector(body.next_velocity, 0, Axis),
      .facing = game_vector(body.facing, 0, Axis),
      .radius = body.radius,
      .gait = gait_of(store, slot, body.next_velocity),
      .behaviour = store.behaviours[slot],
      .walk_state = store.crowd.trips[slot].state,
      .user_data = store.agent_ids[slot].user_data};
}

/// For a body that the game moves, or has moved.
NPC_NEVER_INLINE void add_games_part(const WorldState& world, Slot slot, const crowd::Body& body, Agent& agent) {
  const behaviour::AgentStore& store = world.store;
  const Vec seen = world.seen_motion.velocity(slot);
  agent.velocity = game_vector(body.moved_by_host ? seen : seen + body.next_velocity, 0, store.up);
  if (!body.moved_by_host) return;
  agent.desired_velocity = game_vector(proposed_velocity(world, slot), 0, store.up);
  agent.gait = gait_of(store, slot, seen);
}

}  // namespace

Agent WorldState::view(Slot slot) const {
  const crowd::Body& body = store.crowd.bodies[slot];
  Agent agent = store.up == Up::Z ? view_of<Up::Z>(*this, slot, body) : view_of<Up::Y>(*this, slot, body);
  if (body.moved_by_host || seen_motion.is_listed(slot)) add_games_part(*this, slot, body, agent);
  return agent;
}

}  // namespace npc
