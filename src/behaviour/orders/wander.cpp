#include "base/area.hpp"
#include "behaviour/orders/approach.hpp"
#include "behaviour/runtime/task_of.hpp"
#include "crowd/locomotion/ground.hpp"

namespace npc::behaviour {
namespace {

struct WanderTask {
  Wander order;
  Vec home{};
  base::Spot spot{};  ///< Where it is heading, unless it `pauses`.
  bool pauses = true;

  static constexpr auto fields() {
    return record("WanderTask", field(1, "order", &WanderTask::order), field(2, "home", &WanderTask::home),
                  field(3, "spot", &WanderTask::spot), field(4, "pauses", &WanderTask::pauses));
  }
};

// Seconds before a wanderer that found nowhere to go looks again.
constexpr double retry_after = 1;

base::Area area_of(const WanderTask& task) {
  return task.order.area.empty() ? base::Area(task.home, task.order.radius) : base::Area(task.order.area);
}

/// A spot that it can walk to without cutting across a notch in its area.
std::optional<base::Spot> pick_spot(TaskContext self, const WanderTask& task) {
  constexpr int tries = 16;
  const base::Area area = area_of(task);
  const Vec here = self.body().position;
  const bool minds_notches = !task.order.area.empty() && area.contains(here);
  for (int i = 0; i < tries; ++i) {
    const std::optional<base::Spot> spot = random_spot(self, area);
    if (!spot || !minds_notches ||
        area.room_ahead(here, unit_or(spot->ground - here, {1, 0})) >= distance(here, spot->ground))
      return spot;
  }
  return std::nullopt;
}

void head_for_spot(TaskContext self, const WanderTask& task) {
  start_trip(self.crowd(), self.slot(), {.goal = task.spot}, self.pace(task.order.run), {.all_or_nothing = true});
}

void set_off_for_new_spot(TaskContext self, WanderTask& task) {
  const std::optional<base::Spot> spot = pick_spot(self, task);
  task.pauses = !spot;
  if (spot) {
    task.spot = *spot;
    head_for_spot(self, task);
    return;
  }
  // Its area is out of reach. It says so once, and keeps looking.
  const base::Box bounds = area_of(task).bounds();
  const Vec middle = (bounds.low + bounds.high) / 2;
  const bool is_outside = !area_of(task).contains(self.body().position);
  if (is_outside && self.trip().state != WalkState::NoWay) {
    stand_with_no_way(self.crowd(), self.slot(), {middle, std::nullopt});
    self.report_trip(WalkState::NoWay, self.objects().vector_at(self.slot(), middle));
  }
  self.tick_after(retry_after);
}

/// Metres that the body can go along an axis, up to `most`.
double room_along(TaskContext self, const WanderTask& task, Vec direction, double most) {
  crowd::Crowd& crowd = self.crowd();
  const crowd::Body& body = self.body();
  // Metres kept inside the bounds, so that rounding never leaves it outside.
  constexpr double margin = 0.002;
  most = std::min({most, area_of(task).room_ahead(body.position, direction) - margin,
                   limits::coordinate - dot(body.position, direction)});
  if (crowd.mesh == nullptr || most <= 0) return most;
  const nav::Place place = place_of(crowd, self.slot());
  if (!crowd.mesh->is_floor(place.triangle)) return 0;
  return crowd.mesh_query.room_ahead(*crowd.mesh, place, direction, wall_radius(body),
                                     room_before_ban(crowd, self.slot(), direction, most));
}

void set_off_along_an_axis(TaskContext self, WanderTask& task) {
  // Metres. A direction with less room than this counts as facing a wall.
  constexpr double least_room = 0.05;
  // Metres. A longer leg is cut short here, which bounds the search for walls along it.
  constexpr double most_room = 200;

  task.pauses = true;
  const float pace = self.pace(task.order.run);
  const double seconds = self.random().between(0, task.order.longest_leg);
  // Room beyond where its time runs out keeps it from slowing down there.
  const double wanted = std::min(pace * (seconds + 1) + least_room, most_room);
  std::array<Vec, 4> untried{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
  for (std::uint32_t count = 4; count > 0; --count) {
    std::swap(untried[self.random().below(count)], untried[count - 1]);
    const double room = room_along(self, task, untried[count - 1], wanted);
    if (room < least_room) continue;
    walk_line(self.crowd(), self.slot(), untried[count - 1], room, pace);
    self.tick_after(seconds);
    return;
  }
  self.stand();
  self.tick_after(retry_after);
}

Progress on_tick(TaskContext self, WanderTask& task) {
  self.tick_at(never);
  // One that finds itself out of bounds takes an ordinary route back in.
  if (task.order.style == WanderStyle::FourDirections && area_of(task).contains(self.body().position)) {
    set_off_along_an_axis(self, task);
  } else {
    set_off_for_new_spot(self, task);
  }
  return running;
}

Progress on_start(TaskContext self, WanderTask& task, Start start) {
  const auto* home = task.order.home.get_if<Point>();
  if (start == Start::Fresh) task.home = home != nullptr ? self.spot_of(*home).ground : self.body().position;
  if (!task.pauses) {
    head_for_spot(self, task);
    return running;
  }
  self.stand();
  const bool pause_is_over = self.next_tick() == never || task.order.style == WanderStyle::FourDirections;
  return pause_is_over ? on_tick(self, task) : running;
}

Progress on_trip_end(TaskContext self, WanderTask& task, WalkState state) {
  const bool to_spots = task.order.style == WanderStyle::Spots;
  task.pauses = true;
  // A spot was its own idea, so one that it cannot get to is no news. It picks another.
  if (state == WalkState::Arrived && to_spots) {
    self.report_trip(state, Point(self.objects().vector_at(task.spot)));
  } else if (state != WalkState::Stopped) {
    self.stand();
  }
  self.tick_after(to_spots ? self.random().between(task.order.shortest_pause, task.order.longest_pause) : 0);
  return running;
}

void on_body_change(TaskContext self, WanderTask& task) {
  set_pace(self.crowd(), self.slot(), self.pace(task.order.run));
  if (!task.pauses || task.order.style != WanderStyle::FourDirections) return;
  const bool is_on_a_leg = self.body().drive == crowd::Drive::Line && area_of(task).contains(self.body().position);
  if (!is_on_a_leg && self.trip().state != WalkState::NoWay) self.tick_after(0);
}

}  // namespace

// clang-format off
template <> constexpr Traits<WanderTask> traits<Wander>{
    .label = "wander", .colour = Colour{0, 158, 115}, .is_tied_to_place = false, .validate = nullptr,
    .is_sound = nullptr, .on_start = on_start, .on_tick = on_tick, .on_trip_end = on_trip_end, .on_way_opened = nullptr,
    .on_body_change = on_body_change, .on_suspend = nullptr, .amend = nullptr, .waiting = nullptr,
    .next_child = nullptr};
// clang-format on
template const TaskKind& kind_of<Wander>();

}  // namespace npc::behaviour
