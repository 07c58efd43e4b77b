// The working memory of one task. A step is cut into runs of slots, and each run has a worker to itself.
#pragma once

#include "base/heap.hpp"
#include "crowd/body.hpp"
#include "crowd/half_planes.hpp"
#include "nav/fit.hpp"

#include <utility>

namespace npc::crowd {

/// What is left over from a body's decision for when all have moved, because it touches more than the body itself.
struct Aftermath {
  Slot slot = 0;
  Slot presser = none;         ///< As in `Pressure`.
  Drive drive = Drive::Stand;  ///< If that has changed by then, the rest is out of date.
  bool needs_review = false;
  bool saw_one_who_stays = false;  ///< One that will not make room, or has settled at the body's goal.
  bool is_off_route = false;
};

/// What a body will show the others once all have decided. Its velocity is its `wish`.
struct Move {
  PackedVec intent;
  PackedVec heading;
  float remaining = 0;
};

struct BendsPassed {
  Slot slot = 0;
  std::uint32_t count = 0;
};

/// Bodies that were within `NeighbourGrid::pairing_gap` of each other when the grid was built.
struct Pairs {
  base::Vector<Slot> ones;
  base::Vector<Slot> others;
  std::uint32_t count = 0;
  bool is_whole = false;  ///< Otherwise there were too many to list.
};

/// What queries of the grid have found. The list is longer than that, so that whole vectors can be written to it.
struct Found {
  base::Vector<Slot> slots;
  std::uint32_t count = 0;
};

/// A wall that a dodge could run into.
struct WallAhead {
  PackedVec towards;   ///< A unit vector.
  float allowed = 0;   ///< Metres per second in that direction.
  float clearing = 0;  ///< The squared sine of the angle off it at which a velocity misses the wall.
};

/// Aligned so that no two threads write to one cache line.
struct alignas(64) Worker {
  // For the steps until the grid is next built.
  Pairs pairs;

  // For one step.
  base::Vector<Slot> crowded;
  base::Vector<Move> moves;  ///< In order of slot.
  base::Vector<BendsPassed> bends_passed;
  base::Vector<Slot> arrivals;  ///< Those that may have arrived.
  base::Vector<Aftermath> aftermaths;
  base::Vector<Slot> woken;
  float fastest = 0;  ///< The square of a speed.
  std::uint32_t looks = 0;

  // For the body that is deciding, and the next.
  std::array<Found, 2> glimpsed;

  // For one body.
  nav::Fitter fitter;
  Found found;
  base::Vector<Slot> in_sight;
  base::Vector<std::uint32_t> gaps;  ///< The bits of a float for each of those.
  base::Vector<std::pair<float, Slot>> ranked;
  base::Vector<HalfPlane> limits;
  base::Vector<nav::EdgeId> walls;
  base::Vector<WallAhead> walls_ahead;
  base::Vector<std::uint32_t> barriers;
};

}  // namespace npc::crowd
