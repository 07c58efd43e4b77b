#include "nav/build/chunk_builder.hpp"

namespace npc::nav {

namespace {

/// Call before the chunk is stitched, so that the marks do not depend on its neighbours.
void mark_dead_ends(Mesh& mesh, EdgeId first, EdgeId end) {
  const auto is_inner_wall = [&](EdgeId edge) { return mesh.is_wall(edge) && mesh.twin(edge) != none; };
  for (EdgeId edge = first; edge < end; edge += side_index(edge) == 2 ? 2U : 1U) {
    const EdgeId twin = mesh.twin(edge);
    if (!mesh.is_wall(edge) && is_inner_wall(next(twin)) && is_inner_wall(previous(twin)))
      mesh.triangles[triangle_of(edge)].dead_ends |= static_cast<std::uint8_t>(1U << side_index(edge));
  }
}

}  // namespace

void WindingCounter::start(const ChunkSource& source) {
  shapes_ = source.shapes;
  turns_.assign(shapes_.size(), 0);
  covering_ = {};
  terrains_.clear();
  for (const Winding& winding : source.initial_windings) wind(winding.shape, winding.turns);
}

bool WindingCounter::covers(std::uint32_t shape) const {
  const std::size_t next = std::size_t{shape} + 1;
  return turns_[shape] != 0 && (next == shapes_.size() || !shapes_[next].is_mask || turns_[next] == 0);
}

void WindingCounter::wind(std::uint32_t crossed, std::int32_t turns) {
  const std::uint32_t shape = shapes_[crossed].is_mask ? crossed - 1 : crossed;
  const bool covered = covers(shape);
  turns_[crossed] += turns;
  if (covered == covers(shape)) return;
  const Fill& fill = shapes_[shape];
  covering_[static_cast<std::size_t>(fill.layer)][static_cast<std::size_t>(fill.ground)] += covered ? -1 : 1;
  if (fill.terrain == 0) return;
  if (covered) {
    terrains_.erase(shape);
  } else {
    terrains_.insert(shape);
  }
}

void WindingCounter::cross(std::span<const Delaunay::Mark> marks, std::int32_t sense) {
  for (const Delaunay::Mark& mark : marks) {
    if ((mark.owner & Constraint::bottleneck_bit) == 0)
      wind(mark.owner & Constraint::index_bits, mark.reversed ? -sense : sense);
  }
}

std::optional<Ground> WindingCounter::ground_of(FillLayer layer) const {
  for (const Ground ground : {Ground::Solid, Ground::Low, Ground::Floor}) {
    if (covering_[static_cast<std::size_t>(layer)][static_cast<std::size_t>(ground)] > 0) return ground;
  }
  return std::nullopt;
}

Ground WindingCounter::ground() const {
  const Ground beneath = ground_of(FillLayer::Tile).value_or(ground_of(FillLayer::Map).value_or(Ground::Solid));
  return std::max(beneath, ground_of(FillLayer::Obstacle).value_or(Ground::Floor));
}

std::optional<std::uint32_t> ChunkBuilder::triangulate(const ChunkSource& source, Rect rect,
                                                       std::span<const LatticePoint> points) {
  if (!delaunay_.build(rect.low, rect.high, source.constraints, points)) return std::nullopt;
  return delaunay_.triangle_count();
}

/// Labels the triangles depth first, adding to the winding numbers on the way in and undoing that on the way back.
void ChunkBuilder::fill_ground(EdgeId entrance, std::span<Triangle> triangles) {
  reached_.assign(triangles.size(), false);
  reached_[triangle_of(entrance)] = true;
  for (pending_ = {{entrance}}; !pending_.empty();) {
    const Visit visit = pending_.back();
    pending_.pop_back();
    winding_.cross(delaunay_.marks(visit.entered), visit.leaving ? -1 : 1);
    if (visit.leaving) continue;
    pending_.push_back({visit.entered, true});
    constexpr std::array<RegionId, 3> region_for_ground{0, Triangle::low, Triangle::solid};
    Triangle& triangle = triangles[triangle_of(visit.entered)];
    triangle.region = region_for_ground[static_cast<std::size_t>(winding_.ground())];
    triangle.terrain = triangle.is_floor() ? winding_.terrain() : 0;
    for (const EdgeId edge : {next(visit.entered), previous(visit.entered)}) {
      const EdgeId twin = delaunay_.twin(edge);
      if (twin == none || reached_[triangle_of(twin)]) continue;
      reached_[triangle_of(twin)] = true;
      pending_.push_back({twin});
    }
  }
}

/// The width of an edge with floor on both sides, from the constraints on it. Records its bottleneck in the chunk.
float ChunkBuilder::marked_width(const Mesh& mesh, EdgeId edge, Chunk& chunk) const {
  std::optional<BottleneckEdge> narrowest;
  for (const Delaunay::Mark& mark : delaunay_.marks(edge)) {
    // Rounding can press the two sides of a sharp tip together. It must stay a wall, or a path could go round the end
    // of the bottlenecks that touch it.
    if ((mark.owner & Constraint::wall_bit) != 0) return wall_width;
    if ((mark.owner & Constraint::bottleneck_bit) == 0) continue;
    const std::uint32_t bottleneck = mark.owner & Constraint::index_bits;
    if (!narrowest || mesh.bottlenecks[bottleneck].order() < mesh.bottlenecks[narrowest->bottleneck].order())
      narrowest = {edge, bottleneck, mark.reversed};
  }
  if (!narrowest) return open_width;
  chunk.bottleneck_edges.push_back(*narrowest);
  return mesh.bottlenecks[narrowest->bottleneck].width;
}

void ChunkBuilder::write(const ChunkSource& source, Mesh& mesh, ChunkId id) {
  Chunk& chunk = mesh.chunks[id];
  const std::span<Triangle> triangles = std::span(mesh.triangles).subspan(chunk.first, chunk.end - chunk.first);
  const EdgeId offset = edge_of(chunk.first, 0);
  const EdgeId end = edge_of(chunk.end, 0) - offset;
  EdgeId entrance = none;
  for (EdgeId edge = 0; edge < end; edge += side_index(edge) == 2 ? 2U : 1U) {
    const EdgeId twin = delaunay_.twin(edge);
    mesh.edge(offset + edge) = {to_metres(delaunay_.start(edge)), twin == none ? none : offset + twin};
    triangles[triangle_of(edge)].chunk = id;
    if (twin == none && delaunay_.start(next(edge)) == mesh.layout->chunks[id].rect.low) entrance = edge;
  }
  winding_.start(source);
  fill_ground(entrance, triangles);

  chunk.border = std::vector<BorderEdge>();
  chunk.bottleneck_edges = std::vector<BottleneckEdge>();
  for (EdgeId edge = 0; edge < end; edge += side_index(edge) == 2 ? 2U : 1U) {
    const EdgeId twin = delaunay_.twin(edge);
    const bool on_floor =
        triangles[triangle_of(edge)].is_floor() && (twin == none || triangles[triangle_of(twin)].is_floor());
    const float width = on_floor ? marked_width(mesh, edge, chunk) : wall_width;
    if (twin == none) {
      chunk.border.push_back({delaunay_.start(edge), delaunay_.start(next(edge)), edge, width});
    } else {
      mesh.edge(offset + edge).width = width;
    }
  }
  chunk.border.shrink_to_fit();
  chunk.bottleneck_edges.shrink_to_fit();
  mark_dead_ends(mesh, offset, offset + end);
  std::sort(chunk.border.begin(), chunk.border.end(),
            [](const BorderEdge& a, const BorderEdge& b) { return a.from < b.from; });
}

}  // namespace npc::nav
