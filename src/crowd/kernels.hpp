// The crowd's vector code. The files in kernels/ are compiled once for each instruction set, and a world calls one
// copy through this table. Each lane is a body, a neighbour or a velocity by itself, and nothing is summed across
// lanes, so the width of the vectors never shows in a result.
#pragma once

#include "base/instruction_set.hpp"
#include "crowd/body.hpp"

#include <span>

namespace npc::crowd {

struct Crowd;
struct Dilemma;
struct Choice;
struct Found;
struct Glance;
struct Outlook;
struct Sight;
struct WallsInView;
struct Worker;

/// Lanes in the widest vector. An array that a kernel reads or writes has this many to spare.
inline constexpr std::uint32_t widest = 8;

struct Kernels {
  /// Lists in `Worker::pairs` those that start at these entries of the grid. False if there are too many.
  bool (*list_pairs)(const Crowd& crowd, Worker& worker, std::uint32_t first, std::uint32_t end);
  /// Lists in `Worker::crowded` both bodies of each pair that could touch in this step.
  void (*test_pairs)(const Crowd& crowd, Worker& worker);
  /// Appends all but one of those that may be within `reach` of a point.
  void (*list_near)(const Crowd& crowd, Found& found, PackedVec point, float reach, Slot but);
  /// Puts the nearest that really are in sight into `Sight::slots`.
  void (*pick_nearest)(const Crowd& crowd, Worker& worker, const Glance& glance, Sight& sight);
  /// Fills in the rest of the sight.
  void (*observe)(const Crowd& crowd, Slot slot, const WallsInView& walls, Sight& sight);
  /// `remaining` is the metres before the body stops.
  void (*assess)(const Crowd& crowd, Slot slot, const Sight& sight, PackedVec wanted, float remaining,
                 Outlook& outlook);
  Choice (*choose)(const Sight& sight, const Outlook& outlook, const Dilemma& dilemma);
  /// Moves bodies that coast by one step, and returns the square of the highest speed. It reads `widest` slots past
  /// the last, which have to repeat that.
  float (*coast)(Crowd& crowd, std::span<const Slot> slots);
};

const Kernels& kernels_for(base::InstructionSet set);

}  // namespace npc::crowd
