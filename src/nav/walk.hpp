// Getting about in the mesh: following a line, and spreading out from a place.
#pragma once

#include "base/axes.hpp"
#include "base/heap.hpp"
#include "base/prefetch.hpp"
#include "nav/mesh.hpp"

#include <span>

namespace npc::nav {

using base::Spot;

/// Which side of a line counts as passed when the line runs exactly through a vertex.
enum class Lean : std::uint8_t { Left, Right };

/// Follows a straight line, asking `may_cross` of each edge from its near side. The triangle at the end of the line,
/// or `none` if it was stopped.
template <class MayCross>
TriangleId trace(const Mesh& mesh, Place from, Vec to, Lean lean, MayCross may_cross) {
  const Vec start = snapped(from.position);
  to = snapped(to);
  const auto is_left = [&](Vec vertex) {
    const double side = cross(to - start, vertex - start);
    return side > 0 || (side == 0 && lean == Lean::Right);
  };
  // A start that is not in its triangle can lead round in a ring. Brent's method finds that: each time the number of
  // triangles crossed doubles, the present one is noted, and meeting it again ends the walk.
  TriangleId noted = none;
  for (TriangleId triangle = from.triangle, crossed = 0;; ++crossed) {
    if (triangle == noted) return none;
    if ((crossed & (crossed - 1)) == 0) noted = triangle;
    EdgeId exit = none;
    EdgeId followed = none;
    bool has_arrived = true;
    for (std::uint32_t side = 0; side < 3; ++side) {
      const EdgeId edge = edge_of(triangle, side);
      const Segment rim = mesh.segment(edge);
      const double inside = cross(rim.to - rim.from, to - rim.from);
      if (inside == 0) followed = edge;
      if (inside >= 0) continue;
      has_arrived = false;
      if (!is_left(rim.from) && is_left(rim.to)) {
        exit = edge;
        break;
      }
      // A line that starts on a vertex may leave by another triangle, so turn round the vertex.
      if (cross(rim.to - rim.from, start - rim.from) == 0) exit = edge;
    }
    if (has_arrived) return triangle;
    // The line starts on an edge and runs along it, leaning to its other side.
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
  const Segment rim = mesh.segment(edge);
  const Vec along = rim.to - rim.from;
  return cross(along, snapped(line.from) - rim.from) >= 0 || cross(along, snapped(line.to) - rim.from) >= 0;
}

/// Spreads over triangles. It keeps its memory between uses.
class Flood {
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

  /// The same with no branch that depends on the ground. `visit` is given each triangle, and returns a bit for each
  /// side to cross, which must not be a wall. With two starts, one triangle need not wait for the one before.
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
  /// Triangles visited, ever.
  [[nodiscard]] std::uint64_t work() const { return work_; }

 private:
  /// Not a plain byte, a store to which might change anything as far as the compiler knows.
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
