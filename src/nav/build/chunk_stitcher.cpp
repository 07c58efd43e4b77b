#include "nav/build/chunk_stitcher.hpp"

#include "base/vectors.hpp"
#include "nav/build/delaunay.hpp"

#include <bit>

namespace npc::nav {
namespace {

std::vector<LatticePoint> border_points_of(const ChunkSource& source, Rect rect) {
  std::vector<LatticePoint> border_points;
  for (const Constraint& constraint : source.constraints) {
    for (const LatticePoint end : {constraint.from, constraint.to}) {
      if (rect.has_on_border(end)) border_points.push_back(end);
    }
  }
  base::sort_unique(border_points);
  border_points.shrink_to_fit();
  return border_points;
}

}  // namespace

ChunkStitcher::ChunkStitcher(std::shared_ptr<const Layout> layout) {
  mesh.chunks.resize(layout->chunks.size());
  mesh.is_surface = layout->shape == Layout::Shape::Surface;
  mesh.layout = std::move(layout);
}

std::optional<ChunkBatch> ChunkStitcher::prepare(std::span<const ChunkId> changed,
                                                 const std::function<ChunkSource(ChunkId)>& source_of,
                                                 std::size_t allowance, BuildBudget& budget) {
  ChunkBatch batch;
  std::size_t constraints = 0;
  std::vector<ChunkId> pending(changed.rbegin(), changed.rend());
  std::vector<LatticePoint> moved;
  while (!pending.empty()) {
    const ChunkId id = pending.back();
    pending.pop_back();
    if (batch.contains(id)) continue;
    ChunkSource& source = batch[id] = source_of(id);
    if (!snap_round(source.constraints, allowance * limits::map_corners_nearby, budget)) return std::nullopt;
    constraints += source.constraints.size();
    if (constraints > 2 * allowance * limits::map_corners) return std::nullopt;

    const ChunkLayout& layout = mesh.layout->chunks[id];
    const std::vector<LatticePoint> before =
        std::exchange(mesh.chunks[id].border_points, border_points_of(source, layout.rect));
    if (changed.size() == mesh.chunks.size()) continue;
    const std::vector<LatticePoint>& border_points = mesh.chunks[id].border_points;
    moved.clear();
    std::set_symmetric_difference(before.begin(), before.end(), border_points.begin(), border_points.end(),
                                  std::back_inserter(moved));
    for (const Seam& seam : layout.seams) {
      if (std::any_of(moved.begin(), moved.end(), [&](LatticePoint p) { return seam.along.contains(p); }))
        pending.push_back(seam.other);
    }
  }
  return batch;
}

void ChunkStitcher::allocate(Chunk& chunk, std::uint32_t triangles) {
  std::fill(mesh.triangles.begin() + chunk.first, mesh.triangles.begin() + chunk.end, Triangle{});
  std::fill(mesh.corner_ids.begin() + edge_of(chunk.first, 0), mesh.corner_ids.begin() + edge_of(chunk.end, 0), none);
  if (chunk.first != chunk.home) free_runs_[std::bit_ceil(chunk.end - chunk.first)].push_back(chunk.first);
  const auto append = [this](std::uint32_t count) {
    const std::size_t first = mesh.triangles.size();
    mesh.triangles.resize(first + count);
    mesh.corner_ids.resize(4 * (first + count), none);
    return static_cast<TriangleId>(first);
  };
  if (chunk.home == chunk.home_end) {
    chunk.home = append(triangles);
    chunk.home_end = chunk.home + triangles;
  }
  if (triangles <= chunk.home_end - chunk.home) {
    chunk.first = chunk.home;
  } else if (std::vector<TriangleId>& runs = free_runs_[std::bit_ceil(triangles)]; !runs.empty()) {
    chunk.first = runs.back();
    runs.pop_back();
  } else {
    // Grows in small steps: the vector's own growth would double the mesh for one more chunk.
    const std::size_t needed = mesh.triangles.size() + std::bit_ceil(triangles);
    base::reserve(needed, mesh.triangles);
    base::reserve(4 * needed, mesh.corner_ids);
    chunk.first = append(std::bit_ceil(triangles));
  }
  chunk.end = chunk.first + triangles;
}

void ChunkStitcher::stitch_seam(ChunkId id, const Seam& seam, const ChunkBatch& batch,
                                std::vector<ChunkId>& walls_changed) {
  const bool other_is_new = batch.contains(seam.other);
  if (other_is_new && seam.other < id) return;
  const Chunk& chunk = mesh.chunks[id];
  const Chunk& other = mesh.chunks[seam.other];
  for (const BorderEdge& own : chunk.border) {
    if (!seam.along.contains(own.from) || !seam.along.contains(own.to)) continue;
    // Exactly one border edge starts at each border vertex.
    const auto theirs = std::partition_point(other.border.begin(), other.border.end(),
                                             [&](const BorderEdge& edge) { return edge.from < own.to; });
    if (theirs == other.border.end() || theirs->from != own.to || theirs->to != own.from) continue;
    const EdgeId edge = edge_of(chunk.first, 0) + own.edge;
    const EdgeId twin = edge_of(other.first, 0) + theirs->edge;
    const float width = std::min(own.width, theirs->width);
    if (!other_is_new && mesh.is_wall(twin) != (width < 0)) base::sorted_insert(walls_changed, seam.other);
    mesh.edge(edge).twin = twin;
    mesh.edge(twin).twin = edge;
    mesh.edge(edge).width = mesh.edge(twin).width = width;
  }
}

std::optional<std::vector<ChunkId>> ChunkStitcher::stitch(const ChunkBatch& batch, BuildBudget& budget) {
  if (mesh.triangles.empty()) {
    std::size_t constraints = 0;
    for (const auto& entry : batch) constraints += entry.second.constraints.size();
    mesh.triangles.reserve(2 * (constraints + batch.size()));
  }
  ChunkBuilder builder(budget);
  std::vector<LatticePoint> shared;
  for (const auto& [id, source] : batch) {
    const ChunkLayout& layout = mesh.layout->chunks[id];
    shared.clear();
    for (const Seam& seam : layout.seams) {
      shared.insert(shared.end(), {seam.along.low, seam.along.high});
      for (const LatticePoint p : mesh.chunks[seam.other].border_points) {
        if (seam.along.contains(p)) shared.push_back(p);
      }
    }
    const std::optional<std::uint32_t> triangles = builder.triangulate(source, layout.rect, shared);
    if (!triangles) return std::nullopt;
    allocate(mesh.chunks[id], *triangles);
    builder.write(source, mesh, id);
  }
  std::vector<ChunkId> walls_changed;
  for (const auto& entry : batch) {
    for (const Seam& seam : mesh.layout->chunks[entry.first].seams)
      stitch_seam(entry.first, seam, batch, walls_changed);
  }
  return walls_changed;
}

}  // namespace npc::nav
