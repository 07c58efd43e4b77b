// Each sheet is triangulated twice. The first pass resolves overlapping shapes into true walls, on which the necks
// are found. The second has just those walls and the necks.
#include "nav/mesh_builder.hpp"

#include "nav/necks.hpp"
#include "nav/sheet_builder.hpp"

#include <tuple>

namespace npc::nav {
namespace {

/// The true outlines of a rough mesh, with a corner at the foot of each neck, and then the necks.
Outlines outlines_with_necks(const Mesh& rough, const std::vector<FoundNeck>& necks) {
  std::vector<std::tuple<EdgeId, std::int64_t, LatticePoint>> feet;
  for (const FoundNeck& neck : necks) {
    if (neck.split == none) continue;
    const Segment wall = rough.segment(neck.split);
    feet.emplace_back(neck.split, along(to_lattice(wall.from), to_lattice(wall.to), neck.foot), neck.foot);
  }
  std::sort(feet.begin(), feet.end());

  Outlines outlines{.shapes = {Ground::Floor, Ground::Low}, .strokes = {}, .elevation = rough.sheets.front().elevation};
  outlines.strokes_are_walls = true;
  const auto add_wall = [&](EdgeId edge, Ground inside) {
    const auto shape = static_cast<std::uint32_t>(inside);
    // Feet are filed under the floor's half of the edge. A low wall's half must bend at the same points.
    const EdgeId filed = inside == Ground::Floor || rough.twin(edge) == none ? edge : rough.twin(edge);
    LatticePoint from = to_lattice(rough.start(filed));
    const auto stroke_to = [&](LatticePoint to) {
      outlines.strokes.push_back(filed == edge ? Stroke{from, to, shape} : Stroke{to, from, shape});
      from = to;
    };
    auto foot =
        std::partition_point(feet.begin(), feet.end(), [&](const auto& entry) { return std::get<0>(entry) < filed; });
    for (; foot != feet.end() && std::get<0>(*foot) == filed; ++foot) stroke_to(std::get<2>(*foot));
    stroke_to(to_lattice(rough.end(filed)));
  };
  for (TriangleId triangle = 0; triangle < rough.triangles.size(); ++triangle) {
    const Ground inside = rough.triangles[triangle].ground();
    for (std::uint32_t side = 0; side < 3 && inside != Ground::Solid; ++side) {
      if (rough.ground_beyond(edge_of(triangle, side)) != inside) add_wall(edge_of(triangle, side), inside);
    }
  }
  auto owner = static_cast<std::uint32_t>(outlines.shapes.size());
  for (const FoundNeck& neck : necks) outlines.strokes.push_back({neck.corner, neck.foot, owner++});
  return outlines;
}

/// Makes a corner of the fan that runs anticlockwise from `first`, if a path might turn there.
void add_corner(Mesh& mesh, EdgeId first) {
  const auto for_each_spoke = [&](auto visit) {
    EdgeId spoke = first;
    do {
      visit(spoke);
      spoke = mesh.is_wall(previous(spoke)) ? first : mesh.twin(previous(spoke));
    } while (spoke != first);
  };
  Corner corner{.position = mesh.start(first), .first = mesh.end(first), .last = {}};
  for_each_spoke([&](EdgeId spoke) {
    corner.last = mesh.start(previous(spoke));
    if (!mesh.is_wall(spoke)) corner.narrowest_neck = std::min(corner.narrowest_neck, mesh.edge(spoke).width);
  });
  if (mesh.is_wall(first)) {
    const Vec leaving = Vec(corner.first) - corner.position;
    const Vec arriving = Vec(corner.last) - corner.position;
    const bool is_flattened_tip = cross(leaving, arriving) == 0 && dot(leaving, arriving) > 0;
    corner.juts = cross(leaving, arriving) < 0 || is_flattened_tip;
    if (!corner.juts) return;
  }
  const auto index = static_cast<std::uint32_t>(mesh.corners.size());
  mesh.corners.push_back(corner);
  for_each_spoke([&](EdgeId spoke) { mesh.triangles[triangle_of(spoke)].corners[side_index(spoke)] = index; });
}

void add_corners(Mesh& mesh) {
  for (TriangleId triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
    for (std::uint32_t side = 0; side < 3 && mesh.triangles[triangle].is_floor(); ++side) {
      if (mesh.is_wall(edge_of(triangle, side))) add_corner(mesh, edge_of(triangle, side));
    }
  }
  // Rounding bends a neck slightly where it crosses a chunk border.
  for (const NeckEdge& neck : mesh.neck_edges) {
    if (mesh.corner_at(neck.edge) == none && mesh.fan_first(neck.edge, 0) == none) add_corner(mesh, neck.edge);
  }
}

}  // namespace

std::optional<Mesh> build_mesh(std::span<const Outlines> sheets) {
  Mesh mesh;
  for (const Outlines& source : sheets) {
    const ChunkGrid grid = ChunkGrid::covering(source);
    Effort effort(source.strokes.size());
    Mesh rough;
    if (!add_sheet(rough, source, grid, 0, effort)) return std::nullopt;
    const std::vector<FoundNeck> necks = find_necks(rough, effort);
    if (effort.is_used_up()) return std::nullopt;
    const Outlines outlines = outlines_with_necks(rough, necks);
    mesh.triangles.reserve(mesh.triangles.size() + rough.triangles.size() + 3 * necks.size());
    rough = {};

    const auto first_neck = static_cast<std::uint32_t>(mesh.necks.size());
    for (const FoundNeck& neck : necks)
      mesh.necks.push_back({to_metres(neck.corner), to_metres(neck.foot), neck.width});
    if (!add_sheet(mesh, outlines, grid, first_neck, effort)) return std::nullopt;
  }
  add_corners(mesh);
  mesh.regions = Regions::label(mesh);
  return mesh;
}

}  // namespace npc::nav
