// Lists the places that a body could walk to nearby, nearest first: Dijkstra's search over a square lattice, with the
// body's own doors, links and bans. Its distances are up to a twelfth longer than those of routes.
#pragma once

#include "crowd/crowd.hpp"

#include <functional>

namespace npc::crowd {

struct PlaceFlood {
  nav::Place start;
  float start_height = 0;
  double within = 0;   ///< Metres of walking.
  double spacing = 1;  ///< Metres between the lattice's points.
  bool takes_links = true;
};

/// Calls `visit` with each place and the metres to it, until that returns false. A place may be too near to a wall for
/// the body. Returns the work that it took.
std::uint64_t flood_places(Crowd& crowd, Slot slot, const PlaceFlood& flood,
                           const std::function<bool(const Placement&, double)>& visit);

/// Where the body could stand at such a place, or within `reach` of it.
std::optional<Location> room_near(Crowd& crowd, Slot slot, const Placement& place, double reach);

}  // namespace npc::crowd
