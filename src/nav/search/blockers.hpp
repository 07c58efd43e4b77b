// Things outside the mesh that one search must avoid: discs, such as bodies that will not move, and closed doors.
#pragma once

#include "base/heap.hpp"
#include "nav/query/mesh_query.hpp"

#include <span>

namespace npc::nav {

struct Disc {
  Place place;
  double radius = 0;
};

/// A line on the floor at one height, that may be neither crossed nor turned on.
struct ClosedLine {
  Segment line;
  float height = 0;
};

class Blockers {
 public:
  /// For a body of this radius, on a trip between these two points.
  void prepare(const Mesh& mesh, std::span<const Disc> discs, double radius, Segment trip, MeshQuery& query);

  /// Call after `prepare`.
  void add_closed_lines(std::span<const ClosedLine> lines) { closed_.assign(lines.begin(), lines.end()); }

  /// Points on a ring round each disc, at which a path may turn. Only those where the body fits are listed.
  [[nodiscard]] std::span<const Place> way_points() const { return way_points_; }
  /// Whether a disc or a closed line blocks the segment between a place and a point.
  [[nodiscard]] bool blocks(Place place, Vec other_end) const;
  /// The same for the closed lines alone.
  [[nodiscard]] bool closes(Place place, Vec other_end) const;
  [[nodiscard]] std::size_t size() const { return keep_out_.size() + barriers_.size(); }

 private:
  [[nodiscard]] bool passes_at(Place place, Vec other_end, Vec near, float height) const;
  void add_ring(const Mesh& mesh, const Disc& disc, double radius, MeshQuery& query);

  const Mesh* mesh_ = nullptr;
  base::Vector<Disc> keep_out_;        // the discs, grown by the body's radius
  base::Vector<ClosedLine> barriers_;  // across each gap beside a disc that the body does not fit through
  base::Vector<ClosedLine> closed_;
  base::Vector<Place> way_points_;
};

}  // namespace npc::nav
