// Things outside the mesh that one search must avoid: bodies that will not move, closed doors, teleports, and
// one-way edges from their far sides.
#pragma once

#include "base/heap.hpp"
#include "nav/one_ways.hpp"
#include "nav/query/mesh_query.hpp"

#include "nav/search/bend.hpp"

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

/// Where a body on this path has to stop before a one-way edge, if it meets one from the far side.
std::optional<Vec> stop_at_one_way(const OneWays& edges, std::span<const Bend> bends, double radius);

/// A polygon that a body's centre has to keep out of, on the floors between two heights.
struct KeepOut {
  std::span<const Vec2> outline;
  float bottom = 0;
  float top = 0;
};

class Blockers {
 public:
  /// For a body of this radius, on a trip between these two places.
  void prepare(const Mesh& mesh, std::span<const Disc> discs, double radius, Place from, Place to, MeshQuery& query);

  /// The work of `prepare`: a ring of points for each disc, and a test of each pair.
  static std::size_t work_to_prepare(std::size_t discs) { return discs * (24 + discs / 16); }

  /// Call after `prepare`.
  void add_closed_lines(std::span<const ClosedLine> lines) {
    closed_.insert(closed_.end(), lines.begin(), lines.end());
  }

  /// Call after `prepare`. They must outlast the search.
  void add_one_ways(const OneWays& edges, double radius, MeshQuery& query);
  /// The work of that, at most.
  static std::size_t work_to_add(const OneWays& edges) { return 12 * edges.all().size(); }

  /// Call after `prepare`.
  void add_keep_out(const KeepOut& area, double radius, MeshQuery& query);

  /// Points round each disc and polygon, at which a path may turn. Only those where the body fits are listed.
  [[nodiscard]] std::span<const Place> way_points() const { return way_points_; }
  /// Whether anything blocks the way to a place from a point.
  [[nodiscard]] bool blocks(Place place, Vec other_end) const;
  /// The same for the closed lines and the polygons alone.
  [[nodiscard]] bool closes(Place place, Vec other_end) const;
  /// The work of one call to `blocks`.
  [[nodiscard]] std::size_t size() const {
    return (keep_out_.size() + barriers_.size()) / 4 + (fences_.size() + closed_.size()) / 16 +
           (one_ways_ != nullptr ? 4 : 1);
  }

  /// All the lines that no path may cross either way. Those round the discs close just the gaps that the discs do.
  [[nodiscard]] std::size_t line_count() const { return closed_.size() + barriers_.size() + fences_.size(); }
  [[nodiscard]] const Segment& line(std::size_t index) const;
  /// Whether one of those is on the floor of a place that it passes through.
  [[nodiscard]] bool is_on_floor(std::size_t index, Place place) const;

 private:
  /// A side of a `KeepOut`, or a line across a gap beside it that the body does not fit through.
  struct Fence {
    Segment line;
    float bottom = 0;
    float top = 0;

    [[nodiscard]] bool is_at(const Mesh& mesh, Place place) const;
  };

  void close_gaps_beside(const Fence& side, double radius);
  [[nodiscard]] bool passes_at(Place place, Vec other_end, Vec near, float height) const;
  [[nodiscard]] bool enters(Place place, Vec other_end, const Disc& disc) const;
  void add_ring(const Mesh& mesh, const Disc& disc, double radius, MeshQuery& query);

  const Mesh* mesh_ = nullptr;
  HeightClass height_class_ = 0;
  base::Vector<Disc> keep_out_;        // the discs, grown by the body's radius
  base::Vector<ClosedLine> barriers_;  // across each gap beside a disc that the body does not fit through
  base::Vector<ClosedLine> closed_;
  base::Vector<Fence> fences_;
  Segment trip_;
  base::Vector<std::pair<double, std::uint32_t>> nearest_edges_;
  const OneWays* one_ways_ = nullptr;
  mutable base::Vector<std::uint32_t> found_;
  base::Vector<Place> way_points_;
  base::Vector<Disc> near_ring_;
};

}  // namespace npc::nav
