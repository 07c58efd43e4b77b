// Converts between the game's vectors and the simulation's ground position and height.
#pragma once

#include "base/vec.hpp"

#include <npc/geometry.hpp>

#include <optional>

namespace npc::base {

/// A position that the game named. It has not been looked up on the map yet.
struct Location {
  Vec ground;
  std::optional<float> height;
};

inline Location location_of(const Point& point, Up up) {
  if (!point.has_height) return {{point.x, point.y}, std::nullopt};
  if (up == Up::Y) return {{point.x, point.z}, point.y};
  return {{point.x, point.y}, point.z};
}

inline Vec3 game_vector(PackedVec ground, float height, Up up) {
  return up == Up::Y ? Vec3{ground.x, height, ground.y} : Vec3{ground.x, ground.y, height};
}

}  // namespace npc::base
