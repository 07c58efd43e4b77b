// Finds the walls near a body, from a small cache for each body that is refilled as it moves.
#pragma once

#include "crowd/crowd.hpp"

#include <span>

namespace npc::crowd {

/// Metres by which a body may sink into a wall, so that it slides through a gap of exactly its own width.
inline constexpr double wall_give = 0.002;

/// Refills the body's `LocalBoundary`, and returns all walls within `reach`.
std::span<const nav::EdgeId> collect_walls(Crowd& crowd, Worker& worker, Slot slot, double reach);

/// Refills it if the body has moved so far that its neighbours may be outside the cached area.
void refresh_boundary(Crowd& crowd, Worker& worker, Slot slot);

/// Visits, at least, each wall within `reach` of the body's centre.
template <class Visit>
void for_each_wall_near(Crowd& crowd, Worker& worker, Slot slot, double reach, Visit visit) {
  if (crowd.mesh == nullptr) return;
  const LocalBoundary& boundary = crowd.boundaries[slot];
  const double strayed = length_squared(crowd.bodies[slot].position - boundary.anchor);
  const auto is_within = [&](double metres) { return metres > reach && strayed < base::squared(metres - reach); };
  if (is_within(boundary.free_radius)) return;
  const bool remembered = is_within(boundary.known_radius);
  for (const nav::EdgeId wall :
       remembered ? std::span<const nav::EdgeId>(boundary.walls) : collect_walls(crowd, worker, slot, reach)) {
    if (wall == none) break;
    visit(crowd.mesh->segment(wall));
  }
}

}  // namespace npc::crowd
