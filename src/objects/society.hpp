// What all of a world's agents share: its facts, its clock, and how its factions stand.
#pragma once

#include "base/heap.hpp"
#include "crowd/body.hpp"

#include <npc/clock.hpp>
#include <npc/factions.hpp>
#include <npc/facts.hpp>

namespace npc::objects {

/// A number that drifts costs nothing until it is read.
struct FactData {
  Fact fact;
  crowd::Step since = 0;  ///< When it had that value.
  std::string map{};      ///< In a realm, the map of a value that is a point.
};
/// Sorted by name.
using Facts = base::Vector<FactData>;

inline constexpr double seconds_in_hour = 3'600;
inline constexpr double seconds_in_day = 24 * seconds_in_hour;

struct ClockData {
  double seconds = 0;     ///< On the clock's face, since day 1 began,
  crowd::Step since = 0;  ///< in this step.
  double day_seconds = Clock{}.day_seconds;
  bool paused = false;
};

struct Society {
  Facts facts;
  ClockData clock;
  /// By the faction that comes first in alphabetical order, and then the other.
  base::SortedMap<std::string, base::SortedMap<std::string, Relation, std::less<>>, std::less<>> relations;
};

}  // namespace npc::objects
