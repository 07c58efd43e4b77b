#include "nav/regions.hpp"

#include "nav/mesh.hpp"

#include <tuple>

namespace npc::nav {
namespace {

constexpr RegionId unlabelled = Triangle::low - 1;

}  // namespace

void Regions::flood(Mesh& mesh, TriangleId seed, std::vector<TriangleId>& pending) {
  const auto region = static_cast<RegionId>(regions_.size());
  Box bounds;
  double twice_area = 0;
  mesh.triangles[seed].region = region;
  for (pending = {seed}; !pending.empty();) {
    const EdgeId first = edge_of(pending.back(), 0);
    pending.pop_back();
    twice_area += cross(mesh.end(first) - mesh.start(first), mesh.start(previous(first)) - mesh.start(first));
    for (const EdgeId edge : {first, next(first), previous(first)}) {
      if (mesh.edge(edge).width != open_width) {
        bounds = joined(bounds, mesh.start(edge));
      } else if (const TriangleId beyond = triangle_of(mesh.twin(edge)); mesh.triangles[beyond].region == unlabelled) {
        mesh.triangles[beyond].region = region;
        pending.push_back(beyond);
      }
    }
  }
  regions_.push_back({.latest_growth = region});
  growth_.push_back({bounds, open_width, none});
  floor_bounds_ = joined(floor_bounds_, bounds);
  floor_area_ += twice_area / 2;
}

void Regions::join_through_necks(const Mesh& mesh) {
  std::vector<std::tuple<float, RegionId, RegionId>> gaps;
  for (const NeckEdge& neck : mesh.neck_edges) {
    if (neck.reversed) continue;
    gaps.emplace_back(mesh.edge(neck.edge).width, mesh.triangles[triangle_of(neck.edge)].region,
                      mesh.triangles[triangle_of(mesh.twin(neck.edge))].region);
  }
  std::sort(gaps.begin(), gaps.end(), std::greater<>());

  std::vector<std::uint32_t> members(regions_.size(), 1);
  for (const auto& [width, one_side, other_side] : gaps) {
    RegionId larger = island(one_side, 0);
    RegionId smaller = island(other_side, 0);
    if (larger == smaller) continue;
    if (members[larger] < members[smaller]) std::swap(larger, smaller);
    members[larger] += members[smaller];
    regions_[smaller].joined_to = larger;
    regions_[smaller].joined_at = width;
    const std::uint32_t earlier = regions_[larger].latest_growth;
    regions_[larger].latest_growth = static_cast<std::uint32_t>(growth_.size());
    growth_.push_back(
        {joined(growth_[earlier].bounds, growth_[regions_[smaller].latest_growth].bounds), width, earlier});
  }
}

Regions Regions::label(Mesh& mesh) {
  for (Triangle& triangle : mesh.triangles) {
    if (triangle.is_floor()) triangle.region = unlabelled;
  }
  Regions regions;
  std::vector<TriangleId> pending;
  for (TriangleId triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
    if (mesh.triangles[triangle].region == unlabelled) regions.flood(mesh, triangle, pending);
  }
  regions.join_through_necks(mesh);
  return regions;
}

Box Regions::island_bounds(RegionId island, float width) const {
  std::uint32_t growth = regions_[island].latest_growth;
  while (growth_[growth].width < width) growth = growth_[growth].earlier;
  return growth_[growth].bounds;
}

}  // namespace npc::nav
