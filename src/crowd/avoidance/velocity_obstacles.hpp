// The data that velocity_sampling.cpp exchanges with its kernels.
#pragma once

#include "crowd/avoidance/collision.hpp"
#include "crowd/avoidance/neighbour_scan.hpp"

#include <array>
#include <span>

namespace npc::crowd {

/// The time horizon of a standing body, in seconds. It is short, so that a walker has the chance to go round first.
inline constexpr float standing_horizon = 0.9F;
/// Metres kept from others where there is room.
inline constexpr float comfort = 0.12F;

/// The neighbours of a `NeighbourSet` as soft velocity obstacles.
struct VelocityObstacles {
  NeighbourMask pressing = 0;  ///< They have right of way, and are about to touch it.
  NeighbourMask followed = 0;  ///< They go first, and it is close behind.
  NeighbourMask active = 0;    ///< They count in the cost of a sample.
  NeighbourMask oncoming = 0;
  NeighbourMask in_the_way = 0;  ///< They add a cost to the preferred velocity.
  // See `ObstacleLanes` in kernels/assess.hpp.
  VecColumn velocities;
  Column reaches;
  Column wrong_side_reaches;
  Column horizons;
  Column weights;
  Column remoteness;
};

/// The sample velocities for a body that prefers (1, 0), roughly in order of effort.
struct SamplePattern {
  /// Enough for steps of 7 degrees near the preferred velocity, and for a few speeds in every direction.
  static constexpr std::uint32_t size = 32;
  /// These two samples are replaced by the body's preferred and present velocities.
  static constexpr std::uint32_t preferred = 0;
  static constexpr std::uint32_t present = 1;
  using Lanes = std::array<float, size>;

  Lanes ahead{};
  Lanes left{};
};

/// All that the choice of a dodge depends on, apart from the neighbours.
struct SamplingQuery {
  const SamplePattern* pattern = nullptr;
  PackedVec forward;  ///< The pattern is rotated and scaled so that (1, 0) becomes this.
  PackedVec preferred;
  PackedVec capped_present;  ///< The present velocity, but no faster than the pattern.
  PackedVec present;
  PackedVec reference;  ///< Effort is measured from this.
  float effort_scale = 0;
  float keep_right = 0;
  std::span<const WallAhead> walls;
  bool follows_route = false;  ///< If so, the preferred velocity is not clipped against walls.
};

struct BestSample {
  PackedVec velocity;
  float risk = 0;  ///< What the neighbours add to its cost.
};

}  // namespace npc::crowd
