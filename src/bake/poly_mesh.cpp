#include "bake/poly_mesh.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace npc::bake {
namespace {

class SeamStitcher {
 public:
  SeamStitcher(PolyMesh& mesh, const Seam& seam, UnionFind& same_corners)
      : mesh_(mesh), seam_(seam), same_corners_(same_corners) {}

  void stitch(int climb) {
    for (std::size_t side = 0; side < 2; ++side) {
      for (const SeamEdge& edge : seam_.sides[side]) {
        std::map<int, std::uint32_t> corners{{place_of(edge.low), edge.low}, {place_of(edge.high), edge.high}};
        for (const SeamEdge& other : seam_.sides[1 - side]) {
          if (!meet(edge, other, climb)) continue;
          for (const std::uint32_t corner : {other.low, other.high}) {
            const int place = place_of(corner);
            if (place < place_of(edge.low) || place > place_of(edge.high)) continue;
            same_corners_.join(corners.try_emplace(place, corner).first->second, corner);
          }
        }
        insert_corners(edge, corners);
      }
    }
  }

 private:
  [[nodiscard]] int place_of(std::uint32_t corner) const { return mesh_.corners[corner].column[seam_.along]; }

  [[nodiscard]] bool meet(const SeamEdge& a, const SeamEdge& b, int climb) const {
    const int end = std::min(place_of(a.high), place_of(b.high));
    for (int place = std::max(place_of(a.low), place_of(b.low)); place < end; ++place) {
      const int here = a.heights[static_cast<std::size_t>(place - place_of(a.low))];
      const int there = b.heights[static_cast<std::size_t>(place - place_of(b.low))];
      // Two tiles may round one height differently.
      if (here >= 0 && there >= 0 && std::abs(here - there) <= climb + 1) return true;
    }
    return false;
  }

  void insert_corners(const SeamEdge& edge, const std::map<int, std::uint32_t>& by_place) {
    std::vector<std::uint32_t> between;
    for (const auto& [place, corner] : by_place) {
      if (corner != edge.low && corner != edge.high) between.push_back(corner);
    }
    std::vector<std::uint32_t>& corners = mesh_.polys[edge.poly].corners;
    const auto low = std::ranges::find(corners, edge.low);
    if ((low + 1 == corners.end() ? corners.front() : low[1]) == edge.high) {
      corners.insert(low + 1, between.begin(), between.end());
    } else {
      corners.insert(low, between.rbegin(), between.rend());
    }
  }

  PolyMesh& mesh_;
  const Seam& seam_;
  UnionFind& same_corners_;
};

}  // namespace

void stitch_seams(PolyMesh& mesh, const Grid& grid) {
  UnionFind same_corners(mesh.corners.size());
  for (const auto& [where, seam] : mesh.seams) SeamStitcher(mesh, seam, same_corners).stitch(grid.climb);
  mesh.seams.clear();
  for (Poly& poly : mesh.polys) {
    for (std::uint32_t& corner : poly.corners) corner = same_corners.find(corner);
  }
}

UnionFind find_islands(const PolyMesh& mesh) {
  UnionFind islands(mesh.polys.size());
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> unmatched;  // From an edge to its polygon.
  for (std::uint32_t poly = 0; poly < mesh.polys.size(); ++poly) {
    std::uint32_t from = mesh.polys[poly].corners.back();
    for (const std::uint32_t to : mesh.polys[poly].corners) {
      if (const auto twin = unmatched.extract({to, from})) {
        islands.join(twin.mapped(), poly);
      } else {
        unmatched[{from, to}] = poly;
      }
      from = to;
    }
  }
  return islands;
}

double area_of(const PolyMesh& mesh, const Poly& poly) {
  double area = 0;
  glm::dvec2 from = mesh.corners[poly.corners.back()].column;
  for (const std::uint32_t corner : poly.corners) {
    const glm::dvec2 to = mesh.corners[corner].column;
    area += (from.y * to.x - from.x * to.y) / 2;
    from = to;
  }
  return area;
}

void drop_small_islands(PolyMesh& mesh, double least_area) {
  UnionFind islands = find_islands(mesh);
  std::vector<double> areas(mesh.polys.size());
  for (std::uint32_t poly = 0; poly < mesh.polys.size(); ++poly)
    areas[islands.find(poly)] += area_of(mesh, mesh.polys[poly]);
  drop_polys(mesh, [&](std::uint32_t poly) { return areas[islands.find(poly)] < least_area; });
}

}  // namespace npc::bake
