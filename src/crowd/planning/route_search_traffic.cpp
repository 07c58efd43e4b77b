// The route search's search for a way round a queue. See `Shunned`.
#include "crowd/crowd.hpp"

namespace npc::crowd {

void RouteSearch::shun_queue(const Crowd& crowd) {
  const Shunned& shunned = crowd.avoidance_states[slot_].yielding->shunned;
  if (shunned.worth == 0 || crowd.bodies[slot_].drive != Drive::Route || !discs_.empty() || !sides_.empty()) return;
  queue_line_ = nav::ClosedLine{{shunned.from, shunned.to}, shunned.height};
  most_round_queue_ = crowd.trips[slot_].remaining + shunned.worth;
}

bool RouteSearch::is_worth_going_round(Crowd& crowd) {
  if (path_search_.ends_short()) return false;
  const nav::Leg& leg = path_search_.legs().front();
  base::ShortList<Gate> gates;
  gate_finder_.find(*mesh_, leg.from.triangle, leg.bends, radius_, largest_radius(crowd), crowd.mesh_query.flood(),
                    gates);
  const Body& body = crowd.bodies[slot_];
  double metres = crowd.passages.seconds_of_queues(crowd, slot_, gates) * body.pace;
  for (const nav::Leg& each : path_search_.legs()) metres += length_of(each.bends);
  return metres < most_round_queue_;
}

void RouteSearch::join_queue_after_all(Crowd& crowd) {
  queue_line_.reset();
  crowd.avoidance_states[slot_].forget(&YieldState::shunned);
  head_for(crowd, nearest_, nearest_is_goal_);
}

}  // namespace npc::crowd
