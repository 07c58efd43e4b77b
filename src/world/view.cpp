// What the game is shown of an agent. Unlike the simulation, this may depend on the length of the game's frames.
#include "world/world_state.hpp"

namespace npc {

using base::Vec;
using crowd::Drive;
using crowd::Slot;
using detail::WorldState;

namespace {

// Metres per second below which a body that is jostled or nudged is drawn standing.
constexpr double standing_speed = 0.05;
// Seconds for which a body on a trip keeps its legs going without getting anywhere, as when it turns on the spot.
constexpr float marks_time_for = 0.5F;
// The cosine of 25 degrees. A steered body that is further off its course is held back by the turn, not by a wall.
constexpr double still_turning = 0.9;
// Metres that a proposed move may graze a wall or pass a goal by, so that rounding does not slow it.
constexpr double grazing = 0.01;

/// Whether a body that is hardly moving is only starting, turning or passing a waypoint.
bool is_in_mid_stride(const rules::Cast& cast, Slot slot) {
  const crowd::Body& body = cast.crowd.bodies[slot];
  if (body.pace == 0) return false;
  if (body.drive == Drive::Steer) return dot(body.facing, body.look) < still_turning;
  if (body.drive == Drive::Stand) return rules::passes_a_waypoint(cast, slot);
  const crowd::Manners& manners = cast.crowd.manners[slot];
  return cast.crowd.trips[slot].state == WalkState::OnWay && manners.stalled < marks_time_for &&
         manners.turn != crowd::Standing::Waiting && (body.drive == Drive::Line || cast.crowd.routes[slot].ready);
}

Gait gait_of(const rules::Cast& cast, Slot slot, Vec velocity) {
  const crowd::Traits& traits = cast.crowd.traits[slot];
  // On a ladder it walks without getting anywhere on the ground.
  if (cast.crowd.bodies[slot].carried && cast.crowd.bodies[slot].climb != 0 && length(velocity) < traits.walk_speed)
    return Gait::Walk;
  const double speed_squared = length_squared(velocity) / base::squared(cast.crowd.bodies[slot].speed_factor);
  if (speed_squared < base::squared(std::min<double>(standing_speed, traits.walk_speed / 2)) || speed_squared == 0)
    return !cast.crowd.bodies[slot].moved_by_host && is_in_mid_stride(cast, slot) ? Gait::Walk : Gait::Idle;
  const bool runs =
      traits.run_speed > traits.walk_speed && speed_squared > base::squared((traits.walk_speed + traits.run_speed) / 2);
  return runs ? Gait::Run : Gait::Walk;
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

}  // namespace

Agent WorldState::view(Slot slot) const {
  const crowd::Body& body = cast.crowd.bodies[slot];
  const bool hosted = body.moved_by_host;
  const Vec carried = seen_motion.velocity(slot);
  // A body that has just arrived has no wish, but still has the velocity of its last step, for drawing.
  const Vec lag = hosted ? Vec{} : Vec(body.velocity) * ((1 - blend) * cast.crowd.step_seconds);
  return {.id = cast.roster.id_of(slot),
          .position = game_vector(body.position, body.height, cast.up),
          .draw_position =
              game_vector(body.position - lag, body.height - static_cast<float>(1 - blend) * body.climb, cast.up),
          .velocity = game_vector(hosted ? carried : carried + body.wish, 0, cast.up),
          .desired_velocity = game_vector(hosted ? proposed_velocity(*this, slot) : Vec(body.wish), 0, cast.up),
          .facing = game_vector(body.facing, 0, cast.up),
          .radius = body.radius,
          .gait = gait_of(cast, slot, hosted ? carried : Vec(body.wish)),
          .behaviour = cast.behaviours[slot],
          .walk_state = cast.crowd.trips[slot].state,
          .user_data = cast.roster[slot].user_data};
}

}  // namespace npc
