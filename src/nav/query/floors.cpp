#include "nav/query/floors.hpp"

namespace npc::nav {
namespace {

// Metres across the ground within which `snap_to_floor` looks for floors.
constexpr double floor_search_reach = 1;
// Metres by which a spot may be above a floor, or below it, and fit it perfectly.
constexpr double waist_height = 1;
constexpr double sunk_depth = 0.25;
// The penalty for each further metre above or below, where a metre across the ground costs 1.
constexpr double above_weight = 2;
constexpr double below_weight = 8;

// A ray that grazes a corner is clear on one side, so both are tried. Between touching corners it is clear on neither.
constexpr std::array<VertexSide, 2> either_side{VertexSide::Left, VertexSide::Right};

/// Of the triangles that meet at a place on an edge or a vertex, the one by which a line leaves it, floor or not.
TriangleId first_triangle(const Mesh& mesh, Place from, Vec to, VertexSide vertex_side) {
  const auto in_line = [&](EdgeId edge, Vec point) {
    const Segment portal = mesh.segment(edge);
    return mesh.twin(edge) != none && cross(portal.to - portal.from, snapped(point) - portal.from) == 0;
  };
  TriangleId first = from.triangle;
  raycast(mesh, from, to, vertex_side, [&](EdgeId edge) {
    if (!in_line(edge, from.position)) return false;
    first = triangle_of(mesh.twin(edge));
    return true;
  });
  // A line that lies wholly along one edge is in both its triangles, and a raycast stops in whichever it meets first.
  for (std::uint32_t side = 0; side < 3 && mesh.triangles[first].ground() == Ground::Solid; ++side) {
    const EdgeId edge = edge_of(first, side);
    if (in_line(edge, from.position) && in_line(edge, to)) return triangle_of(mesh.twin(edge));
  }
  return first;
}

/// For a place on a wall's corner: the floor triangle through which a line leaves it. A raycast would turn the shorter
/// way round the corner, which may be through the wall.
TriangleId floor_triangle_towards(const Mesh& mesh, Place from, Vec to) {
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

/// A stochastic walk towards a point, for as long as the edges may be crossed. True if it gets there.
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
  // Jump and walk: start from the nearest of a few samples. Triangles are in Morton order, so those are well spread.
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

Location snap_to_floor(const Mesh& mesh, Location spot) {
  if (!mesh.is_surface || !spot.height) return spot;
  const Layout& layout = *mesh.layout;
  const double given = *spot.height;
  const Box near = base::box_round(spot.ground, floor_search_reach);
  double best_score = infinity;
  // The smallest bodies have the most floors.
  layout.for_each_chunk_in(near, layout.class_for(0), [&](ChunkId chunk) {
    layout.chunks[chunk].detail_mesh.for_each_in(near, [&](std::uint32_t index) {
      const Facet& facet = layout.facets[index];
      if (is_empty(common(facet.box(), near))) return;
      const Vec nearest = facet.nearest_to(spot.ground);
      const float height = facet.height_at(nearest);
      const double aside = distance(nearest, spot.ground);
      // The last term decides between floors that both fit.
      const double score = aside + above_weight * std::max(0.0, given - height - waist_height) +
                           below_weight * std::max(0.0, height - given - sunk_depth) + std::abs(given - height) / 16;
      if (aside > floor_search_reach || score >= best_score) return;
      best_score = score;
      spot.height = height;
    });
  });
  return spot;
}

bool stands_on(float floor, float given) { return given >= floor - sunk_depth && given <= floor + waist_height; }

TriangleId locate(const Mesh& mesh, const Location& spot, HeightClass height_class) {
  const Vec point = snapped(spot.ground);
  if (!mesh.is_surface) return locate_in(mesh, mesh.layout->grid.cell_at(to_lattice(point)), point);
  TriangleId best = none;
  std::pair best_score{true, open_width};
  mesh.layout->for_each_chunk_in({point, point}, height_class, [&](ChunkId chunk) {
    const TriangleId triangle = locate_in(mesh, chunk, point);
    if (triangle == none || mesh.triangles[triangle].ground() == Ground::Solid) return;
    const float height = height_at(mesh, {point, triangle});
    const std::pair score{!mesh.is_floor(triangle), spot.height ? std::abs(height - *spot.height) : height};
    if (score >= best_score || (spot.height && score.second > floor_tolerance)) return;
    best_score = score;
    best = triangle;
  });
  return best;
}

TriangleId locate_from(const Mesh& mesh, TriangleId near, Vec point) {
  point = snapped(point);
  if (!mesh.is_surface) return locate_through_walls(mesh, near, point);
  if (walk_towards(mesh, near, point, [&](EdgeId edge) { return !mesh.is_wall(edge); })) return near;
  // A wall is in the way. Pick the floor by the height of this triangle where it is nearest to the point.
  const Facet outline{{mesh.start(edge_of(near, 0)), mesh.start(edge_of(near, 1)), mesh.start(edge_of(near, 2))}, {}};
  return locate(mesh, {point, height_at(mesh, {outline.nearest_to(point), near})}, mesh.class_of(near));
}

TriangleId walk_to(const Mesh& mesh, Place from, Vec to, float width) {
  from.triangle = floor_triangle_towards(mesh, from, to);
  for (const VertexSide vertex_side : either_side) {
    const TriangleId end =
        raycast(mesh, from, to, vertex_side, [&](EdgeId edge) { return mesh.edge(edge).width >= width; });
    if (end != none) return end;
  }
  return none;
}

Place place_along(const Mesh& mesh, Place from, Vec to) {
  TriangleId end = walk_to(mesh, from, to);
  if (end == none) end = locate_from(mesh, from.triangle, to);
  return {to, end != none ? end : from.triangle};
}

bool is_walkable_line(const Mesh& mesh, Place from, const Location& to) {
  if (from.triangle == none) return false;
  const TriangleId end = walk_to(mesh, from, to.ground);
  return end != none && is_level_with(mesh, {to.ground, end}, to.height);
}

bool is_sight_line(const Mesh& mesh, Place from, const Location& to) {
  if (from.triangle == none) return false;
  const auto may_cross = [&](EdgeId edge) { return mesh.ground_beyond(edge) != Ground::Solid; };
  return std::any_of(either_side.begin(), either_side.end(), [&](VertexSide vertex_side) {
    const Place eye{from.position, first_triangle(mesh, from, to.ground, vertex_side)};
    if (mesh.triangles[eye.triangle].ground() == Ground::Solid) return false;
    const TriangleId end = raycast(mesh, eye, to.ground, vertex_side, may_cross);
    return end != none && is_level_with(mesh, {to.ground, end}, to.height);
  });
}

std::optional<double> depth_in_wall(const Mesh& mesh, Place from, const Location& to) {
  if (is_sight_line(mesh, from, to)) return 0;
  if (!mesh.is_floor(from.triangle)) return std::nullopt;
  const TriangleId end =
      locate(mesh, {to.ground, to.height.value_or(height_at(mesh, from))}, mesh.class_of(from.triangle));
  if (end != none && mesh.triangles[end].ground() != Ground::Solid) return std::nullopt;
  for (const VertexSide vertex_side : either_side) {
    EdgeId face = none;
    bool comes_out = false;
    raycast(mesh, from, to.ground, vertex_side, [&](EdgeId edge) {
      const bool is_solid = mesh.ground_beyond(edge) == Ground::Solid;
      if (is_solid && face == none) face = edge;
      comes_out = face != none && !is_solid;
      return !comes_out && mesh.twin(edge) != none;
    });
    if (face == none || comes_out) continue;
    const Segment wall = mesh.segment(face);
    const double before = std::abs(cross(wall.to - wall.from, from.position - wall.from));
    const double beyond = std::abs(cross(wall.to - wall.from, to.ground - wall.from));
    return beyond > 0 ? distance(from.position, to.ground) * beyond / (before + beyond) : 0;
  }
  return std::nullopt;
}

}  // namespace npc::nav
