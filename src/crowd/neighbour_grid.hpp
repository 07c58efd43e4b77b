// Bodies sorted into square cells. The grid wraps round, so its size depends on the number of bodies, not on the map.
#pragma once

#include "crowd/body.hpp"

#include <span>
#include <vector>

namespace npc::crowd {

class NeighbourGrid {
 public:
  struct Entry {
    PackedVec position;
    float radius = 0;
    Slot slot = 0;
    std::uint32_t layers = 0;
  };

  /// Takes in the bodies that others avoid.
  void rebuild(std::span<const Body> bodies, std::span<const Traits> traits);

  /// Visits each body whose edge is within `reach` of a point, with the vector to its centre.
  template <class Visit>
  void for_each_near(Vec point, double reach, Visit visit) const {
    const double span = reach + largest_radius_;
    const std::uint32_t first_column = cell_of(point.x - span);
    const std::uint32_t first_row = cell_of(point.y - span);
    const std::uint32_t columns = std::min(cell_of(point.x + span) - first_column + 1, side_);
    const std::uint32_t rows = std::min(cell_of(point.y + span) - first_row + 1, side_);
    const std::uint32_t from = first_column & (side_ - 1);
    const auto scan = [&](std::uint32_t first_cell, std::uint32_t end_cell) {
      for (std::uint32_t i = first_[first_cell]; i < first_[end_cell]; ++i) {
        const Entry& entry = entries_[i];
        const Vec offset = Vec(entry.position) - point;
        if (length_squared(offset) < base::squared(reach + entry.radius)) visit(entry, offset);
      }
    };
    for (std::uint32_t row = 0; row < rows; ++row) {
      const std::uint32_t row_start = ((first_row + row) & (side_ - 1)) * side_;
      scan(row_start + from, row_start + std::min(from + columns, side_));
      if (from + columns > side_) scan(row_start, row_start + from + columns - side_);
    }
  }

  [[nodiscard]] float largest_radius() const { return largest_radius_; }

 private:
  /// Metres. About two people wide, which keeps both the near and the far queries short.
  static constexpr double cell_size = 2;

  static std::uint32_t cell_of(double coordinate) {
    constexpr double positive = 1U << 20U;
    return static_cast<std::uint32_t>(coordinate / cell_size + positive);
  }

  std::uint32_t side_ = 1;  // cells; a power of two
  float largest_radius_ = 0;
  std::vector<std::uint32_t> first_{0, 0};
  std::vector<std::uint32_t> cells_;  // for each slot
  std::vector<Entry> entries_;
};

}  // namespace npc::crowd
