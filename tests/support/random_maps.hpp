// Seeded maps of many kinds for property tests, each with its oracle.
#pragma once

#include "base/random.hpp"
#include "support/map_oracle.hpp"

#include <functional>

namespace npc::test {

struct RandomMap {
  Map map;
  MapOracle as_drawn;
  /// The same, unless the drawing has detail under 2 mm. Then it is of the ground as the map rounded it.
  MapOracle oracle;
  base::Random random;
  double unit = 1;  ///< Metres: the size of a tile, or of a small shape.
  bool is_tiled = false;

  /// In or a little outside the map's bounds.
  Vec2 any_point();
  /// Often hard against a wall or a corner for a body of this radius, or exactly on one.
  Vec2 awkward_point(double radius);
  /// Often exactly half the width of a gap between tiles.
  float any_radius();
};

/// Runs a check on this many maps and a few rare ones, and names the seed of any that fails. See `seeds_to_try`.
void for_random_maps(std::uint64_t count, const std::function<void(RandomMap&)>& check);

}  // namespace npc::test
