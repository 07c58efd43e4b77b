// The gait and the facing that an agent is drawn with. Both depend on the steps before, which `crowd::Pose` remembers.
// The simulation never reads them.
//
// A pose is brought up to date only as the next step begins. Until then what is shown follows from the pose and the
// body as it is, so an agent that arrives and is sent on at once never breaks its stride.
#pragma once

#include "base/hints.hpp"
#include "behaviour/runtime/agent_store.hpp"

namespace npc::world {

/// Metres per second from which a body that stands is drawn walking.
inline constexpr float standing_speed = 0.05F;
/// The share of the way from a body's walking speed to its running speed at which it breaks into a run.
inline constexpr float runs_from = 0.5F;

Gait changing_gait(const behaviour::AgentStore& store, crowd::Slot slot);
base::Vec drawn_wide_turn(const crowd::Crowd& crowd, crowd::Slot slot, float blend);

// A game reads these two for every agent in every frame, so the usual case is inline, and takes no branch that the
// processor could not predict.

NPC_ALWAYS_INLINE Gait gait_of(const behaviour::AgentStore& store, crowd::Slot slot) {
  const crowd::Body& body = store.crowd.bodies[slot];
  const crowd::BodyParams& params = store.crowd.params[slot];
  const float speed_squared = body.next_velocity.x * body.next_velocity.x + body.next_velocity.y * body.next_velocity.y;
  const float least = body.speed_factor * standing_speed;
  const float most =
      body.speed_factor * (params.walk_speed + runs_from * std::abs(params.run_speed - params.walk_speed));
  const bool walks_on = store.crowd.poses[slot].gait == Gait::Walk && speed_squared > least * least &&
                        speed_squared < most * most && !body.moved_by_host;
  return walks_on ? Gait::Walk : changing_gait(store, slot);
}

/// Between its facings before and after the latest step, which are at a `blend` of 0 and 1.
NPC_ALWAYS_INLINE base::PackedVec drawn_facing(const crowd::Crowd& crowd, crowd::Slot slot, float blend) {
  constexpr float wide_chord_squared = 0.07F;  // 15 degrees
  base::PackedVec facing = crowd.bodies[slot].facing;
  const float back_x = crowd.poses[slot].facing.x - facing.x;
  const float back_y = crowd.poses[slot].facing.y - facing.y;
  const float chord_squared = back_x * back_x + back_y * back_y;
  if (chord_squared > wide_chord_squared) return drawn_wide_turn(crowd, slot, blend);
  // A point on the chord has a squared length of 1 - sag. The series for its inverse root needs no division.
  const float sag = blend * (1 - blend) * chord_squared;
  const float scale = 1 + sag * (0.5F + 0.375F * sag);
  facing.x = (facing.x + back_x * (1 - blend)) * scale;
  facing.y = (facing.y + back_y * (1 - blend)) * scale;
  return facing;
}

/// Call before a step.
void remember_poses(behaviour::AgentStore& store);
/// Call after its bodies have moved. Those that only coasted or slept cost nothing.
void note_changing_poses(crowd::Crowd& crowd);

}  // namespace npc::world
