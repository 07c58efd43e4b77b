// What passes between avoidance and its kernels.
#pragma once

#include "crowd/contact.hpp"
#include "crowd/steering.hpp"
#include "crowd/surroundings.hpp"

#include <array>
#include <span>

namespace npc::crowd {

/// Seconds for which one who stands looks ahead. It waits longer than a walker, to see whether that goes round.
inline constexpr float standing_horizon = 0.9F;
/// Metres kept from others where there is room.
inline constexpr float comfort = 0.12F;

/// What a body makes of the neighbours in its `Sight`.
struct Outlook {
  Set pressing = 0;  ///< They have right of way, and are about to touch it.
  Set followed = 0;  ///< They go first, and it is close behind.
  Set threats = 0;
  Set oncoming = 0;
  Set in_the_way = 0;  ///< Of the velocity that it wants.
  // Each as an obstacle.
  VecColumn velocities;
  Column reaches;
  Column wrong_side_reaches;
  Column horizons;
  Column weights;
  Column remoteness;
};

/// Velocities for a body that wants (1, 0), roughly in order of effort.
struct Fan {
  /// Enough for a step of 7 degrees near the wanted velocity, and for a few speeds in every direction.
  static constexpr std::uint32_t size = 32;
  /// These two lanes are left for the velocities of those names.
  static constexpr std::uint32_t wanted = 0;
  static constexpr std::uint32_t present = 1;
  using Lanes = std::array<float, size>;

  Lanes ahead{};
  Lanes left{};
};

/// All that the choice of a dodge depends on, but for the neighbours.
struct Dilemma {
  const Fan* fan = nullptr;
  PackedVec forward;  ///< What (1, 0) of the fan stands for.
  PackedVec wanted;
  PackedVec going_on;  ///< The present velocity, but no faster than the fan.
  PackedVec present;
  PackedVec liked;  ///< Effort is measured from this.
  float effort_scale = 0;
  float keep_right = 0;
  std::span<const WallAhead> walls;
  bool follows_route = false;  ///< So the wanted velocity keeps clear of walls by itself.
};

struct Choice {
  PackedVec velocity;
  float risk = 0;  ///< What the neighbours add to its cost.
};

}  // namespace npc::crowd
