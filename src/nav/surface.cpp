#include "nav/surface.hpp"

#include "base/sorted.hpp"
#include "base/trig.hpp"
#include "nav/patches.hpp"
#include "nav/quilt.hpp"
#include "nav/seams.hpp"

#include <numeric>

namespace npc::nav {
namespace {

// Metres.
constexpr double surface_cell_size = 16;
// Lattice steps. What still lies over itself in a chunk this small is merged.
constexpr std::int32_t smallest_chunk = lattice_per_metre / 8;
// Each takes about a kilobyte.
constexpr std::size_t most_surface_chunks = 250'000;
// What a piece costs to cut, sort and store.
constexpr std::uint64_t piece_effort = 60;
// Lattice steps from the middle of a post to its sides, and metres by which it reaches above and below its floors.
constexpr std::int32_t post_size = 6;
constexpr float post_reach = 0.25F;
// Metres. A detail triangle this far from any polygon belongs to none.
constexpr double stray_detail = 0.5;

/// The outline as strokes. Sides that go on along the border become one, or each would put a corner there.
ChunkSource source_for(const Patch& patch, Rect rect) {
  ChunkSource source{.shapes = {Paint{}}, .strokes = {}, .backdrop = {}};
  std::vector<std::pair<LatticePoint, LatticePoint>> on_border;
  for (const PatchSide& side : patch.outline) {
    const Rect span = Rect::between(side.from.at, side.to.at);
    if (span.high.x == rect.low.x || span.low.x == rect.high.x || span.high.y == rect.low.y ||
        span.low.y == rect.high.y) {
      on_border.emplace_back(side.from.at, side.to.at);
    } else {
      source.strokes.push_back({side.from.at, side.to.at});
    }
  }
  const auto place_of = [](const std::pair<LatticePoint, LatticePoint>& side) {
    const bool is_upright = side.first.x == side.second.x;
    const bool runs_back = side.second < side.first;
    const std::int32_t along_line = is_upright ? side.first.y : side.first.x;
    return std::tuple(is_upright, is_upright ? side.first.x : side.first.y, runs_back,
                      runs_back ? -along_line : along_line, side.second);
  };
  std::sort(on_border.begin(), on_border.end(),
            [&](const auto& a, const auto& b) { return place_of(a) < place_of(b); });
  for (auto side = on_border.begin(); side != on_border.end();) {
    Stroke stroke{side->first, side->second};
    for (++side; side != on_border.end() && side->first == stroke.to &&
                 side_of(stroke.from, stroke.to, side->second) == 0 && along(stroke.to, stroke.from, side->second) < 0;
         ++side)
      stroke.to = side->second;
    source.strokes.push_back(stroke);
  }
  return source;
}

class SurfaceCutter {
 public:
  SurfaceCutter(WeldedSurface& surface, float step_height, Layout& layout, Effort& effort)
      : surface_(surface), step_height_(step_height), layout_(layout), effort_(effort) {}

  /// `rect` is made of whole cells. Rows are parted first, so the chunks come cell by cell.
  void cut_into_cells(std::vector<Piece> pieces, Rect rect) {
    const std::int32_t size = layout_.grid.size;
    const std::int32_t columns = (rect.high.x - rect.low.x) / size;
    const std::int32_t rows = (rect.high.y - rect.low.y) / size;
    if (pieces.empty() || has_given_up()) return;
    if (rows == 1 && columns == 1) {
      add_chunks(std::move(pieces), rect);
      return;
    }
    const CutLine cut =
        rows > 1 ? CutLine{false, rect.low.y + rows / 2 * size} : CutLine{true, rect.low.x + columns / 2 * size};
    halve(std::move(pieces), rect, cut, &SurfaceCutter::cut_into_cells);
  }

  [[nodiscard]] bool has_given_up() const { return effort_.is_used_up() || layout_.plots.size() > most_surface_chunks; }

  std::vector<BorderJoint> joints;
  std::vector<std::vector<std::uint32_t>> facets_of_chunk;

 private:
  void halve(std::vector<Piece> pieces, Rect rect, CutLine cut,
             void (SurfaceCutter::*go_on)(std::vector<Piece>, Rect)) {
    const std::size_t before = pieces.size();
    std::vector<Piece> low;
    std::vector<Piece> high;
    split_pieces(std::move(pieces), cut, surface_.joints, low, high);
    effort_.spend(piece_effort * (before + 10 * (low.size() + high.size() - before)));
    Rect low_rect = rect;
    (cut.fixes_x ? low_rect.high.x : low_rect.high.y) = cut.value;
    (cut.fixes_x ? rect.low.x : rect.low.y) = cut.value;
    (this->*go_on)(std::move(low), low_rect);
    (this->*go_on)(std::move(high), rect);
  }

