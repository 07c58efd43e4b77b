// Noticing how a trip is going: arriving, getting stuck, and going back to a post.
#pragma once

#include "crowd/route.hpp"
#include "crowd/surroundings.hpp"

namespace npc::crowd {

void reset_progress(Crowd& crowd, Slot slot);

/// Whether `other` is a body that `slot` has to plan round: one that stands and will not make room.
bool is_fixture(const Crowd& crowd, Slot slot, Slot other);

/// If not, `judge_arrival` would do nothing. It reads no other body.
bool may_have_arrived(const Crowd& crowd, Slot slot);
/// Ends the trip if the body has come to the end of it. Call once all bodies have moved.
void judge_arrival(Crowd& crowd, Slot slot);

/// Whether a wall has come between the body and its next bend, so that it should plan again.
bool has_lost_route(Crowd& crowd, Slot slot, const Course& course);

/// For a body in a crowd that has looked round. Returns whether `review_progress` may have something to do.
bool note_progress(Crowd& crowd, Slot slot);
/// What it concludes from that, once all have moved.
void review_progress(Crowd& crowd, Slot slot, bool saw_one_who_stays);

/// Stands a body that was on its way back. It tries again later if it is not at its post.
void finish_return(Crowd& crowd, Slot slot);
void report_blocked(Crowd& crowd, Slot slot);
/// There is no route at all.
void give_up(Crowd& crowd, Slot slot);

}  // namespace npc::crowd
