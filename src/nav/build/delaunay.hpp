// A constrained Delaunay triangulation of one square, by edge flips (Lawson for points, Sloan for constraints).
#pragma once

#include "nav/build/build_budget.hpp"
#include "nav/build/outlines.hpp"
#include "nav/half_edge.hpp"

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

namespace npc::nav {

class Delaunay {
 public:
  /// A constraint that runs along a half-edge, in its direction or against it.
  struct Mark {
    EdgeId edge = none;
    std::uint32_t owner = 0;
    bool reversed = false;
  };

  explicit Delaunay(BuildBudget& budget) : budget_(budget) {}

  /// The constraints must not cross. The result depends on the input alone, never on an earlier build.
  /// False if the budget is used up first.
  [[nodiscard]] bool build(LatticePoint low, LatticePoint high, std::span<const Constraint> constraints,
                           std::span<const LatticePoint> points);

  [[nodiscard]] std::uint32_t triangle_count() const { return triangle_of(static_cast<EdgeId>(edges_.size())); }
  [[nodiscard]] LatticePoint start(EdgeId edge) const { return points_[edges_[edge].start]; }
  [[nodiscard]] EdgeId twin(EdgeId edge) const { return edges_[edge].twin; }
  /// The constraints along a half-edge. Both halves of a constrained edge have them.
  [[nodiscard]] std::span<const Mark> marks(EdgeId edge) const {
    return std::span(marks_).subspan(first_mark_[edge], first_mark_[edge + 1] - first_mark_[edge]);
  }

 private:
  using Vertex = std::uint32_t;
  struct HalfEdge {
    Vertex start = none;
    EdgeId twin = none;
    bool fixed = false;
  };
  struct FixedEdge {
    Vertex from = none;
    Vertex to = none;
    std::uint32_t owner = 0;
  };

  [[nodiscard]] Vertex vertex_at(LatticePoint p) const;
  [[nodiscard]] Vertex end_vertex(EdgeId edge) const { return edges_[next(edge)].start; }
  [[nodiscard]] LatticePoint apex(EdgeId edge) const { return start(previous(edge)); }
  template <class Wanted>
  EdgeId find_leaving(Vertex from, Wanted wanted) const;
  /// Either half of the edge between two vertices.
  [[nodiscard]] EdgeId edge_between(Vertex a, Vertex b) const;

  TriangleId new_triangle();
  void set(EdgeId edge, HalfEdge value);
  void flip(EdgeId edge);
  void restore_delaunay();
  void insert_all_points();
  void insert(Vertex vertex, TriangleId near);
  void split_triangle(TriangleId triangle, Vertex vertex);
  void split_edge(EdgeId edge, Vertex vertex);
  EdgeId split_half(EdgeId edge, Vertex vertex);
  Vertex connect_towards(Vertex from, Vertex to);
  void flip_away_crossings(Vertex from, Vertex to);
  void collect_marks();

  BuildBudget& budget_;
  std::vector<LatticePoint> points_;  // sorted
  std::vector<EdgeId> leaving_;       // some half-edge that starts at each vertex
  std::vector<HalfEdge> edges_;
  std::vector<EdgeId> suspect_;  // edges that may no longer be Delaunay
  std::vector<std::pair<Vertex, Vertex>> crossing_;
  std::vector<FixedEdge> fixed_edges_;
  std::vector<Mark> marks_;
  std::vector<std::uint32_t> first_mark_;
};

// Snap rounding (Hobby, "Practical segment intersection with finite precision output").

/// Puts points that lie about a line in the order in which it passes them.
void sort_along(LatticePoint from, LatticePoint to, std::vector<LatticePoint>& points);

/// Splits constraints so that they meet only at lattice points. None moves by as much as one lattice step.
/// False, with the constraints unchanged, if that takes more than `most_points` ends and crossings, or too much budget.
[[nodiscard]] bool snap_round(std::vector<Constraint>& constraints, std::size_t most_points, BuildBudget& budget);

}  // namespace npc::nav
