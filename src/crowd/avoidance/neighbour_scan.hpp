// The neighbour scan: finds a body's nearest visible neighbours, and who goes first. It runs once a `scan_period`.
#pragma once

#include "crowd/avoidance/right_of_way.hpp"

#include <array>
#include <bit>

namespace npc::crowd {

/// More than can touch one body at once, with some to spare for those ahead.
inline constexpr std::uint32_t most_neighbours = 10;

/// Metres between edges at which two bodies count as touching.
inline constexpr double touching_gap = 0.2;

/// Some of a body's neighbours, a bit for each.
using NeighbourMask = std::uint32_t;

inline NeighbourMask all_if(bool condition) { return condition ? ~NeighbourMask{0} : 0; }
inline std::uint32_t lowest_of(NeighbourMask set) { return static_cast<std::uint32_t>(std::countr_zero(set)); }

/// One number for each neighbour, padded to whole SIMD vectors. The padding is left uninitialised.
using Column = std::array<float, std::size_t{2} * max_lanes>;
static_assert(most_neighbours < std::tuple_size_v<Column>);

struct VecColumn {
  Column x;
  Column y;

  [[nodiscard]] Vec operator[](std::uint32_t index) const { return {x[index], y[index]}; }
};

/// The disc that a body scans: within `reach` of `position` plus `ahead`.
struct ScanArea {
  Slot slot = 0;
  PackedVec position;
  PackedVec ahead;
  float reach = 0;
};

ScanArea scan_area_of(const Crowd& crowd, Slot slot);

/// The first half of a scan: the bodies that the grid found near the area. It is done one body early, so that their
/// views can be prefetched.
struct ScanCandidates {
  ScanArea area;
  std::span<const Slot> found;  ///< Padded, so a whole SIMD vector can be read from any of them.
};

/// The result is valid until `found` is used again.
ScanCandidates find_candidates(const Crowd& crowd, GridResults& found, const ScanArea& area);

/// The walls of a body's `LocalBoundary`, relative to the body. There are no others within its known radius.
struct LocalWalls {
  std::array<PackedVec, cached_walls> from;
  std::array<PackedVec, cached_walls> to;
  std::uint32_t count = 0;
  PackedVec from_anchor;
  float known_squared = std::numeric_limits<float>::infinity();
};

/// A body's neighbours, nearest first, as a structure of arrays for the kernels.
struct NeighbourSet {
  std::uint32_t count = 0;
  NeighbourMask seen = 0;    ///< No wall is between. The other masks may include hidden neighbours.
  NeighbourMask unsure = 0;  ///< They are outside the area of the wall cache.
  // Who goes first. Each one that is seen is in exactly one of these four.
  NeighbourMask theirs = 0;
  NeighbourMask mine = 0;
  NeighbourMask behind = 0;      ///< Mine, and they are only following.
  NeighbourMask unyielding = 0;  ///< They will not make room, whatever the ranks.

  NeighbourMask rank_higher = 0;
  NeighbourMask rank_is_inherited = 0;
  NeighbourMask priority_lower = 0;
  NeighbourMask are_idle = 0;   ///< Their rank is that of a body which stands or is slowing to a stop.
  NeighbourMask may_sleep = 0;  ///< They may be asleep, and have to be woken to make room.
  NeighbourMask same_queue = 0;
  NeighbourMask in_front = 0;  ///< They walk the same way, or to the same gate, and are ahead.
  NeighbourMask same_way = 0;  ///< Their heading is within 60 degrees of its own.
  NeighbourMask opposed = 0;   ///< It is within 60 degrees of the opposite.
  NeighbourMask lead_me = 0;
  NeighbourMask come_to_meet = 0;  ///< They lead the body and also follow it.
  NeighbourMask at_my_goal = 0;    ///< They have settled at the body's own goal.

  std::array<Slot, std::tuple_size_v<Column>> slots;
  VecColumn offsets;  ///< From the body to the neighbour.
  VecColumn velocities;
  VecColumn intents;
  VecColumn headings;
  Column distances;  ///< Metres between their centres.
  Column radii;      ///< The sum of the two radii.
  Column remaining;

  /// Metres between their edges.
  [[nodiscard]] double gap(std::uint32_t index) const { return distances[index] - radii[index]; }
};

/// Finds the nearest bodies that this one could run into.
NeighbourSet find_neighbours(Crowd& crowd, Worker& worker, const ScanCandidates& candidates);

/// Whether a body moving at `velocity` comes within `reach` of a point within `seconds`.
inline bool would_touch(Vec offset, Vec velocity, double reach, double seconds) {
  const double approach = dot(offset, velocity);
  const double nearest_at = std::min(approach / (length_squared(velocity) + 1e-12), seconds);
  return length_squared(offset - velocity * std::max(nearest_at, 0.0)) < reach * reach && approach > 0;
}

}  // namespace npc::crowd
