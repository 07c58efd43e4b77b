#include "behaviour/runtime/task_of.hpp"
#include "crowd/locomotion/ground.hpp"
#include "crowd/locomotion/movement.hpp"
#include "crowd/planning/mesh_change.hpp"
#include "crowd/planning/progress.hpp"

namespace npc::behaviour {
namespace {

struct MoveTask {
  Move order;
  base::Location goal{};
  std::optional<Vec> blocked_at{};  ///< Where it last said that it could not keep to its line.

  static constexpr auto fields() {
    return record("MoveTask", field(1, "order", &MoveTask::order), field(2, "goal", &MoveTask::goal),
                  field(3, "blocked_at", &MoveTask::blocked_at, as::in_world.since(2)));
  }
};

// Metres by which a wall may shift the goal. A body that has stepped aside and gone back is off its line by less.
constexpr double line_leeway = 0.1;
// Seconds between looks at whether a change to the ground has bent its route.
constexpr double look_every = 0.1;

void validate(TaskContext self, const Move& order, base::Validator& valid) {
  if (is_zero(self.location_of(order.direction).ground))
    valid.fail(ErrorCode::InvalidArgument, "Move::direction has no length along the ground; give it some");
}

base::Location goal_for(TaskContext self, const Move& order) {
  const Vec direction = self.location_of(order.direction).ground;
  const Vec wanted = resting_position(self.crowd(), self.slot()) + direction / length(direction) * order.distance;
  const Vec goal =
      standing_point(self.crowd(), self.body(), nearest_in(base::box_round({}, limits::coordinate), wanted));
  // It stays on the floor that leads that way, up or down.
  nav::Place end = place_of(self.crowd(), self.slot());
  if (self.crowd().has_floors() && end.triangle != none) end = place_along(*self.crowd().mesh, end, goal);
  return {goal, height_or(self.crowd().mesh, end, self.body().height)};
}

double longest_walk(TaskContext self, const MoveTask& task) {
  return crowd::short_way_ratio *
         std::max<double>(task.order.distance, distance(self.body().position, task.goal.ground));
}

/// Whether the body can stand on its goal, and get there by a short way or by a link.
bool can_go_round(TaskContext self, const MoveTask& task, nav::Place here) {
  crowd::Crowd& crowd = self.crowd();
  if (crowd.mesh == nullptr) return false;
  const nav::Mesh& mesh = *crowd.mesh;
  const double radius = wall_radius(self.crowd(), self.body());
  const std::optional<nav::Place> end =
      crowd.mesh_query.nearest(mesh, task.goal, size_of(crowd, self.body()), line_leeway);
  if (!end || is_banned(crowd, self.slot(), *end)) return false;
  const float width = nav::width_for(radius);
  if (island_of(mesh, end->triangle, width) != island_of(mesh, here.triangle, width))
    return !crowd.links.empty() && can_reach(crowd, self.slot(), task.goal, 0);
  return scout_path(self.objects(), {here, *end, width, longest_walk(self, task)});
}

/// Metres along the straight line to the goal before a body that covers the goal and will not move; infinity if none
/// does.
double room_before_blocker(TaskContext self, const MoveTask& task) {
  crowd::Crowd& crowd = self.crowd();
  const crowd::Body& body = self.body();
  const Vec start = resting_position(crowd, self.slot());
  const Vec direction = unit_or(task.goal.ground - start, {1, 0});
  double room = base::infinity;
  if (!crowd.collides(self.slot())) return room;
  for_each_near(crowd, self.slot(), task.goal.ground, body.radius - line_leeway, [&](Slot other, Vec /*offset*/) {
    if (!is_blocker(crowd, self.slot(), other)) return;
    const Vec offset = crowd.bodies[other].position - start;
    const double apart = body.radius + crowd.bodies[other].radius + line_leeway / 2;
    const double half_chord = std::sqrt(std::max(0.0, base::squared(apart) - base::squared(cross(direction, offset))));
    room = std::min(room, std::max(0.0, dot(direction, offset) - half_chord));
  });
  return room;
}

bool is_goal_held(TaskContext self, const MoveTask& task) { return room_before_blocker(self, task) < base::infinity; }

/// The goal, or else the place on the straight line there at which a wall, banned ground or such a body stops it.
base::Location aim_of(TaskContext self, const MoveTask& task) {
  crowd::Crowd& crowd = self.crowd();
  const std::optional<nav::Place> here = resting_place(crowd, self.slot());
  if (!here) return task.goal;
  const double left = distance(here->position, task.goal.ground);
  const Vec direction = unit_or(task.goal.ground - here->position, {1, 0});
  const bool goes_round = task.order.if_blocked == IfBlocked::GoRound;
  const double free = goes_round ? std::min(left, room_before_blocker(self, task)) : left;
  const double room = room_to_walk(crowd, self.slot(), direction, free);
  if (free == left && (room >= left - line_leeway / 100 || (goes_round && can_go_round(self, task, *here))))
    return task.goal;
  const Vec end = standing_point(crowd, self.body(), here->position + direction * room);
  if (crowd.mesh == nullptr) return {end, task.goal.height};
  return {end, height_or(crowd.mesh, place_along(*crowd.mesh, *here, end), self.body().height)};
}

void head_for(TaskContext self, const MoveTask& task, const base::Location& aim) {
  if (task.order.if_blocked != IfBlocked::GoRound) {
    const Vec line = aim.ground - resting_position(self.crowd(), self.slot());
    return walk_line(self.crowd(), self.slot(), unit_or(line, self.body().facing), length(line),
                     self.pace(task.order.run), {.opens_doors = true});
  }
  start_trip(self.crowd(), self.slot(), {.goal = aim}, self.pace(task.order.run), {.short_detours_only = true});
  self.tick_after(look_every);
}

/// Changes course if the ground now lets it go further, or less far.
Progress aim_again(TaskContext self, MoveTask& task) {
  // A teleport zone on its goal has it arrive, and moves it, before it is told.
  if (self.body().in_traversal || self.trip().state == WalkState::Arrived) return running;
  if (task.blocked_at && self.body().drive != crowd::Drive::Line) return running;
  // Only `stand_with_no_way` sets that option here.
  const bool stands_at_wall = self.trip().options.all_or_nothing;
  const base::Location aim = aim_of(self, task);
  if (distance(aim.ground, stands_at_wall ? self.body().position : self.trip().target.goal.ground) > line_leeway)
    head_for(self, task, aim);
  return running;
}

Progress on_start(TaskContext self, MoveTask& task, Start start) {
  if (start == Start::Fresh) task.goal = goal_for(self, task.order);
  head_for(self, task, aim_of(self, task));
  return running;
}

Progress on_tick(TaskContext self, MoveTask& task) {
  if (self.body().drive == crowd::Drive::Line) return running;
  if (task.blocked_at) head_for(self, task, aim_of(self, task));
  if (self.body().drive != crowd::Drive::Route) {
    if (self.trip().state != WalkState::NoWay || !self.trip().options.all_or_nothing) return running;
    // Nothing tells it when a body leaves its goal.
    if (!is_goal_held(self, task)) return aim_again(self, task);
    self.tick_after(look_every);
    return running;
  }
  self.tick_after(look_every);
  const crowd::Route& route = self.crowd().routes[self.slot()];
  const bool is_bent = route.ready && !route.to_link &&
                       (distance(route.end, self.trip().target.goal.ground) > line_leeway ||
                        self.trip().remaining > longest_walk(self, task));
  return is_bent ? aim_again(self, task) : running;
}

/// For one that keeps to its line, and has stopped short of its aim.
Progress stop_on_line(TaskContext self, MoveTask& task, Vec aim) {
  crowd::Crowd& crowd = self.crowd();
  const Vec here = resting_position(crowd, self.slot());
  const double ahead = self.body().radius + least_stride(crowd, self.slot()) + 2 * line_leeway;
  const std::array<nav::Bend, 2> line{{{here, 0}, {here + no_longer_than(aim - here, ahead), 0}}};
  const nav::TriangleId start = crowd.has_floors() ? place_of(crowd, self.slot()).triangle : none;
  const bool is_at_door = crowd.barriers.first_stop(crowd.mesh, self.body(), self.slot(), start, line).has_value();
  if (!is_at_door && task.order.if_blocked == IfBlocked::Fail) return failed(Failure::Blocked);
  const WalkState state = is_at_door ? WalkState::NoWay : WalkState::Blocked;
  const bool is_news = !task.blocked_at || distance(*task.blocked_at, here) > self.body().radius + line_leeway;
  stand_with_no_way(crowd, self.slot(), task.goal);
  stand(crowd, self.slot(), state);
  turn_to(crowd, self.slot(), unit_or(aim - here, self.body().facing));
  if (is_news) {
    task.blocked_at = here;
    self.report_trip(state, self.objects().vector_at(task.goal));
  }
  self.tick_after(look_every);
  return after_trip(state);
}

Progress on_trip_end(TaskContext self, MoveTask& task, WalkState state) {
  if (state == WalkState::Stopped) {
    const Vec aim = aim_of(self, task).ground;
    if (distance(resting_position(self.crowd(), self.slot()), aim) > 1.5 * line_leeway)
      return stop_on_line(self, task, aim);
    task.blocked_at.reset();
    state = WalkState::Arrived;
    change_course(self.crowd(), self.slot()).trip.set({.goal = task.goal});
    move_route_end(self.crowd(), self.slot(), aim, self.body().height);
    stand(self.crowd(), self.slot(), state);
  }
  const auto is_short = [&](Vec end) { return distance(end, task.goal.ground) > line_leeway; };
  const bool fell_short = state == WalkState::Arrived && is_short(self.crowd().routes[self.slot()].end);
  const bool is_barred = (fell_short || (state == WalkState::Arrived && is_goal_held(self, task))) &&
                         aim_of(self, task).ground != task.goal.ground;
  // What it was to stop at has gone meanwhile.
  if (fell_short && !is_barred && is_short(self.trip().target.goal.ground)) {
    head_for(self, task, task.goal);
    return running;
  }
  if (is_barred) {
    state = WalkState::NoWay;
    stand_with_no_way(self.crowd(), self.slot(), task.goal);
    turn_to(self.crowd(), self.slot(), unit_or(task.goal.ground - self.body().position, self.body().facing));
  }
  self.report_trip(state, self.objects().vector_at(task.goal));
  return after_trip(state);
}

Progress on_way_opened(TaskContext self, MoveTask& task, Opening /*opening*/) { return aim_again(self, task); }

void on_body_change(TaskContext self, MoveTask& task) {
  keep_pace(self, task);
  // The game calls this in every frame for a body that it moves, so it is not worth a search while that is on its way.
  if (self.trip().state == WalkState::Stopped) return head_for(self, task, aim_of(self, task));
  if (!self.body().moved_by_host || self.trip().state == WalkState::NoWay) aim_again(self, task);
}

}  // namespace

// clang-format off
template <> constexpr Traits<MoveTask> traits<Move>{
    .label = "move", .colour = colours::trip, .is_tied_to_place = true, .validate = validate, .is_sound = nullptr,
    .on_start = on_start, .on_tick = on_tick, .on_trip_end = on_trip_end, .on_way_opened = on_way_opened,
    .on_body_change = on_body_change, .on_suspend = nullptr, .amend = nullptr, .waiting = nullptr,
    .on_end = nullptr, .container = nullptr};
// clang-format on
template const TaskKind& kind_of<Move>();

}  // namespace npc::behaviour