  void add_chunks(std::vector<Piece> pieces, Rect rect) {
    const std::int32_t width = rect.high.x - rect.low.x;
    const std::int32_t depth = rect.high.y - rect.low.y;
    effort_.spend(piece_effort * pieces.size());
    for (Patch& patch : patches_of(std::move(pieces))) {
      if (has_given_up()) return;
      if (std::max(width, depth) > smallest_chunk && lies_over_itself(patch, surface_.facets, step_height_, effort_)) {
        const CutLine cut =
            width >= depth ? CutLine{true, rect.low.x + width / 2} : CutLine{false, rect.low.y + depth / 2};
        halve(std::move(patch.pieces), rect, cut, &SurfaceCutter::add_chunks);
      } else {
        add_chunk(patch, rect);
      }
    }
  }

  void add_chunk(const Patch& patch, Rect rect) {
    const auto chunk = static_cast<ChunkId>(layout_.plots.size());
    std::vector<std::uint32_t>& facets = facets_of_chunk.emplace_back();
    for (const Piece& piece : patch.pieces) facets.push_back(piece.facet);
    base::sort_unique(facets);
    layout_.plots.push_back({rect, {}, source_for(patch, rect), Relief(rect.box(), surface_.facets, facets)});
    for (const PatchSide& side : patch.outline) {
      const bool is_square = side.from.at.x == side.to.at.x || side.from.at.y == side.to.at.y;
      if (side.from.joint != none && is_square) joints.push_back({side.from.joint, chunk, side.from.at, side.to.at});
    }
  }

