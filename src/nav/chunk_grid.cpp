#include "nav/chunk_grid.hpp"
#include "base/sorted.hpp"

#include <npc/limits.hpp>

#include <map>

namespace npc::nav {
namespace {

// Intersections within a larger chunk would overflow 64 bits.
constexpr std::int32_t largest_chunk = 256 * lattice_per_metre;
// Keeps the chunks of a huge, plain floor few.
constexpr std::int32_t most_chunks_along_a_side = 128;
// Pieces of strokes and backdrop entries. Cutting adds to the corners that the user counts.
constexpr std::size_t most_cut_pieces = 4 * limits::map_corners;

LatticePoint transposed(LatticePoint p) { return {p.y, p.x}; }

/// Visits the pieces of a stroke between the vertical grid lines, or the horizontal ones if `transpose`.
template <class Visit>
void split_at_lines(Stroke stroke, const ChunkGrid& grid, bool transpose, Visit visit) {
  const auto oriented = [transpose](LatticePoint p) { return transpose ? transposed(p) : p; };
  // Always from the low end, so that a stroke and its reverse are cut at the same points.
  const bool reversed = oriented(stroke.to) < oriented(stroke.from);
  const LatticePoint low = oriented(reversed ? stroke.to : stroke.from);
  const LatticePoint high = oriented(reversed ? stroke.from : stroke.to);
  LatticePoint previous = low;
  const auto piece_to = [&](LatticePoint end) {
    visit(Stroke{oriented(reversed ? end : previous), oriented(reversed ? previous : end), stroke.owner});
    previous = end;
  };
  const std::int32_t origin = oriented(grid.origin).x;
  for (std::int32_t x = origin + ((low.x - origin) / grid.size + 1) * grid.size; x < high.x; x += grid.size) {
    piece_to({x, low.y + round_divide(std::int64_t{high.y - low.y} * (x - low.x), high.x - low.x)});
  }
  piece_to(high);
}

/// Carries winding numbers along each row of chunks, on a line just above the row's low border.
bool fill_backdrops(const ChunkGrid& grid, std::span<ChunkSource> chunks) {
  std::size_t entries = 0;
  std::map<std::uint32_t, std::int32_t> windings;
  for (std::uint32_t chunk = 0; chunk < grid.count(); ++chunk) {
    entries += windings.size();
    if (entries > most_cut_pieces) return false;
    for (const auto& [shape, turns] : windings) chunks[chunk].backdrop.push_back({shape, turns});
    const std::int32_t border = grid.rect(chunk).low.y;
    for (const Stroke& stroke : chunks[chunk].strokes) {
      if ((stroke.from.y == border) == (stroke.to.y == border)) continue;
      const std::int32_t turns = windings[stroke.owner] += stroke.to.y == border ? 1 : -1;
      if (turns == 0) windings.erase(stroke.owner);
    }
  }
  return true;
}

/// Numbers the shapes within the chunk, in the order that they had.
void take_own_shapes(const Outlines& outlines, ChunkSource& chunk, std::vector<std::uint32_t>& used) {
  used.clear();
  for (const Stroke& stroke : chunk.strokes) used.push_back(stroke.owner);
  for (const Winding& winding : chunk.backdrop) used.push_back(winding.shape);
  base::sort_unique(used);
  const auto renumber = [&](std::uint32_t& shape) {
    shape = static_cast<std::uint32_t>(std::lower_bound(used.begin(), used.end(), shape) - used.begin());
  };
  for (Stroke& stroke : chunk.strokes) renumber(stroke.owner);
  for (Winding& winding : chunk.backdrop) renumber(winding.shape);
  for (const std::uint32_t shape : used) chunk.shapes.push_back(outlines.shapes[shape]);
}

}  // namespace

ChunkGrid ChunkGrid::covering(Box bounds, double preferred_size) {
  if (is_empty(bounds)) return {};
  ChunkGrid grid;
  grid.origin = to_lattice(Vec{std::floor(bounds.low.x), std::floor(bounds.low.y)});
  const LatticePoint extent{to_lattice(bounds.high.x) - grid.origin.x, to_lattice(bounds.high.y) - grid.origin.y};
  grid.size = to_lattice(std::clamp(preferred_size, 1.0, largest_chunk * lattice_step));
  while (std::max(extent.x, extent.y) / grid.size > most_chunks_along_a_side) {
    grid.size = std::min(2 * grid.size, largest_chunk);
  }
  grid.columns = static_cast<std::uint32_t>(extent.x / grid.size + 1);
  grid.rows = static_cast<std::uint32_t>(extent.y / grid.size + 1);
  return grid;
}

std::optional<std::vector<ChunkSource>> cut_into_cells(const Outlines& outlines, const ChunkGrid& grid) {
  std::vector<ChunkSource> chunks(grid.count());
  std::size_t pieces = 0;
  for (const Stroke& stroke : outlines.strokes) {
    split_at_lines(stroke, grid, false, [&](Stroke in_column) {
      split_at_lines(in_column, grid, true, [&](Stroke piece) {
        const LatticePoint low{std::min(piece.from.x, piece.to.x), std::min(piece.from.y, piece.to.y)};
        if (piece.from != piece.to) chunks[grid.cell_at(low)].strokes.push_back(piece);
        ++pieces;
      });
    });
    if (pieces > most_cut_pieces) return std::nullopt;
  }
  if (!fill_backdrops(grid, chunks)) return std::nullopt;
  std::vector<std::uint32_t> used;
  for (ChunkSource& chunk : chunks) take_own_shapes(outlines, chunk, used);
  return chunks;
}

}  // namespace npc::nav
