// The crowd's SIMD code. The other headers here are compiled once for each instruction set, and a world calls one copy
// through this table. Each lane holds one body, neighbour or velocity, and nothing is summed across lanes, so every
// width gives the same bits.
#pragma once

#include "base/instruction_set.hpp"
#include "crowd/body.hpp"

#include <span>

namespace npc::crowd {

struct Crowd;
struct SamplingQuery;
struct BestSample;
struct GridResults;
struct ScanCandidates;
struct VelocityObstacles;
struct NeighbourSet;
struct LocalWalls;
struct Worker;

/// Lanes in the widest vector. An array that a kernel reads or writes has this many to spare.
inline constexpr std::uint32_t max_lanes = 8;

struct Kernels {
  /// Lists in `Worker::pairs` the close pairs whose first body is among these grid entries. False if there are too
  /// many.
  bool (*list_pairs)(const Crowd& crowd, Worker& worker, std::uint32_t first, std::uint32_t end);
  /// Lists in `Worker::crowded` both bodies of each pair that could touch in this step.
  void (*test_pairs)(const Crowd& crowd, Worker& worker);
  /// Appends the bodies that may be within `reach` of a point, but for the slot `except`.
  void (*list_near)(const Crowd& crowd, GridResults& found, PackedVec point, float reach, Slot except);
  /// Puts the nearest candidates that are really in the scan area into `NeighbourSet::slots`.
  void (*pick_nearest)(const Crowd& crowd, Worker& worker, const ScanCandidates& candidates, NeighbourSet& nearby);
  /// Fills in the rest of the `NeighbourSet`: the neighbours' state, and who goes first.
  void (*observe)(const Crowd& crowd, Slot slot, const LocalWalls& walls, NeighbourSet& nearby);
  /// Builds the velocity obstacles. `remaining` is the metres before the body stops.
  void (*assess)(const Crowd& crowd, Slot slot, const NeighbourSet& nearby, PackedVec preferred, float remaining,
                 VelocityObstacles& obstacles);
  BestSample (*choose)(const NeighbourSet& nearby, const VelocityObstacles& obstacles, const SamplingQuery& query);
  /// Moves bodies that coast by one step, and returns the square of the highest speed. It reads `max_lanes` slots past
  /// the last, which have to repeat that.
  float (*coast)(Crowd& crowd, std::span<const Slot> slots);
};

const Kernels& kernels_for(base::InstructionSet set);

}  // namespace npc::crowd
