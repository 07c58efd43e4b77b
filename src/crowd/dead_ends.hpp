// A body that has been driven to the end of a dead end cannot give way any further. It breaks out instead: it takes
// right of way and the passage, and backs the others out to where there is room to change places.
//
//     ######################
//        room     <-- (a)(b)#     b has right of way now
//     ######################
#pragma once

#include "crowd/crowd.hpp"

namespace npc::crowd {

/// For a body that is cornered by `presser`. False if this is no dead end, or breaking out would not help.
bool try_to_break_out(Crowd& crowd, Slot slot, Slot presser);

/// Ends the break once the body is out of the passage, or has taken too long.
void review_break(Crowd& crowd, Slot slot);

/// Where a body should step that has no room to let the presser by: into a niche or a side passage, or else on round
/// the bends of the presser's route. Zero if there is room on both sides.
Vec way_of_retreat(Crowd& crowd, Worker& worker, Slot slot, Slot presser);

}  // namespace npc::crowd
