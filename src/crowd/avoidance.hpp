// Stepping round each other. A body scores a fan of velocities by how deeply and how soon each would take it into a
// neighbour, against how far each is from what it wants, and takes the cheapest.
#pragma once

#include "crowd/surroundings.hpp"

namespace npc::crowd {

struct Pressure {
  Slot presser = none;    ///< The highest in rank of those with right of way who are about to touch the body.
  bool queueing = false;  ///< It is close behind somebody who goes first.
  bool is_clear = true;   ///< The velocity that it has chosen runs into nobody, as far ahead as it looks.
};

/// Sets the body's dodge and its lent rank, and wakes those who stand in its way.
/// `wanted` is its velocity with nobody about, and `remaining` the metres before it stops.
Pressure avoid_neighbours(Crowd& crowd, Worker& worker, Slot slot, const Surroundings& surroundings, Vec wanted,
                          float remaining);

}  // namespace npc::crowd
