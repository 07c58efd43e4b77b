// Walking a plan. The search moved one body at a time, but a move has to wait only for the earlier ones that come near
// it. So all walk at once where they can, each at its own pace, as in Hoenig and others' action dependency graph.
//
// A member does not dodge, and outranks all but the player. Walls and bodies still limit each step, so a plan that no
// longer fits the world does no harm: it stalls, and is dropped.
#pragma once

#include "crowd/crowd.hpp"

namespace npc::crowd {

/// Metres between the edges of two who pass each other.
inline constexpr double knot_margin = 0.04;

/// Metres per second, on plain ground.
inline float pace_in_knot(const Crowd& crowd, Slot slot) {
  return crowd.bodies[slot].drive == Drive::Route ? crowd.bodies[slot].pace : crowd.params[slot].walk_speed;
}

/// Whether a plan may move the body for the sake of another.
bool makes_way_in_knot(const Crowd& crowd, Slot slot);

/// Starts a body on its part. Any other plan that it was in is dropped.
void join_knot(Crowd& crowd, Slot slot, KnotMember member);
/// Notes how far each member has come and may go, and lets go of those who are done. Call in every step.
void advance_knots(Crowd& crowd);
/// Takes the place of `decide` for a member.
Move follow_knot_plan(Crowd& crowd, Worker& worker, Slot slot, bool scan_due);
/// The same for one that is on the grid, and stands on a middle.
void follow_knot_plan_on_tiles(Crowd& crowd, Slot slot);

}  // namespace npc::crowd
