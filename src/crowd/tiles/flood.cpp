#include "crowd/tiles/flood.hpp"

namespace npc::crowd {

std::uint32_t& TileFlood::entry_for(nav::Tile tile) {
  const std::size_t mask = table_.size() - 1;
  std::size_t at =
      (static_cast<std::uint32_t>(tile.x) * 0x9e3779b1U + static_cast<std::uint32_t>(tile.y) * 0x85ebca77U) >> 8U;
  while (table_[at & mask] != nav::none && nodes_[table_[at & mask]].tile != tile) ++at;
  return table_[at & mask];
}

void TileFlood::begin() {
  constexpr std::size_t least_entries = 256;
  table_.assign(least_entries, nav::none);
  nodes_.clear();
}

void TileFlood::reach(const Node& node) {
  if (2 * nodes_.size() >= table_.size()) {
    table_.assign(4 * table_.size(), nav::none);
    for (std::uint32_t index = 0; index < nodes_.size(); ++index) entry_for(nodes_[index].tile) = index;
  }
  std::uint32_t& entry = entry_for(node.tile);
  if (entry != nav::none) return;
  entry = static_cast<std::uint32_t>(nodes_.size());
  nodes_.push_back(node);
}

void TileFlood::trace(std::uint32_t index, base::Vector<nav::Tile>& path) const {
  path.resize(std::size_t{nodes_[index].steps} + 1);
  for (; index != nav::none; index = nodes_[index].parent) path[nodes_[index].steps] = nodes_[index].tile;
}

}  // namespace npc::crowd
