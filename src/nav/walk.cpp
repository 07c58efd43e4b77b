#include "nav/walk.hpp"

namespace npc::nav {
namespace {

/// A line that only grazes a corner is clear on one side of it. One between corners that touch is clear on neither.
template <class MayCross>
bool is_clear(const Mesh& mesh, Place from, Vec to, MayCross may_cross) {
  return trace(mesh, from, to, Lean::Left, may_cross) != none || trace(mesh, from, to, Lean::Right, may_cross) != none;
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
  return is_clear(mesh, from, to, [&](EdgeId edge) { return !mesh.is_wall(edge); });
}

bool is_sight_line(const Mesh& mesh, Place from, Vec to) {
  if (from.triangle == none || mesh.triangles[from.triangle].ground() == Ground::Solid) return false;
  return is_clear(mesh, from, to, [&](EdgeId edge) { return mesh.ground_beyond(edge) != Ground::Solid; });
}

}  // namespace npc::nav
