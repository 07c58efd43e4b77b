// Finds the bottlenecks of a floor: the saddles of the distance to the walls.
//
// A bottleneck joins two wall points, and the circle that has it as a diameter holds no other wall. These are the
// Gabriel edges of the walls. Within a region that bottlenecks enclose, the distance to the walls has one peak, so a
// body that fits at two places in a region can always get from one to the other. Only the bottlenecks can stop it.
#pragma once

#include "nav/build/build_budget.hpp"
#include "nav/query/walk.hpp"

#include <vector>

namespace npc::nav {

/// One chunk's share of a bottleneck: a stretch of its line, or its foot, the vertex where it ends on a wall.
struct BottleneckPart {
  ChunkId chunk = 0;
  bool is_foot = false;
  LatticePoint from;  ///< The ends of the stretch, or of the wall.
  LatticePoint to;
  Bottleneck bottleneck;
  std::uint32_t id = none;
  EdgeId found_from = none;  ///< The wall that leaves its corner, counted from its own chunk's first edge.

  [[nodiscard]] auto order() const { return std::tuple(chunk, is_foot, from, to, bottleneck.order()); }
};

/// Marks the corners of a chunk that are on walls, which speeds up the finder.
void mark_wall_corners(Mesh& mesh, ChunkId id);

class BottleneckFinder {
 public:
  BottleneckFinder(const Mesh& mesh, BuildBudget& budget) : mesh_(mesh), budget_(budget) {}

  /// Adds the bottlenecks from the corner at which wall `leaving` starts, up to the diameter of the widest body.
  /// Returns a box that meets every chunk that the answer depends on.
  Box add_bottlenecks_from(EdgeId leaving, std::vector<BottleneckPart>& parts);

 private:
  struct Cone {
    EdgeId through = none;  // from the near side
    Vec right;
    Vec left;
    double reach = 0;  // no bottleneck within the view is longer

    void shorten_for(Vec point);
  };

  void find_visible_walls(EdgeId leaving);
  [[nodiscard]] bool circle_is_empty(EdgeId leaving, Vec foot, double width);
  void add_parts(EdgeId leaving, EdgeId wall, const Bottleneck& bottleneck, std::vector<BottleneckPart>& parts) const;

  const Mesh& mesh_;
  BuildBudget& budget_;
  Box seen_;
  std::vector<Cone> cones_;
  std::vector<EdgeId> visible_;
  std::vector<Vec> feet_;
  FloodFill flood_;
};

}  // namespace npc::nav
