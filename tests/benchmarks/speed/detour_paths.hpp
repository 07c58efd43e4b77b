#pragma once

#include <npc/map.hpp>

#include <DetourNavMeshQuery.h>

#include <memory>
#include <vector>

namespace npc::test {

/// Detour at its quickest: a cell for each tile, and paths for a point.
class DetourPaths {
 public:
  explicit DetourPaths(const TileMapDef& tiles);

  /// Whether the path reaches its goal.
  bool find(Vec2 from, Vec2 to);

 private:
  static constexpr int longest_path = 20'000;

  std::shared_ptr<dtNavMesh> mesh_;
  std::shared_ptr<dtNavMeshQuery> query_;
  std::vector<dtPolyRef> polygons_ = std::vector<dtPolyRef>(longest_path);
  std::vector<float> points_ = std::vector<float>(std::size_t{3} * longest_path);
};

}  // namespace npc::test
