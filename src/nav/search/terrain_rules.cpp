#include "nav/search/terrain_rules.hpp"

#include "nav/search/coarse_search.hpp"

namespace npc::nav {

TerrainTable terrain_table(const Mesh* mesh, std::span<const TerrainRule> rules) {
  if (mesh == nullptr || rules.empty()) return {};
  const std::vector<std::string>& kinds = mesh->layout->terrain_kinds;
  TerrainTable table{std::vector(kinds.size(), 1.0F), std::vector(kinds.size(), 1.0F)};
  for (const TerrainRule& rule : rules) {
    const auto kind = static_cast<std::size_t>(std::find(kinds.begin(), kinds.end(), rule.kind) - kinds.begin());
    if (kind == kinds.size()) continue;
    table.costs[kind] = rule.cost;
    if (rule.banned) table.costs[kind] = QueryFilter::banned;
    table.speeds[kind] = rule.speed;
  }
  table.has_bans = std::find(table.costs.begin(), table.costs.end(), QueryFilter::banned) != table.costs.end();
  for (std::vector<float>* column : {&table.costs, &table.speeds}) {
    if (std::count(column->begin(), column->end(), 1.0F) == std::ssize(*column)) *column = std::vector<float>();
  }
  return table;
}

}  // namespace npc::nav
