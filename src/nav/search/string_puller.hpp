// String pulling with a radius: turns a point's path into a body's. It does the funnel algorithm's job without a list
// of portals. Each nearby corner becomes a circle, and the taut string catches on some circles and comes off others.
#pragma once

#include "base/heap.hpp"
#include "nav/search/bend.hpp"
#include "nav/search/exact_search.hpp"

#include <span>

namespace npc::nav {

class StringPuller {
 public:
  void pull(const Mesh& mesh, std::span<const Turn> turns, double radius, FloodFill& flood, base::Vector<Bend>& bends);

 private:
  /// A corner that the string might touch, and the legs of the point's path that it lies beside.
  struct Candidate {
    Bend bend;
    std::uint32_t first_leg = 0;
    std::uint32_t last_leg = 0;
  };

  /// The string moves by one radius at most, so only corners within two can touch it.
  [[nodiscard]] double reach() const { return 2 * radius_; }
  std::span<const EdgeId> spokes_beside(const Mesh& mesh, const Turn& from, const Turn& to, FloodFill& flood);
  void gather_candidates(const Mesh& mesh, std::span<const Turn> turns, FloodFill& flood);
  [[nodiscard]] const Candidate* deepest_candidate(const Candidate& from, const Candidate& to) const;

  double radius_ = 0;
  base::Vector<EdgeId> spokes_;
  base::Vector<Candidate> candidates_;           // leg by leg
  base::Vector<std::uint32_t> first_candidate_;  // of each leg, and one past the last
  base::Vector<Candidate> settled_;
  base::Vector<Candidate> ahead_;  // backwards
};

}  // namespace npc::nav
