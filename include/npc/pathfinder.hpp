// Paths without a World. Agents plan their own, so most games never need this.
#pragma once

#include <npc/export.hpp>
#include <npc/geometry.hpp>
#include <npc/map.hpp>
#include <npc/result.hpp>

#include <memory>
#include <vector>

namespace npc {

struct Path {
  std::vector<Vec3> points{};  ///< From the start to the end, both included. Curves are short straight pieces.
  float length = 0;            ///< Metres across the ground.
  bool reaches_goal = false;   ///< If not, the path ends as near to the goal as the body can get.
};

/// Holds the working memory of searches, so keep it between calls. One for each thread.
class NPC_API Pathfinder {
 public:
  explicit Pathfinder(Map map);
  ~Pathfinder();
  Pathfinder(Pathfinder&& other) noexcept;
  Pathfinder& operator=(Pathfinder&& other) noexcept;
  Pathfinder(const Pathfinder&) = delete;
  Pathfinder& operator=(const Pathfinder&) = delete;

  /// An any-angle path that keeps `radius` from every wall. An end that is a little inside a wall moves to the
  /// nearest place that fits; a start far from any floor is an error.
  [[nodiscard]] Result<Path> find(Point from, Point to, float radius = 0.35F,
                                  const std::vector<TerrainRule>& terrain = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace npc
