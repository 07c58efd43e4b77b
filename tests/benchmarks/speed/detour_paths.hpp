#pragma once

#include <npc/npc.hpp>

#include <DetourNavMeshQuery.h>

#include <memory>
#include <span>
#include <vector>

namespace npc::test {

/// Detour at its quickest: a cell for each tile, and paths for a point.
class DetourPaths {
 public:
  /// `rules` has one for each of the map's kinds of terrain, in their order. Links are two-way.
  explicit DetourPaths(const TileMapDef& tiles, std::span<const TerrainRule> rules = {},
                       std::span<const LinkDef> links = {});

  /// Whether the path reaches its goal.
  bool find(Vec2 from, Vec2 to);
  /// Of the latest path, with z up.
  [[nodiscard]] std::vector<Vec3> points() const;

 private:
  static constexpr int longest_path = 20'000;

  std::shared_ptr<dtNavMesh> mesh_;
  std::shared_ptr<dtNavMeshQuery> query_;
  dtQueryFilter filter_;
  int turns_ = 0;
  std::vector<dtPolyRef> polygons_ = std::vector<dtPolyRef>(longest_path);
  std::vector<float> points_ = std::vector<float>(std::size_t{3} * longest_path);
};

}  // namespace npc::test
