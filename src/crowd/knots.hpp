// The two knots that right of way cannot undo by itself.
//
// A body that should give way may be driven into a nook. It counts as cornered for a moment, outranks the one that
// presses it, and slips out ahead of that one.
//
// Bodies may each wait for the next, in a ring. The first to tire of that is promoted above the others.
#pragma once

#include "crowd/avoidance.hpp"

namespace npc::crowd {

/// Metres per second below which a body is not getting anywhere.
inline constexpr double creeping_speed = 0.08;

/// For a body that has looked round. Returns whether `review_pressure` has something to do.
bool feel_pressure(Crowd& crowd, Slot slot, const Surroundings& surroundings, const Pressure& pressure);
/// Once all have moved.
void review_pressure(Crowd& crowd, Slot slot, Slot presser);

/// For a body that is cornered: off the walls that hold it, and on the way that the other is going.
Vec escape_velocity(Crowd& crowd, Worker& worker, Slot slot);

}  // namespace npc::crowd
