// What a body sees when it looks round.
#pragma once

#include "crowd/right_of_way.hpp"

#include <array>
#include <span>

namespace npc::crowd {

/// More than can touch one body at once, with some to spare for those ahead.
inline constexpr std::size_t most_neighbours = 10;

/// Metres between edges at which two bodies count as touching.
inline constexpr double touching_gap = 0.2;

struct Neighbour {
  Vec offset;           ///< From the body to the neighbour.
  double distance = 0;  ///< Metres between their centres.
  double gap = 0;       ///< Metres between their edges.
  Slot slot = 0;
  Precedence precedence = Precedence::Mine;
};

/// Whether a body moving at `velocity` comes within `reach` of a point in time.
inline bool would_touch(Vec offset, Vec velocity, double reach, double seconds) {
  const double approach = dot(offset, velocity);
  const double nearest_at = std::min(approach / (length_squared(velocity) + 1e-12), seconds);
  return length_squared(offset - velocity * std::max(nearest_at, 0.0)) < reach * reach && approach > 0;
}

class Surroundings {
 public:
  /// Finds the nearest bodies that this one could run into.
  Surroundings(Crowd& crowd, Slot slot);

  /// Nearest first.
  [[nodiscard]] std::span<const Neighbour> neighbours() const { return std::span(neighbours_).first(count_); }

 private:
  std::array<Neighbour, most_neighbours> neighbours_;
  std::size_t count_ = 0;
};

}  // namespace npc::crowd
