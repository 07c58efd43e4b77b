// The grid of square cells along which a map is cut into chunks.
#pragma once

#include "nav/build/build_budget.hpp"
#include "nav/build/outlines.hpp"

#include <cstdint>
#include <optional>
#include <vector>

namespace npc::nav {

/// Cells are numbered row by row. Each owns its low borders.
struct ChunkGrid {
  LatticePoint origin;
  std::int32_t size = lattice_per_metre;  ///< Lattice steps.
  std::uint32_t columns = 1;
  std::uint32_t rows = 1;

  static ChunkGrid covering(Box bounds, double preferred_size);

  [[nodiscard]] std::uint32_t count() const { return columns * rows; }
  /// Points outside the grid get the nearest cell.
  [[nodiscard]] std::uint32_t cell_at(LatticePoint p) const {
    const auto index = [this](std::int32_t offset, std::uint32_t count) {
      return std::min(static_cast<std::uint32_t>(std::max(offset, 0) / size), count - 1);
    };
    return index(p.y - origin.y, rows) * columns + index(p.x - origin.x, columns);
  }
  [[nodiscard]] Rect rect(std::uint32_t cell) const {
    const LatticePoint low{origin.x + static_cast<std::int32_t>(cell % columns) * size,
                           origin.y + static_cast<std::int32_t>(cell / columns) * size};
    return {low, {low.x + size, low.y + size}};
  }
  [[nodiscard]] Rect whole() const { return {origin, rect(count() - 1).high}; }

  template <class Visit>
  void for_each_cell_in(Box area, Visit visit) const {
    area = common(area, whole().box());
    if (is_empty(area)) return;
    const std::uint32_t first = cell_at(to_lattice(area.low));
    const std::uint32_t last = cell_at(to_lattice(area.high));
    for (std::uint32_t row = first / columns; row <= last / columns; ++row) {
      for (std::uint32_t column = first % columns; column <= last % columns; ++column) visit(row * columns + column);
    }
  }
};

/// How many times one shape winds round a point.
struct Winding {
  std::uint32_t shape = 0;
  std::int32_t turns = 0;
};

/// The input for one chunk's triangulation, except the vertices that its neighbours put on its border.
struct ChunkSource {
  std::vector<Fill> shapes;
  std::vector<Constraint> constraints;
  /// The shapes that cover the point just to the left of the chunk's low corner, and just above it.
  std::vector<Winding> initial_windings;
};

/// Cuts constraints at the grid lines. Nothing if that makes too many pieces.
std::optional<std::vector<ChunkSource>> cut_into_cells(const Outlines& outlines, const ChunkGrid& grid);

}  // namespace npc::nav
