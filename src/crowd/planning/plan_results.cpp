#include "crowd/planning/plan_results.hpp"

#include "crowd/planning/progress.hpp"
#include "crowd/unguarded.hpp"

namespace npc::crowd {

void note_plan(Crowd& crowd, Slot slot) {
  Trip& trip = unguarded(crowd.trips)[slot];
  trip.wants_plan = false;
  trip.planned_at = static_cast<std::uint32_t>(crowd.now);
  trip.thrown = 0;
  ++trip.plans;
  ++crowd.plans;
}

void open_route(Crowd& crowd, Slot slot, bool reaches_goal) {
  const BodyRecords own = change_course(crowd, slot);
  own.route.gates = {};
  if (std::exchange(own.route.to_link, false) && crowd.avoidance_states[slot].yielding->ticket == 0)
    crowd.avoidance_states[slot].passage_turn = RightOfWay::Walking;
  own.route.has_head_start = false;
  own.route.reaches_goal = reaches_goal;
  own.route.ending = Ending::OnFoot;
  if (own.body.drive == Drive::Route && reaches_goal && own.trip.state == WalkState::NoWay && !own.trip.is_out_of_reach)
    own.trip.state = WalkState::OnWay;
}

LinkApproach& approach_link(Crowd& crowd, Slot slot, LinkWay way) {
  LinkApproach& approach = crowd.links.approaches[slot];
  // A body that was in that queue keeps its place.
  if (std::exchange(approach.way, way) != way) approach.ticket = 0;
  approach.onward.clear();
  change_course(crowd, slot).route.to_link = true;
  return approach;
}

void find_no_route(Crowd& crowd, Slot slot) {
  note_plan(crowd, slot);
  change_course(crowd, slot).route.end = crowd.bodies[slot].position;
  give_up(crowd, slot);
}

void wait_for_blockers(Crowd& crowd, Slot slot) {
  unguarded(crowd.trips)[slot].avoid_blockers = false;
  crowd.avoidance_states[slot].walled_in = true;
  report_blocked(crowd, slot);
  crowd.planner.request(crowd, slot);
}

}  // namespace npc::crowd
