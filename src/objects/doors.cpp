#include "objects/doors.hpp"

#include "crowd/progress.hpp"
#include "objects/items.hpp"

#include <npc/limits.hpp>

namespace npc::objects {
namespace {

// Metres. An end this near a wall meets it, and is then run into the wall so that no line slips round it.
constexpr double meets_wall = 0.05;
// Metres ahead at which a body reaches for a door, and by which it may brush one that it is only passing.
constexpr double arms_length = 0.4;
constexpr double brushing = 0.01;

void schedule(Setting& setting, std::uint32_t door, Step due) {
  setting.doors_due.erase({std::exchange(setting.doors[door].due, due), door});
  if (due != never) setting.doors_due.emplace(due, door);
}

bool has_body_in_frame(const Setting& setting, std::uint32_t door) {
  const crowd::Barrier& barrier = setting.crowd.barriers[door];
  for (Slot slot = 0; slot < setting.roster.slots(); ++slot) {
    const crowd::Body& body = setting.crowd.bodies[slot];
    if (distance_squared(barrier.line, body.position) < base::squared(wall_radius(body) - brushing / 4) &&
        barrier.is_at(body.height) && setting.roster[slot].alive)
      return true;
  }
  return false;
}

Slot operator_of(const Setting& setting, std::uint32_t door) {
  return setting.roster.slot_of(setting.doors[door].operated_by).value_or(none);
}

/// Plans again for one whose route is barred, or, if `eased`, whose plan doors had cut short.
void review_trip(Setting& setting, Slot slot, bool eased) {
  crowd::Crowd& crowd = setting.crowd;
  const crowd::Body& body = crowd.bodies[slot];
  const crowd::Trip& trip = crowd.trips[slot];
  const bool walks = body.drive == crowd::Drive::Route || body.drive == crowd::Drive::Return;
  if (eased && trip.cut_short) {
    setting.let_through.push_back(slot);
    const bool gave_up = trip.state == WalkState::NoWay && !trip.terms.all_or_nothing;
    if (body.drive == crowd::Drive::Route || gave_up) aim_trip(crowd, slot, goal_spot_of(crowd, slot));
  }
  if (!walks || (eased && trip.cut_short)) return;
  const bool is_stale = crowd.planner.suspended() == slot && !eased;
  const crowd::Route& route = crowd.routes[slot];
  const nav::TriangleId start = crowd.has_floors() ? place_of(crowd, slot).triangle : none;
  // A door beyond a link is not on the route yet, and the link may lead only one way.
  if (is_stale || (route.to_link && !eased) ||
      (route.ready && crowd.barriers.first_stop(crowd.mesh, body, slot, start, bends_ahead(route, body.position)))) {
    crowd.planner.request(crowd, slot);
  }
}

/// Tells those for whom a door has changed. `let_through_before` is how it was.
template <class Before>
void announce(Setting& setting, std::uint32_t door, Before let_through_before) {
  for (Slot slot = 0; slot < setting.roster.slots(); ++slot) {
    if (!setting.roster[slot].alive) continue;
    const bool passes = !setting.doors.has(door) || lets_through(setting, slot, door);
    if (passes != let_through_before(slot)) review_trip(setting, slot, passes);
  }
}

bool lets_through_when(const Setting& setting, Slot slot, DoorState state, Name key) {
  if (state == DoorState::Open) return true;
  return setting.profile(slot).opens_doors && (state == DoorState::Closed || count_of(setting, slot, key) > 0);
}

void set_state(Setting& setting, std::uint32_t door, DoorState state) {
  DoorData& data = setting.doors[door];
  const DoorState before = std::exchange(data.state, state);
  data.changed_at = setting.crowd.now;
  if (before != DoorState::Open) data.resting_state = before;
  announce(setting, door, [&](Slot slot) { return lets_through_when(setting, slot, before, data.key); });
}

void schedule_self_closing(Setting& setting, std::uint32_t door) {
  const float seconds = setting.doors[door].closes_after;
  schedule(setting, door, seconds < 0 ? never : setting.crowd.now + std::max<Step>(1, setting.crowd.steps_in(seconds)));
}

void open_fully(Setting& setting, std::uint32_t door) {
  setting.crowd.barriers.set_shut(door, false);
  setting.raise(operator_of(setting, door), DoorOpened{.door = setting.doors.id_of(door)});
  schedule_self_closing(setting, door);
}

/// Whether it did shut. If not, it tries again shortly.
bool try_to_shut(Setting& setting, std::uint32_t door) {
  const bool is_held_open = has_body_in_frame(setting, door);
  schedule(setting, door, is_held_open ? setting.crowd.now + setting.crowd.think_period : never);
  if (!is_held_open) setting.crowd.barriers.set_shut(door, true);
  return !is_held_open;
}

void report_closed(Setting& setting, std::uint32_t door) {
  const bool locked = setting.doors[door].state == DoorState::Locked;
  setting.raise(operator_of(setting, door), DoorClosed{.door = setting.doors.id_of(door), .locked = locked});
}

void move_due_door(Setting& setting, std::uint32_t door) {
  DoorData& data = setting.doors[door];
  if (data.state == DoorState::Open && setting.crowd.barriers[door].shut) {
    open_fully(setting, door);
    return;
  }
  if (!try_to_shut(setting, door)) return;
  if (data.state == DoorState::Open) {
    data.operated_by = {};
    set_state(setting, door, data.resting_state);
  }
  report_closed(setting, door);
}

/// The stretch that a body is about to walk.
base::Segment way_ahead(crowd::Crowd& crowd, Slot slot) {
  const crowd::Body& body = crowd.bodies[slot];
  const double reach = arms_length + body.pace * crowd.step_seconds;
  if (body.drive == crowd::Drive::Steer) return {body.position, body.position + Vec(body.look) * reach};
  const crowd::Guidance guidance = follow_route(crowd.routes[slot], body.position);
  return {body.position, body.position + guidance.direction * std::min({reach, guidance.straight + arms_length / 8,
                                                                        guidance.remaining})};
}

void reach_for_doors(Setting& setting, Slot slot) {
  crowd::Crowd& crowd = setting.crowd;
  const crowd::Body& body = crowd.bodies[slot];
  const bool on_route =
      (body.drive == crowd::Drive::Route || body.drive == crowd::Drive::Return) && crowd.routes[slot].ready;
  if (body.pace == 0 || (!on_route && body.drive != crowd::Drive::Steer)) return;
  const std::span<const std::uint32_t> nearby =
      crowd.barriers.near(box_round(body.position, body.radius + arms_length + body.pace * crowd.step_seconds));
  if (nearby.empty()) return;
  const base::Segment ahead = way_ahead(crowd, slot);
  // Opening one asks about barriers again, so the list is copied.
  setting.found.assign(nearby.begin(), nearby.end());
  for (const std::uint32_t door : setting.found) {
    const crowd::Barrier& barrier = crowd.barriers[door];
    if (!closer_than(barrier.line, ahead, std::max(wall_radius(body) - brushing, nav::lattice_step)) ||
        !barrier.is_at(body.height) || !lets_through(setting, slot, door))
      continue;
    if (barrier.shut) {
      operate_door(setting, door, DoorState::Open, slot);
      reset_progress(crowd, slot);
    } else if (setting.doors[door].state == DoorState::Open && setting.doors[door].due == crowd.now) {
      // It does not swing shut in the face of somebody who is about to go through.
      schedule(setting, door, crowd.now + crowd.think_period);
    }
  }
}

}  // namespace

std::optional<base::Segment> narrowest_gap(Setting& setting, nav::Place place) {
  constexpr double widest = 2.0 * limits::radius;
  const nav::Mesh& mesh = *setting.crowd.mesh;
  nav::Fitter& fitter = setting.crowd.fitter;
  std::vector<Vec> directions;
  fitter.flood().for_each_wall_near(mesh, place, widest, [&](nav::EdgeId wall) {
    directions.push_back(unit_or(nearest_on(mesh.segment(wall), place.position) - place.position, {1, 0}));
  });
  std::optional<base::Segment> best;
  double narrowest = widest;
  for (const Vec direction : directions) {
    const double ahead = fitter.room_ahead(mesh, place, direction, 0, narrowest);
    const double behind = fitter.room_ahead(mesh, place, -direction, 0, narrowest);
    if (ahead + behind >= narrowest) continue;
    narrowest = ahead + behind;
    best = {place.position - direction * behind, place.position + direction * ahead};
  }
  return best;
}

crowd::Barrier barrier_along(Setting& setting, base::Segment line, float height) {
  crowd::Crowd& crowd = setting.crowd;
  crowd::Barrier barrier{line, {true, true}, true};
  if (crowd.has_floors()) barrier.height = height;
  const Vec along = unit_or(line.to - line.from, {1, 0});
  for (std::size_t end = 0; end < 2 && crowd.mesh != nullptr; ++end) {
    Vec& point = end == 0 ? barrier.line.from : barrier.line.to;
    const nav::Place place{point, nav::locate(*crowd.mesh, {point, height})};
    barrier.free_ends[end] = crowd.fitter.fits(*crowd.mesh, place, meets_wall);
    if (!barrier.free_ends[end]) point += along * (end == 0 ? -meets_wall : meets_wall);
  }
  return barrier;
}

std::uint32_t add_door(Setting& setting, const DoorDef& def, base::Segment line, float height) {
  const DoorState resting = def.state == DoorState::Open ? DoorState::Closed : def.state;
  const std::uint32_t door = setting.doors.add({.line = line,
                                                .state = def.state,
                                                .resting_state = resting,
                                                .key = setting.names.add(def.key),
                                                .height = height,
                                                .opening_seconds = def.opening_seconds,
                                                .closes_after = def.closes_after,
                                                .user_data = def.user_data});
  setting.crowd.barriers.set(door, barrier_along(setting, line, height));
  // It may lie across a course that was clear.
  setting.crowd.coasting.clear();
  if (def.state == DoorState::Open) {
    schedule_self_closing(setting, door);
  } else {
    try_to_shut(setting, door);
  }
  announce(setting, door, [](Slot) { return true; });
  return door;
}

void remove_door(Setting& setting, std::uint32_t door) {
  const DoorData data = setting.doors[door];
  schedule(setting, door, never);
  setting.crowd.barriers.set(door, {});
  setting.doors.remove(door);
  announce(setting, door, [&](Slot slot) { return lets_through_when(setting, slot, data.state, data.key); });
}

Door view_door(const Setting& setting, std::uint32_t door) {
  const DoorData& data = setting.doors[door];
  float openness = setting.crowd.barriers[door].shut ? 0 : 1;
  if (openness == 0 && data.state == DoorState::Open) {
    openness = static_cast<float>(setting.crowd.now - data.changed_at) / static_cast<float>(data.due - data.changed_at);
  }
  return {setting.doors.id_of(door),
          game_vector(data.line.from, data.height, setting.up),
          game_vector(data.line.to, data.height, setting.up),
          data.state,
          openness,
          setting.names.text(data.key),
          data.user_data};
}

bool lets_through(const Setting& setting, Slot slot, std::uint32_t door) {
  return lets_through_when(setting, slot, setting.doors[door].state, setting.doors[door].key);
}

std::optional<Failure> refusal(const Setting& setting, Slot slot, std::uint32_t door, DoorState state) {
  const DoorData& data = setting.doors[door];
  if (state == data.state) return std::nullopt;
  if (!setting.profile(slot).opens_doors) return Failure::CannotOpenDoors;
  const bool turns_lock = state == DoorState::Locked || data.state == DoorState::Locked;
  return turns_lock && count_of(setting, slot, data.key) == 0 ? std::optional(Failure::NoKey) : std::nullopt;
}

void operate_door(Setting& setting, std::uint32_t door, DoorState state, Slot by) {
  DoorData& data = setting.doors[door];
  const bool shut = setting.crowd.barriers[door].shut;
  const bool hurries = by == none && shut && state == DoorState::Open;
  if (state == data.state && !hurries) return;
  data.operated_by = by == none ? AgentId{} : setting.roster.id_of(by);
  set_state(setting, door, state);
  const Step opening_steps = by == none ? 0 : setting.crowd.steps_in(data.opening_seconds);
  if (state != DoorState::Open) {
    if (shut) schedule(setting, door, never);
    if (shut || try_to_shut(setting, door)) report_closed(setting, door);
  } else if (!shut) {
    schedule_self_closing(setting, door);
  } else if (opening_steps == 0) {
    open_fully(setting, door);
  } else {
    schedule(setting, door, setting.crowd.now + opening_steps);
  }
}

void review_doors(Setting& setting, Slot slot) {
  if (setting.doors.size() > 0) review_trip(setting, slot, true);
}

void touch_doors(Setting& setting) {
  if (setting.doors.size() == 0) return;
  setting.crowd.movers.for_each([&](Slot slot) { reach_for_doors(setting, slot); });
  while (!setting.doors_due.empty() && setting.doors_due.begin()->first <= setting.crowd.now) {
    move_due_door(setting, setting.doors_due.begin()->second);
  }
}

}  // namespace npc::objects
