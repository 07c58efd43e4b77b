// Knots: a few bodies that local rules cannot get past each other, as in a dead end one body wide.
//
//     #########          b has to come out and stand at c, and a has to wait at d meanwhile,
//     ###c#####          before a can get to the end.
//     #d...a.b#
//     #########
//
// A body whose trip gains no ground is watched (watch.cpp). If that lasts, a roadmap is laid round it (roadmap.hpp), a
// search moves the bodies on that one at a time (push_search.hpp, plan.hpp), and they walk the result together, keeping
// only the order in which they use each place (following.hpp). A member keeps its drive and its trip meanwhile, so its
// order knows nothing of all this.
#pragma once

#include "base/heap.hpp"
#include "crowd/body.hpp"

namespace npc::crowd {

struct Crowd;

/// Each level of roadmap is wider or finer than the one before, and costs more.
inline constexpr std::uint8_t roadmap_levels = 3;

/// A body that has been held up, until it is well on its way again.
struct KnotWatch {
  PackedVec goal;
  PackedVec place;            ///< Where it was at its latest gain.
  float least_remaining = 0;  ///< Metres of route that it had left then. A new route does not reset it.
  float seconds = 0;          ///< Since then.
  Step since = 0;             ///< Of two knots that meet, the one with the older watch goes first.
  Step next_look = 0;
  Step next_search = 0;     ///< While it is `Stuck`: when to search again even if nobody near it has moved.
  std::uint64_t scene = 0;  ///< While it is `Stuck`: a hash of where those were at the latest search.
  std::uint8_t gains = 0;   ///< In a row.
  std::uint8_t level = 0;   ///< Of the roadmap to try next.
  std::uint8_t dropped_plans = 0;
  std::uint8_t failures = 0;  ///< Searches in a row that found no solution.
};

/// The end of one short straight move.
struct PlanPoint {
  Vec position;
  float height = 0;
  std::uint32_t leg = 0;  ///< Of two moves that come too near each other, that of the earlier leg is made first.
  bool is_goal = false;   ///< The body lands on it exactly.
};

/// One body's part in a plan.
struct KnotMember {
  std::uint64_t knot = 0;          ///< The same for all who share the plan.
  Step since = 0;                  ///< As in the watch that led to the plan.
  base::Vector<PlanPoint> points;  ///< The first is where it stood.
  std::uint32_t next = 1;          ///< The point that it makes for.
  std::uint32_t cleared = 1;       ///< The first point that it may not go to yet.
  Slot awaited = none;             ///< Who has to move before it may.
  PackedVec goal;                  ///< Of its trip, when the plan was made.
  float stalled_seconds = 0;       ///< For which it has been free to move, and has not.
  bool had_trip = false;
  bool is_seed = false;       ///< The plan was made for it.
  bool is_served = false;     ///< Its last leg takes it where it wants to be.
  bool walks_on = false;      ///< Its route goes on from its last point.
  bool may_go_early = false;  ///< Nobody is kept standing aside just until it has passed.

  [[nodiscard]] bool has_finished() const { return next >= points.size(); }
  [[nodiscard]] bool is_on_last_leg() const { return has_finished() || points[next].leg == points.back().leg; }
};

struct Knots {
  base::SortedMap<Slot, KnotWatch> watches;
  base::SortedMap<Slot, KnotMember> members;
};

/// Advances the plans that are under way, and makes at most one more. Call before the bodies decide.
void untie_knots(Crowd& crowd);

}  // namespace npc::crowd
