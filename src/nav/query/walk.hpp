// The two ways to traverse the mesh: a raycast along a line, and a flood fill from a place.
#pragma once

#include "base/axes.hpp"
#include "base/heap.hpp"
#include "base/hints.hpp"
#include "nav/mesh.hpp"

#include <span>

namespace npc::nav {

using base::Location;

/// The side on which a ray passes a vertex that lies exactly on it.
enum class VertexSide : std::uint8_t { Left, Right };

/// Follows a straight line, calling `may_cross` with the near half of each edge. Returns the triangle at the end of the
/// line, or `none` if it was stopped.
template <class MayCross>
TriangleId raycast(const Mesh& mesh, Place from, Vec to, VertexSide vertex_side, MayCross may_cross) {
  const Vec start = snapped(from.position);
  to = snapped(to);
  const auto is_left = [&](Vec vertex) {
    const double side = cross(to - start, vertex - start);
    return side > 0 || (side == 0 && vertex_side == VertexSide::Right);
  };
  // If the start is not in its triangle, the walk can loop. Brent's cycle detection finds that: it notes the triangle
  // each time the count of those crossed doubles, and meeting it again ends the walk.
  TriangleId noted = none;
  for (TriangleId triangle = from.triangle, crossed = 0;; ++crossed) {
    if (triangle == noted) return none;
    if ((crossed & (crossed - 1)) == 0) noted = triangle;
    EdgeId exit = none;
    EdgeId followed = none;
    bool has_arrived = true;
    for (std::uint32_t side = 0; side < 3; ++side) {
      const EdgeId edge = edge_of(triangle, side);
      const Segment portal = mesh.segment(edge);
      const double inside = cross(portal.to - portal.from, to - portal.from);
      if (inside == 0) followed = edge;
      if (inside >= 0) continue;
      has_arrived = false;
      if (!is_left(portal.from) && is_left(portal.to)) {
        exit = edge;
        break;
      }
      // A line that starts on a vertex may leave by another triangle, so turn round the vertex.
      if (cross(portal.to - portal.from, start - portal.from) == 0) exit = edge;
    }
    if (has_arrived) return triangle;
    // The line starts on an edge and runs along it, and `vertex_side` puts it on the edge's other side.
    if (exit == none) exit = followed;
    if (exit == none) return triangle;
    if (!may_cross(exit)) return none;
    triangle = triangle_of(mesh.twin(exit));
  }
}

/// On a surface, floor that is near on the ground may be a whole turn of a stair away. Crossing only those edges that
/// lead away from a line keeps a flood on the line's own floor.
inline bool leads_away(const Mesh& mesh, EdgeId edge, Segment line) {
  if (!mesh.is_surface) return true;
  const Segment portal = mesh.segment(edge);
  const Vec along = portal.to - portal.from;
  return cross(along, snapped(line.from) - portal.from) >= 0 || cross(along, snapped(line.to) - portal.from) >= 0;
}

/// A breadth-first flood fill over triangles.
class FloodFill {
 public:
  /// Visits the walls of each triangle reached and its sides that lead to new ones, and crosses those of the latter
  /// for which `visit` returns true.
  template <class Visit>
  void spread(const Mesh& mesh, TriangleId start, Visit visit) {
    begin(mesh, start);
    for (std::size_t head = 0; head < reached_.size(); ++head) {
      for (std::uint32_t side = 0; side < 3; ++side) {
        const EdgeId edge = edge_of(reached_[head], side);
        const EdgeId twin = mesh.twin(edge);
        if (!mesh.is_wall(edge) && has_reached(triangle_of(twin))) continue;
        if (!visit(edge) || mesh.is_wall(edge)) continue;
        is_reached_[triangle_of(twin)] = Mark::Reached;
        reached_.push_back(triangle_of(twin));
        base::prefetch(&mesh.triangles[triangle_of(twin)]);
      }
    }
    work_ += reached_.size();
  }

  /// The same without unpredictable branches. `visit` takes a triangle and returns a bit for each side to cross, none
  /// of which may be a wall. Two starts let the processor overlap their cache misses.
  template <class Visit>
  void spread_by_sides(const Mesh& mesh, TriangleId start, TriangleId other_start, Visit visit) {
    begin(mesh, start);
    if (std::exchange(is_reached_[other_start], Mark::Reached) == Mark::Clear) reached_.push_back(other_start);
    std::size_t count = reached_.size();
    for (std::size_t head = 0; head < count; ++head) {
      if (reached_.size() < count + 3) reached_.resize(2 * count + 32);
      const TriangleId triangle = reached_[head];
      const std::uint32_t sides = visit(triangle);
      for (std::uint32_t side = 0; side < 3; ++side) {
        const TriangleId crosses = 0U - (sides >> side & 1U);
        const TriangleId next = (triangle_of(mesh.twin(edge_of(triangle, side))) & crosses) | (triangle & ~crosses);
        reached_[count] = next;
        count += std::exchange(is_reached_[next], Mark::Reached) == Mark::Reached ? 0U : 1U;
      }
    }
    reached_.resize(count);
    work_ += count;
  }

  /// Visits the walls that come within `reach` of a place, on its own side of them. On a surface, those that are
  /// hidden behind a corner may be left out.
  template <class Visit>
  void for_each_wall_near(const Mesh& mesh, Place place, double reach, Visit visit) {
    spread(mesh, place.triangle, [&](EdgeId edge) {
      const bool is_near = distance_squared(mesh.segment(edge), place.position) < reach * reach;
      if (is_near && mesh.is_wall(edge)) visit(edge);
      return is_near && leads_away(mesh, edge, {place.position, place.position});
    });
  }

  /// Visits the walls that come within `reach` of a line that starts on the floor.
  template <class Visit>
  void for_each_wall_along(const Mesh& mesh, Place from, Vec to, double reach, Visit visit) {
    spread(mesh, from.triangle, [&](EdgeId edge) {
      const bool is_near = closer_than(mesh.segment(edge), {from.position, to}, reach);
      if (is_near && mesh.is_wall(edge)) visit(edge);
      return is_near && leads_away(mesh, edge, {from.position, to});
    });
  }

  [[nodiscard]] std::span<const TriangleId> reached() const { return reached_; }
  [[nodiscard]] bool has_reached(TriangleId triangle) const { return is_reached_[triangle] == Mark::Reached; }
  /// The total number of triangles visited.
  [[nodiscard]] std::uint64_t work() const { return work_; }

 private:
  /// Not `uint8_t`, because the compiler must assume that a store to one of those aliases everything.
  enum class Mark : bool { Clear, Reached };

  void begin(const Mesh& mesh, TriangleId start) {
    for (const TriangleId triangle : reached_) is_reached_[triangle] = Mark::Clear;
    is_reached_.resize(mesh.triangles.size());
    reached_.clear();
    reached_.push_back(start);
    is_reached_[start] = Mark::Reached;
  }

  base::Vector<TriangleId> reached_;
  base::Vector<Mark> is_reached_;
  std::uint64_t work_ = 0;
};

}  // namespace npc::nav
