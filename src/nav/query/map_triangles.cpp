// `Map::triangles`, for drawing: combines the flat navigation mesh with the heights of the detail mesh.
#include "base/float_mode.hpp"
#include "base/vectors.hpp"
#include "nav/map_data.hpp"
#include "nav/query/floors.hpp"

#include <cmath>

namespace npc::nav {
namespace {

// Metres by which the floor may stray from a triangle that is left whole.
constexpr float detail_height_tolerance = 0.02F;
// The share of a triangle that facets may miss or cover twice by rounding. With a worse fit it is left whole.
constexpr double detail_area_tolerance = 0.01;

double doubled_area(const Facet& facet) {
  return cross(Vec(facet.corners[1]) - facet.corners[0], Vec(facet.corners[2]) - facet.corners[0]);
}

/// The corners of the ground that two triangles share, by Sutherland and Hodgman's method.
std::vector<Vec> shared_ground(const Facet& one, const Facet& other) {
  std::vector<Vec> corners(one.corners.begin(), one.corners.end());
  for (std::size_t side = 0; side < 3 && !corners.empty(); ++side) {
    const Vec start = other.corners[side];
    const Vec along = Vec(other.corners[(side + 1) % 3]) - start;
    std::vector<Vec> kept;
    Vec from = corners.back();
    for (const Vec to : corners) {
      const double before = cross(along, from - start);
      const double after = cross(along, to - start);
      if (before * after < 0) kept.push_back(from + (to - from) * (before / (before - after)));
      if (after >= 0) kept.push_back(to);
      from = to;
    }
    corners = std::move(kept);
  }
  return corners;
}

template <class HeightAt>
Facet facet_over(std::array<PackedVec, 3> corners, HeightAt height_at) {
  return {corners, {height_at(corners[0]), height_at(corners[1]), height_at(corners[2])}};
}

/// Triangles that cover one of the mesh's and follow the floor's height. Just one if the floor there is a plane.
std::vector<Facet> detail_triangles(const Mesh& mesh, TriangleId triangle) {
  const Facet whole =
      facet_over({mesh.start(edge_of(triangle, 0)), mesh.start(edge_of(triangle, 1)), mesh.start(edge_of(triangle, 2))},
                 [&](Vec corner) {
                   return height_at(mesh, {corner, triangle});
                 });
  if (!mesh.is_surface) return {whole};

  std::vector<std::uint32_t> under;
  mesh.layout->chunks[mesh.triangles[triangle].chunk].detail_mesh.for_each_in(
      whole.box(), [&](std::uint32_t index) { under.push_back(index); });
  base::sort_unique(under);

  std::vector<Facet> pieces;
  double covered = 0;
  bool strays = false;
  for (const std::uint32_t index : under) {
    const Facet& facet = mesh.layout->facets[index];
    const std::vector<Vec> polygon = shared_ground(facet, whole);
    for (std::size_t i = 2; i < polygon.size(); ++i) {
      const Facet piece =
          facet_over({polygon[0], polygon[i - 1], polygon[i]}, [&](Vec corner) { return facet.height_at(corner); });
      if (doubled_area(piece) <= 0) continue;
      for (std::size_t corner = 0; corner < 3; ++corner) {
        strays = strays ||
                 std::abs(piece.heights[corner] - whole.height_at(piece.corners[corner])) > detail_height_tolerance;
      }
      covered += doubled_area(piece);
      pieces.push_back(piece);
    }
  }
  if (strays && std::abs(covered - doubled_area(whole)) <= detail_area_tolerance * covered) return pieces;
  return {whole};
}

}  // namespace
}  // namespace npc::nav

std::vector<npc::MapTriangle> npc::Map::triangles() const {
  const base::StandardFloatMode float_mode;
  std::vector<MapTriangle> triangles;
  const nav::Mesh* mesh = detail::MapAccess::mesh(*this);
  for (nav::TriangleId id = 0; mesh != nullptr && id < mesh->triangles.size(); ++id) {
    const nav::Ground ground = mesh->triangles[id].ground();
    if (ground == nav::Ground::Solid || mesh->class_of(id) != 0) continue;
    for (const nav::Facet& piece : nav::detail_triangles(*mesh, id)) {
      const auto corner = [&](std::size_t i) { return game_vector(piece.corners[i], piece.heights[i], up()); };
      triangles.push_back({corner(0), corner(1), corner(2), ground == nav::Ground::Low,
                           mesh->layout->terrain_kinds[mesh->triangles[id].terrain]});
    }
  }
  return triangles;
}
