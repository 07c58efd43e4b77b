#include "world/poses.hpp"

namespace npc::world {
namespace {

using base::Vec;
using crowd::Drive;
using crowd::Slot;

// A body stands again at this share of `standing_speed`, and drops out of a run at this in place of `runs_from`.
constexpr float stopping_share = 0.5F;
constexpr float runs_down_to = 0.35F;
// Seconds for which a change of gait is not undone: about one stride.
constexpr double least_gait_seconds = 0.25;
// Seconds for which a body on a trip keeps its legs going without getting anywhere, as when it turns on the spot.
constexpr float marks_time_for = 0.5F;
// The cosine of 25 degrees. A steered body that is further off its course is held back by the turn, not by a wall.
constexpr double still_turning = 0.9;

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
  if (body.pace == 0 || body.moved_by_host || store.crowd.suspended[slot]) return false;
  if (body.drive == Drive::Steer) return dot(body.facing, body.look) < still_turning;
  if (body.drive == Drive::Stand) return is_between_legs(store, slot);
  const crowd::AvoidanceState& avoidance = store.crowd.avoidance_states[slot];
  // One that was moving a step ago has only just been sent on.
  return store.crowd.trips[slot].state == WalkState::OnWay && avoidance.stalled_seconds < marks_time_for &&
         avoidance.passage_turn != crowd::RightOfWay::Waiting &&
         (body.drive == Drive::Line || store.crowd.routes[slot].ready || !is_zero(body.velocity));
}

/// The gait that suits the body's speed, with thresholds that favour the one that it has.
Gait fitting_gait(const behaviour::AgentStore& store, Slot slot, Gait present) {
  const crowd::BodyParams& params = store.crowd.params[slot];
  const crowd::Body& body = store.crowd.bodies[slot];
  const double speed_squared =
      length_squared(body.moved_by_host ? steady_velocity(store.crowd, slot) : Vec(body.next_velocity));
  const auto is_above = [&](float speed) { return speed_squared > base::squared(body.speed_factor * speed); };
  // On a ladder it walks without getting anywhere on the ground.
  if (body.in_traversal && body.climb != 0 && speed_squared < base::squared(params.walk_speed)) return Gait::Walk;
  if (!is_above(std::min(standing_speed, params.walk_speed / 2) * (present == Gait::Idle ? 1 : stopping_share)))
    return is_in_mid_stride(store, slot) ? Gait::Walk : Gait::Idle;
  const float span = params.run_speed - params.walk_speed;
  const float share = present == Gait::Run ? runs_down_to : runs_from;
  return span > 0 && is_above(params.walk_speed + share * span) ? Gait::Run : Gait::Walk;
}

/// Whether it is the player's, and was not steered in the latest step. Its legs have to follow the keys at once. One
/// that the game moves with no order may be the player's too.
bool has_let_go(const crowd::Crowd& crowd, Slot slot) {
  const crowd::Body& body = crowd.bodies[slot];
  return body.drive == Drive::Steer ? is_zero(crowd.views[slot].intent)
                                    : body.moved_by_host && body.drive == Drive::Stand;
}

/// Whether the pose will stay as it is until the body next decides on a move.
bool is_steady(const crowd::Crowd& crowd, Slot slot) {
  const crowd::Pose& pose = crowd.poses[slot];
  const crowd::Body& body = crowd.bodies[slot];
  if (pose.hold > 0 || Vec(pose.facing) != Vec(body.facing)) return false;
  return crowd.coasting[slot] ? Vec(body.next_velocity) == Vec(crowd.views[slot].intent) : pose.gait == Gait::Idle;
}

}  // namespace

NPC_NEVER_INLINE Gait changing_gait(const behaviour::AgentStore& store, Slot slot) {
  const crowd::Pose& pose = store.crowd.poses[slot];
  const Gait fitting = fitting_gait(store, slot, pose.gait);
  if (fitting == pose.gait || pose.hold == 0 || (fitting > pose.gait) == pose.has_sped_up) return fitting;
  return fitting == Gait::Idle && has_let_go(store.crowd, slot) ? fitting : pose.gait;
}

NPC_NEVER_INLINE Vec drawn_wide_turn(const crowd::Crowd& crowd, Slot slot, float blend) {
  const Vec after = crowd.bodies[slot].facing;
  const crowd::Pose& pose = crowd.poses[slot];
  if (blend == 1 || crowd.params[slot].turn_rate >= instant) return after;
  const Vec before = pose.facing;
  // A chord is a poor guide to a wide turn, and none to an about-turn, so the turn is halved first.
  const Vec middle = unit_or(before + after, left_of(before));
  const Vec from = blend < 0.5F ? before : after;
  return unit_or(middle + (from - middle) * std::abs(2 * blend - 1), after);
}

void remember_poses(behaviour::AgentStore& store) {
  crowd::Crowd& crowd = store.crowd;
  const auto full_hold = static_cast<std::uint16_t>(std::ceil(least_gait_seconds * crowd.steps_per_second));
  crowd.changing_poses.for_each([&](Slot slot) {
    crowd::Pose& pose = crowd.poses[slot];
    if (const Gait gait = gait_of(store, slot); gait != pose.gait) {
      pose.has_sped_up = gait > pose.gait;
      pose.gait = gait;
      pose.hold = gait == Gait::Idle && has_let_go(crowd, slot) ? 0 : full_hold;
    }
    if (is_steady(crowd, slot)) crowd.changing_poses.set(slot, false);
    if (pose.hold > 0) --pose.hold;
    pose.facing = crowd.bodies[slot].facing;
  });
}

void note_changing_poses(crowd::Crowd& crowd) {
  for (std::uint32_t word = 0; word < crowd.awake.words(); ++word) {
    const base::Bits::Word movers = crowd.movers.word(word);
    crowd.changing_poses.word(word) |= (movers & crowd.decided.word(word)) | (crowd.awake.word(word) & ~movers);
  }
}

}  // namespace npc::world
