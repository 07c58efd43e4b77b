#include "nav/layout.hpp"

#include "nav/build/clip.hpp"
#include "nav/build/height_mask.hpp"

#include <numeric>

namespace npc::nav {
namespace {

void join_cells(Layout& layout, ChunkId low, ChunkId high) {
  const Rect along{layout.chunks[high].rect.low, layout.chunks[low].rect.high};
  layout.chunks[low].seams.push_back({along, high});
  layout.chunks[high].seams.push_back({along, low});
}

bool reaches_floor_of(const Layout& layout, ChunkId chunk, const Modifier& modifier, Box bounds) {
  if (layout.shape == Layout::Shape::OpenPlane) return true;
  const ChunkLayout& own = layout.chunks[chunk];
  if (layout.shape == Layout::Shape::Flat)
    return modifier.bottom <= layout.elevation && layout.elevation <= modifier.top;
  return own.detail_mesh.has_floor_in(layout.facets, common(bounds, own.rect.box()), modifier.bottom, modifier.top);
}

void add_to_last_shape(ChunkSource& source, std::span<const LatticePoint> corners) {
  const auto shape = static_cast<std::uint32_t>(source.shapes.size() - 1);
  LatticePoint from = corners.back();
  for (const LatticePoint to : corners) {
    if (to != from) source.constraints.push_back({from, to, shape});
    from = to;
  }
}

}  // namespace

std::optional<Layout> flat_layout(const Outlines& outlines) {
  Box bounds = outlines.extent;
  for (const Constraint& constraint : outlines.constraints) bounds = joined(bounds, to_metres(constraint.from));
  Layout layout;
  layout.grid = ChunkGrid::covering(bounds, outlines.preferred_chunk_size);
  const ChunkGrid& grid = layout.grid;
  std::optional<std::vector<ChunkSource>> sources = cut_into_cells(outlines, grid);
  if (!sources) return std::nullopt;
  layout.chunks.reserve(grid.count());
  for (ChunkId chunk = 0; chunk < grid.count(); ++chunk) {
    layout.chunks.push_back({grid.rect(chunk), {}, std::move((*sources)[chunk]), {}});
    if (chunk % grid.columns > 0) join_cells(layout, chunk - 1, chunk);
    if (chunk >= grid.columns) join_cells(layout, chunk - grid.columns, chunk);
  }
  layout.first_in_cell.resize(grid.count() + 1);
  std::iota(layout.first_in_cell.begin(), layout.first_in_cell.end(), 0);
  return layout;
}

std::vector<ChunkId> chunks_under(const Layout& layout, const Modifier& modifier) {
  Box bounds;
  for (const LatticePoint corner : modifier.outline) bounds = joined(bounds, to_metres(corner));
  std::vector<ChunkId> chunks;
  layout.for_each_chunk_in(bounds, [&](ChunkId chunk) {
    const Box shared = common(bounds, layout.chunks[chunk].rect.box());
    const bool only_touches = shared.low.x == shared.high.x || shared.low.y == shared.high.y;
    if (!only_touches && reaches_floor_of(layout, chunk, modifier, bounds)) chunks.push_back(chunk);
  });
  return chunks;
}

void add_modifier(ChunkSource& source, const Layout& layout, ChunkId chunk, const Modifier& modifier) {
  const std::vector<LatticePoint> corners = clipped(modifier.outline, layout.chunks[chunk].rect);
  if (corners.size() < 3) return;
  source.shapes.push_back(modifier.fill);
  add_to_last_shape(source, corners);
  // A post is part of the map's own outline, and has to stay whole.
  if (layout.shape != Layout::Shape::Surface || modifier.fill.layer == FillLayer::Map) return;
  Box bounds;
  for (const LatticePoint corner : corners) bounds = joined(bounds, to_metres(corner));
  const std::vector<std::vector<LatticePoint>> mask =
      floor_beyond_heights(layout, chunk, bounds, modifier.bottom, modifier.top);
  if (!mask.empty()) source.shapes.push_back({.is_mask = true});
  for (const std::vector<LatticePoint>& piece : mask) add_to_last_shape(source, piece);
}

bool apply_permanently(Layout& layout, const Modifier& modifier, BuildBudget& budget) {
  // A shape also costs memory in each chunk, so it is charged far more than the time that clipping takes.
  constexpr std::uint64_t for_each_chunk = 400;
  for (const ChunkId chunk : chunks_under(layout, modifier)) {
    budget.spend(for_each_chunk + 4 * modifier.outline.size());
    if (budget.is_used_up()) return false;
    ChunkSource& source = layout.chunks[chunk].source;
    const std::size_t before = source.constraints.size() + modifier.outline.size();
    add_modifier(source, layout, chunk, modifier);
    // A mask can have far more sides than the outline.
    if (source.constraints.size() > before && source.shapes.back().is_mask)
      budget.spend(for_each_chunk * (source.constraints.size() - before));
  }
  return true;
}

}  // namespace npc::nav
