#include "nav/sheet_builder.hpp"

#include "nav/delaunay.hpp"
#include "nav/snap_round.hpp"

#include <npc/limits.hpp>

#include <tuple>

namespace npc::nav {
namespace {

/// The shapes that cover a point, kept up to date as the point crosses their strokes. Each shape has a winding
/// number of its own, so that one that crosses itself cannot cancel another.
class Cover {
 public:
  explicit Cover(std::span<const Ground> shapes) : shapes_(shapes), turns_(shapes.size()) {}

  void wind(std::uint32_t shape, std::int32_t turns) {
    if (shape >= shapes_.size()) return;
    std::int32_t& count = covering_[static_cast<std::size_t>(shapes_[shape])];
    if (turns_[shape] != 0) --count;
    turns_[shape] += turns;
    if (turns_[shape] != 0) ++count;
  }
  /// `sense` is +1 to step into the triangle of the marked half-edge, and -1 to step out of it.
  void cross(std::span<const Delaunay::Mark> marks, std::int32_t sense) {
    for (const Delaunay::Mark& mark : marks) wind(mark.owner, mark.reversed ? -sense : sense);
  }
  [[nodiscard]] Ground ground() const {
    for (const Ground ground : {Ground::Solid, Ground::Low, Ground::Floor}) {
      if (covering_[static_cast<std::size_t>(ground)] > 0) return ground;
    }
    return Ground::Solid;
  }

 private:
  std::span<const Ground> shapes_;
  std::vector<std::int32_t> turns_;
  std::array<std::int32_t, 3> covering_{};
};

class SheetBuilder {
 public:
  SheetBuilder(Mesh& mesh, const Outlines& outlines, std::uint32_t first_neck, Effort& effort)
      : mesh_(mesh),
        cover_(outlines.shapes),
        shape_count_(static_cast<std::uint32_t>(outlines.shapes.size())),
        first_neck_(first_neck),
        strokes_are_walls_(outlines.strokes_are_walls),
        delaunay_(effort) {}

  std::optional<Chunk> add_chunk(const ChunkSource& source, LatticePoint low, LatticePoint high) {
    if (!delaunay_.build(low, high, source.strokes, source.border_points)) return std::nullopt;
    const auto first = static_cast<TriangleId>(mesh_.triangles.size());
    const EdgeId offset = edge_of(first, 0);
    EdgeId entrance = none;
    mesh_.triangles.resize(first + delaunay_.triangle_count());
    for (TriangleId triangle = 0; triangle < delaunay_.triangle_count(); ++triangle) {
      for (std::uint32_t side = 0; side < 3; ++side) {
        const EdgeId edge = edge_of(triangle, side);
        const EdgeId twin = delaunay_.twin(edge);
        mesh_.edge(offset + edge) = {to_metres(delaunay_.start(edge)), twin == none ? none : offset + twin};
        note_strokes(edge, offset);
        if (twin != none) continue;
        border_.push_back(border_edge(edge, offset));
        if (delaunay_.start(next(edge)) == low) entrance = edge;
      }
    }
    for (const Winding& winding : source.backdrop) cover_.wind(winding.shape, winding.turns);
    paint_ground(entrance, first);
    for (const Winding& winding : source.backdrop) cover_.wind(winding.shape, -winding.turns);
    return Chunk{first, static_cast<TriangleId>(mesh_.triangles.size())};
  }

  void finish(TriangleId first) {
    stitch_borders();
    for (TriangleId triangle = first; triangle < mesh_.triangles.size(); ++triangle) {
      if (!mesh_.triangles[triangle].is_floor()) continue;
      for (std::uint32_t side = 0; side < 3; ++side) {
        const EdgeId edge = edge_of(triangle, side);
        if (mesh_.ground_beyond(edge) == Ground::Floor) mesh_.edge(edge).width = open_width;
      }
    }
    keep_flattened_walls();
    narrow_necks();
  }

 private:
  using BorderEdge = std::tuple<LatticePoint, LatticePoint, EdgeId>;

  [[nodiscard]] BorderEdge border_edge(EdgeId edge, EdgeId offset) const {
    const LatticePoint from = delaunay_.start(edge);
    const LatticePoint to = delaunay_.start(next(edge));
    return {std::min(from, to), std::max(from, to), offset + edge};
  }

  void note_strokes(EdgeId edge, EdgeId offset) {
    for (const Delaunay::Mark& mark : delaunay_.marks(edge)) {
      if (mark.owner >= shape_count_) {
        necks_.push_back({offset + edge, first_neck_ + mark.owner - shape_count_, mark.reversed});
      } else if (strokes_are_walls_) {
        walls_.push_back(offset + edge);
      }
    }
  }

