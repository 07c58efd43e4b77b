#include "nav/search/query_filter.hpp"

#include "base/vectors.hpp"

namespace npc::nav {

Connections::Connections(const Mesh& mesh, float width, base::Vector<OffMeshConnection> all) : all_(std::move(all)) {
  for (std::uint32_t index = 0; index < all_.size(); ++index) {
    const auto& [from, to, cost, name] = all_[index];
    departures_.emplace_back(from.triangle, index);
    arrivals_.emplace_back(to.triangle, index);
    for (const Place& end : {from, to}) may_have_end_[end.triangle % may_have_end_.size()] = true;
    crossings_.emplace_back(island_of(mesh, from.triangle, width), island_of(mesh, to.triangle, width));
    if (from.position != to.position)
      least_price_ = std::min(least_price_, cost / distance(from.position, to.position));
  }
  std::sort(departures_.begin(), departures_.end());
  std::sort(arrivals_.begin(), arrivals_.end());
  base::sort_unique(crossings_);
}

void Connections::list_islands(Island start, base::Vector<Island>& islands) const {
  islands = {start};
  for (base::Vector<Island> pending = islands; !pending.empty();) {
    const Island island = pending.back();
    pending.pop_back();
    for (auto way = std::lower_bound(crossings_.begin(), crossings_.end(), std::pair(island, Island{0}));
         way != crossings_.end() && way->first == island; ++way) {
      if (base::sorted_has(islands, way->second)) continue;
      base::sorted_insert(islands, way->second);
      pending.push_back(way->second);
    }
  }
}

double cost_of_line(const Mesh& mesh, const QueryFilter& filter, float width, Place& at, Vec to, std::uint64_t& work) {
  const Place from = at;
  const double whole = distance(from.position, to);
  double cost = 0;
  double done = 0;
  const TriangleId end = raycast(mesh, from, to, VertexSide::Left, [&](EdgeId edge) {
    ++work;
    if (mesh.edge(edge).width < width) cost = infinity;
    if (mesh.is_wall(edge)) return false;
    const Triangle& here = mesh.triangles[at.triangle];
    at.triangle = triangle_of(mesh.twin(edge));
    if (mesh.triangles[at.triangle].terrain == here.terrain) return true;
    const Segment portal = mesh.segment(edge);
    const double before = std::abs(cross(portal.to - portal.from, from.position - portal.from));
    const double after = std::abs(cross(portal.to - portal.from, to - portal.from));
    const double share = std::max(done, before / (before + after + 1e-12));
    cost += filter.price_of(here) * whole * (share - std::exchange(done, share));
    if (!filter.may_step(here, mesh.triangles[at.triangle])) cost = infinity;
    return true;
  });
  cost += filter.price_of(mesh.triangles[at.triangle]) * whole * (1 - done);
  at = end != none ? Place{to, end} : place_along(mesh, from, to);
  if (!mesh.is_floor(at.triangle)) at.triangle = from.triangle;
  return cost;
}

}  // namespace npc::nav
