#include "behaviour/runtime/task_of.hpp"
#include "crowd/locomotion/ground.hpp"
#include "crowd/planning/mesh_change.hpp"

namespace npc::behaviour {
namespace {

struct MoveTask {
  Move order;
  base::Spot goal{};

  static constexpr auto fields() {
    return record("MoveTask", field(1, "order", &MoveTask::order), field(2, "goal", &MoveTask::goal));
  }
};

// Metres by which a wall may shift the goal. A body that has stepped aside and gone back is off its line by less.
constexpr double line_leeway = 0.1;
// It goes round what is in the way if the walk is at most this many times the distance: a pillar, but not a long wall.
constexpr double longest_detour = 3;
// Seconds between looks at whether a change to the ground has bent its route.
constexpr double look_every = 0.1;

void validate(TaskContext self, const Move& order, base::Validator& valid) {
  if (is_zero(self.spot_of(order.direction).ground))
    valid.fail(ErrorCode::InvalidArgument, "Move::direction has no length along the ground; give it some");
}

base::Spot goal_for(TaskContext self, const Move& order) {
  const Vec direction = self.spot_of(order.direction).ground;
  const Vec goal = nearest_in(base::box_round({}, limits::coordinate),
                              self.body().position + direction / length(direction) * order.distance);
  // It stays on the floor that leads that way, up or down.
  nav::Place end = place_of(self.crowd(), self.slot());
  if (self.crowd().has_floors() && end.triangle != none) end = place_along(*self.crowd().mesh, end, goal);
  return {goal, height_or(self.crowd().mesh, end, self.body().height)};
}

double longest_walk(TaskContext self, const MoveTask& task) {
  return longest_detour * std::max<double>(task.order.distance, distance(self.body().position, task.goal.ground));
}

/// Whether the body can stand on its goal, and get there by a short way or by a link.
bool can_go_round(TaskContext self, const MoveTask& task, nav::Place here) {
  crowd::Crowd& crowd = self.crowd();
  const nav::Mesh& mesh = *crowd.mesh;
  const double radius = wall_radius(self.body());
  const std::optional<nav::Place> end = crowd.mesh_query.nearest(mesh, task.goal, radius, line_leeway);
  if (!end || is_banned(crowd, self.slot(), *end)) return false;
  const float width = nav::width_for(radius);
  if (island_of(mesh, end->triangle, width) != island_of(mesh, here.triangle, width))
    return !crowd.links.empty() && can_reach(crowd, self.slot(), task.goal, 0);
  return scout_path(self.objects(), {here, *end, width, longest_walk(self, task)});
}

/// The goal, or else the place on the straight line there at which a wall or banned ground stops the body.
base::Spot aim_of(TaskContext self, const MoveTask& task) {
  crowd::Crowd& crowd = self.crowd();
  const std::optional<nav::Place> here = nearest_valid_place(crowd, self.slot());
  if (crowd.mesh == nullptr || !here) return task.goal;
  const double left = distance(here->position, task.goal.ground);
  const Vec direction = unit_or(task.goal.ground - here->position, {1, 0});
  const double room = crowd.mesh_query.room_ahead(*crowd.mesh, *here, direction, wall_radius(self.body()),
                                                  room_before_ban(crowd, self.slot(), direction, left));
  if (room >= left || can_go_round(self, task, *here)) return task.goal;
  const nav::Place stop = place_along(*crowd.mesh, *here, here->position + direction * room);
  return {stop.position, height_or(crowd.mesh, stop, self.body().height)};
}

void head_for(TaskContext self, const MoveTask& task, const base::Spot& aim) {
  start_trip(self.crowd(), self.slot(), {.goal = aim}, self.pace(task.order.run), {.short_detours_only = true});
  self.tick_after(look_every);
}

/// Changes course if the ground now lets it go further, or less far.
Progress aim_again(TaskContext self, MoveTask& task) {
  // A teleport zone on its goal has it arrive, and moves it, before it is told.
  if (self.body().in_traversal || self.trip().state == WalkState::Arrived) return running;
  // Only `stand_with_no_way` sets that option here.
  const bool stands_at_wall = self.trip().options.all_or_nothing;
  const base::Spot aim = aim_of(self, task);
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
  if (self.body().drive != crowd::Drive::Route) return running;
  self.tick_after(look_every);
  const crowd::Route& route = self.crowd().routes[self.slot()];
  const bool is_bent = route.ready && !route.to_link &&
                       (distance(route.end, self.trip().target.goal.ground) > line_leeway ||
                        self.trip().remaining > longest_walk(self, task));
  return is_bent ? aim_again(self, task) : running;
}

Progress on_trip_end(TaskContext self, MoveTask& task, WalkState state) {
  const bool fell_short = distance(self.crowd().routes[self.slot()].end, task.goal.ground) > line_leeway;
  if (state == WalkState::Arrived && fell_short && aim_of(self, task).ground != task.goal.ground) {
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
  if (!self.body().moved_by_host || self.trip().state == WalkState::NoWay) aim_again(self, task);
}

}  // namespace

// clang-format off
template <> constexpr Traits<MoveTask> traits<Move>{
    .label = "move", .colour = colours::trip, .is_tied_to_place = true, .validate = validate, .is_sound = nullptr,
    .on_start = on_start, .on_tick = on_tick, .on_trip_end = on_trip_end, .on_way_opened = on_way_opened,
    .on_body_change = on_body_change, .on_suspend = nullptr, .amend = nullptr, .waiting = nullptr,
    .next_child = nullptr};
// clang-format on
template const TaskKind& kind_of<Move>();

}  // namespace npc::behaviour
