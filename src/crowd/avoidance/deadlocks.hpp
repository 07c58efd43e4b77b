// The two deadlocks that right of way cannot resolve by itself.
//
// A body that should give way may be driven into a nook. It counts as cornered for a moment, outranks the one that
// presses it, and slips out ahead of that one.
//
// Bodies may each wait for the next, in a cycle. The first whose timer runs out is promoted above the others.
#pragma once

#include "crowd/avoidance/velocity_sampling.hpp"

namespace npc::crowd {

/// Metres per second below which a body is not getting anywhere.
inline constexpr double creeping_speed = 0.08;

/// Updates the body's timers after a scan. Returns whether `resolve_deadlock` has something to do.
bool detect_deadlock(Crowd& crowd, Slot slot, const NeighbourSet& nearby, const AvoidanceResult& result);
/// Promotes the body, or starts its escape. Call on one thread, once all have moved.
void resolve_deadlock(Crowd& crowd, Slot slot, Slot presser);

/// The velocity of a cornered body: away from the walls that hold it, and in the direction that the presser is going.
Vec escape_velocity(Crowd& crowd, Worker& worker, Slot slot);

/// The direction for a body that has no room to let the presser by: into a niche or a side passage, or else ahead of
/// the presser along its route. Zero if there is room on both sides.
Vec retreat_direction(Crowd& crowd, Worker& worker, Slot slot, Slot presser);

}  // namespace npc::crowd
