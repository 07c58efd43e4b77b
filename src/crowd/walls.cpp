#include "crowd/walls.hpp"

#include <tuple>

namespace npc::crowd {
namespace {

// Metres looked beyond what is needed now. That takes in the neighbours whom a walker sees, for a few strides.
constexpr double look_further = 5;
// The share of the way to the edge of what it remembers after which a body among others looks again, and the least
// metres that are worth a look.
constexpr double stale_share = 0.4;
constexpr double least_stale = 1.5;

/// A stair that turns round a corner may come back over the body's head, where its walls are no concern.
bool leads_to_another_floor(const nav::Mesh& mesh, nav::EdgeId edge, Vec eye, float height) {
  return !leads_away(mesh, edge, {eye, eye}) &&
         !is_level_with(mesh, {nearest_on(mesh.segment(edge), eye), nav::triangle_of(edge)}, height);
}

}  // namespace

std::span<const nav::EdgeId> look_for_walls(Crowd& crowd, Worker& worker, Slot slot, double reach) {
  const nav::Mesh& mesh = *crowd.mesh;
  Footing& footing = crowd.footings[slot];
  const nav::Place place{nav::snapped(crowd.bodies[slot].position), place_of(crowd, slot).triangle};
  base::Vector<nav::EdgeId>& walls = worker.walls;
  walls.clear();
  if (!mesh.is_floor(place.triangle)) return walls;

  footing = {place.position, place.triangle, static_cast<float>(reach + look_further)};
  // The nearest walls in order, and after them the first that is left out.
  std::array<std::pair<double, nav::EdgeId>, std::tuple_size_v<decltype(footing.walls)> + 1> nearest;
  nearest.fill({base::squared(footing.clear), none});
  double unseen = infinity;
  const double needed = base::squared(reach + nav::lattice_step);
  worker.fitter.flood().spread(mesh, place.triangle, [&](nav::EdgeId edge) {
    std::pair entry{distance_squared(mesh.segment(edge), place.position), edge};
    // The search closes in as walls are found, so it stays short where there are many.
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
  for (std::size_t i = 0; i < footing.walls.size(); ++i) footing.walls[i] = nearest[i].second;
  footing.clear = static_cast<float>(std::sqrt(std::min(nearest.back().first, unseen)));
  footing.open = static_cast<float>(std::sqrt(std::min(nearest.front().first, unseen)));
  return walls;
}

void refresh_footing(Crowd& crowd, Worker& worker, Slot slot) {
  const Footing& footing = crowd.footings[slot];
  const double stale = std::max(stale_share * footing.clear, least_stale);
  if (length_squared(crowd.bodies[slot].position - footing.anchor) > stale * stale)
    look_for_walls(crowd, worker, slot, 0);
}

}  // namespace npc::crowd
