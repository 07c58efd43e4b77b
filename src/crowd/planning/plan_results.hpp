// What any search does with its answer.
#pragma once

#include "crowd/crowd.hpp"

namespace npc::crowd {

/// Call once for each plan that has ended.
void note_plan(Crowd& crowd, Slot slot);
/// Call when the body has been given new bends. The route then ends on foot, and has no gates.
void open_route(Crowd& crowd, Slot slot, bool reaches_goal);
/// Tells the queue at a link of a route that ends there. The caller fills in the landing and what lies beyond.
LinkApproach& approach_link(Crowd& crowd, Slot slot, LinkWay way);
/// Ends the plan of a body for which there is no route at all.
void find_no_route(Crowd& crowd, Slot slot);
/// No way leads round the bodies that will not move, so the plain route is the one to wait on.
void wait_for_blockers(Crowd& crowd, Slot slot);

}  // namespace npc::crowd
