#include "nav/chunk_builder.hpp"

#include <tuple>

namespace npc::nav {

namespace {

/// For the edges of a chunk that is not sewn to others yet, so that the marks stay true whatever those come to be.
void mark_nooks(Mesh& mesh, EdgeId first, EdgeId end) {
  const auto is_inner_wall = [&](EdgeId edge) { return mesh.is_wall(edge) && mesh.twin(edge) != none; };
  for (EdgeId edge = first; edge < end; edge += side_index(edge) == 2 ? 2U : 1U) {
    const EdgeId twin = mesh.twin(edge);
    if (!mesh.is_wall(edge) && is_inner_wall(next(twin)) && is_inner_wall(previous(twin)))
      mesh.triangles[triangle_of(edge)].nooks |= static_cast<std::uint8_t>(1U << side_index(edge));
  }
}

}  // namespace

void Cover::start(const ChunkSource& source) {
  shapes_ = source.shapes;
  turns_.assign(shapes_.size(), 0);
  covering_ = {};
  terrains_.clear();
  for (const Winding& winding : source.backdrop) wind(winding.shape, winding.turns);
}

void Cover::wind(std::uint32_t shape, std::int32_t turns) {
  const bool covered = turns_[shape] != 0;
  turns_[shape] += turns;
  if (covered == (turns_[shape] != 0)) return;
  const Paint& paint = shapes_[shape];
  covering_[static_cast<std::size_t>(paint.tier)][static_cast<std::size_t>(paint.ground)] += covered ? -1 : 1;
  if (paint.terrain == 0) return;
  if (covered) {
    terrains_.erase(shape);
  } else {
    terrains_.insert(shape);
  }
}

void Cover::cross(std::span<const Delaunay::Mark> marks, std::int32_t sense) {
  for (const Delaunay::Mark& mark : marks) {
    if ((mark.owner & Stroke::neck_bit) == 0) wind(mark.owner & Stroke::index_bits, mark.reversed ? -sense : sense);
  }
}

std::optional<Ground> Cover::ground_of(Tier tier) const {
  for (const Ground ground : {Ground::Solid, Ground::Low, Ground::Floor}) {
    if (covering_[static_cast<std::size_t>(tier)][static_cast<std::size_t>(ground)] > 0) return ground;
  }
  return std::nullopt;
}

Ground Cover::ground() const {
  const Ground beneath = ground_of(Tier::Tile).value_or(ground_of(Tier::Map).value_or(Ground::Solid));
  return std::max(beneath, ground_of(Tier::Obstacle).value_or(Ground::Floor));
}

std::optional<std::uint32_t> ChunkBuilder::triangulate(const ChunkSource& source, Rect rect,
                                                       std::span<const LatticePoint> points) {
  if (!delaunay_.build(rect.low, rect.high, source.strokes, points)) return std::nullopt;
  return delaunay_.triangle_count();
}

/// Visits the chunk's triangles depth first, winding `cover_` on the way in and unwinding it on the way back.
void ChunkBuilder::paint_ground(EdgeId entrance, std::span<Triangle> triangles) {
  reached_.assign(triangles.size(), false);
  reached_[triangle_of(entrance)] = true;
  for (pending_ = {{entrance}}; !pending_.empty();) {
    const Visit visit = pending_.back();
    pending_.pop_back();
    cover_.cross(delaunay_.marks(visit.entered), visit.leaving ? -1 : 1);
    if (visit.leaving) continue;
    pending_.push_back({visit.entered, true});
    constexpr std::array<RegionId, 3> region_for_ground{0, Triangle::low, Triangle::solid};
    Triangle& triangle = triangles[triangle_of(visit.entered)];
    triangle.region = region_for_ground[static_cast<std::size_t>(cover_.ground())];
    triangle.terrain = triangle.is_floor() ? cover_.terrain() : 0;
    for (const EdgeId edge : {next(visit.entered), previous(visit.entered)}) {
      const EdgeId twin = delaunay_.twin(edge);
      if (twin == none || reached_[triangle_of(twin)]) continue;
      reached_[triangle_of(twin)] = true;
      pending_.push_back({twin});
    }
  }
}

/// What the strokes along an edge leave of it, if there is floor on both sides. Notes its neck in the chunk.
float ChunkBuilder::marked_width(const Mesh& mesh, EdgeId edge, Chunk& chunk) const {
  std::optional<NeckEdge> narrowest;
  for (const Delaunay::Mark& mark : delaunay_.marks(edge)) {
    // Rounding can press the two sides of a sharp tip together. It stays a wall, or the necks that end on it would
    // have a way round them.
    if ((mark.owner & Stroke::wall_bit) != 0) return wall_width;
    if ((mark.owner & Stroke::neck_bit) == 0) continue;
    const std::uint32_t neck = mark.owner & Stroke::index_bits;
    if (!narrowest || mesh.necks[neck].order() < mesh.necks[narrowest->neck].order())
      narrowest = {edge, neck, mark.reversed};
  }
  if (!narrowest) return open_width;
  chunk.neck_edges.push_back(*narrowest);
  return mesh.necks[narrowest->neck].width;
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
    if (twin == none && delaunay_.start(next(edge)) == mesh.layout->plots[id].rect.low) entrance = edge;
  }
  cover_.start(source);
  paint_ground(entrance, triangles);

  chunk.border = std::vector<BorderEdge>();
  chunk.neck_edges = std::vector<NeckEdge>();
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
  chunk.neck_edges.shrink_to_fit();
  mark_nooks(mesh, offset, offset + end);
  std::sort(chunk.border.begin(), chunk.border.end(),
            [](const BorderEdge& a, const BorderEdge& b) { return a.from < b.from; });
}

}  // namespace npc::nav
