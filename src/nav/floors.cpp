#include "nav/floors.hpp"

namespace npc::nav {
namespace {

// Metres across the ground within which floors compete for a spot.
constexpr double floor_search_reach = 1;
// Metres by which a spot may be above a floor, or below it, and fit it perfectly.
constexpr double waist_height = 1;
constexpr double sunk_depth = 0.25;
// What a metre beyond those counts for, against one across the ground.
constexpr double above_weight = 2;
constexpr double below_weight = 8;

// A line that only grazes a corner is clear on one side of it. One between corners that touch is clear on neither.
constexpr std::array<Lean, 2> either_side{Lean::Left, Lean::Right};

/// Of the triangles that meet at a place on an edge or a vertex, the one by which a line leaves it, floor or not.
TriangleId first_triangle(const Mesh& mesh, Place from, Vec to, Lean lean) {
  const auto in_line = [&](EdgeId edge, Vec point) {
    const Segment rim = mesh.segment(edge);
    return mesh.twin(edge) != none && cross(rim.to - rim.from, snapped(point) - rim.from) == 0;
  };
  TriangleId first = from.triangle;
  trace(mesh, from, to, lean, [&](EdgeId edge) {
    if (!in_line(edge, from.position)) return false;
    first = triangle_of(mesh.twin(edge));
    return true;
  });
  // A line that lies wholly along one edge is in both its triangles, and a trace stops in whichever it meets first.
  for (std::uint32_t side = 0; side < 3 && mesh.triangles[first].ground() == Ground::Solid; ++side) {
    const EdgeId edge = edge_of(first, side);
    if (in_line(edge, from.position) && in_line(edge, to)) return triangle_of(mesh.twin(edge));
  }
  return first;
}

/// For a place on a wall's corner: the triangle of its floor there by which a line leaves. A trace would turn the
/// shorter way round the corner, which may be through the wall.
TriangleId wedge_towards(const Mesh& mesh, Place from, Vec to) {
  const Vec corner = snapped(from.position);
  const Vec way = snapped(to) - corner;
  for (std::uint32_t side = 0; side < 3; ++side) {
    const EdgeId edge = edge_of(from.triangle, side);
    if (mesh.start(edge) != corner || !mesh.is_floor(from.triangle)) continue;
    for (EdgeId spoke = mesh.fan_first(edge, 0); spoke != none;) {
      const EdgeId back = previous(spoke);
      if (cross(mesh.end(spoke) - corner, way) >= 0 && cross(way, mesh.start(back) - corner) >= 0)
        return triangle_of(spoke);
      spoke = mesh.is_wall(back) ? none : mesh.twin(back);
    }
  }
  return from.triangle;
}

/// Walks towards a point for as long as the edges may be crossed, and says whether it got there.
template <class MayCross>
bool walk_towards(const Mesh& mesh, TriangleId& triangle, Vec point, MayCross may_cross) {
  SideShuffler shuffler;
  for (bool moved = true; moved;) {
    moved = false;
    EdgeId edge = edge_of(triangle, shuffler.first_side());
    for (int tried = 0; tried < 3 && !moved; ++tried, edge = next(edge)) {
      moved = cross(mesh.end(edge) - mesh.start(edge), point - mesh.start(edge)) < 0;
      if (!moved) continue;
      if (!may_cross(edge)) return false;
      triangle = triangle_of(mesh.twin(edge));
    }
  }
  return true;
}

TriangleId locate_through_walls(const Mesh& mesh, TriangleId near, Vec point) {
  return walk_towards(mesh, near, point, [&](EdgeId edge) { return mesh.twin(edge) != none; }) ? near : none;
}

}  // namespace

TriangleId locate_in(const Mesh& mesh, ChunkId id, Vec point) {
  const Chunk& chunk = mesh.chunks[id];
  point = snapped(point);
  // Start from the nearest of a few samples. Triangles were made in Z order, so these are well spread.
  constexpr std::uint32_t triangles_per_sample = 24;
  TriangleId start = chunk.first;
  double nearest = infinity;
  for (TriangleId sample = chunk.first; sample < chunk.end; sample += triangles_per_sample) {
    const double gap = length_squared(mesh.start(edge_of(sample, 0)) - point);
    if (gap < nearest) start = sample;
    nearest = std::min(nearest, gap);
  }
  return locate_through_walls(mesh, start, point);
}

Spot on_its_floor(const Mesh& mesh, Spot spot) {
  if (!mesh.is_surface || !spot.height) return spot;
  const Layout& layout = *mesh.layout;
  const double given = *spot.height;
  const Box near = base::box_round(spot.ground, floor_search_reach);
  double least_misfit = infinity;
  layout.for_each_chunk_in(near, [&](ChunkId chunk) {
    layout.plots[chunk].relief.for_each_in(near, [&](std::uint32_t index) {
      const Facet& facet = layout.facets[index];
      if (is_empty(common(facet.box(), near))) return;
      const Vec nearest = facet.nearest_to(spot.ground);
      const float height = facet.height_at(nearest);
      const double aside = distance(nearest, spot.ground);
      // The last term decides between floors that both fit.
      const double misfit = aside + above_weight * std::max(0.0, given - height - waist_height) +
                            below_weight * std::max(0.0, height - given - sunk_depth) + std::abs(given - height) / 16;
      if (aside > floor_search_reach || misfit >= least_misfit) return;
      least_misfit = misfit;
      spot.height = height;
    });
  });
  return spot;
}

TriangleId locate(const Mesh& mesh, const Spot& spot) {
  const Vec point = snapped(spot.ground);
  if (!mesh.is_surface) return locate_in(mesh, mesh.layout->grid.cell_at(to_lattice(point)), point);
  TriangleId best = none;
  std::pair least_misfit{true, open_width};
  mesh.layout->for_each_chunk_in({point, point}, [&](ChunkId chunk) {
    const TriangleId triangle = locate_in(mesh, chunk, point);
    if (triangle == none || mesh.triangles[triangle].ground() == Ground::Solid) return;
    const float height = height_at(mesh, {point, triangle});
    const std::pair misfit{!mesh.is_floor(triangle), spot.height ? std::abs(height - *spot.height) : height};
    if (misfit >= least_misfit || (spot.height && misfit.second > floor_tolerance)) return;
    least_misfit = misfit;
    best = triangle;
  });
  return best;
}

TriangleId locate_from(const Mesh& mesh, TriangleId near, Vec point) {
  point = snapped(point);
  if (!mesh.is_surface) return locate_through_walls(mesh, near, point);
  if (walk_towards(mesh, near, point, [&](EdgeId edge) { return !mesh.is_wall(edge); })) return near;
  // The height that goes on from where the wall was met is that of this triangle's point nearest to the goal.
  const Facet outline{{mesh.start(edge_of(near, 0)), mesh.start(edge_of(near, 1)), mesh.start(edge_of(near, 2))}};
  return locate(mesh, {point, height_at(mesh, {outline.nearest_to(point), near})});
}

TriangleId walk_to(const Mesh& mesh, Place from, Vec to) {
  from.triangle = wedge_towards(mesh, from, to);
  for (const Lean lean : either_side) {
    const TriangleId end = trace(mesh, from, to, lean, [&](EdgeId edge) { return !mesh.is_wall(edge); });
    if (end != none) return end;
  }
  return none;
}

Place place_along(const Mesh& mesh, Place from, Vec to) {
  TriangleId end = walk_to(mesh, from, to);
  if (end == none) end = locate_from(mesh, from.triangle, to);
  return {to, end != none ? end : from.triangle};
}

bool is_walkable_line(const Mesh& mesh, Place from, const Spot& to) {
  if (from.triangle == none) return false;
  const TriangleId end = walk_to(mesh, from, to.ground);
  return end != none && is_level_with(mesh, {to.ground, end}, to.height);
}

bool is_sight_line(const Mesh& mesh, Place from, const Spot& to) {
  if (from.triangle == none) return false;
  const auto may_cross = [&](EdgeId edge) { return mesh.ground_beyond(edge) != Ground::Solid; };
  return std::any_of(either_side.begin(), either_side.end(), [&](Lean lean) {
    const Place eye{from.position, first_triangle(mesh, from, to.ground, lean)};
    if (mesh.triangles[eye.triangle].ground() == Ground::Solid) return false;
    const TriangleId end = trace(mesh, eye, to.ground, lean, may_cross);
    return end != none && is_level_with(mesh, {to.ground, end}, to.height);
  });
}

}  // namespace npc::nav
