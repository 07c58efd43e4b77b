// Named kinds of ground, such as road, mud and water, and what they mean to an agent.
#pragma once

#include <npc/geometry.hpp>
#include <npc/limits.hpp>

#include <string>

namespace npc {

/// Marks the floor within a polygon. Where patches overlap, the later wins.
struct TerrainPatch {
  std::string kind{};
  Polygon area{};
  float bottom = -limits::coordinate;  ///< Metres. Floors below this height are left as they are.
  float top = limits::coordinate;      ///< Metres. So are floors above this.
};

/// Ground that no rule names has a cost and a speed of 1. A kind that the map lacks does no harm.
struct TerrainRule {
  std::string kind{};
  float cost = 1;       ///< What a metre of it counts for in planning: 0.5 for a road, 5 for mud. 0.01 to 100.
  float speed = 1;      ///< Multiplies the pace on it: 0.05 to 10. It has no part in planning.
  bool banned = false;  ///< The agent's centre keeps off it. One that is put there can walk out.

  bool operator==(const TerrainRule&) const = default;
};

}  // namespace npc
