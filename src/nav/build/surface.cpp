// Cuts a surface's 3D polygons into chunks that do not overlap themselves.
#include "nav/build/surface.hpp"
#include "base/trig.hpp"
#include "base/vectors.hpp"
#include "nav/build/chunk_stitcher.hpp"

#include <numeric>

namespace npc::nav {
namespace {

// Metres.
constexpr double surface_cell_size = 16;
// Lattice steps. Floors that still overlap in a chunk this small are merged.
constexpr std::int32_t smallest_chunk = lattice_per_metre / 8;
// Each takes about a kilobyte.
constexpr std::size_t most_surface_chunks = 250'000;
// What a piece costs to cut, sort and store.
constexpr std::uint64_t piece_cost = 60;
// Lattice steps from the middle of a post to its sides, and metres by which it reaches above and below its floors.
constexpr std::int32_t post_size = 6;
constexpr float post_reach = 0.25F;
// Metres. A detail triangle this far from any polygon belongs to none.
constexpr double stray_detail = 0.5;

/// The outline as constraints. Collinear sides on the border are merged, or each would put a vertex on the seam.
ChunkSource source_for(const Patch& patch, Rect rect) {
  ChunkSource source{.shapes = {Fill{}}, .constraints = {}, .initial_windings = {}};
  std::vector<std::pair<LatticePoint, LatticePoint>> on_border;
  for (const PatchSide& side : patch.outline) {
    const Rect span = Rect::between(side.from.at, side.to.at);
    if (span.high.x == rect.low.x || span.low.x == rect.high.x || span.high.y == rect.low.y ||
        span.low.y == rect.high.y) {
      on_border.emplace_back(side.from.at, side.to.at);
    } else {
      source.constraints.push_back({side.from.at, side.to.at});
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
    Constraint edge{side->first, side->second};
    for (++side; side != on_border.end() && side->first == edge.to && side_of(edge.from, edge.to, side->second) == 0 &&
                 along(edge.to, edge.from, side->second) < 0;
         ++side)
      edge.to = side->second;
    source.constraints.push_back(edge);
  }
  return source;
}

class SurfaceCutter {
 public:
  SurfaceCutter(WeldedSurface& surface, float step_height, Layout& layout, BuildBudget& budget)
      : surface_(surface), step_height_(step_height), layout_(layout), budget_(budget) {}

  /// `rect` is made of whole cells. Rows are split first, so the chunks come out sorted by cell.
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

  [[nodiscard]] bool has_given_up() const {
    return budget_.is_used_up() || layout_.chunks.size() > most_surface_chunks;
  }

  std::vector<BorderJoint> joints;
  std::vector<std::vector<std::uint32_t>> facets_of_chunk;

 private:
  void halve(std::vector<Piece> pieces, Rect rect, CutLine cut,
             void (SurfaceCutter::*go_on)(std::vector<Piece>, Rect)) {
    const std::size_t before = pieces.size();
    std::vector<Piece> low;
    std::vector<Piece> high;
    split_pieces(std::move(pieces), cut, surface_.joints, low, high);
    budget_.spend(piece_cost * (before + 10 * (low.size() + high.size() - before)));
    Rect low_rect = rect;
    (cut.fixes_x ? low_rect.high.x : low_rect.high.y) = cut.value;
    (cut.fixes_x ? rect.low.x : rect.low.y) = cut.value;
    (this->*go_on)(std::move(low), low_rect);
    (this->*go_on)(std::move(high), rect);
  }

  void add_chunks(std::vector<Piece> pieces, Rect rect) {
    const std::int32_t width = rect.high.x - rect.low.x;
    const std::int32_t depth = rect.high.y - rect.low.y;
    budget_.spend(piece_cost * pieces.size());
    for (Patch& patch : patches_of(std::move(pieces))) {
      if (has_given_up()) return;
      if (std::max(width, depth) > smallest_chunk && overlaps_itself(patch, surface_.facets, step_height_, budget_)) {
        const CutLine cut =
            width >= depth ? CutLine{true, rect.low.x + width / 2} : CutLine{false, rect.low.y + depth / 2};
        halve(std::move(patch.pieces), rect, cut, &SurfaceCutter::add_chunks);
      } else {
        add_chunk(patch, rect);
      }
    }
  }

  void add_chunk(const Patch& patch, Rect rect) {
    const auto chunk = static_cast<ChunkId>(layout_.chunks.size());
    std::vector<std::uint32_t>& facets = facets_of_chunk.emplace_back();
    for (const Piece& piece : patch.pieces) facets.push_back(piece.facet);
    base::sort_unique(facets);
    layout_.chunks.push_back({rect, {}, source_for(patch, rect), DetailMesh(rect.box(), surface_.facets, facets)});
    for (const PatchSide& side : patch.outline) {
      const bool is_square = side.from.at.x == side.to.at.x || side.from.at.y == side.to.at.y;
      if (side.from.joint != none && is_square) joints.push_back({side.from.joint, chunk, side.from.at, side.to.at});
    }
  }

  WeldedSurface& surface_;
  float step_height_;
  Layout& layout_;
  BuildBudget& budget_;
};

/// The polygon under the middle of a detail triangle, and nearest to it in height.
std::uint32_t polygon_under(const Facet& detail, const Layout& layout, const WeldedSurface& surface,
                            BuildBudget& budget) {
  // Lying over a polygon is stronger evidence than being near it in height.
  constexpr double off_polygon_weight = 100;
  const Vec middle = (Vec(detail.corners[0]) + detail.corners[1] + detail.corners[2]) / 3;
  std::uint32_t best = none;
  double best_score = infinity;
  layout.for_each_chunk_in({middle, middle}, [&](ChunkId chunk) {
    layout.chunks[chunk].detail_mesh.for_each_in({middle, middle}, [&](std::uint32_t index) {
      budget.spend(BuildBudget::triangle);
      const Vec nearest = surface.facets[index].nearest_to(middle);
      const double score = off_polygon_weight * distance(nearest, middle) +
                           std::abs(surface.facets[index].height_at(nearest) - detail.height_at(middle));
      if (score >= best_score || distance(nearest, middle) > stray_detail) return;
      best_score = score;
      best = surface.polygon_of[index];
    });
  });
  return best;
}

/// Gives each chunk the detail triangles of its polygons, in place of those polygons' own.
void add_detail(const SurfaceDef& def, const WeldedSurface& surface,
                std::span<const std::vector<std::uint32_t>> facets_of_chunk, Layout& layout, BuildBudget& budget) {
  std::vector<std::vector<std::uint32_t>> detail_of(def.polygons.size());
  for (const auto& [a, b, c] : def.detail) {
    const std::optional<Facet> facet =
        facet_through(corner_for(a, def.up), corner_for(b, def.up), corner_for(c, def.up));
    const std::uint32_t polygon = facet && !budget.is_used_up() ? polygon_under(*facet, layout, surface, budget) : none;
    if (!facet || polygon == none) continue;
    detail_of[polygon].push_back(static_cast<std::uint32_t>(layout.facets.size()));
    layout.facets.push_back(*facet);
  }
  std::vector<std::uint32_t> own;
  for (ChunkId chunk = 0; chunk < layout.chunks.size() && !budget.is_used_up(); ++chunk) {
    const Box box = layout.chunks[chunk].rect.box();
    own.clear();
    std::uint32_t polygon = none;
    bool has_detail = false;
    for (const std::uint32_t facet : facets_of_chunk[chunk]) {
      if (std::exchange(polygon, surface.polygon_of[facet]) != surface.polygon_of[facet]) {
        const std::size_t before = own.size();
        budget.spend(detail_of[polygon].size());
        std::copy_if(detail_of[polygon].begin(), detail_of[polygon].end(), std::back_inserter(own),
                     [&](std::uint32_t detail) { return !is_empty(common(box, layout.facets[detail].box())); });
        has_detail = own.size() > before;
      }
      if (!has_detail) own.push_back(facet);
    }
    layout.chunks[chunk].detail_mesh = DetailMesh(box, layout.facets, own);
    budget.spend(BuildBudget::triangle * layout.chunks[chunk].detail_mesh.size());
  }
}

/// A post for the corner at which `wall` starts, if the floor turns through a full circle round it.
std::optional<Modifier> post_for(const Mesh& mesh, EdgeId wall) {
  constexpr double all_round = 2 * base::pi - 1e-6;
  const Vec corner = mesh.start(wall);
  Modifier post{.fill = {Ground::Solid}, .outline = {}, .bottom = open_width, .top = -open_width};
  double angle = 0;
  mesh.for_each_spoke(wall, [&](EdgeId spoke) {
    angle += base::angle_between(mesh.end(spoke) - corner, mesh.start(previous(spoke)) - corner);
    const float height = mesh.layout->height_in(mesh.chunk_of(spoke), corner);
    post.bottom = std::min(post.bottom, height - post_reach);
    post.top = std::max(post.top, height + post_reach);
  });
  if (angle < all_round) return std::nullopt;
  const auto [x, y] = to_lattice(corner);
  post.outline = {{x - post_size, y - post_size},
                  {x + post_size, y - post_size},
                  {x + post_size, y + post_size},
                  {x - post_size, y + post_size}};
  return post;
}

/// Where a ramp leaves the floor beside it, the floor turns through 360 degrees or more round one vertex. The searches
/// cannot handle that, so a thin solid post is put there, which has ordinary corners.
bool add_posts(Layout& layout, BuildBudget& budget) {
  std::vector<Modifier> posts;
  {
    ChunkStitcher rough(std::shared_ptr<const Layout>(std::shared_ptr<const Layout>(), &layout));
    std::vector<ChunkId> all(layout.chunks.size());
    std::iota(all.begin(), all.end(), 0);
    const std::optional<ChunkBatch> batch = rough.prepare(
        all, [&](ChunkId id) { return layout.chunks[id].source; }, 1, budget);
    if (!batch || !rough.stitch(*batch, budget)) return false;
    for (const ChunkId id : all) {
      // That can only happen on a chunk's border.
      const Chunk& chunk = rough.mesh.chunks[id];
      for (EdgeId wall = edge_of(chunk.first, 0); wall < edge_of(chunk.end, 0); ++wall) {
        if (side_index(wall) == 3 || !rough.mesh.is_floor(triangle_of(wall)) || !rough.mesh.is_wall(wall)) continue;
        if (!layout.chunks[id].rect.has_on_border(to_lattice(rough.mesh.start(wall)))) continue;
        if (std::optional<Modifier> post = post_for(rough.mesh, wall)) posts.push_back(std::move(*post));
      }
    }
  }
  return std::all_of(posts.begin(), posts.end(),
                     [&](const Modifier& post) { return apply_permanently(layout, post, budget); });
}

void index_cells(Layout& layout) {
  layout.first_in_cell.assign(layout.grid.count() + 1, 0);
  for (const ChunkLayout& chunk : layout.chunks) ++layout.first_in_cell[layout.grid.cell_at(chunk.rect.low) + 1];
  std::partial_sum(layout.first_in_cell.begin(), layout.first_in_cell.end(), layout.first_in_cell.begin());
}

/// The floors of one height class, on their way to a layout.
struct ClassFloors {
  const SurfaceDef* def;
  BuildBudget budget;
  WeldedSurface surface;

  explicit ClassFloors(const SurfaceDef& floors)
      : def(&floors),
        budget(std::min(floors.polygons.size() + floors.detail.size(), limits::map_corners) / 2),
        surface(weld(floors, budget)) {}
};

std::optional<Layout> layout_of_class(ClassFloors& floors, const ChunkGrid& grid) {
  auto& [def, budget, surface] = floors;
  Layout layout;
  layout.shape = Layout::Shape::Surface;
  layout.grid = grid;
  layout.facets = surface.facets;
  SurfaceCutter cutter(surface, def->step_height, layout, budget);
  cutter.cut_into_cells(std::move(surface.pieces), layout.grid.whole());
  if (cutter.has_given_up()) return std::nullopt;
  index_cells(layout);
  add_seams(std::move(cutter.joints), layout.chunks, budget);
  if (!def->detail.empty()) add_detail(*def, surface, cutter.facets_of_chunk, layout, budget);
  if (budget.is_used_up() || !add_posts(layout, budget)) return std::nullopt;
  return layout;
}

/// Both are on one grid. In each cell, the other's chunks come last.
void add_class(Layout& layout, Layout other, HeightClass height_class) {
  const auto cell_of = [&](const ChunkLayout& chunk) { return layout.grid.cell_at(chunk.rect.low); };
  for (ChunkLayout& chunk : other.chunks) {
    chunk.height_class = height_class;
    chunk.detail_mesh.shift_facets(static_cast<std::uint32_t>(layout.facets.size()));
    for (Seam& seam : chunk.seams) seam.other += layout.first_in_cell[cell_of(other.chunks[seam.other]) + 1];
  }
  for (ChunkLayout& chunk : layout.chunks) {
    for (Seam& seam : chunk.seams) seam.other += other.first_in_cell[cell_of(layout.chunks[seam.other])];
  }
  layout.facets.insert(layout.facets.end(), other.facets.begin(), other.facets.end());
  const auto first_new = layout.chunks.insert(layout.chunks.end(), std::make_move_iterator(other.chunks.begin()),
                                              std::make_move_iterator(other.chunks.end()));
  std::inplace_merge(layout.chunks.begin(), first_new, layout.chunks.end(),
                     [&](const ChunkLayout& a, const ChunkLayout& b) { return cell_of(a) < cell_of(b); });
  index_cells(layout);
}

}  // namespace

std::optional<Layout> surface_layout(const SurfaceDef& def) {
  std::vector<SurfaceDef> others;
  others.reserve(def.other_heights.size());
  std::vector<ClassFloors> classes;
  classes.emplace_back(def);
  for (const FloorsForHeight& floors : def.other_heights) {
    others.push_back({floors.vertices, floors.polygons, def.up, floors.detail, def.step_height});
    classes.emplace_back(others.back());
  }
  Box bounds;
  for (const ClassFloors& floors : classes) {
    for (const Facet& facet : floors.surface.facets) bounds = joined(bounds, facet.box());
  }
  // Welding may move a side a little.
  const ChunkGrid grid = ChunkGrid::covering(grown(bounds, 4 * lattice_step), surface_cell_size);
  std::optional<Layout> layout = layout_of_class(classes.front(), grid);
  if (!layout) return layout;
  layout->shrunk_by = def.shrunk_by;
  if (!others.empty()) layout->headrooms = {def.headroom};
  for (std::size_t i = 1; i < classes.size(); ++i) {
    std::optional<Layout> other = layout_of_class(classes[i], grid);
    if (!other) return other;
    add_class(*layout, std::move(*other), static_cast<HeightClass>(i));
    layout->headrooms.push_back(def.other_heights[i - 1].headroom);
  }
  return layout;
}

}  // namespace npc::nav
