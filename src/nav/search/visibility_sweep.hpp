// Finds all the corners that one point sees, by triangular expansion: cones spread from triangle to triangle.
#pragma once

#include "base/heap.hpp"
#include "nav/mesh.hpp"

#include <span>

namespace npc::nav {

/// Whether a line along `heading` can go on or bend with a wall along `wall` on its left (`side` 1) or right (-1).
inline bool can_wrap(Vec heading, Vec wall, int side) {
  const double turn = cross(heading, wall) * side;
  return turn > 0 || (turn == 0 && dot(heading, wall) > 0);
}

/// Whether a taut line that has the corner on this side can leave it in this direction.
inline bool can_leave(const Corner& corner, int side, Vec direction) {
  const Vec position = corner.position;
  const Vec come_along = side > 0 ? corner.first : corner.last;
  const Vec wrapped = side > 0 ? corner.last : corner.first;
  return cross(position - come_along, direction) * side >= 0 && cross(direction, wrapped - position) * side >= 0;
}

class VisibilitySweep {
 public:
  struct VisibleCorner {
    EdgeId spoke = none;  ///< Leaves the corner, in the triangle that it is seen through.
    float narrowest = 0;  ///< Of the bottlenecks on the way there.
  };
  /// What the eye sees between two rays, about to cross an edge. The rays are indices for `ray`.
  struct Cone {
    std::uint32_t right = 0;
    std::uint32_t left = 0;
    EdgeId entering = none;
    float narrowest = 0;
  };

  /// See `Triangle::dead_ends`.
  enum class DeadEnds : bool { Skip, Enter };

  /// `eye` is on the lattice, and in each of `triangles`. False if it gave up after crossing about `most` triangles.
  bool run(const Mesh& mesh, Vec eye, std::span<const TriangleId> triangles, float width, std::size_t most,
           DeadEnds dead_ends = DeadEnds::Skip);

  /// A corner may be listed twice.
  [[nodiscard]] std::span<const VisibleCorner> seen() const { return std::span(seen_).first(seen_count_); }
  [[nodiscard]] std::span<const Cone> cones() const { return std::span(cones_).first(cone_count_); }
  [[nodiscard]] Vec ray(std::uint32_t index) const { return rays_[index]; }
  /// The total number of triangles crossed.
  [[nodiscard]] std::uint64_t crossed() const { return crossed_; }

 private:
  void make_room(std::size_t entries);

  // These only grow, and all have the same size.
  base::Vector<Cone> cones_;
  base::Vector<Vec> rays_;
  base::Vector<VisibleCorner> seen_;
  std::size_t cone_count_ = 0;
  std::size_t seen_count_ = 0;
  std::uint64_t crossed_ = 0;
};

}  // namespace npc::nav
