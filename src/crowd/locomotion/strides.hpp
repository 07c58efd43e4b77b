// The naps and strides of coarse bodies. See detail.hpp.
#pragma once

#include "crowd/crowd.hpp"

namespace npc::crowd {

/// Seconds between a body's turns. It may sit out every other one.
inline constexpr double turn_interval = 0.5;

inline std::int32_t turn_period(const Crowd& crowd) {
  return std::max(1, static_cast<std::int32_t>(crowd.steps_in(turn_interval)));
}
inline std::int32_t longest_nap(const Crowd& crowd) { return 2 * turn_period(crowd); }

inline double metres_in(const Crowd& crowd, const Body& body, std::int32_t steps) {
  return static_cast<double>(body.pace * body.speed_factor) * steps * crowd.step_seconds;
}

/// Negative for a step that is yet to come.
inline std::int32_t steps_since(const Crowd& crowd, std::uint32_t step) {
  constexpr std::int32_t ages = 1 << 24;
  return std::clamp(static_cast<std::int32_t>(static_cast<std::uint32_t>(crowd.now) - step), -ages, ages);
}

inline std::uint32_t step_in(const Crowd& crowd, std::int32_t steps) {
  return static_cast<std::uint32_t>(crowd.now) + static_cast<std::uint32_t>(steps);
}

/// Makes the walking that a sleeping body is owed. False if something is in the way, or it would come into view.
bool catch_up(Crowd& crowd, Slot slot);
/// Makes that walking, and has the body sleep on if it can.
void end_nap(Crowd& crowd, Slot slot);
/// Puts a coarse body to sleep, if nothing but walking is due until its next turn.
void try_to_nap(Crowd& crowd, Slot slot);

}  // namespace npc::crowd
