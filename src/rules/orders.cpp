#include "rules/orders.hpp"

#include "crowd/upheaval.hpp"
#include "rules/sequence.hpp"

namespace npc::rules {
namespace {

bool ends_on_arrival(const Task& task) {
  return !std::holds_alternative<WanderTask>(task) && !std::holds_alternative<PatrolTask>(task) &&
         !std::holds_alternative<FollowTask>(task) && !std::holds_alternative<ChaseTask>(task) &&
         !std::holds_alternative<FleeTask>(task);
}

void decide_one(Actor actor) {
  actor.cast.decide_at[actor.slot] = never;
  const auto decide_task = [&](auto& task) {
    if constexpr (requires { decide(actor, task); }) {
      if (decide(actor, task) == Ending::Over) move_on(actor);
    }
  };
  std::visit(decide_task, actor.cast.minds[actor.slot].task);
}

}  // namespace

void Cast::report(Slot slot, WalkState outcome, const Target& target, int waypoint) {
  const auto left = static_cast<float>(distance(crowd.bodies[slot].position, goal_of(crowd, slot)));
  if (outcome == WalkState::Arrived) raise(slot, Arrived{.target = target, .distance = left, .waypoint = waypoint});
  if (outcome == WalkState::NoWay) raise(slot, NoWay{.target = target, .distance = left, .waypoint = waypoint});
  if (outcome == WalkState::Blocked) raise(slot, Blocked{.target = target, .distance = left, .waypoint = waypoint});
}

Order order_of(const Mind& mind) { return mind.frames.empty() ? order_of(mind.task) : order_of(mind.frames.front()); }

bool is_live(Actor actor, const Order& order) {
  // An agent that stands because its trip is over has not been told to stand.
  const bool only_finished = std::holds_alternative<Idle>(order) && actor.trip().state != WalkState::Stopped;
  return carries_out(actor.mind(), 0, order) && !only_finished;
}

void give_order(Actor actor, const Order& order) {
  actor.mind().set_aside.clear();
  actor.mind().reaction_priority = not_a_reaction;
  if (!is_live(actor, order)) replace_from(actor, 0, order);
}

void interrupt(Actor actor, const Order& order, int reaction_priority) {
  set_order_aside(actor);
  actor.mind().reaction_priority = reaction_priority;
  start(actor, order);
}

void end_order(Actor actor) {
  put_task_aside(actor);
  stand(actor.crowd(), actor.slot, WalkState::Stopped);
  actor.mind().frames.clear();
  move_on(actor);
}

void release_from_player(Actor actor) {
  Mind& mind = actor.cast.minds[actor.slot];
  std::erase_if(mind.set_aside, [](const SetAside& aside) { return std::holds_alternative<PlayerTask>(aside.task); });
  if (std::holds_alternative<PlayerTask>(mind.task)) end_order(actor);
}

void edit_patrol(Actor actor, const std::vector<Waypoint>& waypoints) {
  Mind& mind = actor.cast.minds[actor.slot];
  PatrolTask& patrol = *find_task<PatrolTask>(mind);
  if (patrol.order.waypoints == waypoints) return;
  const bool redirected = replace_waypoints(actor, patrol, waypoints);
  if (!std::holds_alternative<PatrolTask>(mind.task)) return;
  const bool has_nothing_to_do = patrol.waits && actor.cast.decide_at[actor.slot] == never;
  if (!has_nothing_to_do && !redirected) return;
  if (patrol.waits && !has_nothing_to_do) {
    face_next_leg(actor, patrol);
  } else if (take_up(actor, patrol) == Ending::Over) {
    stand(actor.crowd(), actor.slot, WalkState::Stopped);
    move_on(actor);
  }
}

void refit(Actor actor) {
  const auto refit_task = [&](auto& task) {
    if constexpr (requires { refit(actor, task); }) refit(actor, task);
  };
  std::visit(refit_task, actor.cast.minds[actor.slot].task);
}

void release_aimed_at(Cast& cast, const Target& removed) {
  for (Slot slot = 0; slot < cast.roster.slots(); ++slot) {
    if (cast.roster[slot].alive && cast.decide_at[slot] == 0 && target_of(cast.minds[slot].task) == removed)
      decide_one({cast, slot});
  }
}

void heed_opened_ways(Cast& cast) {
  for (const Slot slot : std::exchange(cast.let_through, {})) {
    auto* patrol = std::get_if<PatrolTask>(&cast.minds[slot].task);
    const bool rests = patrol != nullptr && patrol->waits && cast.decide_at[slot] == never;
    if (rests && take_up({cast, slot}, *patrol) == Ending::Over) move_on({cast, slot});
  }
}

void heed_changed_ground(Cast& cast) {
  if (!std::exchange(cast.a_way_may_have_opened, false)) return;
  for (Slot slot = 0; slot < cast.roster.slots(); ++slot) {
    if (!cast.roster[slot].alive) continue;
    retry_if_way_opened(cast.crowd, slot);
    const auto* patrol = std::get_if<PatrolTask>(&cast.minds[slot].task);
    if (patrol == nullptr || !patrol->waits || cast.decide_at[slot] != never) continue;
    const auto is_reachable = [&](std::uint32_t skipped) {
      const base::Spot spot = base::spot_of(patrol->order.waypoints[skipped].position, cast.up);
      return can_reach(cast.crowd, slot, spot, patrol->order.stop_within);
    };
    if (std::any_of(patrol->skipped.begin(), patrol->skipped.end(), is_reachable)) cast.let_through.push_back(slot);
  }
}

bool passes_a_waypoint(const Cast& cast, Slot slot) {
  const auto* patrol = std::get_if<PatrolTask>(&cast.minds[slot].task);
  return patrol != nullptr && patrol->passes;
}

void decide_all(Cast& cast) {
  for (Slot slot = 0; slot < cast.decide_at.size(); ++slot) {
    if (cast.decide_at[slot] <= cast.crowd.now) decide_one({cast, slot});
  }
}

void conclude_trips(Cast& cast) {
  for (const crowd::TripReport& report : cast.crowd.reports) {
    const Actor actor{cast, report.slot};
    const auto conclude_task = [&](auto& task) {
      if constexpr (requires { conclude(actor, task, report.outcome); }) {
        Ending ending = conclude(actor, task, report.outcome);
        // A routine does not wait for a way to open. Its step has failed.
        const bool is_stuck = ending == Ending::GoesOn && report.outcome == WalkState::NoWay &&
                              ends_on_arrival(cast.minds[report.slot].task);
        if (is_stuck && is_routine_step(actor.mind())) ending = actor.fail(Failure::NoWay);
        if (ending == Ending::Over) move_on(actor);
      }
    };
    // A body can be blocked and then arrive within one step. Only the latest outcome stands.
    if (actor.trip().state == report.outcome) std::visit(conclude_task, cast.minds[report.slot].task);
  }
  cast.crowd.reports.clear();
}

}  // namespace npc::rules
