#include "nav/draping.hpp"

#include "nav/floors.hpp"

#include <algorithm>
#include <cmath>

namespace npc::nav {
namespace {

// Metres by which the floor may stray from a triangle that is left whole.
constexpr float drape_tolerance = 0.02F;
// The share of a triangle that facets may leave bare, or cover twice, through rounding. A game's detail may do worse.
constexpr double drape_misfit = 0.01;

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

}  // namespace

std::vector<Facet> draped(const Mesh& mesh, TriangleId triangle) {
  Facet whole;
  for (std::uint32_t side = 0; side < 3; ++side) {
    whole.corners[side] = mesh.start(edge_of(triangle, side));
    whole.heights[side] = height_at(mesh, {whole.corners[side], triangle});
  }
  if (!mesh.is_surface) return {whole};

  std::vector<std::uint32_t> under;
  mesh.layout->plots[mesh.triangles[triangle].chunk].relief.for_each_in(
      whole.box(), [&](std::uint32_t index) { under.push_back(index); });
  std::ranges::sort(under);
  under.erase(std::unique(under.begin(), under.end()), under.end());

  std::vector<Facet> pieces;
  double covered = 0;
  bool strays = false;
  for (const std::uint32_t index : under) {
    const Facet& facet = mesh.layout->facets[index];
    const std::vector<Vec> rim = shared_ground(facet, whole);
    for (std::size_t i = 2; i < rim.size(); ++i) {
      Facet piece{{rim[0], rim[i - 1], rim[i]}};
      if (doubled_area(piece) <= 0) continue;
      for (std::size_t corner = 0; corner < 3; ++corner) {
        piece.heights[corner] = facet.height_at(piece.corners[corner]);
        strays = strays || std::abs(piece.heights[corner] - whole.height_at(piece.corners[corner])) > drape_tolerance;
      }
      covered += doubled_area(piece);
      pieces.push_back(piece);
    }
  }
  if (strays && std::abs(covered - doubled_area(whole)) <= drape_misfit * covered) return pieces;
  return {whole};
}

}  // namespace npc::nav
