#pragma once

#include "crowd/crowd.hpp"

#include <span>

namespace npc::crowd {

/// Metres by which a body may sink into a wall, so that it slides through a gap of exactly its own width.
inline constexpr double wall_give = 0.002;

/// Looks for the walls round a body anew, and returns those within `reach`.
std::span<const nav::EdgeId> look_for_walls(Crowd& crowd, Worker& worker, Slot slot, double reach);

/// Looks anew if the body has come so far that its neighbours may be beyond the walls that it remembers.
void refresh_footing(Crowd& crowd, Worker& worker, Slot slot);

/// Visits, at least, each wall within `reach` of the body's centre.
template <class Visit>
void for_each_wall_near(Crowd& crowd, Worker& worker, Slot slot, double reach, Visit visit) {
  if (crowd.mesh == nullptr) return;
  const Footing& footing = crowd.footings[slot];
  const double strayed = length_squared(crowd.bodies[slot].position - footing.anchor);
  const auto is_within = [&](double metres) { return metres > reach && strayed < base::squared(metres - reach); };
  if (is_within(footing.open)) return;
  const bool remembered = is_within(footing.clear);
  for (const nav::EdgeId wall :
       remembered ? std::span<const nav::EdgeId>(footing.walls) : look_for_walls(crowd, worker, slot, reach)) {
    if (wall == none) break;
    visit(crowd.mesh->segment(wall));
  }
}

}  // namespace npc::crowd
