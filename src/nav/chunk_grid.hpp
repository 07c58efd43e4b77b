// The fixed squares into which a sheet is cut.
#pragma once

#include "nav/outlines.hpp"

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace npc::nav {

/// Chunks are numbered row by row. Each owns its low borders.
struct ChunkGrid {
  LatticePoint origin;
  std::int32_t size = lattice_per_metre;  ///< Lattice steps.
  std::uint32_t columns = 1;
  std::uint32_t rows = 1;

  static ChunkGrid covering(const Outlines& outlines);

  [[nodiscard]] std::uint32_t count() const { return columns * rows; }
  /// Points outside the grid get the nearest chunk.
  [[nodiscard]] std::uint32_t chunk_at(LatticePoint p) const {
    const auto index = [this](std::int32_t offset, std::uint32_t count) {
      return std::min(static_cast<std::uint32_t>(std::max(offset, 0) / size), count - 1);
    };
    return index(p.y - origin.y, rows) * columns + index(p.x - origin.x, columns);
  }
  [[nodiscard]] LatticePoint low_corner(std::uint32_t chunk) const {
    return {origin.x + static_cast<std::int32_t>(chunk % columns) * size,
            origin.y + static_cast<std::int32_t>(chunk / columns) * size};
  }
  [[nodiscard]] LatticePoint high_corner(std::uint32_t chunk) const {
    const LatticePoint low = low_corner(chunk);
    return {low.x + size, low.y + size};
  }
  [[nodiscard]] Box box(std::uint32_t chunk) const {
    return {to_metres(low_corner(chunk)), to_metres(high_corner(chunk))};
  }
  [[nodiscard]] Box whole() const { return joined(box(0), box(count() - 1)); }

  template <class Visit>
  void for_each_chunk_in(Box area, Visit visit) const {
    area = common(area, whole());
    if (is_empty(area)) return;
    const std::uint32_t first = chunk_at(to_lattice(area.low));
    const std::uint32_t last = chunk_at(to_lattice(area.high));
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

/// All that decides one chunk's triangles.
struct ChunkSource {
  std::vector<Stroke> strokes;
  /// The shapes that cover the point just to the left of the chunk's low corner, and just above it.
  std::vector<Winding> backdrop;
  /// Where strokes of the neighbours end on the border. Both sides need the same corners there.
  std::vector<LatticePoint> border_points;
};

/// Cuts strokes at the grid lines. Nothing if that makes too many pieces.
std::optional<std::vector<ChunkSource>> cut_into_chunks(const Outlines& outlines, const ChunkGrid& grid);

/// Fills in `border_points`, once the strokes are final.
void share_border_points(const ChunkGrid& grid, std::span<ChunkSource> chunks);

}  // namespace npc::nav