  WeldedSurface& surface_;
  float step_height_;
  Layout& layout_;
  Effort& effort_;
};

/// The polygon under the middle of a detail triangle, and nearest to it in height.
std::uint32_t polygon_under(const Facet& detail, const Layout& layout, const WeldedSurface& surface, Effort& effort) {
  // A triangle beside a polygon, however near in height, is not as surely part of it as one over it.
  constexpr double off_polygon_weight = 100;
  const Vec middle = (Vec(detail.corners[0]) + detail.corners[1] + detail.corners[2]) / 3;
  std::uint32_t best = none;
  double least_misfit = infinity;
  layout.for_each_chunk_in({middle, middle}, [&](ChunkId chunk) {
    layout.plots[chunk].relief.for_each_in({middle, middle}, [&](std::uint32_t index) {
      effort.spend(Effort::triangle);
      const Vec nearest = surface.facets[index].nearest_to(middle);
      const double misfit = off_polygon_weight * distance(nearest, middle) +
                            std::abs(surface.facets[index].height_at(nearest) - detail.height_at(middle));
      if (misfit >= least_misfit || distance(nearest, middle) > stray_detail) return;
      least_misfit = misfit;
      best = surface.polygon_of[index];
    });
  });
  return best;
}

/// Gives each chunk the detail triangles of its polygons, in place of those polygons' own.
void add_detail(const SurfaceDef& def, const WeldedSurface& surface,
                std::span<const std::vector<std::uint32_t>> facets_of_chunk, Layout& layout, Effort& effort) {
  std::vector<std::vector<std::uint32_t>> detail_of(def.polygons.size());
  for (const auto& [a, b, c] : def.detail) {
    const std::optional<Facet> facet =
        facet_through(corner_for(a, def.up), corner_for(b, def.up), corner_for(c, def.up));
    const std::uint32_t polygon = facet && !effort.is_used_up() ? polygon_under(*facet, layout, surface, effort) : none;
    if (!facet || polygon == none) continue;
    detail_of[polygon].push_back(static_cast<std::uint32_t>(layout.facets.size()));
    layout.facets.push_back(*facet);
  }
  std::vector<std::uint32_t> own;
  for (ChunkId chunk = 0; chunk < layout.plots.size() && !effort.is_used_up(); ++chunk) {
    const Box box = layout.plots[chunk].rect.box();
    own.clear();
    std::uint32_t polygon = none;
    bool has_detail = false;
    for (const std::uint32_t facet : facets_of_chunk[chunk]) {
      if (std::exchange(polygon, surface.polygon_of[facet]) != surface.polygon_of[facet]) {
        const std::size_t before = own.size();
        effort.spend(detail_of[polygon].size());
        std::copy_if(detail_of[polygon].begin(), detail_of[polygon].end(), std::back_inserter(own),
                     [&](std::uint32_t detail) { return !is_empty(common(box, layout.facets[detail].box())); });
        has_detail = own.size() > before;
      }
      if (!has_detail) own.push_back(facet);
    }
    layout.plots[chunk].relief = Relief(box, layout.facets, own);
    effort.spend(Effort::triangle * layout.plots[chunk].relief.size());
  }
}

/// A post for the corner at which a wall starts, if the floor goes all the way round it.
std::optional<Stamp> post_for(const Mesh& mesh, EdgeId wall) {
  constexpr double all_round = 2 * base::pi - 1e-6;
  const Vec corner = mesh.start(wall);
  Stamp post{.paint = {Ground::Solid}, .outline = {}, .bottom = open_width, .top = -open_width};
  double angle = 0;
  for (EdgeId spoke = wall;; spoke = mesh.twin(previous(spoke))) {
    angle += base::angle_between(mesh.end(spoke) - corner, mesh.start(previous(spoke)) - corner);
    const float height = mesh.layout->height_in(mesh.chunk_of(spoke), corner);
    post.bottom = std::min(post.bottom, height - post_reach);
    post.top = std::max(post.top, height + post_reach);
    if (mesh.is_wall(previous(spoke))) break;
  }
  if (angle < all_round) return std::nullopt;
  const auto [x, y] = to_lattice(corner);
  post.outline = {{x - post_size, y - post_size},
                  {x + post_size, y - post_size},
                  {x + post_size, y + post_size},
                  {x - post_size, y + post_size}};
  return post;
}

/// Where a ramp leaves the floor beside it, the floor turns through a whole circle or more round one corner. Nothing
/// else in the library expects that, so a thin post is stood there, which makes ordinary corners of it.
bool add_posts(Layout& layout, Effort& effort) {
  std::vector<Stamp> posts;
  {
    Quilt rough(std::shared_ptr<const Layout>(std::shared_ptr<const Layout>(), &layout));
    std::vector<ChunkId> all(layout.plots.size());
    std::iota(all.begin(), all.end(), 0);
    const std::optional<Draft> draft = rough.draft(
        all, [&](ChunkId id) { return layout.plots[id].source; }, 1, effort);
    if (!draft || !rough.sew(*draft, effort)) return false;
    for (const ChunkId id : all) {
      // Within one chunk a corner cannot have so much floor.
      const Chunk& chunk = rough.mesh.chunks[id];
      for (EdgeId wall = edge_of(chunk.first, 0); wall < edge_of(chunk.end, 0); ++wall) {
        if (side_index(wall) == 3 || !rough.mesh.is_floor(triangle_of(wall)) || !rough.mesh.is_wall(wall)) continue;
        if (!layout.plots[id].rect.has_on_border(to_lattice(rough.mesh.start(wall)))) continue;
        if (std::optional<Stamp> post = post_for(rough.mesh, wall)) posts.push_back(std::move(*post));
      }
    }
  }
  return std::all_of(posts.begin(), posts.end(),
                     [&](const Stamp& post) { return stamp_for_good(layout, post, effort); });
}

}  // namespace

std::optional<Layout> surface_layout(const SurfaceDef& def) {
  Effort effort(std::min(def.polygons.size() + def.detail.size(), limits::map_corners) / 2);
  WeldedSurface surface = weld(def, effort);
  Box bounds;
  for (const Facet& facet : surface.facets) bounds = joined(bounds, facet.box());
  Layout layout;
  layout.shape = Layout::Shape::Surface;
  // Welding may move a side a little.
  layout.grid = ChunkGrid::covering(grown(bounds, 4 * lattice_step), surface_cell_size);
  layout.facets = surface.facets;

  SurfaceCutter cutter(surface, def.step_height, layout, effort);
  cutter.cut_into_cells(std::move(surface.pieces), layout.grid.whole());
  if (cutter.has_given_up()) return std::nullopt;
  layout.first_in_cell.assign(layout.grid.count() + 1, 0);
  for (const Plot& plot : layout.plots) ++layout.first_in_cell[layout.grid.cell_at(plot.rect.low) + 1];
  std::partial_sum(layout.first_in_cell.begin(), layout.first_in_cell.end(), layout.first_in_cell.begin());
  add_seams(std::move(cutter.joints), layout.plots, effort);
  if (!def.detail.empty()) add_detail(def, surface, cutter.facets_of_chunk, layout, effort);
  if (effort.is_used_up() || !add_posts(layout, effort)) return std::nullopt;
  return layout;
}

}  // namespace npc::nav
