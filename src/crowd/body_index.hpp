// Finds the bodies near a place, for the game's queries and for events that have a place. Unlike `NeighbourGrid` it
// holds every body, avoided or not, and costs nothing until it is first asked.
//
// It is a spatial hash with a linked list in each cell. A body that is put somewhere is moved to its cell at once.
// Steps only widen the queries, until they have added up to so much that it is built anew.
#pragma once

#include "base/heap.hpp"
#include "crowd/body.hpp"

#include <span>

namespace npc::crowd {

class BodyIndex {
 public:
  enum class Measure : bool { ToCentre, ToEdge };

  std::span<const Slot> near(std::span<const Body> bodies, std::span<const BodyParams> params, Vec point, double reach,
                             Measure measure);

  /// Anything about any body may have changed.
  void note_change() { is_stale_ = true; }
  /// One body has come, gone, moved or changed its size.
  void note_change(Slot slot, const Body& body, bool is_present) {
    if (!is_stale_) relink(slot, body, is_present);
  }
  /// Any number of bodies have each moved this far at most.
  void note_step(double metres) {
    constexpr double most_drift = 1;
    drift_ += metres;
    is_stale_ = is_stale_ || drift_ > most_drift;
  }

 private:
  struct Entry {
    PackedVec position;  // when it was listed
    std::uint32_t cell = none;
    Slot next = none;
    Slot previous = none;
  };

  [[nodiscard]] std::uint32_t cell_at(std::uint32_t column, std::uint32_t row) const {
    return (row & (side_ - 1)) * side_ + (column & (side_ - 1));
  }
  void relink(Slot slot, const Body& body, bool is_present);
  void rebuild(std::span<const Body> bodies, std::span<const BodyParams> params);

  bool is_stale_ = true;
  std::uint32_t side_ = 1;  // cells; a power of two
  double drift_ = 0;
  float largest_radius_ = 0;
  base::Vector<Slot> first_;  // for each cell
  base::Vector<Entry> entries_;
  base::Vector<Slot> found_;
};

}  // namespace npc::crowd
