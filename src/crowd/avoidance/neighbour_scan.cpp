#include "crowd/avoidance/neighbour_scan.hpp"

#include "crowd/locomotion/local_boundary.hpp"

namespace npc::crowd {
namespace {

// A scan reaches this many metres beyond the body's edge, plus the distance that it walks in these seconds. The limit,
// in metres, keeps the query short for a very fast body.
constexpr double least_scan_range = 1.5;
constexpr double scan_ahead_seconds = 1.2;
constexpr double most_scan_range = 8;

LocalWalls local_walls(Crowd& crowd, Worker& worker, Slot slot) {
  LocalWalls walls;
  if (crowd.mesh == nullptr) return walls;
  refresh_boundary(crowd, worker, slot);
  const LocalBoundary& boundary = crowd.boundaries[slot];
  const Vec position = crowd.bodies[slot].position;
  const Vec from_anchor = position - boundary.anchor;
  walls.from_anchor = from_anchor;
  walls.known_squared = length_squared(from_anchor) < base::squared(boundary.known_radius)
                            ? boundary.known_radius * boundary.known_radius
                            : 0;
  for (const nav::EdgeId wall : boundary.walls) {
    if (wall == none) break;
    const base::Segment rim = crowd.mesh->segment(wall);
    walls.from[walls.count] = rim.from - position;
    walls.to[walls.count++] = rim.to - position;
  }
  return walls;
}

/// Drops neighbours that are behind a wall or on another floor, tracing through the mesh where the wall cache cannot
/// tell.
void drop_hidden(const Crowd& crowd, Slot slot, NeighbourSet& nearby) {
  for (std::uint32_t i = 0; crowd.has_floors() && i < nearby.count; ++i) {
    const bool may_be_upstairs =
        std::abs(crowd.bodies[nearby.slots[i]].height - crowd.bodies[slot].height) > nav::floor_tolerance;
    if (may_be_upstairs && nearby.distances[i] > nearby.radii[i]) nearby.unsure |= nearby.seen & 1U << i;
  }
  if (nearby.unsure == 0) return;
  const nav::Place place = place_of(crowd, slot);
  for (const std::uint32_t i : SetBits(nearby.unsure)) {
    const Location there{place.position + nearby.offsets[i],
                         crowd.has_floors() ? std::optional(crowd.bodies[nearby.slots[i]].height) : std::nullopt};
    if (place.triangle == none || !nav::is_walkable_line(*crowd.mesh, place, there)) nearby.seen &= ~(1U << i);
  }
}

}  // namespace

ScanArea scan_area_of(const Crowd& crowd, Slot slot) {
  const NeighbourView& mine = crowd.views[slot];
  // The area is shifted forwards, since a walker cares most about what is ahead.
  const Vec ahead = no_longer_than(Vec(mine.intent) * (scan_ahead_seconds / 2), most_scan_range / 2);
  return {slot, mine.position, ahead, static_cast<float>(least_scan_range + mine.radius + length(ahead))};
}

ScanCandidates find_candidates(const Crowd& crowd, GridResults& found, const ScanArea& area) {
  found.count = 0;
  list_near(crowd, found, area.slot, Vec(area.position) + area.ahead, area.reach);
  return {area, std::span(found.slots).first(found.count)};
}

NeighbourSet find_neighbours(Crowd& crowd, Worker& worker, const ScanCandidates& candidates) {
  const Slot slot = candidates.area.slot;
  NeighbourSet nearby;
  if (!candidates.found.empty()) crowd.kernels->pick_nearest(crowd, worker, candidates, nearby);
  if (nearby.count == 0) return nearby;
  crowd.kernels->observe(crowd, slot, local_walls(crowd, worker, slot), nearby);
  drop_hidden(crowd, slot, nearby);
  return nearby;
}

}  // namespace npc::crowd
