#include "crowd/locomotion/local_boundary.hpp"

#include <tuple>

namespace npc::crowd {
namespace {

// Metres searched beyond what is needed now, so that the cache covers a walker's neighbours for many steps.
constexpr double cache_margin = 5;
// A body with neighbours collects walls again once it has gone this share of `known_radius` from the anchor, and at
// least this many metres.
constexpr double stale_share = 0.4;
constexpr double least_stale = 1.5;

/// A stair that turns a corner may come back over the body's head. Its walls must not block the body.
bool leads_to_another_floor(const nav::Mesh& mesh, nav::EdgeId edge, Vec eye, float height) {
  return !leads_away(mesh, edge, {eye, eye}) &&
         !is_level_with(mesh, {nearest_on(mesh.segment(edge), eye), nav::triangle_of(edge)}, height);
}

}  // namespace

std::span<const nav::EdgeId> collect_walls(Crowd& crowd, Worker& worker, Slot slot, double reach) {
  const nav::Mesh& mesh = *crowd.mesh;
  LocalBoundary& boundary = crowd.boundaries[slot];
  const nav::Place place{nav::snapped(crowd.bodies[slot].position), place_of(crowd, slot).triangle};
  base::Vector<nav::EdgeId>& walls = worker.walls;
  walls.clear();
  if (!mesh.is_floor(place.triangle)) return walls;

  boundary = {place.position, place.triangle, static_cast<float>(reach + cache_margin)};
  // The nearest walls in order, and after them the first that is left out.
  std::array<std::pair<double, nav::EdgeId>, std::tuple_size_v<decltype(boundary.walls)> + 1> nearest;
  nearest.fill({base::squared(boundary.known_radius), none});
  double unseen = infinity;
  const double needed = base::squared(reach + nav::lattice_step);
  worker.mesh_query.flood().spread(mesh, place.triangle, [&](nav::EdgeId edge) {
    std::pair entry{distance_squared(mesh.segment(edge), place.position), edge};
    // The search radius shrinks as walls are found, so it stays cheap where there are many.
    if (entry.first >= std::max(needed, nearest.back().first)) return false;
    if (!mesh.is_wall(edge)) {
      if (!leads_to_another_floor(mesh, edge, place.position, crowd.bodies[slot].height)) return true;
      unseen = std::min(unseen, entry.first);
      return false;
    }
    if (entry.first < needed) walls.push_back(edge);
    for (auto& kept : nearest) {
      if (entry.first < kept.first) std::swap(entry, kept);
    }
    return false;
  });
  for (std::size_t i = 0; i < boundary.walls.size(); ++i) boundary.walls[i] = nearest[i].second;
  boundary.known_radius = static_cast<float>(std::sqrt(std::min(nearest.back().first, unseen)));
  boundary.free_radius = static_cast<float>(std::sqrt(std::min(nearest.front().first, unseen)));
  return walls;
}

void refresh_boundary(Crowd& crowd, Worker& worker, Slot slot) {
  const LocalBoundary& boundary = crowd.boundaries[slot];
  const double stale = std::max(stale_share * boundary.known_radius, least_stale);
  if (length_squared(crowd.bodies[slot].position - boundary.anchor) > stale * stale)
    collect_walls(crowd, worker, slot, 0);
}

}  // namespace npc::crowd
