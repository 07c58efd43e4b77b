// The seam between orders and ways of moving. Orders set bodies going with the drives in crowd.hpp, which every
// `Movement` carries out. Whatever else they need to know that depends on it, they ask here.
#pragma once

#include "crowd/crowd.hpp"

namespace npc::crowd {

/// Metres per second. A slower leader is taken to be standing, and one that keeps pace never goes slower.
inline constexpr double crawl = 0.1;
/// Metres between edges that count as touching. Bodies stop a little short of each other.
inline constexpr float contact_gap = 0.02F;

/// Changes how a body moves. The caller then has to put it in a place that suits it.
void set_movement(Crowd& crowd, Slot slot, Movement movement, std::uint8_t footprint);

/// Where the body would stand if it stopped now.
Vec resting_position(const Crowd& crowd, Slot slot);
/// The same on the mesh, and out of any wall that the game has put it in.
std::optional<nav::Place> resting_place(Crowd& crowd, Slot slot);
/// Where it would stand if it were sent to a point, walls aside.
Vec standing_point(const Crowd& crowd, const Body& body, Vec point);
/// Metres that it can walk from its resting position along a unit direction, up to `most`, before a wall, banned
/// ground or a one-way edge stops it.
double room_to_walk(Crowd& crowd, Slot slot, Vec direction, double most);
/// Metres between centres within which it has come right up to another, whose own way of moving may differ.
double touching_distance(const Crowd& crowd, Slot slot, Slot other);
/// The least pace at which it is worth keeping up with a leader.
double least_pace_behind(const Crowd& crowd, Slot slot, Slot leader);
/// Metres that it walks at a time. A way that is planned for it has no points closer together.
double least_stride(const Crowd& crowd, Slot slot);
/// How many times as long as a straight line its way along that is, on open ground.
double winding_of(const Body& body, Vec line);

/// Makes the route of its trip the direct way to a spot, with no plan, if nothing but bodies is in the way. It opens
/// what doors it may.
bool head_straight_for(Crowd& crowd, Slot slot, const Location& spot);
/// The same for one on the last leg of its route, whose end has moved a little. Doors are the caller's to mind.
void keep_route_end_on(Crowd& crowd, Slot slot, const Location& spot);
/// The stretch that it is about to walk, if it would open a door there. `reach` is how far ahead it looks.
std::optional<base::Segment> way_to_open(const Crowd& crowd, Slot slot, double reach);
/// Whether such a stretch leads into a door, and does not only brush it.
bool leads_into(const Crowd& crowd, const Body& body, base::Segment way, base::Segment door);

}  // namespace npc::crowd
