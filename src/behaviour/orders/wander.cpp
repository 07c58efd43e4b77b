#include "base/area.hpp"
#include "behaviour/orders/approach.hpp"
#include "behaviour/runtime/task_of.hpp"
#include "crowd/locomotion/ground.hpp"
#include "objects/portals.hpp"

namespace npc::behaviour {
namespace {

struct WanderTask {
  Wander order;
  Vec home{};
  base::Location
      spot{};  ///< The latest that it picked, where it is heading unless it `pauses`. At first it has no height.
  bool pauses = true;
  std::optional<float> home_height{};
  std::uint32_t misses = 0;  ///< Spots in a row that it found no way to, up to `most_misses`.

  static constexpr auto fields() {
    return record("WanderTask", field(1, "order", &WanderTask::order), field(2, "home", &WanderTask::home),
                  field(3, "spot", &WanderTask::spot), field(4, "pauses", &WanderTask::pauses),
                  field(5, "home_height", &WanderTask::home_height, as::ground.since(2)),
                  field(6, "misses", &WanderTask::misses, as::plain.since(2)));
  }
};

// Seconds before a wanderer that found nowhere to go looks again.
constexpr double retry_after = 1;
// A spot is its own idea, so one that it cannot get to is no news. This many in a row mean that it is cut off.
constexpr std::uint32_t most_misses = 4;

base::Area area_of(const WanderTask& task) {
  return task.order.area.empty() ? base::Area(task.home, task.order.radius) : base::Area(task.order.area);
}

bool is_line_within(const base::Area& area, base::Segment line) {
  // Metres left off each end, since the corner of a wall may lie exactly on the outline.
  constexpr double trim = 0.01;
  const double metres = distance(line.from, line.to) - 2 * trim;
  const Vec direction = unit_or(line.to - line.from, {1, 0});
  const Vec start = line.from + direction * trim;
  return metres <= 0 || (area.contains(start) && area.room_ahead(start, direction) >= metres);
}

/// Whether the shortest way between two places keeps within the area, and `is_open` holds for each of its legs.
template <class IsOpen>
bool is_way_within(TaskContext self, const base::Area& area, nav::Place from, const base::Location& to,
                   IsOpen is_open) {
  const nav::Mesh* mesh = self.crowd().mesh;
  const auto is_good = [&](nav::Place start, Vec end) {
    return is_line_within(area, {start.position, end}) && is_open(start, end);
  };
  if (mesh == nullptr || can_walk_straight(self.crowd(), self.slot(), from, to)) return is_good(from, to.ground);
  // A way that is longer than half round the area's box is no stroll, and that bounds the search.
  const Vec size = area.bounds().high - area.bounds().low;
  const nav::Place end{to.ground, nav::locate(*mesh, to, height_class_of(self.crowd(), self.body()))};
  if (!mesh->is_floor(end.triangle) ||
      !scout_path(self.objects(), {from, end, nav::width_for(wall_radius(self.crowd(), self.body())), size.x + size.y}))
    return false;
  const auto& turns = self.objects().scouted;
  for (std::size_t i = 1; i < turns.size(); ++i) {
    if (!is_good(turns[i - 1].place, turns[i].place.position)) return false;
  }
  return true;
}

/// Whether anything but walls could cut the area in two for this body.
bool has_bars(TaskContext self, const base::Area& area) {
  const crowd::Barriers& barriers = self.crowd().barriers;
  if (has_bans(self.crowd(), self.slot()) || !barriers.one_ways->empty()) return true;
  if (barriers.empty()) return false;
  const std::span<const std::uint32_t> doors = barriers.near(area.bounds());
  return std::any_of(doors.begin(), doors.end(),
                     [&](std::uint32_t door) { return !barriers.lets_through(self.slot(), door); });
}

/// A spot that it can walk to from a place in its area, without leaving that to get round a wall, a notch, a door that
/// it may not open or banned ground.
std::optional<base::Location> spot_joined_to(TaskContext self, const base::Area& area, nav::Place from) {
  constexpr int tries = 16;
  const crowd::Crowd& crowd = self.crowd();
  // One that cannot walk a line straight may go by either of the other corners of the box round it.
  const auto winds_within = [&](Vec start, Vec end) {
    return winding_of(self.body(), end - start) <= 1 ||
           (area.contains({start.x, end.y}) && area.contains({end.x, start.y}));
  };
  const auto is_open = [&](nav::Place start, Vec end) {
    if (!winds_within(start.position, end)) return false;
    const std::array<nav::Bend, 2> leg{{{start.position, 0}, {end, 0}}};
    // It hops down no ledge, from where it might never come back.
    if (crowd.barriers.first_stop(crowd.mesh, self.body(), self.slot(), start.triangle, leg) ||
        crowd.barriers.one_ways->first_stop({end, start.position}))
      return false;
    return !has_bans(crowd, self.slot()) || can_walk_straight(crowd, self.slot(), start, {end, std::nullopt});
  };
  const bool has_only_walls = !has_bars(self, area);
  for (int i = 0; i < tries; ++i) {
    std::optional<RandomLocation> drawn = random_location_from(self, area, from);
    if (!drawn) break;
    const Vec spot = standing_point(crowd, self.body(), drawn->spot.ground);
    if (std::exchange(drawn->spot.ground, spot) != spot && !area.contains(spot)) continue;
    const bool needs_no_search = has_only_walls && winds_within(from.position, spot) && drawn->is_joined &&
                                 is_line_within(area, {from.position, drawn->spot.ground});
    if (needs_no_search || is_way_within(self, area, from, drawn->spot, is_open)) return drawn->spot;
  }
  return std::nullopt;
}

/// The place nearest to its home that the body can walk to, if it has a home.
std::optional<nav::Place> home_place(TaskContext self, const WanderTask& task, nav::Place here) {
  crowd::Crowd& crowd = self.crowd();
  if (crowd.mesh == nullptr || !task.order.area.empty()) return std::nullopt;
  const base::Location wanted = snap_to_floor(*crowd.mesh, {task.home, task.home_height.value_or(self.body().height)});
  const std::optional<nav::Place> home = crowd.mesh_query.nearest(
      *crowd.mesh, wanted, wall_radius(self.crowd(), self.body()), task.order.radius, here.triangle);
  return home && !is_banned(crowd, self.slot(), *home) ? home : std::nullopt;
}

/// The place of its latest spot, if it has had one and can still walk there.
std::optional<nav::Place> latest_place(TaskContext self, const WanderTask& task, nav::Place here) {
  crowd::Crowd& crowd = self.crowd();
  if (crowd.mesh == nullptr || !task.spot.height) return std::nullopt;
  return crowd.mesh_query.nearest(*crowd.mesh, task.spot, wall_radius(self.crowd(), self.body()), nav::goal_leeway,
                                  here.triangle);
}

std::optional<base::Location> pick_spot(TaskContext self, const WanderTask& task) {
  const base::Area area = area_of(task);
  const std::optional<nav::Place> here = nearest_valid_place(self.crowd(), self.slot());
  if (!here) return std::nullopt;
  const bool is_inside = area.contains(here->position);
  // A circle may reach over a wall or onto another floor. The part that counts is the one that its home is in.
  if (const std::optional<nav::Place> home = home_place(self, task, *here)) {
    const base::Location spot{home->position, height_or(self.crowd().mesh, *home, self.body().height)};
    // One that is locked out of its home makes do with its own side of the door.
    const bool may_be_locked_out = is_inside && has_bars(self, area) &&
                                   is_way_within(self, area, *here, spot, [](nav::Place, Vec) { return true; });
    if (!may_be_locked_out) return spot_joined_to(self, area, *home).value_or(spot);
  }
  if (is_inside) return spot_joined_to(self, area, *here);
  // One that has been jostled or called out of its area goes back to the part that it was in.
  const std::optional<nav::Place> latest = latest_place(self, task, *here);
  const std::optional<base::Location> spot =
      latest && area.contains(latest->position) ? spot_joined_to(self, area, *latest) : std::nullopt;
  return spot ? spot : random_location(self, area);
}

void head_for_spot(TaskContext self, const WanderTask& task) {
  // Metres by which others may have jostled it out of its bounds. From further off it takes any way back.
  constexpr double jostled = 1;
  const Vec here = self.body().position;
  start_trip(self.crowd(), self.slot(), {.goal = task.spot}, self.pace(task.order.run),
             {.all_or_nothing = true, .short_detours_only = area_of(task).touches({here, here}, jostled)});
}

/// It says so once, until it has got somewhere again.
void report_cut_off(TaskContext self, WanderTask& task) {
  const base::Box bounds = area_of(task).bounds();
  const Vec middle = (bounds.low + bounds.high) / 2;
  stand_with_no_way(self.crowd(), self.slot(), {middle, std::nullopt});
  if (std::exchange(task.misses, most_misses) != most_misses)
    self.report_trip(WalkState::NoWay, self.objects().vector_at(self.slot(), middle));
}

void set_off_for_new_spot(TaskContext self, WanderTask& task) {
  const std::optional<base::Location> spot = pick_spot(self, task);
  task.pauses = !spot;
  if (spot) {
    task.spot = *spot;
    head_for_spot(self, task);
    return;
  }
  const bool is_outside = !area_of(task).contains(self.body().position);
  if (is_outside && self.trip().state != WalkState::NoWay) report_cut_off(self, task);
  self.tick_after(retry_after);
}

/// Metres of a line before the first edge that it could not come back over.
double room_before_ledge(const crowd::Crowd& crowd, Slot slot, base::Segment line) {
  double room = distance(line.from, line.to);
  base::Vector<std::uint32_t> found;
  crowd.barriers.one_ways->for_each_near(box_of(line), found, [&](const nav::OneWay& edge) {
    if (const std::optional<double> share = edge.stops({line.to, line.from}))
      room = std::min(room, (1 - *share) * distance(line.from, line.to) - wall_radius(crowd, crowd.bodies[slot]));
  });
  return room;
}

/// Metres that the body can go along an axis, up to `most`.
double room_along(TaskContext self, const WanderTask& task, Vec direction, double most) {
  crowd::Crowd& crowd = self.crowd();
  const Vec start = resting_position(crowd, self.slot());
  // Metres kept inside the bounds, so that rounding never leaves it outside.
  constexpr double margin = 0.002;
  most =
      std::min({most, area_of(task).room_ahead(start, direction) - margin, limits::coordinate - dot(start, direction)});
  const double still_to_go = dot(start - self.body().position, direction);
  most = room_before_teleport(crowd, self.slot(), direction, most + still_to_go) - still_to_go;
  most = room_before_ledge(crowd, self.slot(), {start, start + direction * std::max(most, 0.0)});
  return room_to_walk(crowd, self.slot(), direction, most);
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
  const double wanted =
      std::min(pace * (seconds + 1) + least_room + least_stride(self.crowd(), self.slot()), most_room);
  std::array<Vec, 4> untried{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
  for (std::uint32_t count = 4; count > 0; --count) {
    std::swap(untried[self.random().below(count)], untried[count - 1]);
    const double room = room_along(self, task, untried[count - 1], wanted);
    if (room < least_room) continue;
    task.misses = 0;
    walk_line(self.crowd(), self.slot(), untried[count - 1], room, pace);
    self.tick_after(seconds);
    return;
  }
  self.stand();
  self.tick_after(retry_after);
}

bool is_by_portal(TaskContext self) {
  constexpr double near = 1;  // metres
  return std::ranges::any_of(exits_of(self.objects()), [&](const objects::Passage& passage) {
    return distance(self.body().position, passage.entrance().at.ground) < near;
  });
}

Progress on_tick(TaskContext self, WanderTask& task) {
  self.tick_at(never);
  // In a skip in time, one place in its area is as good as another, so long as all who come in do not stay by the door.
  if (const Step until = end_of_skip(self.objects());
      until != 0 && area_of(task).contains(self.body().position) && !is_by_portal(self)) {
    task.pauses = true;
    self.tick_at(until + self.crowd().steps_in(self.random().between(0, task.order.longest_pause)) + 1);
    return running;
  }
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
  if (start == Start::Fresh) {
    const base::Location spot = home != nullptr ? self.location_of(*home) : location_of(self.body());
    task.home = spot.ground;
    task.home_height = spot.height;
  }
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
  if (state == WalkState::Arrived) task.misses = 0;
  if (state == WalkState::Arrived && to_spots) {
    self.report_trip(state, Point(self.objects().vector_at(task.spot)));
  } else if (state == WalkState::NoWay &&
             (task.misses + 1 >= most_misses || !area_of(task).contains(self.body().position))) {
    report_cut_off(self, task);
  } else if (state != WalkState::Stopped) {
    if (state == WalkState::NoWay) ++task.misses;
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
    .on_end = nullptr, .container = nullptr};
// clang-format on
template const TaskKind& kind_of<Wander>();

}  // namespace npc::behaviour
