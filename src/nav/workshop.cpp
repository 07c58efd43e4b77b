#include "nav/workshop.hpp"

#include "base/sorted.hpp"
#include "nav/corners.hpp"
#include "nav/guide.hpp"

#include <numeric>

namespace npc::nav {
namespace {

// Necks and their feet on the walls come on top of the corners that the limits count.
constexpr std::size_t allowance_for_necks = 16;
// A changed chunk moves, and a crate adds to it. So a working copy sets aside as much again of each kind, and this many
// for each chunk, within the two bounds. That takes no pages until it is used.
constexpr std::size_t entries_for_a_crate = 8;
constexpr std::size_t least_spare_entries = 1024;
constexpr std::size_t most_spare_entries = 262'144;

Paint paint_of(const Triangle& triangle) { return {triangle.ground(), Tier::Map, triangle.terrain}; }

/// Draws the outlines of a rough chunk's ground, with a corner at the foot of each neck.
class OutlineTracer {
 public:
  OutlineTracer(const Mesh& rough, std::span<const NeckPart> feet, ChunkSource& source)
      : rough_(rough), feet_(feet), source_(source) {}

  void add(EdgeId edge) {
    const Triangle& triangle = rough_.triangles[triangle_of(edge)];
    const EdgeId twin = rough_.twin(edge);
    const bool on_border = twin == none || rough_.chunk_of(twin) != triangle.chunk;
    if (!on_border && paint_of(rough_.triangles[triangle_of(twin)]) == paint_of(triangle)) return;
    const bool is_wall = triangle.is_floor() && rough_.is_wall(edge);
    const std::uint32_t owner = shape_for(paint_of(triangle)) | (is_wall ? Stroke::wall_bit : 0);
    // Feet are filed under the floor's half of the edge. A low wall's half must bend at the same points.
    const bool backwards = !triangle.is_floor() && !on_border;
    LatticePoint from = to_lattice(backwards ? rough_.end(edge) : rough_.start(edge));
    find_corners(from, to_lattice(backwards ? rough_.start(edge) : rough_.end(edge)));
    for (const LatticePoint to : corners_) {
      if (to != from) source_.strokes.push_back(backwards ? Stroke{to, from, owner} : Stroke{from, to, owner});
      from = to;
    }
  }

 private:
  std::uint32_t shape_for(Paint paint) {
    const auto found = std::find(source_.shapes.begin(), source_.shapes.end(), paint);
    const auto shape = static_cast<std::uint32_t>(found - source_.shapes.begin());
    if (found == source_.shapes.end()) source_.shapes.push_back(paint);
    return shape;
  }

  /// The feet along a wall, and then its end.
  void find_corners(LatticePoint from, LatticePoint to) {
    corners_.clear();
    auto foot = std::partition_point(feet_.begin(), feet_.end(), [&](const NeckPart& part) {
      return std::tie(part.from, part.to) < std::tie(from, to);
    });
    for (; foot != feet_.end() && foot->from == from && foot->to == to; ++foot)
      corners_.push_back(to_lattice(foot->neck.to));
    std::sort(corners_.begin(), corners_.end(), [&](LatticePoint a, LatticePoint b) {
      return std::tuple(along(from, to, a), a) < std::tuple(along(from, to, b), b);
    });
    corners_.push_back(to);
  }

