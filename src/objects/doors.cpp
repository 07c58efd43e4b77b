#include "objects/doors.hpp"

#include "crowd/locomotion/movement.hpp"
#include "crowd/planning/progress.hpp"
#include "crowd/planning/reach.hpp"
#include "objects/access.hpp"
#include "objects/items.hpp"
#include "objects/salt.hpp"
#include "objects/senses.hpp"

#include <npc/limits.hpp>

namespace npc::objects {
namespace {

// Metres. An end this near a wall meets it, and is then run into the wall so that no line slips round it.
constexpr double meets_wall = 0.05;
// Metres ahead at which a body reaches for a door, and by which it may brush one that shuts.
constexpr double arms_length = 0.4;
constexpr double brushing = 0.0025;

void schedule(ObjectStore& store, std::uint32_t door, Step due) {
  store.doors_due.erase({std::exchange(store.doors[door].due, due), door});
  if (due != never) store.doors_due.emplace(due, door);
}

bool has_body_in_frame(const ObjectStore& store, std::uint32_t door) {
  const crowd::Barrier& barrier = store.crowd.barriers[door];
  const Vec middle = (barrier.line.from + barrier.line.to) / 2;
  const double reach = distance(middle, barrier.line.to) + crowd::least_wall_radius;
  const double longest_step = store.crowd.tiles.count > 0 ? 2 * store.crowd.tiles.size : 0;
  return std::ranges::any_of(bodies_touching(store.crowd, middle, reach + longest_step), [&](Slot slot) {
    const crowd::Body& body = store.crowd.bodies[slot];
    // One that cannot stop short of it is as good as there.
    const base::Segment bound{body.position, body.in_traversal ? body.position : resting_position(store.crowd, slot)};
    return closer_than(barrier.line, bound, solid_radius(body) - brushing) && barrier.is_at(body.height);
  });
}

Slot operator_of(const ObjectStore& store, std::uint32_t door) {
  return store.agent_ids.slot_of(store.doors[door].operated_by).value_or(none);
}

void set_state(ObjectStore& store, std::uint32_t door, DoorState state) {
  DoorData& data = store.doors[door];
  const DoorState before = std::exchange(data.definition.state, state);
  data.changed_at = store.crowd.now;
  if (before != DoorState::Open) data.resting_state = before;
  store.crowd.barriers.set_state(door, state);
  store.news.doors_were.try_emplace(door, before);
}

void schedule_self_closing(ObjectStore& store, std::uint32_t door) {
  const float seconds = store.doors[door].definition.closes_after;
  schedule(store, door, seconds < 0 ? never : store.crowd.now + std::max<Step>(1, store.crowd.steps_in(seconds)));
}

void open_fully(ObjectStore& store, std::uint32_t door) {
  store.crowd.barriers.set_shut(door, false);
  base::sorted_insert(store.news.doors_opened, door);
  store.raise(operator_of(store, door), DoorOpened{.door = store.doors.id_of(door)});
  schedule_self_closing(store, door);
}

/// Whether it did shut. If not, it tries again shortly.
bool try_to_shut(ObjectStore& store, std::uint32_t door) {
  const bool is_held_open = has_body_in_frame(store, door);
  schedule(store, door, is_held_open ? store.crowd.now + store.crowd.scan_period : never);
  if (!is_held_open) store.crowd.barriers.set_shut(door, true);
  return !is_held_open;
}

void report_closed(ObjectStore& store, std::uint32_t door) {
  const bool locked = store.doors[door].definition.state == DoorState::Locked;
  store.raise(operator_of(store, door), DoorClosed{.door = store.doors.id_of(door), .locked = locked});
}

void move_due_door(ObjectStore& store, std::uint32_t door) {
  DoorData& data = store.doors[door];
  if (data.definition.state == DoorState::Open && store.crowd.barriers[door].shut) {
    open_fully(store, door);
    return;
  }
  if (!try_to_shut(store, door)) return;
  if (data.definition.state == DoorState::Open) {
    data.operated_by = {};
    set_state(store, door, data.resting_state);
  }
  report_closed(store, door);
}

bool is_opened_on(const crowd::Crowd& crowd, Slot slot, std::uint32_t door, base::Segment way, float height) {
  const crowd::Barrier& barrier = crowd.barriers[door];
  return leads_into(crowd, crowd.bodies[slot], way, barrier.line) && barrier.is_at(height) &&
         crowd.barriers.lets_through(slot, door);
}

void reach_for_doors(ObjectStore& store, Slot slot) {
  crowd::Crowd& crowd = store.crowd;
  const crowd::Body& body = crowd.bodies[slot];
  if (body.drive == crowd::Drive::Stand && !crowd.knots.members.contains(slot) && !body.is_on_grid()) return;
  const double reach = body.radius + arms_length + body.pace * crowd.step_seconds + 2 * least_stride(crowd, slot);
  const std::span<const std::uint32_t> nearby = crowd.barriers.near(box_round(body.position, reach));
  const std::optional<base::Segment> ahead = nearby.empty() ? std::nullopt : way_to_open(crowd, slot, arms_length);
  if (!ahead) return;
  // Opening one asks about barriers again, so the list is copied.
  store.found.assign(nearby.begin(), nearby.end());
  for (const std::uint32_t door : store.found) {
    if (!is_opened_on(crowd, slot, door, *ahead, body.height)) continue;
    if (crowd.barriers[door].shut) {
      operate_door(store, door, DoorState::Open, slot);
      reset_progress(crowd, slot);
    } else if (store.doors[door].definition.state == DoorState::Open && store.doors[door].due == crowd.now) {
      // It does not swing shut in the face of somebody who is about to go through.
      schedule(store, door, crowd.now + crowd.scan_period);
    }
  }
}

/// For an agent that something may have ceased to bar. Returns whether its plan had been diverted.
bool ease_trip(ObjectStore& store, Slot slot) {
  crowd::Crowd& crowd = store.crowd;
  const crowd::Trip& trip = crowd.trips[slot];
  relax_retries(store, slot);
  if (!trip.stopped_by_barrier) return false;
  store.let_through.push_back(slot);
  const bool gave_up = trip.state == WalkState::NoWay && !trip.options.all_or_nothing;
  if (crowd.bodies[slot].drive == crowd::Drive::Route || gave_up)
    retarget_trip(crowd, slot, goal_location_of(crowd, slot));
  return true;
}

void announce_states(ObjectStore& store) {
  crowd::Crowd& crowd = store.crowd;
  base::Vector<std::pair<std::uint32_t, DoorState>>& changed = store.changed_doors;
  changed.clear();
  bool has_lock_turned = false;
  const auto state_of = [&](std::uint32_t door) { return store.doors[door].definition.state; };
  for (const auto& [door, was] : store.news.doors_were) {
    if (was == state_of(door)) continue;
    changed.emplace_back(door, was);
    has_lock_turned = has_lock_turned || std::max(was, state_of(door)) == DoorState::Locked;
  }
  // The states are in order of how many they keep out.
  const auto stricter =
      std::partition(changed.begin(), changed.end(), [&](const auto& it) { return state_of(it.first) < it.second; });
  const auto tell = [&](Slot slot) {
    const auto matters = [&](const auto& it) {
      return crowd.barriers.lets_through(slot, it.first) != crowd.barriers.lets_through(slot, it.first, it.second);
    };
    if (std::any_of(changed.begin(), stricter, matters)) ease_trip(store, slot);
    if (std::none_of(stricter, changed.end(), matters)) return;
    crowd.doubted.set(slot);
    if (crowd.planner.suspended() == slot) crowd.planner.restart_search(crowd);
  };
  if (has_lock_turned) return store.agent_ids.for_each(tell);
  std::for_each(crowd.barriers.cannot_open().begin(), crowd.barriers.cannot_open().end(), tell);
}

/// Tells those who could not reach through a hatch that it has opened.
void announce_hatches(ObjectStore& store) {
  const crowd::Crowd& crowd = store.crowd;
  for (Slot slot = 0; slot < crowd.bodies.size(); ++slot) {
    const crowd::Trip& trip = crowd.trips[slot];
    if (!trip.stopped_by_barrier || !crowd.params[slot].present) continue;
    const double reach = reach_over_low_wall(crowd, slot, trip.target, trip.options.over_low_wall);
    const auto is_hatch = [&](std::uint32_t door) {
      return distance_squared(crowd.barriers[door].line, goal_of(crowd, slot)) < base::squared(reach);
    };
    if (std::ranges::any_of(store.news.doors_opened, is_hatch)) ease_trip(store, slot);
  }
}

}  // namespace

std::optional<base::Segment> narrowest_gap(ObjectStore& store, nav::Place place) {
  constexpr double widest = 2.0 * limits::radius;
  const nav::Mesh& mesh = *store.crowd.mesh;
  nav::MeshQuery& mesh_query = store.crowd.mesh_query;
  std::vector<Vec> directions;
  mesh_query.flood().for_each_wall_near(mesh, place, widest, [&](nav::EdgeId wall) {
    directions.push_back(unit_or(nearest_on(mesh.segment(wall), place.position) - place.position, {1, 0}));
  });
  std::optional<base::Segment> best;
  double narrowest = widest;
  for (const Vec direction : directions) {
    const double ahead = mesh_query.room_ahead(mesh, place, direction, 0, narrowest);
    const double behind = mesh_query.room_ahead(mesh, place, -direction, 0, narrowest);
    if (ahead + behind >= narrowest) continue;
    narrowest = ahead + behind;
    best = {place.position - direction * behind, place.position + direction * ahead};
  }
  return best;
}

crowd::Barrier barrier_along(ObjectStore& store, base::Segment line, float height) {
  crowd::Crowd& crowd = store.crowd;
  crowd::Barrier barrier{line, {true, true}, true};
  if (crowd.has_floors()) barrier.height = height;
  const Vec along = unit_or(line.to - line.from, {1, 0});
  for (std::size_t end = 0; end < 2 && crowd.mesh != nullptr; ++end) {
    Vec& point = end == 0 ? barrier.line.from : barrier.line.to;
    const nav::Place place{point, nav::locate(*crowd.mesh, {point, height})};
    barrier.free_ends[end] = crowd.mesh_query.fits(*crowd.mesh, place, meets_wall);
    if (!barrier.free_ends[end]) point += along * ((end == 0 ? -1 : 1) * (meets_wall + crowd.shrunk_by));
  }
  return barrier;
}

std::uint32_t add_door(ObjectStore& store, const DoorDef& def, base::Segment line, float height) {
  const DoorState resting = def.state == DoorState::Open ? DoorState::Closed : def.state;
  DoorData data{def, line, height, resting};
  data.definition.position = data.definition.span = {};
  const std::uint32_t door = store.doors.add(std::move(data), salt_for(store, def));
  add_barrier(store.crowd, door, barrier_along(store, line, height));
  publish_door_access(store, door);
  if (def.state == DoorState::Open) {
    schedule_self_closing(store, door);
  } else {
    try_to_shut(store, door);
  }
  store.news.doors_were.try_emplace(door, DoorState::Open);
  return door;
}

void remove_door(ObjectStore& store, std::uint32_t door) {
  schedule(store, door, never);
  store.crowd.barriers.set(door, {});
  store.doors.remove(door);
  const auto unannounced = store.news.doors_were.extract(door);
  std::erase(store.news.doors_opened, door);
  store.agent_ids.for_each([&](Slot slot) {
    const crowd::Barriers& barriers = store.crowd.barriers;
    if (!barriers.lets_through(slot, door) || (unannounced && !barriers.lets_through(slot, door, unannounced.mapped())))
      ease_trip(store, slot);
  });
  store.crowd.barriers.keys.require(door, {});
}

Door view_door(const ObjectStore& store, std::uint32_t door) {
  const DoorData& data = store.doors[door];
  float openness = store.crowd.barriers[door].shut ? 0 : 1;
  if (openness == 0 && data.definition.state == DoorState::Open) {
    openness = static_cast<float>(store.crowd.now - data.changed_at) / static_cast<float>(data.due - data.changed_at);
  }
  return {store.doors.id_of(door),
          game_vector(data.line.from, data.height, store.up),
          game_vector(data.line.to, data.height, store.up),
          data.definition.state,
          openness,
          data.definition.key,
          data.definition.user_data};
}

std::optional<Failure> refusal(const ObjectStore& store, Slot slot, std::uint32_t door, DoorState state) {
  const DoorData& data = store.doors[door];
  if (state == data.definition.state) return std::nullopt;
  if (!store.profile(slot).opens_doors) return Failure::CannotOpenDoors;
  const bool turns_lock = state == DoorState::Locked || data.definition.state == DoorState::Locked;
  return turns_lock && count_of(store, slot, data.definition.key) == 0 ? std::optional(Failure::NoKey) : std::nullopt;
}

void operate_door(ObjectStore& store, std::uint32_t door, DoorState state, Slot by) {
  DoorData& data = store.doors[door];
  const bool shut = store.crowd.barriers[door].shut;
  const bool hurries = by == none && shut && state == DoorState::Open;
  if (state == data.definition.state && !hurries) return;
  data.operated_by = by == none ? AgentId{} : store.agent_ids.id_of(by);
  set_state(store, door, state);
  const Step opening_steps = by == none ? 0 : store.crowd.steps_in(data.definition.opening_seconds);
  if (state != DoorState::Open) {
    if (shut) schedule(store, door, never);
    if (shut || try_to_shut(store, door)) report_closed(store, door);
  } else if (!shut) {
    schedule_self_closing(store, door);
  } else if (opening_steps == 0) {
    open_fully(store, door);
  } else {
    schedule(store, door, store.crowd.now + opening_steps);
  }
}

void open_at_once(ObjectStore& store, std::uint32_t door, Slot by) {
  operate_door(store, door, DoorState::Open, by);
  if (store.crowd.barriers[door].shut) open_fully(store, door);
}

void open_doors_along(ObjectStore& store, Slot slot, base::Segment way, float height) {
  if (store.doors.size() == 0) return;
  const std::span<const std::uint32_t> nearby =
      store.crowd.barriers.near(grown(box_of(way), store.crowd.bodies[slot].radius));
  store.found.assign(nearby.begin(), nearby.end());
  for (const std::uint32_t door : store.found) {
    if (is_opened_on(store.crowd, slot, door, way, height)) open_at_once(store, door, slot);
  }
}

void review_trip(ObjectStore& store, Slot slot, bool eased) {
  crowd::Crowd& crowd = store.crowd;
  const crowd::Drive drive = crowd.bodies[slot].drive;
  if ((eased && ease_trip(store, slot)) || (drive != crowd::Drive::Route && drive != crowd::Drive::Return)) return;
  const crowd::Route& route = crowd.routes[slot];
  // What lies beyond a link is not on the route yet, and the link may lead only one way.
  if ((!eased && (crowd.planner.suspended() == slot || route.to_link)) || (route.ready && is_route_barred(crowd, slot)))
    crowd.planner.request(crowd, slot);
}

void announce_doors(ObjectStore& store) {
  if (!store.news.doors_were.empty()) announce_states(store);
  if (!store.news.doors_opened.empty()) announce_hatches(store);
  store.news.doors_were.clear();
  store.news.doors_opened.clear();
}

void review_doors(ObjectStore& store, Slot slot) {
  publish_agent_access(store, slot);
  if (store.doors.size() > 0) review_trip(store, slot, true);
}

void touch_doors(ObjectStore& store) {
  if (store.doors.size() == 0) return;
  store.crowd.movers.for_each([&](Slot slot) { reach_for_doors(store, slot); });
  while (!store.doors_due.empty() && store.doors_due.begin()->first <= store.crowd.now) {
    move_due_door(store, store.doors_due.begin()->second);
  }
}

}  // namespace npc::objects
