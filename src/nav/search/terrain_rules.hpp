// An agent's terrain rules, as tables indexed by one map's kinds of terrain.
#pragma once

#include "nav/mesh.hpp"

#include <npc/terrain.hpp>

#include <span>
#include <vector>

namespace npc::nav {

struct TerrainTable {
  std::vector<float> costs;   ///< As in `QueryFilter`: empty if the rules make no difference to planning here.
  std::vector<float> speeds;  ///< Empty if they make none to speed.
  bool has_bans = false;

  [[nodiscard]] bool matters() const { return !costs.empty() || !speeds.empty(); }
};

/// `mesh` may be null. Of two rules for one kind, the later counts.
TerrainTable terrain_table(const Mesh* mesh, std::span<const TerrainRule> rules);

}  // namespace npc::nav
