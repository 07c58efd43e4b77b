// A sparse grid that finds which of many boxes are near a place. It suits boxes that seldom change.
#pragma once

#include "base/heap.hpp"
#include "base/vec.hpp"

#include <cstdint>
#include <tuple>
#include <utility>

namespace npc::base {

class BoxIndex {
 public:
  void clear();
  /// Call `sort` after the last `add`.
  void add(std::uint32_t value, Box box);
  void sort();
  [[nodiscard]] bool empty() const { return cells_.empty() && large_.empty(); }

  /// Replaces `found` with the values whose boxes may meet this one, each once, in ascending order.
  void find(Box box, Vector<std::uint32_t>& found) const;

  /// What a snapshot holds.
  auto stored() { return std::tie(cells_, large_); }

 private:
  Vector<std::pair<std::uint64_t, std::uint32_t>> cells_;  // row and column, and a value that touches that cell
  Vector<std::uint32_t> large_;                            // too large to list cell by cell
};

}  // namespace npc::base
