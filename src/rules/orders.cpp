#include "rules/orders.hpp"

#include "base/prefetch.hpp"
#include "crowd/upheaval.hpp"
#include "rules/sequence.hpp"

namespace npc::rules {
namespace {

bool ends_on_arrival(const Task& task) {
  return !task.is<WanderTask>() && !task.is<PatrolTask>() && !task.is<FollowTask>() && !task.is<ChaseTask>() &&
         !task.is<FleeTask>();
}

void decide_one(Actor actor) {
  actor.cast.decide_at[actor.slot] = never;
  const auto decide_task = [&](auto& task) {
    if constexpr (requires { decide(actor, task); }) {
      if (decide(actor, task) == Ending::Over) move_on(actor);
    }
  };
  actor.cast.minds[actor.slot].task.visit(decide_task);
}

/// They lie far apart in memory, so their records are asked for ahead, and then what those point to.
std::uint32_t decide_each(Cast& cast, std::span<const Slot> due) {
  constexpr std::size_t lead = 3;
  const crowd::Crowd& crowd = cast.crowd;
  const bool may_park = Parking::is_allowed(cast);
  std::uint32_t decisions = 0;
  for (std::size_t i = 0; i < due.size(); ++i) {
    const Slot later = due[std::min(i + 2 * lead, due.size() - 1)];
    base::prefetch_all(cast.minds[later], crowd.bodies[later], crowd.traits[later], crowd.trips[later],
                       crowd.routes[later], crowd.manners[later], crowd.signals[later]);
    const Task& sooner = cast.minds[due[std::min(i + lead, due.size() - 1)]].task;
    base::prefetch(sooner.visit([](const auto& task) -> const void* { return &task; }));
    // Another's decision may have given it a new order.
    if (cast.decide_at[due[i]] > crowd.now) continue;
    decide_one({cast, due[i]});
    if (may_park) cast.parking.try_to_park(cast, due[i]);
    ++decisions;
  }
  return decisions;
}

}  // namespace

void Cast::report(Slot slot, WalkState outcome, const Target& target, int waypoint) {
  const auto left = static_cast<float>(distance(crowd.bodies[slot].position, goal_of(crowd, slot)));
  if (outcome == WalkState::Arrived) raise(slot, Arrived{.target = target, .distance = left, .waypoint = waypoint});
  if (outcome == WalkState::NoWay) raise(slot, NoWay{.target = target, .distance = left, .waypoint = waypoint});
  if (outcome == WalkState::Blocked) raise(slot, Blocked{.target = target, .distance = left, .waypoint = waypoint});
}

Order order_of(const Mind& mind) {
  return mind.agenda->frames.empty() ? order_of(mind.task) : order_of(mind.agenda->frames.front());
}

bool is_live(Actor actor, const Order& order) {
  // An agent that stands because its trip is over has not been told to stand.
  const bool only_finished = std::holds_alternative<Idle>(order) && actor.trip().state != WalkState::Stopped;
  return carries_out(actor.mind(), 0, order) && !only_finished;
}

void give_order(Actor actor, const Order& order) {
  if (Agenda* agenda = actor.mind().agenda.edited()) {
    agenda->set_aside.clear();
    agenda->reaction_priority = not_a_reaction;
  }
  if (!is_live(actor, order)) replace_from(actor, 0, order);
}

void interrupt(Actor actor, const Order& order, int reaction_priority) {
  set_order_aside(actor);
  actor.mind().agenda.edit().reaction_priority = reaction_priority;
  start(actor, order);
}

void end_order(Actor actor) {
  put_task_aside(actor);
  stand(actor.crowd(), actor.slot, WalkState::Stopped);
  if (Agenda* agenda = actor.mind().agenda.edited()) agenda->frames.clear();
  move_on(actor);
}

void release_from_player(Actor actor) {
  Mind& mind = actor.cast.minds[actor.slot];
  const auto is_players = [](const SetAside& aside) { return aside.task.is<PlayerTask>(); };
  if (Agenda* agenda = mind.agenda.edited()) {
    base::ShortList<SetAside>& orders = agenda->set_aside;
    orders.erase(std::remove_if(orders.begin(), orders.end(), is_players), orders.end());
  }
  if (mind.task.is<PlayerTask>()) end_order(actor);
}

void edit_patrol(Actor actor, const std::vector<Waypoint>& waypoints) {
  Mind& mind = actor.cast.minds[actor.slot];
  PatrolTask& patrol = *find_task<PatrolTask>(mind);
  if (patrol.order.waypoints == waypoints) return;
  const bool redirected = replace_waypoints(actor, patrol, waypoints);
  if (!mind.task.is<PatrolTask>()) return;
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
  actor.cast.minds[actor.slot].task.visit(refit_task);
}

void release_aimed_at(Cast& cast, const Target& removed) {
  for (Slot slot = 0; slot < cast.roster.slots(); ++slot) {
    if (cast.roster[slot].alive && cast.decide_at[slot] == 0 && target_of(cast.minds[slot].task) == removed)
      decide_one({cast, slot});
  }
}

void heed_opened_ways(Cast& cast) {
  for (const Slot slot : std::exchange(cast.let_through, {})) {
    auto* patrol = cast.minds[slot].task.get_if<PatrolTask>();
    const bool rests = patrol != nullptr && patrol->waits && cast.decide_at[slot] == never;
    if (rests && take_up({cast, slot}, *patrol) == Ending::Over) move_on({cast, slot});
  }
}

void heed_changed_ground(Cast& cast) {
  if (!std::exchange(cast.a_way_may_have_opened, false)) return;
  for (Slot slot = 0; slot < cast.roster.slots(); ++slot) {
    if (!cast.roster[slot].alive) continue;
    retry_if_way_opened(cast.crowd, slot);
    const auto* patrol = cast.minds[slot].task.get_if<PatrolTask>();
    if (patrol == nullptr || !patrol->waits || cast.decide_at[slot] != never) continue;
    const auto is_reachable = [&](std::uint32_t skipped) {
      const base::Spot spot = base::spot_of(patrol->order.waypoints[skipped].position, cast.up);
      return can_reach(cast.crowd, slot, spot, patrol->order.stop_within);
    };
    if (std::any_of(patrol->skipped.begin(), patrol->skipped.end(), is_reachable)) cast.let_through.push_back(slot);
  }
}

bool passes_a_waypoint(const Cast& cast, Slot slot) {
  const auto* patrol = cast.minds[slot].task.get_if<PatrolTask>();
  return patrol != nullptr && patrol->passes;
}

std::uint32_t decide_all(Cast& cast) {
  // Most have nothing to decide, so they are passed over in blocks, with no branch for each.
  constexpr Slot block = 32;
  const Step now = cast.crowd.now;
  const auto slots = static_cast<Slot>(cast.decide_at.size());
  std::array<Slot, std::size_t{8} * block> due;
  std::size_t count = 0;
  std::uint32_t decisions = cast.parking.take_turns(cast);
  for (Slot first = 0; first < slots; first += block) {
    if (cast.parking.has_all_of(first / base::Bits::per_word)) continue;
    const Slot end = std::min(first + block, slots);
    // The top bit stays set while every step is still to come: `never` has it, and the others wrap round to it.
    Step all_later = ~Step{0};
    for (const Step at : std::span(cast.decide_at).subspan(first, end - first)) all_later &= at | (now - at);
    if (all_later >> 63U != 0) continue;
    for (Slot slot = first; slot < end; ++slot) {
      due[count] = slot;
      count += cast.decide_at[slot] <= now ? 1U : 0U;
    }
    if (count + block > due.size()) decisions += decide_each(cast, std::span(due).first(std::exchange(count, 0)));
  }
  return decisions + decide_each(cast, std::span(due).first(count));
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
    if (actor.trip().state == report.outcome) cast.minds[report.slot].task.visit(conclude_task);
  }
  cast.crowd.reports.clear();
}

}  // namespace npc::rules
