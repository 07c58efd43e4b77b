// A sprite that nobody avoids, on a bare plane, needs no steering: it goes along a line by a set number of equal
// strides. Those are rounded so that adding them is exact. So where it is after any number of them can be worked out at
// once.
#pragma once

#include "crowd/crowd.hpp"

namespace npc::crowd {

/// To a multiple of 2^-36 m. Sums of those are exact anywhere in the world.
inline double exact_metres(double metres) {
  constexpr double shift = 0x1.8p16;
  return (metres + shift) - shift;
}

/// How far a gliding body goes in a step.
inline Vec stride_at(const Crowd& crowd, PackedVec velocity) {
  return {exact_metres(velocity.x * crowd.step_seconds), exact_metres(velocity.y * crowd.step_seconds)};
}

struct Strides {
  Vec from;
  PackedVec velocity;  ///< Along an axis.
  std::uint32_t count = 0;

  [[nodiscard]] float pace() const { return std::abs(velocity.x + velocity.y); }
  [[nodiscard]] Vec position_after(const Crowd& crowd, std::uint32_t taken) const {
    const Vec start{velocity.x != 0 ? exact_metres(from.x) : from.x, velocity.y != 0 ? exact_metres(from.y) : from.y};
    return start + stride_at(crowd, velocity) * taken;
  }
  /// Puts a body in the state that it has after so many of them.
  void pose(const Crowd& crowd, Body& body, std::uint32_t taken) const;
};

/// Whether the body starts and turns at once, and has nothing to run into.
bool can_stride(const Crowd& crowd, Slot slot, float pace);
/// More would need a look round on the way.
inline Step most_strides(const Crowd& crowd) { return (UINT8_MAX - 1) * crowd.think_period; }

/// As `walk_line`, for a body that `can_stride`. Its rule has to give it a new drive after the last stride.
void start_striding(Crowd& crowd, Slot slot, const Strides& strides);
/// Leaves the body exactly as if it had taken so many of them, the first in the step `began`.
void resume_striding(Crowd& crowd, Slot slot, const Strides& strides, Step began, std::uint32_t taken);

}  // namespace npc::crowd
