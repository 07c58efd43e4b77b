#include "nav/quilt.hpp"

#include "base/grow.hpp"
#include "base/sorted.hpp"
#include "nav/snap_round.hpp"

#include <bit>

namespace npc::nav {
namespace {

std::vector<LatticePoint> rim_of(const ChunkSource& source, Rect rect) {
  std::vector<LatticePoint> rim;
  for (const Stroke& stroke : source.strokes) {
    for (const LatticePoint end : {stroke.from, stroke.to}) {
      if (rect.has_on_border(end)) rim.push_back(end);
    }
  }
  base::sort_unique(rim);
  rim.shrink_to_fit();
  return rim;
}

}  // namespace

Quilt::Quilt(std::shared_ptr<const Layout> layout) {
  mesh.chunks.resize(layout->plots.size());
  mesh.is_surface = layout->shape == Layout::Shape::Surface;
  mesh.layout = std::move(layout);
}

std::optional<Draft> Quilt::draft(std::span<const ChunkId> changed,
                                  const std::function<ChunkSource(ChunkId)>& source_of, std::size_t allowance,
                                  Effort& effort) {
  Draft draft;
  std::size_t strokes = 0;
  std::vector<ChunkId> pending(changed.rbegin(), changed.rend());
  std::vector<LatticePoint> moved;
  while (!pending.empty()) {
    const ChunkId id = pending.back();
    pending.pop_back();
    if (draft.contains(id)) continue;
    ChunkSource& source = draft[id] = source_of(id);
    if (!snap_round(source.strokes, allowance * limits::map_corners_nearby, effort)) return std::nullopt;
    strokes += source.strokes.size();
    if (strokes > 2 * allowance * limits::map_corners) return std::nullopt;

    const Plot& plot = mesh.layout->plots[id];
    const std::vector<LatticePoint> before = std::exchange(mesh.chunks[id].rim, rim_of(source, plot.rect));
    if (changed.size() == mesh.chunks.size()) continue;
    const std::vector<LatticePoint>& rim = mesh.chunks[id].rim;
    moved.clear();
    std::set_symmetric_difference(before.begin(), before.end(), rim.begin(), rim.end(), std::back_inserter(moved));
    for (const Seam& seam : plot.seams) {
      if (std::any_of(moved.begin(), moved.end(), [&](LatticePoint p) { return seam.along.contains(p); }))
        pending.push_back(seam.other);
    }
  }
  return draft;
}

void Quilt::find_room(Chunk& chunk, std::uint32_t triangles) {
  std::fill(mesh.triangles.begin() + chunk.first, mesh.triangles.begin() + chunk.end, Triangle{});
  std::fill(mesh.corner_ids.begin() + edge_of(chunk.first, 0), mesh.corner_ids.begin() + edge_of(chunk.end, 0), none);
  if (chunk.first != chunk.home) spare_[std::bit_ceil(chunk.end - chunk.first)].push_back(chunk.first);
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
  } else if (std::vector<TriangleId>& runs = spare_[std::bit_ceil(triangles)]; !runs.empty()) {
    chunk.first = runs.back();
    runs.pop_back();
  } else {
    // Past the room that was set aside, a little more must not double the mesh.
    const std::size_t needed = mesh.triangles.size() + std::bit_ceil(triangles);
    base::reserve(needed, mesh.triangles);
    base::reserve(4 * needed, mesh.corner_ids);
    chunk.first = append(std::bit_ceil(triangles));
  }
  chunk.end = chunk.first + triangles;
}

void Quilt::stitch(ChunkId id, const Seam& seam, const Draft& draft, std::vector<ChunkId>& rewalled) {
  const bool other_is_new = draft.contains(seam.other);
  if (other_is_new && seam.other < id) return;
  const Chunk& chunk = mesh.chunks[id];
  const Chunk& other = mesh.chunks[seam.other];
  for (const BorderEdge& own : chunk.border) {
    if (!seam.along.contains(own.from) || !seam.along.contains(own.to)) continue;
    // Each point of a border starts one edge.
    const auto theirs = std::partition_point(other.border.begin(), other.border.end(),
                                             [&](const BorderEdge& edge) { return edge.from < own.to; });
    if (theirs == other.border.end() || theirs->from != own.to || theirs->to != own.from) continue;
    const EdgeId edge = edge_of(chunk.first, 0) + own.edge;
    const EdgeId twin = edge_of(other.first, 0) + theirs->edge;
    const float width = std::min(own.width, theirs->width);
    if (!other_is_new && mesh.is_wall(twin) != (width < 0)) base::sorted_insert(rewalled, seam.other);
    mesh.edge(edge).twin = twin;
    mesh.edge(twin).twin = edge;
    mesh.edge(edge).width = mesh.edge(twin).width = width;
  }
}

std::optional<std::vector<ChunkId>> Quilt::sew(const Draft& draft, Effort& effort) {
  if (mesh.triangles.empty()) {
    std::size_t strokes = 0;
    for (const auto& entry : draft) strokes += entry.second.strokes.size();
    mesh.triangles.reserve(2 * (strokes + draft.size()));
  }
  ChunkBuilder builder(effort);
  std::vector<LatticePoint> shared;
  for (const auto& [id, source] : draft) {
    const Plot& plot = mesh.layout->plots[id];
    shared.clear();
    for (const Seam& seam : plot.seams) {
      shared.insert(shared.end(), {seam.along.low, seam.along.high});
      for (const LatticePoint p : mesh.chunks[seam.other].rim) {
        if (seam.along.contains(p)) shared.push_back(p);
      }
    }
    const std::optional<std::uint32_t> triangles = builder.triangulate(source, plot.rect, shared);
    if (!triangles) return std::nullopt;
    find_room(mesh.chunks[id], *triangles);
    builder.write(source, mesh, id);
  }
  std::vector<ChunkId> rewalled;
  for (const auto& entry : draft) {
    for (const Seam& seam : mesh.layout->plots[entry.first].seams) stitch(entry.first, seam, draft, rewalled);
  }
  return rewalled;
}

}  // namespace npc::nav
