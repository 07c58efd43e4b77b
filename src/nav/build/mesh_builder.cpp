#include "nav/build/mesh_builder.hpp"

#include "base/heap.hpp"
#include "base/no_destructor.hpp"
#include "base/vectors.hpp"
#include "nav/build/chunk_stitcher.hpp"
#include "nav/build/delaunay.hpp"
#include "nav/search/search_index.hpp"

#include <numeric>

namespace npc::nav {
namespace {

// Bottlenecks and their feet on the walls come on top of the corners that the limits count.
constexpr std::size_t allowance_for_bottlenecks = 16;
// A chunk that grows moves to the end of the arrays. So a working copy reserves their size again, plus this many
// entries for each chunk, within the bounds. Reserved memory costs no pages until it is used.
constexpr std::size_t entries_for_a_crate = 8;
constexpr std::size_t least_spare_entries = 1024;
constexpr std::size_t spare_entries_for_any_map = 32'768;
constexpr std::size_t spare_parts_of_large_map = 16;

Fill fill_of(const Triangle& triangle) { return {triangle.ground(), FillLayer::Map, triangle.terrain}; }

std::uint32_t shape_for(Fill fill, std::vector<Fill>& shapes) {
  const auto shape = static_cast<std::uint32_t>(std::find(shapes.begin(), shapes.end(), fill) - shapes.begin());
  if (shape == shapes.size()) shapes.push_back(fill);
  return shape;
}

/// Turns a rough edge that is a wall or a border of terrain into constraints, with a vertex at each bottleneck's foot.
void trace_edge(const Mesh& rough, EdgeId edge, std::span<const BottleneckPart> feet, ChunkSource& source,
                std::vector<LatticePoint>& corners) {
  const Triangle& triangle = rough.triangles[triangle_of(edge)];
  const EdgeId twin = rough.twin(edge);
  const bool on_border = twin == none || rough.chunk_of(twin) != triangle.chunk;
  if (!on_border && fill_of(rough.triangles[triangle_of(twin)]) == fill_of(triangle)) return;
  const bool is_wall = triangle.is_floor() && rough.is_wall(edge);
  const std::uint32_t owner = shape_for(fill_of(triangle), source.shapes) | (is_wall ? Constraint::wall_bit : 0);

  // Feet are stored under the floor's half of the edge. A low wall's half must bend at the same points.
  const bool backwards = !triangle.is_floor() && !on_border;
  LatticePoint from = to_lattice(backwards ? rough.end(edge) : rough.start(edge));
  const LatticePoint end = to_lattice(backwards ? rough.start(edge) : rough.end(edge));
  corners.clear();
  auto foot = std::partition_point(feet.begin(), feet.end(), [&](const BottleneckPart& part) {
    return std::tie(part.from, part.to) < std::tie(from, end);
  });
  for (; foot != feet.end() && foot->from == from && foot->to == end; ++foot)
    corners.push_back(to_lattice(foot->bottleneck.to));
  sort_along(from, end, corners);
  corners.push_back(end);
  for (const LatticePoint to : corners) {
    if (to != from) source.constraints.push_back(backwards ? Constraint{to, from, owner} : Constraint{from, to, owner});
    from = to;
  }
}

ChunkSource finished_source(const Mesh& rough, ChunkId id, std::span<const BottleneckPart> parts) {
  const auto feet =
      std::partition_point(parts.begin(), parts.end(), [](const BottleneckPart& part) { return !part.is_foot; });
  ChunkSource source;
  std::vector<LatticePoint> corners;
  for (TriangleId triangle = rough.chunks[id].first; triangle < rough.chunks[id].end; ++triangle) {
    if (rough.triangles[triangle].ground() == Ground::Solid) continue;
    for (std::uint32_t side = 0; side < 3; ++side)
      trace_edge(rough, edge_of(triangle, side), {feet, parts.end()}, source, corners);
  }
  const std::span<const BottleneckPart> stretches(parts.begin(), feet);
  for (const BottleneckPart& part : stretches) {
    // A bottleneck that was found from both its ends is added once.
    const auto reverse = std::partition_point(stretches.begin(), stretches.end(), [&](const BottleneckPart& other) {
      return std::tie(other.from, other.to) < std::tie(part.to, part.from);
    });
    const bool is_repeat = reverse != stretches.end() && reverse->from == part.to && reverse->to == part.from &&
                           reverse->bottleneck.order() < part.bottleneck.order();
    if (!is_repeat) source.constraints.push_back({part.from, part.to, Constraint::bottleneck_bit | part.id});
  }
  return source;
}

Box bounds_of(const Modifier& modifier) {
  Box bounds;
  for (const LatticePoint corner : modifier.outline) bounds = joined(bounds, to_metres(corner));
  return bounds;
}

/// A box round all the modifiers, with a margin for any bottlenecks that lead from them to the edge of the world.
Box bounds_of(const std::map<std::uint64_t, Modifier>& modifiers) {
  Box bounds;
  for (const auto& entry : modifiers) bounds = joined(bounds, bounds_of(entry.second));
  return grown(bounds, 2 * limits::radius + 1);
}

std::vector<ChunkId> chunks_of(const ChunkBatch& batch, std::vector<ChunkId> others = {}) {
  for (const auto& entry : batch) others.push_back(entry.first);
  base::sort_unique(others);
  return others;
}

}  // namespace

std::optional<MeshBuilder> MeshBuilder::build(Layout layout) {
  const std::size_t chunks = layout.chunks.size();
  MeshBuilder builder(std::make_shared<const Layout>(std::move(layout)));
  builder.unbuilt_.resize(chunks);
  std::iota(builder.unbuilt_.begin(), builder.unbuilt_.end(), 0);
  if (!builder.rebuild()) return std::nullopt;
  builder.finished_.mesh.search_index = build_search_index(builder.mesh());
  return builder;
}

const MeshBuilder& MeshBuilder::open_plane() {
  static const base::NoDestructor<MeshBuilder> plane([] {
    const base::HeapScope outlives_any_world(nullptr);
    constexpr float half = limits::coordinate + 4 * limits::radius;
    Outlines outlines = outlines_of(ShapeMapDef{.floors = {box({-half, -half}, {half, half})}});
    outlines.preferred_chunk_size = infinity;
    Layout layout = *flat_layout(outlines);
    layout.shape = Layout::Shape::OpenPlane;
    return *build(std::move(layout));
  }());
  return *plane;
}

/// Adds a modifier's corners to a chunk's bound, with a crossing for each pair of its sides and those near it.
void MeshBuilder::count_corners(ChunkId id, const Modifier& added) {
  const Box box = grown(bounds_of(added), lattice_step);
  std::size_t near = added.outline.size();
  const bool is_tile = added.fill.layer == FillLayer::Tile;
  // Tiles cross neither each other nor the map's own walls, and have the lowest keys.
  for (auto entry = std::make_reverse_iterator(modified_.lower_bound({id + 1, 0}));
       entry != modified_.rend() && entry->first == id; ++entry) {
    const Modifier& other = modifiers_.find(entry->second)->second;
    if (is_tile && other.fill.layer == FillLayer::Tile) break;
    if (!is_empty(common(box, bounds_of(other)))) near += other.outline.size();
  }
  for (const Constraint& wall : is_tile ? std::span<const Constraint>() : mesh().layout->chunks[id].source.constraints)
    near += is_empty(common(box, base::box_of({to_metres(wall.from), to_metres(wall.to)}))) ? 0U : 1U;
  const Chunk& built = rough_.mesh.chunks[id];
  std::size_t& corners = most_corners_.try_emplace(id, built.end - built.first).first->second;
  corners += added.outline.size() * near;
  may_exceed_limits_ = may_exceed_limits_ || corners > limits::map_corners_nearby / 2;
}

void MeshBuilder::set_modifier(std::uint64_t key, std::optional<Modifier> modifier) {
  const Layout& layout = *mesh().layout;
  if (const auto old = modifiers_.find(key); old != modifiers_.end()) {
    if (old->second == modifier) return;
    as_built_.try_emplace(key, old->second);
    for (const ChunkId chunk : chunks_under(layout, old->second)) modified_.erase({chunk, key});
    freed_tiles_ -= old->second.fill.ground == Ground::Floor ? 1U : 0U;
    modifiers_.erase(old);
  }
  if (!modifier) return;
  as_built_.try_emplace(key);
  for (const ChunkId chunk : chunks_under(layout, *modifier)) {
    count_corners(chunk, *modifier);
    modified_.emplace(chunk, key);
  }
  freed_tiles_ += modifier->fill.ground == Ground::Floor ? 1U : 0U;
  modifiers_.emplace(key, std::move(*modifier));
}

void MeshBuilder::start_over(const MeshBuilder& original) {
  const std::map<std::uint64_t, Modifier> modifiers = std::move(modifiers_);
  *this = original.working_copy();
  for (const auto& [key, modifier] : modifiers) {
    set_modifier(key, modifier);
    rebuild();
  }
}

MeshBuilder MeshBuilder::working_copy() const {
  MeshBuilder copy(mesh().layout);
  // Without this, some later obstacle would reallocate the whole mesh in the middle of play.
  const auto make_room = [for_crates = entries_for_a_crate * mesh().chunks.size()](auto& list, std::size_t size) {
    const std::size_t most = std::max(spare_entries_for_any_map, size / spare_parts_of_large_map);
    list.reserve(size + std::clamp(size + for_crates, least_spare_entries, most));
  };
  make_room(copy.rough_.mesh.triangles, rough_.mesh.triangles.size());
  make_room(copy.finished_.mesh.triangles, mesh().triangles.size());
  make_room(copy.finished_.mesh.corners, mesh().corners.size());
  make_room(copy.finished_.mesh.bottlenecks, mesh().bottlenecks.size());
  for (Mesh* own : {&copy.rough_.mesh, &copy.finished_.mesh}) own->corner_ids.reserve(4 * own->triangles.capacity());
  copy = *this;
  copy.finished_.mesh.dirty.original = &mesh();
  return copy;
}

ChunkSource MeshBuilder::modified_source(ChunkId id) const {
  const Layout& layout = *mesh().layout;
  ChunkSource source = layout.chunks[id].source;
  for (auto entry = modified_.lower_bound({id, 0}); entry != modified_.end() && entry->first == id; ++entry)
    add_modifier(source, layout, id, modifiers_.find(entry->second)->second);
  return source;
}

/// Where a modifier has been in between does not count, since no save holds that.
std::vector<ChunkId> MeshBuilder::take_outdated_chunks() {
  std::vector<ChunkId> chunks = std::exchange(unbuilt_, {});
  const auto add_under = [&](const Modifier& modifier) {
    for (const ChunkId chunk : chunks_under(*mesh().layout, modifier)) chunks.push_back(chunk);
  };
  for (const auto& [key, before] : as_built_) {
    const auto now = modifiers_.find(key);
    if (now != modifiers_.end() && before == now->second) continue;
    if (before) add_under(*before);
    if (now != modifiers_.end()) add_under(now->second);
  }
  as_built_.clear();
  return chunks;
}

std::optional<MeshBuilder::Rebuilt> MeshBuilder::rebuild() {
  std::vector<ChunkId> changed = take_outdated_chunks();
  most_corners_.clear();
  may_exceed_limits_ = false;
  if (changed.empty()) return Rebuilt{};
  base::sort_unique(changed);
  std::size_t constraints = 0;
  for (const ChunkId id : changed) {
    constraints += mesh().layout->chunks[id].source.constraints.size();
    // Modifiers add to the budget, because a restore builds at once all those that were added one by one.
    for (auto entry = modified_.lower_bound({id, 0}); entry != modified_.end() && entry->first == id; ++entry)
      constraints += modifiers_.find(entry->second)->second.outline.size();
  }
  BuildBudget budget(std::min(constraints, limits::map_corners));

  std::optional<ChunkBatch> batch = rough_.prepare(
      changed, [this](ChunkId id) { return modified_source(id); }, 1, budget);
  const std::optional<std::vector<ChunkId>> walls_changed = batch ? rough_.stitch(*batch, budget) : std::nullopt;
  if (!walls_changed) return std::nullopt;
  for (const auto& entry : *batch) mark_wall_corners(rough_.mesh, entry.first);
  changed = chunks_of(*batch, *walls_changed);
  batch.reset();

  Mesh& mesh = finished_.mesh;
  BottleneckIndex::Changes bottlenecks = bottlenecks_.update(rough_.mesh, changed, mesh, budget);
  if (budget.is_used_up()) return std::nullopt;
  changed.insert(changed.end(), bottlenecks.chunks.begin(), bottlenecks.chunks.end());
  base::sort_unique(changed);

  batch = finished_.prepare(
      changed, [this](ChunkId id) { return finished_source(rough_.mesh, id, bottlenecks_.parts_in(id)); },
      allowance_for_bottlenecks, budget);
  if (!batch) return std::nullopt;
  remove_corners(mesh, *batch, free_corners_);
  if (!finished_.stitch(*batch, budget)) return std::nullopt;
  add_corners(mesh, *batch, free_corners_);
  changed = chunks_of(*batch);
  mesh.regions.update(mesh, changed);
  if (mesh.layout->shape == Layout::Shape::OpenPlane) mesh.corner_bounds = bounds_of(modifiers_);
  if (mesh.dirty.original != nullptr) {
    mesh.dirty.update(mesh, changed);
    mesh.dirty.has_new_floor = freed_tiles_ > 0;
  }
  return Rebuilt{std::move(changed), std::move(bottlenecks.lost)};
}

}  // namespace npc::nav