  /// Rounding can press the two sides of a sharp tip together. It stays a wall, or the necks that end on it would
  /// have a way round them.
  void keep_flattened_walls() {
    for (const EdgeId wall : walls_) {
      if (!mesh_.is_wall(wall)) mesh_.edge(wall).width = mesh_.edge(mesh_.twin(wall)).width = wall_width;
    }
  }

  /// Visits the chunk's triangles depth first, winding `cover_` on the way in and unwinding it on the way back.
  void paint_ground(EdgeId entrance, TriangleId first) {
    struct Visit {
      EdgeId entered = none;
      bool leaving = false;
    };
    std::vector<bool> reached(delaunay_.triangle_count());
    std::vector<Visit> pending{{entrance}};
    reached[triangle_of(entrance)] = true;
    while (!pending.empty()) {
      const Visit visit = pending.back();
      pending.pop_back();
      cover_.cross(delaunay_.marks(visit.entered), visit.leaving ? -1 : 1);
      if (visit.leaving) continue;
      pending.push_back({visit.entered, true});
      constexpr std::array<RegionId, 3> region_for_ground{0, Triangle::low, Triangle::solid};
      mesh_.triangles[first + triangle_of(visit.entered)].region =
          region_for_ground[static_cast<std::size_t>(cover_.ground())];
      for (const EdgeId edge : {next(visit.entered), previous(visit.entered)}) {
        const EdgeId twin = delaunay_.twin(edge);
        if (twin == none || reached[triangle_of(twin)]) continue;
        reached[triangle_of(twin)] = true;
        pending.push_back({twin});
      }
    }
  }

  void stitch_borders() {
    std::sort(border_.begin(), border_.end());
    for (std::size_t i = 1; i < border_.size(); ++i) {
      const auto& [low, high, edge] = border_[i];
      const auto& [other_low, other_high, other] = border_[i - 1];
      if (low != other_low || high != other_high) continue;
      mesh_.edge(edge).twin = other;
      mesh_.edge(other).twin = edge;
    }
  }

  void narrow_necks() {
    // A neck that lies along a chunk border was marked on one side only.
    std::vector<NeckEdge> halves;
    for (const NeckEdge& half : necks_) {
      if (mesh_.is_wall(half.edge)) continue;
      halves.push_back(half);
      halves.push_back({mesh_.twin(half.edge), half.neck, !half.reversed});
    }
    const auto key = [this](const NeckEdge& half) {
      return std::tuple(half.edge, mesh_.necks[half.neck].width, half.neck, half.reversed);
    };
    std::sort(halves.begin(), halves.end(), [&](const NeckEdge& a, const NeckEdge& b) { return key(a) < key(b); });
    for (const NeckEdge& half : halves) {
      if (!mesh_.neck_edges.empty() && mesh_.neck_edges.back().edge == half.edge) continue;
      mesh_.neck_edges.push_back(half);
      mesh_.edge(half.edge).width = mesh_.necks[half.neck].width;
      mesh_.narrowest_neck = std::min(mesh_.narrowest_neck, mesh_.necks[half.neck].width);
    }
  }

  Mesh& mesh_;
  Cover cover_;
  std::uint32_t shape_count_;
  std::uint32_t first_neck_;
  bool strokes_are_walls_;
  Delaunay delaunay_;
  std::vector<BorderEdge> border_;
  std::vector<NeckEdge> necks_;
  std::vector<EdgeId> walls_;
};

}  // namespace

bool add_sheet(Mesh& mesh, const Outlines& outlines, const ChunkGrid& grid, std::uint32_t first_neck, Effort& effort) {
  std::optional<std::vector<ChunkSource>> sources = cut_into_chunks(outlines, grid);
  if (!sources) return false;
  // Necks and their feet on the walls come on top of the corners that the limits count.
  const std::size_t allowance = mesh.necks.size() > first_neck ? 16 : 1;
  std::size_t strokes = 0;
  for (ChunkSource& source : *sources) {
    if (!snap_round(source.strokes, allowance * limits::map_corners_nearby, effort)) return false;
    strokes += source.strokes.size();
    if (strokes > 2 * allowance * limits::map_corners) return false;
  }
  share_border_points(grid, *sources);

  Sheet sheet{grid, {}, outlines.elevation};
  SheetBuilder builder(mesh, outlines, first_neck, effort);
  for (std::uint32_t chunk = 0; chunk < grid.count(); ++chunk) {
    const std::optional<Chunk> added =
        builder.add_chunk((*sources)[chunk], grid.low_corner(chunk), grid.high_corner(chunk));
    if (!added) return false;
    sheet.chunks.push_back(*added);
  }
  builder.finish(sheet.chunks.front().first);
  mesh.sheets.push_back(std::move(sheet));
  return true;
}

}  // namespace npc::nav
