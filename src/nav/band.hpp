// Turns the line that a search found for a point into the path of a body. The line is a rubber band, and the wall
// corners near it swell to the body's radius: it catches on new ones and lifts off others.
#pragma once

#include "base/heap.hpp"
#include "nav/bend.hpp"
#include "nav/search.hpp"

#include <span>

namespace npc::nav {

/// It keeps its memory between uses.
class Band {
 public:
  void tighten(const Mesh& mesh, std::span<const Turn> turns, double radius, Flood& flood, base::Vector<Bend>& bends);

 private:
  /// A corner that the band might touch, and the legs of the line that it lies beside.
  struct Peg {
    Bend bend;
    std::uint32_t first_leg = 0;
    std::uint32_t last_leg = 0;
  };

  /// The band moves by one radius at most, so only corners within two can touch it.
  [[nodiscard]] double reach() const { return 2 * radius_; }
  std::span<const EdgeId> spokes_beside(const Mesh& mesh, const Turn& from, const Turn& to, Flood& flood);
  void gather_pegs(const Mesh& mesh, std::span<const Turn> turns, Flood& flood);
  [[nodiscard]] const Peg* deepest_peg(const Peg& from, const Peg& to) const;

  double radius_ = 0;
  base::Vector<EdgeId> spokes_;
  base::Vector<Peg> pegs_;                 // leg by leg
  base::Vector<std::uint32_t> first_peg_;  // of each leg, and one past the last
  base::Vector<Peg> settled_;
  base::Vector<Peg> ahead_;  // backwards
};

}  // namespace npc::nav
