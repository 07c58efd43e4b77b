// Discs that a search must go round, such as bodies that will not move.
#pragma once

#include "nav/fit.hpp"

#include <span>
#include <vector>

namespace npc::nav {

struct Disc {
  Place place;
  double radius = 0;
};

class Detours {
 public:
  /// For a body of this radius, on a trip between these two points.
  void prepare(const Mesh& mesh, std::span<const Disc> discs, double radius, Segment trip, Fitter& fitter);

  /// Lines that may be neither crossed nor turned on. Call after `prepare`.
  void add_closed_lines(std::span<const Segment> lines) { closed_.assign(lines.begin(), lines.end()); }

  /// A ring round each disc, where the body fits.
  [[nodiscard]] std::span<const Place> way_points() const { return way_points_; }
  [[nodiscard]] bool blocks(Segment line) const;
  [[nodiscard]] std::size_t size() const { return keep_out_.size() + barriers_.size(); }

 private:
  void add_ring(const Mesh& mesh, const Disc& disc, double radius, Fitter& fitter);

  std::vector<Disc> keep_out_;     // for the body's centre
  std::vector<Segment> barriers_;  // across each gap beside a disc that the body does not fit through
  std::vector<Segment> closed_;
  std::vector<Place> way_points_;
};

}  // namespace npc::nav
