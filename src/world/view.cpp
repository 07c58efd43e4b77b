// What the game is shown of an agent. Unlike the simulation, this may depend on the length of the game's frames.
#include "base/inlining.hpp"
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

/// Whether a body that is hardly moving is only starting, turning or passing a waypoint.
NPC_NEVER_INLINE bool is_in_mid_stride(const rules::Cast& cast, Slot slot) {
  const crowd::Body& body = cast.crowd.bodies[slot];
  if (body.pace == 0) return false;
  if (body.drive == Drive::Steer) return dot(body.facing, body.look) < still_turning;
  if (body.drive == Drive::Stand) return rules::passes_a_waypoint(cast, slot);
  const crowd::Manners& manners = cast.crowd.manners[slot];
  return cast.crowd.trips[slot].state == WalkState::OnWay && manners.stalled < marks_time_for &&
         manners.turn != crowd::Standing::Waiting && (body.drive == Drive::Line || cast.crowd.routes[slot].ready);
}

NPC_ALWAYS_INLINE Gait gait_of(const rules::Cast& cast, Slot slot, PackedVec velocity) {
  const crowd::Traits& traits = cast.crowd.traits[slot];
  const crowd::Body& body = cast.crowd.bodies[slot];
  const float speed_squared = velocity.x * velocity.x + velocity.y * velocity.y;
  // On a ladder it walks without getting anywhere on the ground.
  if (body.carried && body.climb != 0 && speed_squared < traits.walk_speed * traits.walk_speed) return Gait::Walk;
  const float walks_from = body.speed_factor * std::min(standing_speed, traits.walk_speed / 2);
  if (speed_squared <= walks_from * walks_from)
    return !body.moved_by_host && is_in_mid_stride(cast, slot) ? Gait::Walk : Gait::Idle;
  const float runs_from = body.speed_factor * (traits.walk_speed + traits.run_speed) / 2;
  return speed_squared > runs_from * runs_from && traits.run_speed > traits.walk_speed ? Gait::Run : Gait::Walk;
}

/// Metres that the body can go straight on before it is past its goal or in a wall, up to `most`.
double room_to_go(const WorldState& world, Slot slot, Vec direction, double most) {
  const crowd::Crowd& crowd = world.cast.crowd;
  const crowd::Body& body = crowd.bodies[slot];
  const crowd::Route& route = crowd.routes[slot];
  if (body.drive == Drive::Line) most = std::min(most, dot(route.end - body.position, body.look));
  if (route.ready) most = std::min<double>(most, distance(body.position, route.end) + grazing);
  const crowd::Errand& errand = crowd.trips[slot].errand;
  if (route.ready && !crowd.trips[slot].terms.passes_through && body.drive == Drive::Route) {
    const double to_ring = distance(body.position, goal_of(crowd, slot)) - errand.stop_within;
    if (to_ring > 0) most = std::min(most, to_ring + grazing);
  }
  if (crowd.mesh == nullptr || most <= 0) return most;
  const nav::Place place = place_of(crowd, slot);
  if (!crowd.mesh->is_floor(place.triangle)) return most;
  return world.view_fitter.room_ahead(*crowd.mesh, place, direction, wall_radius(body) - grazing, most);
}

/// A wish is good for one step, but the game applies it for a whole frame. If the next frame is as long as the last,
/// this keeps the body from hopping over its goal or into a wall.
Vec proposed_velocity(const WorldState& world, Slot slot) {
  const crowd::Crowd& crowd = world.cast.crowd;
  const Vec wish = crowd.bodies[slot].wish;
  const double speed = length(wish);
  if (speed == 0 || crowd.bodies[slot].carried || world.frame_seconds <= crowd.step_seconds) return wish;
  const double room = room_to_go(world, slot, wish / speed, speed * world.frame_seconds);
  return no_longer_than(wish, std::max(room, speed * crowd.step_seconds) / world.frame_seconds);
}

template <Up Axis>
NPC_ALWAYS_INLINE Agent view_of(const WorldState& world, Slot slot, const crowd::Body& body) {
  const rules::Cast& cast = world.cast;
  // A body that has just arrived has no wish, but still has the velocity of its last step, for drawing.
  const double behind = 1 - world.blend;
  const Vec lag = body.moved_by_host ? Vec{} : Vec(body.velocity) * (behind * cast.crowd.step_seconds);
  return {
      .id = cast.roster.id_of(slot),
      .position = game_vector(body.position, body.height, Axis),
      .draw_position = game_vector(body.position - lag, body.height - static_cast<float>(behind) * body.climb, Axis),
      .velocity = game_vector(body.wish, 0, Axis),
      .desired_velocity = game_vector(body.wish, 0, Axis),
      .facing = game_vector(body.facing, 0, Axis),
      .radius = body.radius,
      .gait = gait_of(cast, slot, body.wish),
      .behaviour = cast.behaviours[slot],
      .walk_state = cast.crowd.trips[slot].state,
      .user_data = cast.roster[slot].user_data};
}

/// For a body that the game moves, or has moved.
NPC_NEVER_INLINE void add_games_part(const WorldState& world, Slot slot, const crowd::Body& body, Agent& agent) {
  const rules::Cast& cast = world.cast;
  const Vec seen = world.seen_motion.velocity(slot);
  agent.velocity = game_vector(body.moved_by_host ? seen : seen + body.wish, 0, cast.up);
  if (!body.moved_by_host) return;
  agent.desired_velocity = game_vector(proposed_velocity(world, slot), 0, cast.up);
  agent.gait = gait_of(cast, slot, seen);
}

NPC_ALWAYS_INLINE Agent whole_view(const WorldState& world, Slot slot, const crowd::Body& body) {
  Agent agent = world.cast.up == Up::Z ? view_of<Up::Z>(world, slot, body) : view_of<Up::Y>(world, slot, body);
  if (body.moved_by_host || world.seen_motion.is_listed(slot)) add_games_part(world, slot, body, agent);
  return agent;
}

NPC_NEVER_INLINE Agent view_of_parked(const WorldState& world, Slot slot) {
  crowd::Body body = world.cast.crowd.bodies[slot];
  world.cast.parking.pose(world.cast.crowd, slot, body);
  return whole_view(world, slot, body);
}

}  // namespace

Agent WorldState::view(Slot slot) const {
  return cast.parking.has(slot) ? view_of_parked(*this, slot) : whole_view(*this, slot, cast.crowd.bodies[slot]);
}

}  // namespace npc
