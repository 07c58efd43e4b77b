// Reaching a goal without walking to it: over a counter, onto a table or into a chest.
#pragma once

#include "crowd/crowd.hpp"

namespace npc::crowd {

/// Metres from the body's centre within which its trip's goal may be reached over a low wall.
double reach_over_low_wall(const Crowd& crowd, Slot slot, const MoveTarget& target, OverLowWall rule);

/// How far the goal may be from the body, if that ends its trip at a place.
nav::Reach reach_to(const Crowd& crowd, Slot slot, const MoveTarget& target, OverLowWall rule, nav::Place from);

/// Whether the goal of the body's trip is in reach from a place, with no whole wall or shut door between.
bool is_in_reach(const Crowd& crowd, Slot slot, nav::Place from);

/// Adds the sides from which a goal is in reach to those in `sides`, which stay first unless a better place on the same
/// side is found. Returns false if a shut door ruled any out.
bool list_sides(Crowd& crowd, Slot slot, nav::Place from, const MoveTarget& target, OverLowWall rule,
                std::span<const nav::Island> islands, base::Vector<nav::Place>& sides);

}  // namespace npc::crowd
