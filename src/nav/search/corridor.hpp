// Straightens the zigzag of a coarse path over terrain, within the triangles that it crosses.
//
// On ground of one price the cheapest way is the shortest, which the funnel algorithm finds. Where the price changes,
// the way bends as light does (Snell's law). The two steps take turns, each improving on the other.
#pragma once

#include "nav/search/coarse_search.hpp"

namespace npc::nav {

class Corridor {
 public:
  /// A point at which the straightened path turns.
  struct Point {
    Place place;
    double cost = 0;                 ///< From the first.
    const Corner* corner = nullptr;  ///< The one that it stands for, if the path only turns here to go round one.
    Turn turn{};                     ///< Round that corner.
  };

  /// `path` has no connection in it. The result keeps about a radius from every vertex, and includes both ends.
  /// A second round makes it about 0.2% cheaper than the first.
  void straighten(const Mesh& mesh, const QueryFilter& filter, double radius, std::span<const CoarsePoint> path,
                  int rounds, base::Vector<Point>& points);
  [[nodiscard]] std::uint64_t work() const { return work_; }

 private:
  struct Portal {
    Vec left;
    Vec right;
    Vec crossing;
    double price = 0;        // beyond it
    bool is_anchor = false;  // the funnel starts anew here
    std::int8_t turn = 0;    // +1 if the path turns at its left end, and -1 at its right
  };

  void narrow(std::size_t index, Vec heading);
  void run_funnel(std::size_t first, std::size_t last);
  void run_funnels();
  void refract(bool narrows);
  [[nodiscard]] Place place_near(EdgeId edge, const Portal& portal, double price_before) const;
  void drop_needless_points(const QueryFilter& filter, base::Vector<Point>& points);

  const Mesh* mesh_ = nullptr;
  std::span<const CoarsePoint> path_;
  double radius_ = 0;
  base::Vector<Portal> portals_;  // one for each point of the path
  base::Vector<std::size_t> turns_;
  std::uint64_t work_ = 0;
};

}  // namespace npc::nav
