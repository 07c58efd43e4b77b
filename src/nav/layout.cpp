#include "nav/layout.hpp"

#include "nav/clip.hpp"

#include <numeric>

namespace npc::nav {
namespace {

void join_cells(Layout& layout, ChunkId low, ChunkId high) {
  const Rect along{layout.plots[high].rect.low, layout.plots[low].rect.high};
  layout.plots[low].seams.push_back({along, high});
  layout.plots[high].seams.push_back({along, low});
}

bool reaches_floor_of(const Layout& layout, ChunkId chunk, const Stamp& stamp, Box bounds) {
  if (layout.shape == Layout::Shape::OpenPlane) return true;
  const Plot& plot = layout.plots[chunk];
  if (layout.shape == Layout::Shape::Flat) return stamp.bottom <= layout.elevation && layout.elevation <= stamp.top;
  return plot.relief.has_floor_in(layout.facets, common(bounds, plot.rect.box()), stamp.bottom, stamp.top);
}

}  // namespace

std::optional<Layout> flat_layout(const Outlines& outlines) {
  Box bounds = outlines.extent;
  for (const Stroke& stroke : outlines.strokes) bounds = joined(bounds, to_metres(stroke.from));
  Layout layout;
  layout.grid = ChunkGrid::covering(bounds, outlines.preferred_chunk_size);
  const ChunkGrid& grid = layout.grid;
  std::optional<std::vector<ChunkSource>> sources = cut_into_cells(outlines, grid);
  if (!sources) return std::nullopt;
  layout.plots.reserve(grid.count());
  for (ChunkId chunk = 0; chunk < grid.count(); ++chunk) {
    layout.plots.push_back({grid.rect(chunk), {}, std::move((*sources)[chunk]), {}});
    if (chunk % grid.columns > 0) join_cells(layout, chunk - 1, chunk);
    if (chunk >= grid.columns) join_cells(layout, chunk - grid.columns, chunk);
  }
  layout.first_in_cell.resize(grid.count() + 1);
  std::iota(layout.first_in_cell.begin(), layout.first_in_cell.end(), 0);
  return layout;
}

std::vector<ChunkId> chunks_under(const Layout& layout, const Stamp& stamp) {
  Box bounds;
  for (const LatticePoint corner : stamp.outline) bounds = joined(bounds, to_metres(corner));
  std::vector<ChunkId> chunks;
  layout.for_each_chunk_in(bounds, [&](ChunkId chunk) {
    const Box shared = common(bounds, layout.plots[chunk].rect.box());
    const bool only_touches = shared.low.x == shared.high.x || shared.low.y == shared.high.y;
    if (!only_touches && reaches_floor_of(layout, chunk, stamp, bounds)) chunks.push_back(chunk);
  });
  return chunks;
}

void add_stamp(ChunkSource& source, Rect rect, const Stamp& stamp) {
  const std::vector<LatticePoint> corners = clipped(stamp.outline, rect);
  if (corners.size() < 3) return;
  const auto shape = static_cast<std::uint32_t>(source.shapes.size());
  source.shapes.push_back(stamp.paint);
  LatticePoint from = corners.back();
  for (const LatticePoint to : corners) {
    if (to != from) source.strokes.push_back({from, to, shape});
    from = to;
  }
}

bool stamp_for_good(Layout& layout, const Stamp& stamp, Effort& effort) {
  // Each shape in a chunk takes memory too, so it counts for far more than the time to clip it.
  constexpr std::uint64_t for_each_chunk = 400;
  for (const ChunkId chunk : chunks_under(layout, stamp)) {
    effort.spend(for_each_chunk + 4 * stamp.outline.size());
    if (effort.is_used_up()) return false;
    add_stamp(layout.plots[chunk].source, layout.plots[chunk].rect, stamp);
  }
  return true;
}

}  // namespace npc::nav
