#include "behaviour/orders/commands.hpp"
#include "behaviour/runtime/task_of.hpp"
#include "behaviour/runtime/task_stack.hpp"
#include "crowd/planning/mesh_change.hpp"

namespace npc::behaviour {
namespace {

struct PatrolTask {
  Patrol order;
  base::Vector<std::uint32_t> skipped{};  ///< Found unreachable since it last got anywhere.
  std::uint32_t next = 0;                 ///< The waypoint that it is heading for, or will once its wait is over.
  std::uint32_t last_reached = none;
  bool backwards = false;
  bool waits = false;
  bool passes = false;    ///< Its wait has no length.
  Vec rest_position{};    ///< Where it was when it last ran out of waypoints to go to,
  float rest_radius = 0;  ///< and how large.

  static constexpr auto fields() {
    return record("PatrolTask", field(1, "order", &PatrolTask::order), field(2, "skipped", &PatrolTask::skipped),
                  field(3, "next", &PatrolTask::next), field(4, "last_reached", &PatrolTask::last_reached),
                  field(5, "backwards", &PatrolTask::backwards), field(6, "waits", &PatrolTask::waits),
                  field(7, "passes", &PatrolTask::passes), field(8, "rest_position", &PatrolTask::rest_position),
                  field(9, "rest_radius", &PatrolTask::rest_radius));
  }
};

// Metres that the game must move a patroller with nowhere to go before it tries its waypoints again.
constexpr double worth_another_try = 0.5;

std::uint32_t count_of(const PatrolTask& task) { return static_cast<std::uint32_t>(task.order.waypoints.size()); }

float wait_at(const PatrolTask& task, std::uint32_t index) {
  const float own = task.order.waypoints[index].wait;
  return own < 0 ? task.order.wait : own;
}

base::Location next_spot(TaskContext self, const PatrolTask& task) {
  return self.location_of(task.order.waypoints[task.next].position);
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

void head_for_next(TaskContext self, PatrolTask& task) {
  task.waits = task.passes = false;
  self.tick_at(never);
  const bool is_last = count_of(task) == 1 || (task.order.mode == PatrolMode::Once && task.next + 1 == count_of(task));
  const crowd::MoveTarget move_target{.goal = next_spot(self, task), .stop_within = task.order.stop_within};
  const crowd::TripOptions options{
      .passes_through = wait_at(task, task.next) == 0 && task.order.stop_within > 0 && !is_last,
      .all_or_nothing = true};
  start_trip(self.crowd(), self.slot(), move_target, self.pace(task.order.run), options);
}

/// There is no other waypoint to go to. It stays at its one post, or where it is, until something about it changes.
void rest(TaskContext self, PatrolTask& task, bool has_just_arrived) {
  task.rest_position = self.body().position;
  task.rest_radius = self.body().radius;
  if (task.last_reached == none || was_skipped(task, task.last_reached)) return;
  task.next = task.last_reached;
  const double reach = task.order.stop_within + task.rest_radius + nav::goal_leeway;
  const bool has_left_its_post = distance(task.rest_position, next_spot(self, task).ground) > reach;
  if (has_left_its_post && !has_just_arrived) self.tick_after(0);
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

/// Returns whether the waypoint that it last reached has a facing.
bool face_as_waypoint_says(TaskContext self, const PatrolTask& task) {
  const Vec facing =
      task.last_reached != none ? self.location_of(task.order.waypoints[task.last_reached].facing).ground : Vec{};
  if (!is_zero(facing)) turn_to(self.crowd(), self.slot(), unit_or(facing, self.body().facing));
  return !is_zero(facing);
}

/// Turns a patroller that is waiting as its waypoint says, or else towards the way ahead.
void turn_to_wait(TaskContext self, const PatrolTask& task) {
  if (face_as_waypoint_says(self, task)) return;
  if (task.order.face_next_leg && task.next < count_of(task) && task.next != task.last_reached)
    look_towards(self.crowd(), self.slot(), next_spot(self, task));
}

Progress on_tick(TaskContext self, PatrolTask& task) {
  if (task.next >= count_of(task)) return succeeded;
  head_for_next(self, task);
  return running;
}

Progress on_start(TaskContext self, PatrolTask& task, Start start) {
  if (start == Start::Fresh && is_random(task.order.mode)) step_on(task, self.random());
  if (task.waits && self.next_tick() != never) {
    self.stand();
    turn_to_wait(self, task);
    return running;
  }
  task.skipped.clear();
  return on_tick(self, task);
}

Progress on_trip_end(TaskContext self, PatrolTask& task, WalkState state) {
  const std::uint32_t index = task.next;
  if (index >= count_of(task)) return succeeded;
  self.report_trip(state, task.order.waypoints[index].position, static_cast<int>(index));
  if (state == WalkState::Blocked) return running;
  const bool arrived = state == WalkState::Arrived;
  if (arrived) {
    task.skipped.clear();
    task.last_reached = index;
  } else if (!was_skipped(task, index)) {
    task.skipped.insert(std::lower_bound(task.skipped.begin(), task.skipped.end(), index), index);
  }

  task.waits = true;
  const float wait = arrived ? wait_at(task, index) : 0;
  const bool goes_on = pick_next(task, self.random());
  if (!goes_on && arrived) face_as_waypoint_says(self, task);
  if (!goes_on && task.order.mode != PatrolMode::Once) {
    rest(self, task, arrived);
    return running;
  }
  if (!goes_on && wait == 0) return succeeded;
  self.tick_after(wait);
  task.passes = arrived && wait == 0;
  if (wait > 0) turn_to_wait(self, task);
  return running;
}

/// It has run out of waypoints that it can go to.
bool rests(TaskContext self, const PatrolTask& task) { return task.waits && self.next_tick() == never; }

Progress on_way_opened(TaskContext self, PatrolTask& task, Opening opening) {
  if (!rests(self, task)) return running;
  if (opening == Opening::Likely) return on_start(self, task, Start::Resumed);
  const auto is_reachable = [&](std::uint32_t skipped) {
    return can_reach(self.crowd(), self.slot(), self.location_of(task.order.waypoints[skipped].position),
                     task.order.stop_within);
  };
  if (std::any_of(task.skipped.begin(), task.skipped.end(), is_reachable))
    self.objects().let_through.push_back(self.slot());
  return running;
}

Waiting waiting(TaskContext self, const PatrolTask& task) {
  return task.passes ? Waiting{} : until_next_tick(self, WaitReason::Waypoint);
}

bool is_sound(TaskContext /*self*/, const PatrolTask& task) {
  const std::uint32_t count = count_of(task);
  return task.next < count + (task.order.mode == PatrolMode::Once ? 1 : 0) &&
         (task.last_reached == none || task.last_reached < count) &&
         std::adjacent_find(task.skipped.begin(), task.skipped.end(), std::greater_equal<>()) == task.skipped.end() &&
         (task.skipped.empty() || task.skipped.back() < count);
}

void on_body_change(TaskContext self, PatrolTask& task) {
  const crowd::Body& body = self.body();
  keep_pace(self, task);
  if (rests(self, task) &&
      (body.radius != task.rest_radius || distance(body.position, task.rest_position) > worth_another_try))
    on_start(self, task, Start::Resumed);
}

/// Returns whether the patrol now heads for another place.
bool replace_waypoints(TaskContext self, PatrolTask& task, const std::vector<Waypoint>& waypoints) {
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
    pick_next(task, self.random());
  } else if (old.size() != waypoints.size()) {
    // In a list of the same length, its point has only moved.
    task.next = after != none ? after : 0;
    task.backwards = task.backwards && after != none;
  }
  return same == none || task.next != same;
}

}  // namespace

// clang-format off
template <> constexpr Traits<PatrolTask> traits<Patrol>{
    .label = "patrol", .colour = Colour{0, 114, 178}, .is_tied_to_place = true, .validate = nullptr,
    .is_sound = is_sound, .on_start = on_start, .on_tick = on_tick, .on_trip_end = on_trip_end,
    .on_way_opened = on_way_opened, .on_body_change = on_body_change, .on_suspend = nullptr, .amend = nullptr,
    .waiting = waiting, .on_end = nullptr, .container = nullptr};
// clang-format on
template const TaskKind& kind_of<Patrol>();

bool has_patrol(Actor actor) { return find_task<PatrolTask>(actor.mind()) != nullptr; }

void edit_patrol(Actor actor, const std::vector<Waypoint>& waypoints) {
  PatrolTask& patrol = *find_task<PatrolTask>(actor.mind());
  if (patrol.order.waypoints == waypoints) return;
  const bool is_redirected = replace_waypoints(actor, patrol, waypoints);
  if (!actor.mind().task.is(kind_of<Patrol>()) || (!is_redirected && !rests(actor, patrol))) return;
  if (patrol.waits && !rests(actor, patrol)) return turn_to_wait(actor, patrol);
  const Progress progress = on_start(actor, patrol, Start::Resumed);
  if (progress.outcome) TaskContext(actor).stand();
  carry_on(actor, progress);
}

}  // namespace npc::behaviour
