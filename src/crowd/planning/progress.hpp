// Watches how a trip is going: arrival, stalls, detours, and going back to a post.
#pragma once

#include "crowd/crowd.hpp"
#include "crowd/planning/route.hpp"

namespace npc::crowd {

/// Seconds without progress before a body plans again, and before it says that it is blocked, whatever the cause.
inline constexpr float detour_after = 1.2F;
inline constexpr float blocked_after = 45;
/// Seconds between plans, at most, for a body that waits for another way to open.
inline constexpr float longest_walled_in = 3;

void reset_progress(Crowd& crowd, Slot slot);

/// Whether `other` is a body that `slot` has to plan round: one that stands and will not make room.
bool is_blocker(const Crowd& crowd, Slot slot, Slot other);

/// A cheap test that reads no other body. If it is false, `check_arrival` would do nothing.
bool may_have_arrived(const Crowd& crowd, Slot slot);
/// Ends the trip if the body has come to the end of it. Call once all bodies have moved.
void check_arrival(Crowd& crowd, Slot slot);

/// Whether the body should plan again: it has been thrown aside, or a wall or a teleport is before its next bend.
bool has_lost_route(Crowd& crowd, Worker& worker, Slot slot, const Course& course);

/// Updates the body's progress timers after a scan. Returns whether `review_progress` may have something to do.
bool note_progress(Crowd& crowd, Slot slot);
/// Acts on those timers: settles, plans a detour, reports `Blocked` or goes back to a post. Call once all have moved.
void review_progress(Crowd& crowd, Slot slot, bool saw_blocker);

/// Notes where a standing body is, for it to go back to.
void take_post(const Body& body, AvoidanceState& avoidance);
/// Has a body that stands walk to another place, and keep to that.
void move_post(Crowd& crowd, Slot slot, const Location& post);
/// Stops a body that was going back to its post. If it is not there yet, it tries again later.
void finish_return(Crowd& crowd, Slot slot);
void report_blocked(Crowd& crowd, Slot slot);
/// Stops a body for which the planner found no route at all.
void give_up(Crowd& crowd, Slot slot);

}  // namespace npc::crowd
