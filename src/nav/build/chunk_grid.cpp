#include "nav/build/chunk_grid.hpp"
#include "base/vectors.hpp"
#include "nav/build/clip.hpp"

#include <npc/limits.hpp>

#include <map>

namespace npc::nav {
namespace {

// Intersections within a larger chunk would overflow 64 bits.
constexpr std::int32_t largest_chunk = 256 * lattice_per_metre;
// Keeps the chunks of a huge, plain floor few.
constexpr std::int32_t most_chunks_along_a_side = 128;
// Bounds the pieces of constraints, and the initial windings. Cutting makes more of them than the map has corners.
constexpr std::size_t most_cut_pieces = 4 * limits::map_corners;

/// Visits the pieces of a constraint between the vertical or the horizontal grid lines, from its low end.
template <class Visit>
void split_at_lines(Constraint whole, const ChunkGrid& grid, bool fixes_x, Visit visit) {
  CutLine cut{fixes_x, fixes_x ? grid.origin.x : grid.origin.y};
  const bool reversed = cut.side_of(whole.to) < cut.side_of(whole.from);
  Constraint rest = whole;
  LatticePoint& low = reversed ? rest.to : rest.from;
  const LatticePoint high = reversed ? rest.from : rest.to;
  for (cut.value += (cut.side_of(low) / grid.size + 1) * grid.size; cut.side_of(high) > 0; cut.value += grid.size) {
    const LatticePoint point = cut_point(whole.from, whole.to, cut, Rect::between(whole.from, whole.to));
    visit(reversed ? Constraint{point, low, whole.owner} : Constraint{low, point, whole.owner});
    low = point;
  }
  visit(rest);
}

/// Finds each cell's initial windings, by a scan line that runs just above the low border of each row.
bool find_initial_windings(const ChunkGrid& grid, std::span<ChunkSource> chunks) {
  std::size_t entries = 0;
  std::map<std::uint32_t, std::int32_t> windings;
  for (std::uint32_t chunk = 0; chunk < grid.count(); ++chunk) {
    entries += windings.size();
    if (entries > most_cut_pieces) return false;
    for (const auto& [shape, turns] : windings) chunks[chunk].initial_windings.push_back({shape, turns});
    const std::int32_t border = grid.rect(chunk).low.y;
    for (const Constraint& constraint : chunks[chunk].constraints) {
      if ((constraint.from.y == border) == (constraint.to.y == border)) continue;
      const std::int32_t turns = windings[constraint.owner] += constraint.to.y == border ? 1 : -1;
      if (turns == 0) windings.erase(constraint.owner);
    }
  }
  return true;
}

/// Gives the chunk a list of only the shapes that it uses, in their original order.
void take_own_shapes(const Outlines& outlines, ChunkSource& chunk, std::vector<std::uint32_t>& used) {
  used.clear();
  for (const Constraint& constraint : chunk.constraints) used.push_back(constraint.owner);
  for (const Winding& winding : chunk.initial_windings) used.push_back(winding.shape);
  base::sort_unique(used);
  const auto renumber = [&](std::uint32_t& shape) {
    shape = static_cast<std::uint32_t>(std::lower_bound(used.begin(), used.end(), shape) - used.begin());
  };
  for (Constraint& constraint : chunk.constraints) renumber(constraint.owner);
  for (Winding& winding : chunk.initial_windings) renumber(winding.shape);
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
  for (const Constraint& constraint : outlines.constraints) {
    split_at_lines(constraint, grid, true, [&](Constraint in_column) {
      split_at_lines(in_column, grid, false, [&](Constraint piece) {
        const LatticePoint low = Rect::between(piece.from, piece.to).low;
        if (piece.from != piece.to) chunks[grid.cell_at(low)].constraints.push_back(piece);
        ++pieces;
      });
    });
    if (pieces > most_cut_pieces) return std::nullopt;
  }
  if (!find_initial_windings(grid, chunks)) return std::nullopt;
  std::vector<std::uint32_t> used;
  for (ChunkSource& chunk : chunks) take_own_shapes(outlines, chunk, used);
  return chunks;
}

}  // namespace npc::nav
