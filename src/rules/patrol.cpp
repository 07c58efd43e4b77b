#include "rules/rule.hpp"

#include <npc/limits.hpp>

#include <fmt/format.h>

namespace npc::rules {
namespace {

// Metres that the game must move a patroller with nowhere to go before it tries its waypoints again.
constexpr double worth_another_try = 0.5;

std::uint32_t count_of(const PatrolTask& task) { return static_cast<std::uint32_t>(task.order.waypoints.size()); }

float wait_at(const PatrolTask& task, std::uint32_t index) {
  const float own = task.order.waypoints[index].wait;
  return own < 0 ? task.order.wait : own;
}

base::Spot next_spot(Actor actor, const PatrolTask& task) {
  return base::spot_of(task.order.waypoints[task.next].position, actor.cast.up);
}

bool was_skipped(const PatrolTask& task, std::uint32_t index) {
  return std::binary_search(task.skipped.begin(), task.skipped.end(), index);
}

/// Moves `next` on, whether or not the new waypoint is worth going to.
void step_on(PatrolTask& task, base::Random& random) {
  const std::uint32_t count = count_of(task);
  switch (task.order.mode) {
    case PatrolMode::Loop:
      task.next = (task.next + 1) % count;
      break;
    case PatrolMode::Once:
      ++task.next;
      break;
    case PatrolMode::BackAndForth:
      if (count == 1) break;
      if (task.next == (task.backwards ? 0 : count - 1)) task.backwards = !task.backwards;
      task.next = task.backwards ? task.next - 1 : task.next + 1;
      break;
    case PatrolMode::Random:
    case PatrolMode::RandomWithRepeats:
      task.next = random.below(count);
      break;
  }
}

/// Picks the waypoint after `next`. False if there is none left but the one where the agent stands.
bool pick_next(PatrolTask& task, base::Random& random) {
  if (task.order.mode == PatrolMode::Once) {
    step_on(task, random);
    return task.next < count_of(task);
  }
  const bool stands_at_one = task.last_reached != none && !was_skipped(task, task.last_reached);
  if (task.skipped.size() + (stands_at_one ? 1 : 0) >= count_of(task)) return false;
  const bool may_stay = task.order.mode == PatrolMode::RandomWithRepeats;
  do {
    step_on(task, random);
  } while (was_skipped(task, task.next) || (task.next == task.last_reached && !may_stay));
  return true;
}

void head_for_next(Actor actor, PatrolTask& task) {
  task.waits = task.passes = false;
  actor.cast.decide_at[actor.slot] = never;
  const bool is_last = count_of(task) == 1 || (task.order.mode == PatrolMode::Once && task.next + 1 == count_of(task));
  const crowd::Errand errand{.goal = next_spot(actor, task), .stop_within = task.order.stop_within};
  const crowd::Terms terms{.passes_through = wait_at(task, task.next) == 0 && task.order.stop_within > 0 && !is_last,
                           .all_or_nothing = true};
  start_trip(actor.crowd(), actor.slot, errand, actor.cast.pace(actor.slot, task.order.run), terms);
}

/// There is no other waypoint to go to. It stays at its one post, or where it is, until something about it changes.
void rest(Actor actor, PatrolTask& task, bool has_just_arrived) {
  task.rest_position = actor.body().position;
  task.rest_radius = actor.body().radius;
  if (task.last_reached == none || was_skipped(task, task.last_reached)) return;
  task.next = task.last_reached;
  const double reach = task.order.stop_within + task.rest_radius + nav::goal_leeway;
  const bool has_left_its_post = distance(task.rest_position, next_spot(actor, task).ground) > reach;
  if (has_left_its_post && !has_just_arrived) actor.cast.decide_after(actor.slot, 0);
}

/// Where a point of the old list is in the new. Of two, the one nearer to its old place in the list is meant.
std::uint32_t find_again(const std::vector<Waypoint>& old, std::uint32_t index,
                         const std::vector<Waypoint>& waypoints) {
  std::uint32_t best = none;
  const auto apart = [index](std::uint32_t other) { return other > index ? other - index : index - other; };
  for (std::uint32_t i = 0; index < old.size() && i < waypoints.size(); ++i) {
    if (waypoints[i].position == old[index].position && (best == none || apart(i) < apart(best))) best = i;
  }
  return best;
}

bool is_random(PatrolMode mode) { return mode == PatrolMode::Random || mode == PatrolMode::RandomWithRepeats; }

// Apart from the check itself, which a rollback makes for every patrol.

NPC_NEVER_INLINE void refuse_count(std::size_t count, base::Validator& valid) {
  valid.fail(count == 0 ? ErrorCode::InvalidArgument : ErrorCode::LimitExceeded,
             fmt::format("the list of waypoints {}; a patrol takes 1 to {}",
                         count == 0 ? "is empty" : fmt::format("has {} entries", count), limits::waypoints));
}

NPC_NEVER_INLINE void refuse_waypoint(const Waypoint& point, std::size_t index, base::Validator& valid) {
  valid.position(fmt::format("waypoints[{}]", index), point.position)
      .range_or_default(fmt::format("waypoints[{}].wait", index), point.wait, limits::seconds, "s");
}

}  // namespace

void validate_waypoints(const std::vector<Waypoint>& waypoints, base::Validator& valid) {
  if (waypoints.empty() || waypoints.size() > limits::waypoints) return refuse_count(waypoints.size(), valid);
  for (const Waypoint& point : waypoints) {
    if (!base::is_in_world(point.position) || !base::is_default_or_up_to(point.wait, limits::seconds))
      return refuse_waypoint(point, static_cast<std::size_t>(&point - waypoints.data()), valid);
  }
}

void validate(Actor /*actor*/, const Patrol& order, base::Validator& valid) {
  validate_waypoints(order.waypoints, valid);
  valid.one_of("Patrol::mode", order.mode, PatrolMode::RandomWithRepeats)
      .seconds("Patrol::wait", order.wait)
      .metres("Patrol::stop_within", order.stop_within);
}

PatrolTask task_for(Actor actor, const Patrol& order) {
  PatrolTask task{order, {}};
  if (is_random(order.mode)) step_on(task, actor.random());
  return task;
}

void face_next_leg(Actor actor, const PatrolTask& task) {
  if (task.order.face_next_leg && task.next < count_of(task) && task.next != task.last_reached)
    look_towards(actor.crowd(), actor.slot, next_spot(actor, task));
}

Ending take_up(Actor actor, PatrolTask& task) {
  if (task.waits && actor.cast.decide_at[actor.slot] != never) {
    stand(actor.crowd(), actor.slot, WalkState::Stopped);
    face_next_leg(actor, task);
    return Ending::GoesOn;
  }
  task.skipped.clear();
  return decide(actor, task);
}

Ending decide(Actor actor, PatrolTask& task) {
  if (task.next >= count_of(task)) return Ending::Over;
  head_for_next(actor, task);
  return Ending::GoesOn;
}

Ending conclude(Actor actor, PatrolTask& task, WalkState outcome) {
  const std::uint32_t index = task.next;
  if (index >= count_of(task)) return Ending::Over;
  actor.cast.report(actor.slot, outcome, task.order.waypoints[index].position, static_cast<int>(index));
  if (outcome == WalkState::Blocked) return Ending::GoesOn;
  const bool arrived = outcome == WalkState::Arrived;
  if (arrived) {
    task.skipped.clear();
    task.last_reached = index;
  } else if (!was_skipped(task, index)) {
    task.skipped.insert(std::lower_bound(task.skipped.begin(), task.skipped.end(), index), index);
  }

  task.waits = true;
  const float wait = arrived ? wait_at(task, index) : 0;
  const bool goes_on = pick_next(task, actor.random());
  if (!goes_on && task.order.mode != PatrolMode::Once) {
    rest(actor, task, arrived);
    return Ending::GoesOn;
  }
  if (!goes_on && wait == 0) return Ending::Over;
  actor.cast.decide_after(actor.slot, wait);
  task.passes = arrived && wait == 0;
  if (wait > 0) face_next_leg(actor, task);
  return Ending::GoesOn;
}

void refit(Actor actor, PatrolTask& task) {
  const crowd::Body& body = actor.body();
  set_pace(actor.crowd(), actor.slot, actor.cast.pace(actor.slot, task.order.run));
  const bool rests = task.waits && actor.cast.decide_at[actor.slot] == never;
  if (rests && (body.radius != task.rest_radius || distance(body.position, task.rest_position) > worth_another_try))
    take_up(actor, task);
}

bool replace_waypoints(Actor actor, PatrolTask& task, const std::vector<Waypoint>& waypoints) {
  const std::vector<Waypoint> old = std::exchange(task.order.waypoints, waypoints);
  const std::uint32_t same = find_again(old, task.next, waypoints);
  std::uint32_t before = find_again(old, task.backwards ? task.next + 1 : task.next - 1, waypoints);
  const std::uint32_t after = find_again(old, task.backwards ? task.next - 1 : task.next + 1, waypoints);
  task.last_reached = find_again(old, task.last_reached, waypoints);
  task.skipped.clear();

  // One that waits at a point has not begun its next leg, so the new list says which that is.
  const bool picks_afresh =
      task.waits && task.last_reached != none && (!is_random(task.order.mode) || same == task.last_reached);
  if (picks_afresh) before = task.last_reached;
  if (same != none && !picks_afresh) {
    task.next = same;
  } else if (before != none) {
    task.next = before;
    pick_next(task, actor.random());
  } else if (old.size() != waypoints.size()) {
    // In a list of the same length, its point has only moved.
    task.next = after != none ? after : 0;
    task.backwards = task.backwards && after != none;
  }
  return same == none || task.next != same;
}

}  // namespace npc::rules