  const Mesh& rough_;
  std::span<const NeckPart> feet_;
  ChunkSource& source_;
  std::vector<LatticePoint> corners_;
};

ChunkSource finished_source(const Mesh& rough, ChunkId id, std::span<const NeckPart> parts) {
  const auto feet =
      std::partition_point(parts.begin(), parts.end(), [](const NeckPart& part) { return !part.is_foot; });
  ChunkSource source;
  OutlineTracer tracer(rough, {feet, parts.end()}, source);
  for (TriangleId triangle = rough.chunks[id].first; triangle < rough.chunks[id].end; ++triangle) {
    if (rough.triangles[triangle].ground() == Ground::Solid) continue;
    for (std::uint32_t side = 0; side < 3; ++side) tracer.add(edge_of(triangle, side));
  }
  const std::span<const NeckPart> stretches(parts.begin(), feet);
  for (const NeckPart& part : stretches) {
    // A neck that was found from both its ends is drawn once.
    const auto reverse = std::partition_point(stretches.begin(), stretches.end(), [&](const NeckPart& other) {
      return std::tie(other.from, other.to) < std::tie(part.to, part.from);
    });
    const bool is_repeat = reverse != stretches.end() && reverse->from == part.to && reverse->to == part.from &&
                           reverse->neck.order() < part.neck.order();
    if (!is_repeat) source.strokes.push_back({part.from, part.to, Stroke::neck_bit | part.id});
  }
  return source;
}

/// With room for the necks that lead from them to the rim of the world.
Box bounds_of(const std::map<std::uint64_t, Stamp>& stamps) {
  Box bounds;
  for (const auto& entry : stamps) {
    for (const LatticePoint corner : entry.second.outline) bounds = joined(bounds, to_metres(corner));
  }
  return grown(bounds, 2 * limits::radius + 1);
}

std::vector<ChunkId> chunks_of(const Draft& draft, std::vector<ChunkId> others = {}) {
  for (const auto& entry : draft) others.push_back(entry.first);
  base::sort_unique(others);
  return others;
}

}  // namespace

std::optional<Workshop> Workshop::build(Layout layout) {
  const std::size_t chunks = layout.plots.size();
  Workshop workshop(std::make_shared<const Layout>(std::move(layout)));
  workshop.outdated_.resize(chunks);
  std::iota(workshop.outdated_.begin(), workshop.outdated_.end(), 0);
  if (!workshop.rebuild()) return std::nullopt;
  workshop.finished_.mesh.guide = make_guide(workshop.mesh());
  return workshop;
}

const Workshop& Workshop::open_plane() {
  static const Workshop plane = [] {
    constexpr float half = limits::coordinate + 4 * limits::radius;
    Outlines outlines = outlines_of(ShapeMapDef{.floors = {box({-half, -half}, {half, half})}});
    outlines.preferred_chunk_size = infinity;
    Layout layout = *flat_layout(outlines);
    layout.shape = Layout::Shape::OpenPlane;
    return *build(std::move(layout));
  }();
  return plane;
}

void Workshop::set_stamp(std::uint64_t key, std::optional<Stamp> stamp) {
  const Layout& layout = *mesh().layout;
  if (const auto old = stamps_.find(key); old != stamps_.end()) {
    if (old->second == stamp) return;
    for (const ChunkId chunk : chunks_under(layout, old->second)) {
      stamped_.erase({chunk, key});
      outdated_.push_back(chunk);
    }
    freed_tiles_ -= old->second.paint.ground == Ground::Floor ? 1U : 0U;
    stamps_.erase(old);
  }
  if (!stamp) return;
  for (const ChunkId chunk : chunks_under(layout, *stamp)) {
    stamped_.emplace(chunk, key);
    outdated_.push_back(chunk);
  }
  freed_tiles_ += stamp->paint.ground == Ground::Floor ? 1U : 0U;
  stamps_.emplace(key, std::move(*stamp));
}

void Workshop::start_over(const Workshop& bare) {
  const std::map<std::uint64_t, Stamp> stamps = std::move(stamps_);
  *this = bare.working_copy();
  for (const auto& [key, stamp] : stamps) {
    set_stamp(key, stamp);
    rebuild();
  }
}

Workshop Workshop::working_copy() const {
  Workshop copy = *this;
  copy.finished_.mesh.wear.bare = &mesh();
  // Or stamps would cause the whole mesh to be moved, perhaps after hours of play.
  const auto reserve_more = [for_crates = entries_for_a_crate * mesh().chunks.size()](auto& list) {
    list.reserve(list.size() + std::clamp(list.size() + for_crates, least_spare_entries, most_spare_entries));
  };
  reserve_more(copy.rough_.mesh.triangles);
  reserve_more(copy.finished_.mesh.triangles);
  reserve_more(copy.finished_.mesh.corners);
  for (Mesh* own : {&copy.rough_.mesh, &copy.finished_.mesh}) own->corner_ids.reserve(4 * own->triangles.capacity());
  reserve_more(copy.finished_.mesh.necks);
  return copy;
}

ChunkSource Workshop::stamped_source(ChunkId id) const {
  const Plot& plot = mesh().layout->plots[id];
  ChunkSource source = plot.source;
  for (auto entry = stamped_.lower_bound({id, 0}); entry != stamped_.end() && entry->first == id; ++entry)
    add_stamp(source, plot.rect, stamps_.find(entry->second)->second);
  return source;
}

std::optional<Workshop::Rebuilt> Workshop::rebuild() {
  std::vector<ChunkId> changed = std::exchange(outdated_, {});
  if (changed.empty()) return Rebuilt{};
  base::sort_unique(changed);
  std::size_t strokes = 0;
  for (const ChunkId id : changed) {
    strokes += mesh().layout->plots[id].source.strokes.size();
    // A restore builds at once all the stamps that came one by one.
    for (auto entry = stamped_.lower_bound({id, 0}); entry != stamped_.end() && entry->first == id; ++entry)
      strokes += stamps_.find(entry->second)->second.outline.size();
  }
  Effort effort(std::min(strokes, limits::map_corners));

  std::optional<Draft> draft = rough_.draft(
      changed, [this](ChunkId id) { return stamped_source(id); }, 1, effort);
  const std::optional<std::vector<ChunkId>> rewalled = draft ? rough_.sew(*draft, effort) : std::nullopt;
  if (!rewalled) return std::nullopt;
  for (const auto& entry : *draft) mark_wall_corners(rough_.mesh, entry.first);
  changed = chunks_of(*draft, *rewalled);
  draft.reset();

  Mesh& mesh = finished_.mesh;
  NeckBook::Changes necks = necks_.update(rough_.mesh, changed, mesh, effort);
  if (effort.is_used_up()) return std::nullopt;
  changed.insert(changed.end(), necks.chunks.begin(), necks.chunks.end());
  base::sort_unique(changed);

  draft = finished_.draft(
      changed, [this](ChunkId id) { return finished_source(rough_.mesh, id, necks_.parts_in(id)); },
      allowance_for_necks, effort);
  if (!draft) return std::nullopt;
  remove_corners(mesh, *draft, spare_corners_);
  if (!finished_.sew(*draft, effort)) return std::nullopt;
  add_corners(mesh, *draft, spare_corners_);
  changed = chunks_of(*draft);
  mesh.regions.update(mesh, changed);
  if (mesh.layout->shape == Layout::Shape::OpenPlane) mesh.corner_bounds = bounds_of(stamps_);
  if (mesh.wear.bare != nullptr && mesh.guide) {
    mesh.wear.update(mesh, changed);
    mesh.wear.has_new_floor = freed_tiles_ > 0;
  }
  return Rebuilt{std::move(changed), std::move(necks.lost)};
}

}  // namespace npc::nav
