#include "rules/orders.hpp"

namespace npc::rules {
namespace {

void set_task(Actor actor, Task task, Step decide_at) {
  actor.cast.behaviours[actor.slot] = static_cast<Behaviour>(task.index());
  actor.cast.minds[actor.slot].task = std::move(task);
  actor.cast.decide_at[actor.slot] = decide_at;
}

Ending take_up_task(Actor actor) {
  return std::visit([&](auto& task) { return take_up(actor, task); }, actor.cast.minds[actor.slot].task);
}

/// The order has run its course. If nothing but standing follows, the walk state stays as the order left it.
void move_on(Actor actor) {
  Mind& mind = actor.cast.minds[actor.slot];
  do {
    SetAside next;
    if (!mind.set_aside.empty()) {
      next = std::move(mind.set_aside.back());
      mind.set_aside.pop_back();
    }
    const bool stands = std::holds_alternative<IdleTask>(next.task);
    set_task(actor, std::move(next.task), next.steps_to_wait == 0 ? never : actor.crowd().now + next.steps_to_wait);
    if (!stands) continue;
    crowd::Trip& trip = actor.trip();
    trip.errand.leader = none;
    if (trip.state != WalkState::Arrived) stand(actor.crowd(), actor.slot, WalkState::Stopped);
    return;
  } while (take_up_task(actor) == Ending::Over);
}

void start(Actor actor, const Order& order) {
  set_task(actor, std::visit([&](const auto& given) { return Task(task_for(actor, given)); }, order), never);
  if (take_up_task(actor) == Ending::Over) move_on(actor);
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

void validate_order(Actor actor, const Order& order, base::Validator& valid) {
  const auto validate_given = [&](const auto& given) {
    if constexpr (requires { validate(actor, given, valid); }) validate(actor, given, valid);
  };
  std::visit(validate_given, order);
}

Order order_of(const Task& task) {
  return std::visit([](const auto& current) { return Order(current.order); }, task);
}

bool is_live(Actor actor, const Order& order) {
  const auto matches = [&](const auto& task) {
    const auto* given = std::get_if<decltype(task.order)>(&order);
    return given != nullptr && *given == task.order;
  };
  // An agent that stands because its trip is over has not been told to stand.
  const bool only_finished = std::holds_alternative<Idle>(order) && actor.trip().state != WalkState::Stopped;
  return std::visit(matches, actor.cast.minds[actor.slot].task) && !only_finished;
}

void give_order(Actor actor, const Order& order) {
  Mind& mind = actor.cast.minds[actor.slot];
  mind.set_aside.clear();
  if (is_live(actor, order)) return;
  const auto amend_task = [&](auto& task) {
    const auto* given = std::get_if<decltype(task.order)>(&order);
    if constexpr (requires { amend(actor, task, *given); }) {
      return given != nullptr && amend(actor, task, *given);
    } else {
      return false;
    }
  };
  if (!std::visit(amend_task, mind.task)) start(actor, order);
}

void interrupt(Actor actor, const Order& order) {
  Mind& mind = actor.cast.minds[actor.slot];
  const Step due = actor.cast.decide_at[actor.slot];
  const Step now = actor.crowd().now;
  mind.set_aside.push_back({std::move(mind.task), due == never ? 0 : std::max(due, now + 1) - now});
  start(actor, order);
}

void end_order(Actor actor) {
  stand(actor.crowd(), actor.slot, WalkState::Stopped);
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
    end_order(actor);
  }
}

void refit(Actor actor) {
  const auto refit_task = [&](auto& task) {
    if constexpr (requires { refit(actor, task); }) refit(actor, task);
  };
  std::visit(refit_task, actor.cast.minds[actor.slot].task);
}

void release_followers(Cast& cast, Slot removed) {
  for (Slot slot = 0; slot < cast.roster.slots(); ++slot) {
    if (cast.roster[slot].alive && cast.crowd.trips[slot].errand.leader == removed) decide_one({cast, slot});
  }
}

bool passes_a_waypoint(const Cast& cast, Slot slot) {
  if (cast.behaviours[slot] != Behaviour::Patrol) return false;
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
        if (conclude(actor, task, report.outcome) == Ending::Over) move_on(actor);
      }
    };
    // A body can be blocked and then arrive within one step. Only the latest outcome stands.
    if (actor.trip().state == report.outcome) std::visit(conclude_task, cast.minds[report.slot].task);
  }
  cast.crowd.reports.clear();
}

}  // namespace npc::rules
