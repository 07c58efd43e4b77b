// Where a count of agents start.
#pragma once

#include "io/scene/reader.hpp"
#include "io/scene/region.hpp"

#include <npc/world.hpp>

#include <cstdint>
#include <vector>

namespace npc::io {

struct ScatterRequest {
  Region region{};  ///< Round a mere point, they spread as far as they need to.
  int count = 1;
  float radius = 0;  ///< Metres, of each body.
  std::uint64_t seed = 0;
  Origin origin{};
  std::vector<TerrainRule> terrain{};  ///< They keep off what these ban.
};

/// Random places on the floor, apart from each other while there is room. Empty if it has reported an error.
std::vector<Point> scatter(Reader& reader, const World& world, const ScatterRequest& request);

}  // namespace npc::io
