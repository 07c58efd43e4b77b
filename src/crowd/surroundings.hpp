// What a body sees when it looks round.
#pragma once

#include "crowd/right_of_way.hpp"

#include <array>
#include <span>

namespace npc::crowd {

struct Neighbour {
  Vec offset;           ///< From the body to the neighbour.
  double distance = 0;  ///< Metres between their centres.
  double gap = 0;       ///< Metres between their edges.
  Slot slot = 0;
  Precedence precedence = Precedence::Mine;
};

class Surroundings {
 public:
  /// Finds the nearest bodies that this one could run into.
  Surroundings(const Crowd& crowd, Slot slot);

  /// Nearest first.
  [[nodiscard]] std::span<const Neighbour> neighbours() const { return std::span(neighbours_).first(count_); }

 private:
  std::array<Neighbour, 12> neighbours_;
  std::size_t count_ = 0;
};

}  // namespace npc::crowd
