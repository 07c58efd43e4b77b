#include "nav/walk.hpp"

namespace npc::nav {
namespace {

/// A line that only grazes a corner is clear on one side of it. One between corners that touch is clear on neither.
template <class IsClear>
bool on_either_side(IsClear is_clear) {
  return is_clear(Lean::Left) || is_clear(Lean::Right);
}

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

}  // namespace

TriangleId locate_from(const Mesh& mesh, TriangleId near, Vec point) {
  point = snapped(point);
  SideShuffler shuffler;
  for (bool moved = true; moved;) {
    moved = false;
    EdgeId edge = edge_of(near, shuffler.first_side());
    for (int tried = 0; tried < 3 && !moved; ++tried, edge = next(edge)) {
      moved = cross(mesh.end(edge) - mesh.start(edge), point - mesh.start(edge)) < 0;
      if (!moved) continue;
      if (mesh.twin(edge) == none) return none;
      near = triangle_of(mesh.twin(edge));
    }
  }
  return near;
}

TriangleId locate(const Mesh& mesh, const Sheet& sheet, Vec point) {
  const Chunk& chunk = sheet.chunks[sheet.grid.chunk_at(to_lattice(point))];
  // Start from the nearest of a few samples. Triangles were made in Z order, so these are well spread.
  constexpr std::uint32_t triangles_per_sample = 24;
  TriangleId start = chunk.first;
  double nearest = infinity;
  for (TriangleId sample = chunk.first; sample < chunk.end; sample += triangles_per_sample) {
    const double gap = length_squared(mesh.start(edge_of(sample, 0)) - point);
    if (gap < nearest) start = sample;
    nearest = std::min(nearest, gap);
  }
  return locate_from(mesh, start, point);
}

const Sheet& sheet_at(const Mesh& mesh, const Spot& spot) {
  if (mesh.sheets.size() == 1) return mesh.sheets.front();
  const auto misfit = [&](const Sheet& sheet) {
    const TriangleId triangle = locate(mesh, sheet, spot.ground);
    const bool off_the_floor = triangle == none || !mesh.triangles[triangle].is_floor();
    return std::pair(off_the_floor, spot.height ? std::abs(*spot.height - sheet.elevation) : 0.0F);
  };
  return *std::min_element(mesh.sheets.begin(), mesh.sheets.end(),
                           [&](const Sheet& a, const Sheet& b) { return misfit(a) < misfit(b); });
}

bool is_walkable_line(const Mesh& mesh, Place from, Vec to) {
  const auto may_cross = [&](EdgeId edge) { return !mesh.is_wall(edge); };
  return on_either_side([&](Lean lean) { return trace(mesh, from, to, lean, may_cross) != none; });
}

bool is_sight_line(const Mesh& mesh, Place from, Vec to) {
  if (from.triangle == none) return false;
  const auto may_cross = [&](EdgeId edge) { return mesh.ground_beyond(edge) != Ground::Solid; };
  return on_either_side([&](Lean lean) {
    const Place eye{from.position, first_triangle(mesh, from, to, lean)};
    return mesh.triangles[eye.triangle].ground() != Ground::Solid && trace(mesh, eye, to, lean, may_cross) != none;
  });
}

}  // namespace npc::nav
