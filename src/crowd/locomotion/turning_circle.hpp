// Bodies that walk only the way they face, and turn no tighter than a circle. Where walls leave no room for that, one
// stops and turns on the spot. In a jam it shuffles as any other does, or it could never get out.
#pragma once

#include "crowd/crowd.hpp"
#include "crowd/planning/route.hpp"

namespace npc::crowd {

/// Whether the body is bound by a turning circle at present.
bool keeps_to_circle(const Crowd& crowd, Slot slot);

/// Turns the body and sets its next velocity, for a step in which it would like to have this one.
void ride(Crowd& crowd, Worker& worker, Slot slot, const Course& course, Vec intent);

}  // namespace npc::crowd
