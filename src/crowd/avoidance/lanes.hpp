// Lanes. In two-way traffic a body leaves the left half of the way to those who come towards it. So streams pass each
// other in any street, door or bend, with no markup on the map.
//
//     ################################
//       <--  <--  <--   <--  <--
//     . . . . . . . . . . . . . . . .     the edge of the lane: half-way across, or a lane's width from the wall
//          -->   -->  -->  -->   -->
//     ################################
#pragma once

#include "crowd/avoidance/neighbour_scan.hpp"
#include "crowd/planning/route.hpp"

#include <optional>

namespace npc::crowd {

/// The `Crowd::two_way` of a body that has just met a stream. It falls by one at each scan.
inline constexpr std::uint8_t full_two_way = 60;

/// The body's next `Crowd::two_way`. Word of oncoming traffic spreads back through those who go the same way, so a
/// whole column moves over before it meets any.
std::uint8_t two_way_level(const Crowd& crowd, Slot slot, const NeighbourSet& nearby);

struct Lane {
  Vec turn{1, 0};          ///< The cosine and sine of the angle from its route that takes a body into the lane.
  Vec to_edge;             ///< A unit vector towards the nearest wall on the left.
  double room = infinity;  ///< Metres that it may still go that way.
};

/// Nothing if the way is too narrow for two lanes, or the body is well inside its own.
std::optional<Lane> find_lane(Crowd& crowd, Worker& worker, Slot slot, const Course& course);

}  // namespace npc::crowd
