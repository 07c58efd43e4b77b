// The scratch memory of one parallel task. A step splits the slots into ranges, and each range has its own worker.
#pragma once

#include "base/heap.hpp"
#include "crowd/avoidance/half_planes.hpp"
#include "crowd/body.hpp"
#include "nav/query/mesh_query.hpp"

#include <utility>

namespace npc::crowd {

/// Work that a body's decision leaves for the single-threaded end of the step, because it touches shared state.
struct DeferredWork {
  Slot slot = 0;
  Slot presser = none;         ///< As in `AvoidanceResult`.
  Drive drive = Drive::Stand;  ///< If the body's drive has changed by then, the work is dropped.
  bool needs_review = false;
  bool saw_blocker = false;  ///< It saw a body that will not make room, or that has settled at its goal.
  bool is_off_route = false;
};

/// The result of a decision, which is published once all have decided. The velocity is `Body::next_velocity`.
struct Move {
  PackedVec intent;
  PackedVec heading;
  float remaining = 0;
  std::uint8_t two_way = 0;  ///< Valid after a scan.
};

/// A move that other bodies have cut short. See `close_up`.
struct HeldMove {
  Slot slot = 0;
  Vec wanted;
};

struct BendsPassed {
  Slot slot = 0;
  std::uint32_t count = 0;
};

/// Bodies that were within `NeighbourGrid::pairing_gap` of each other when the grid was built.
struct ClosePairs {
  base::Vector<Slot> ones;
  base::Vector<Slot> others;
  std::uint32_t count = 0;
  bool is_complete = false;  ///< Otherwise there were too many to list.
};

/// The results of grid queries. `slots` is longer than `count`, so that whole SIMD vectors can be written to it.
struct GridResults {
  base::Vector<Slot> slots;
  std::uint32_t count = 0;
};

/// A wall that a dodge could run into.
struct WallAhead {
  PackedVec towards;   ///< A unit vector.
  float allowed = 0;   ///< The highest speed allowed in that direction, in metres per second.
  float clearing = 0;  ///< The squared sine of the least angle from `towards` that misses the wall.
};

/// Aligned so that no two threads write to one cache line.
struct alignas(64) Worker {
  // Valid until the grid is next built.
  ClosePairs pairs;

  // For one step.
  base::Vector<Slot> crowded;
  base::Vector<Move> moves;  ///< In order of slot.
  base::Vector<BendsPassed> bends_passed;
  base::Vector<Slot> arrivals;  ///< Those that may have arrived.
  base::Vector<DeferredWork> deferred;
  base::Vector<HeldMove> held_moves;
  base::Vector<Slot> woken;
  base::Vector<Slot> overlapping;  ///< In order of slot. See `looks_for_heaps`.
  float fastest = 0;               ///< The highest squared speed in this step.
  std::uint32_t scans = 0;

  // Scan candidates of the body that is deciding, and of the next.
  std::array<GridResults, 2> candidates;

  // For one body.
  nav::MeshQuery mesh_query;
  GridResults found;
  base::Vector<Slot> in_range;
  base::Vector<std::uint32_t> gaps;  ///< The distance to each of `in_range`, as the bits of a float.
  base::Vector<std::pair<float, Slot>> ranked;
  base::Vector<HalfPlane> limits;
  base::Vector<nav::EdgeId> walls;
  base::Vector<WallAhead> walls_ahead;
  base::Vector<base::Segment> left_walls;
  base::Vector<base::Segment> right_walls;
  base::Vector<std::uint32_t> barriers;
};

}  // namespace npc::crowd
