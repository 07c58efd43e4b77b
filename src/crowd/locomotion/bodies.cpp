// Adding, placing and turning bodies.
#include "base/vectors.hpp"
#include "crowd/avoidance/right_of_way.hpp"
#include "crowd/locomotion/ground.hpp"
#include "crowd/tiles/holders.hpp"
#include "crowd/unguarded.hpp"
#include "nav/map_data.hpp"

namespace npc::crowd {
namespace {

// Seconds between neighbour scans. People take about twice as long to react.
constexpr double scan_interval = 0.1;
// Metres. A body that found no way tries again once the game has moved it this far.
constexpr double worth_another_try = 1;

void forget_host_moves(Crowd& crowd, Slot slot) {
  std::erase_if(crowd.host_moves, [slot](const HostMove& move) { return move.slot == slot; });
}

/// Whether the game has only walked a body of its own a little further over the floor.
bool is_plain_step(const Crowd& crowd, Slot slot, nav::Place place) {
  constexpr double longest_step = 0.5;  // metres
  const Body& body = crowd.bodies[slot];
  const nav::TriangleId triangle = crowd.boundaries[slot].triangle;
  return body.moved_by_host && !body.in_traversal && (crowd.mesh == nullptr) == (place.triangle == none) &&
         body.drive != Drive::Return && !crowd.coarse[slot] &&
         length_squared(place.position - body.position) < base::squared(longest_step) &&
         (crowd.mesh == nullptr || (crowd.mesh->is_floor(triangle) &&
                                    (triangle == place.triangle || walk_to(*crowd.mesh, {body.position, triangle},
                                                                           place.position) == place.triangle)));
}

/// As `relocate`, but the body keeps the walls that it knows, and may go on coasting: see `begin_frame`.
void step_for_host(Crowd& crowd, Slot slot, const Placement& placement) {
  Body& body = unguarded(crowd.bodies)[slot];
  body.position = placement.place.position;
  body.height = placement.height;
  body.given_height = placement.given_height;
  crowd.boundaries[slot].triangle = placement.place.triangle;
  crowd.boundaries[slot].facet = placement.facet;
  if (body.uses_terrain) update_speed_factor(crowd, slot);
  AvoidanceState& avoidance = crowd.avoidance_states[slot];
  avoidance.forget(&YieldState::has_post);
  avoidance.calm_seconds = 0;
  crowd.awake.set(slot);
  publish_position(crowd, slot);
}

/// Whether the game has moved a body about as it was asked to, or has held it back.
bool keeps_to_wish(Vec velocity, Vec wish) {
  constexpr double most_drift = 0.15;
  const double whole = length_squared(wish);
  const double ahead = dot(velocity, wish);
  return ahead >= 0 && ahead <= most_host_haste * whole && std::abs(cross(velocity, wish)) <= most_drift * whole;
}

}  // namespace

Crowd::Crowd(const nav::Mesh* map, int rate, bool avoid)
    : mesh(map),
      shrunk_by(map != nullptr ? map->layout->shrunk_by : 0),
      avoidance(avoid),
      steps_per_second(rate),
      step_seconds(1.0 / rate),
      scan_period(std::max<Step>(1, steps_in(scan_interval))) {}

void read_map(Crowd& crowd, const Map& map) {
  crowd.tiles.size = map.tile_size();
  crowd.barriers.one_ways = &nav::one_ways_of(map);
}

void set_slot_count(Crowd& crowd, std::size_t count) {
  base::grow_to(count, unguarded(crowd.bodies), unguarded(crowd.params), unguarded(crowd.trips),
                unguarded(crowd.routes), crowd.boundaries, crowd.avoidance_states, crowd.views, crowd.poses,
                crowd.skippable_scans, crowd.two_way);
  for (base::Bits* bits : crowd.saved_sets()) bits->make_room(count);
  for (base::Bits* bits : {&crowd.movers, &crowd.crowded, &crowd.decided, &crowd.scanners, &crowd.held,
                           &crowd.suspended, &crowd.moved, &crowd.placed, &crowd.tiles.bodies})
    bits->make_room(count);
}

void add_body(Crowd& crowd, Slot slot, const Body& body, const BodyParams& params) {
  if (slot == crowd.bodies.size()) set_slot_count(crowd, slot + 1);
  const BodyRecords own = change_course(crowd, slot);
  own.body = body;
  own.params = params;
  own.params.present = true;
  // The planner's queue may still hold this slot from its previous body.
  own.trip = {.target = {}, .queued = own.trip.queued};
  crowd.avoidance_states[slot] = {};
  crowd.views[slot] = {};
  crowd.poses[slot] = {};
  set_turn_rate(crowd, slot, params.turn_rate);
  ++crowd.population;
  enrol_on_tiles(crowd, slot);
}

void remove_body(Crowd& crowd, Slot slot) {
  stand(crowd, slot, WalkState::Gone);
  forget_host_moves(crowd, slot);
  crowd.links.approaches.erase(slot);
  crowd.links.traversals.erase(slot);
  crowd.terrain_users.erase(slot);
  crowd.suspended.set(slot, false);
  crowd.shortcuts.awaited.erase(slot);
  crowd.teleports_taken.erase(slot);
  const BodyRecords own = change_course(crowd, slot);
  own.body = {};
  --crowd.population;
  enrol_on_tiles(crowd, slot);
  crowd.files.forget(slot);
  own.params.present = own.params.suspended = false;
  crowd.avoidance_states[slot].yielding.reset();
  own.route = {};
  for (base::Bits* bits : crowd.saved_sets()) bits->set(slot, false);
  crowd.skippable_scans[slot] = crowd.two_way[slot] = 0;
  publish_position(crowd, slot);
}

void relocate(Crowd& crowd, Slot slot, nav::Place place, float height) {
  Body& body = change_course(crowd, slot).body;
  if (body.is_on_grid() && !body.in_traversal) place = put_on_tile(crowd, slot, place.position);
  body.position = place.position;
  body.height = height;
  body.given_height.reset();
  body.climb = 0;
  crowd.boundaries[slot] = {.anchor = nav::snapped(place.position), .triangle = place.triangle};
  update_speed_factor(crowd, slot);
  crowd.avoidance_states[slot].forget(&YieldState::has_post);
  if (body.drive == Drive::Return) stand(crowd, slot, crowd.trips[slot].state);
  wake(crowd, slot);
}

void place_body(Crowd& crowd, Slot slot, nav::Place place, float height) {
  abort_traversal(crowd, slot);
  relocate(crowd, slot, place, height);
  forget_host_moves(crowd, slot);
  stop_dead(crowd, slot);
  reset_pose(crowd, slot);
  restart_trip(crowd, slot);
}

void displace(Crowd& crowd, Slot slot, const Placement& placement) {
  const Body& body = crowd.bodies[slot];
  const nav::Place place = placement.place;
  const float height = placement.height;
  if (place.position == body.position && height == body.height && placement.given_height == body.given_height) return;
  if (body.is_on_grid() && !body.in_traversal) {
    relocate(crowd, slot, clear_of_others(crowd, slot, {place, height}).place, height);
    return restart_trip(crowd, slot);
  }
  if (body.moved_by_host) crowd.host_moves.push_back({slot, place.position - body.position});
  note_throw(crowd, slot, place.position - body.position);
  if (is_plain_step(crowd, slot, place)) {
    step_for_host(crowd, slot, placement);
  } else {
    relocate(crowd, slot, place, height);
    unguarded(crowd.bodies)[slot].given_height = placement.given_height;
  }
  crowd.avoidance_states[slot].strayed = true;
  const bool gave_up = body.drive == Drive::Stand && crowd.trips[slot].state == WalkState::NoWay;
  if (!gave_up) return;
  if (crowd.trips[slot].is_out_of_reach ? is_level_with_goal(crowd, slot)
                                        : distance(place.position, crowd.routes[slot].end) > worth_another_try)
    restart_trip(crowd, slot);
}

void begin_frame(Crowd& crowd, Step steps) {
  for (const Slot slot : crowd.host_moving) {
    if (crowd.bodies[slot].moved_by_host) unguarded(crowd.bodies)[slot].velocity = {};
  }
  crowd.host_moving.clear();
  const double seconds = static_cast<double>(steps) * crowd.step_seconds;
  for (const HostMove& move : crowd.host_moves) {
    Body& body = unguarded(crowd.bodies)[move.slot];
    if (!body.moved_by_host) continue;
    body.velocity = Vec(body.velocity) + move.by * (1 / seconds);
    crowd.awake.set(move.slot);
    crowd.host_moving.push_back(move.slot);
    if (crowd.paced[move.slot]) continue;
    crowd.paced.set(move.slot);
    if (move.slot >= crowd.host_paces.size()) base::grow_to(std::size_t{move.slot} + 1, crowd.host_paces);
    crowd.host_paces[move.slot] = {};
  }
  crowd.host_moves.clear();
  if (crowd.host_paces.empty()) return;
  crowd.paced.for_each([&](Slot slot) {
    const Body& body = crowd.bodies[slot];
    crowd.host_paces[slot].add_frame(body.moved_by_host ? Vec(body.velocity) * seconds : Vec{}, seconds,
                                     crowd.step_seconds);
    if (body.moved_by_host && !keeps_to_wish(body.velocity, body.next_velocity)) change_course(crowd, slot);
  });
}

Vec steady_velocity(const Crowd& crowd, Slot slot) {
  if (!crowd.bodies[slot].moved_by_host) return crowd.bodies[slot].velocity;
  return crowd.paced[slot] ? Vec(crowd.host_paces[slot].direction) * crowd.host_paces[slot].speed : Vec{};
}

double position_doubt(const Crowd& crowd, Slot slot) {
  if (!crowd.bodies[slot].moved_by_host || !crowd.paced[slot]) return 0;
  return crowd.host_paces[slot].speed * crowd.host_paces[slot].interval;
}

void reset_pose(Crowd& crowd, Slot slot) {
  crowd.poses[slot].hold = 0;
  crowd.poses[slot].facing = crowd.bodies[slot].facing;
  crowd.changing_poses.set(slot);
  if (crowd.paced[slot]) crowd.host_paces[slot] = {};
}

void publish_position(Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  NeighbourView& view = crowd.views[slot];
  crowd.placed.set(slot);
  crowd.index.note_change(slot, body, crowd.params[slot].present);
  const float radius = crowd.avoided_radius(slot);
  if (view.radius != radius) crowd.grid.note_radius(slot, std::exchange(view.radius, radius), radius);
  const Vec before = std::exchange(view.position, body.position);
  if (view.is_avoided() && before != Vec(view.position)) crowd.grid.note_jump(slot, distance(before, view.position));
}

void set_pace(Crowd& crowd, Slot slot, float pace) {
  if (crowd.bodies[slot].pace != pace) change_course(crowd, slot).body.pace = pace;
}

void list_near(const Crowd& crowd, GridResults& found, Slot slot, Vec point, double reach, Floors floors) {
  const std::uint32_t before = found.count;
  crowd.kernels->list_near(crowd, found, point, static_cast<float>(reach), slot);
  if (crowd.grid.shares_a_layer() && !crowd.has_floors() && crowd.files.empty()) return;
  const auto is_elsewhere = [&](Slot other) {
    return !crowd.collide(slot, other) || (floors == Floors::Own && !crowd.are_level(slot, other));
  };
  const auto first = found.slots.begin();
  found.count = static_cast<std::uint32_t>(std::remove_if(first + before, first + found.count, is_elsewhere) - first);
}

void set_turn_rate(Crowd& crowd, Slot slot, float turn_rate) {
  const BodyRecords own = change_course(crowd, slot);
  own.params.turn_rate = turn_rate;
  const double angle = turn_rate * crowd.step_seconds;
  own.body.max_turn = angle < base::pi ? base::direction_at(angle) : Vec{-2, 0};
}

void face(Crowd& crowd, Slot slot, Vec direction) {
  Body& body = change_course(crowd, slot).body;
  body.facing = direction;
  crowd.placed.set(slot);
  crowd.changing_poses.set(slot);
  if (YieldState* yielding = crowd.avoidance_states[slot].yielding.edited()) yielding->post_facing = direction;
  if (body.drive != Drive::Steer && body.drive != Drive::Line) body.look = {};
}

void wake(Crowd& crowd, Slot slot) {
  crowd.awake.set(slot);
  if (crowd.striding[slot]) crowd.naps[slot].until = static_cast<std::uint32_t>(crowd.now);
  crowd.striding.set(slot, false);
  publish_position(crowd, slot);
  change_course(crowd, slot);
  crowd.avoidance_states[slot].calm_seconds = 0;
  if (crowd.avoidance) publish_right_of_way(crowd, slot);
}

void reset_avoidance(Crowd& crowd, Slot slot) {
  AvoidanceState& avoidance = crowd.avoidance_states[slot];
  avoidance.dodging = false;
  avoidance.inherited_rank = 0;
  avoidance.passage_turn = RightOfWay::Walking;
  wake(crowd, slot);
}

void add_barrier(Crowd& crowd, std::uint32_t index, const Barrier& barrier) {
  crowd.barriers.set(index, barrier);
  crowd.coasting.clear();
}

nav::Place place_of(const Crowd& crowd, Slot slot) {
  const Vec position = crowd.bodies[slot].position;
  const nav::TriangleId near = crowd.boundaries[slot].triangle;
  return {position, near == none ? none : nav::locate_from(*crowd.mesh, near, position)};
}

std::optional<nav::Place> nearest_valid_place(Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  const nav::Place place = place_of(crowd, slot);
  if (crowd.mesh == nullptr) return place;
  const bool on_floor = crowd.mesh->is_floor(place.triangle);
  if (on_floor && !body.moved_by_host) return place;
  return crowd.mesh_query.nearest(*crowd.mesh, {body.position, body.height}, size_of(crowd, body), infinity);
}

bool is_shut_off(const Crowd& crowd, Slot slot, Vec to) {
  if (crowd.barriers.empty()) return false;
  const nav::Place from = crowd.has_floors() ? place_of(crowd, slot) : nav::Place{crowd.bodies[slot].position};
  return crowd.barriers.shut_across(crowd.mesh, from, to) > 0;
}

bool has_clear_line(const Crowd& crowd, Slot slot, const Location& to) {
  if (is_shut_off(crowd, slot, to.ground)) return false;
  if (crowd.mesh == nullptr) return true;
  const nav::Place place = place_of(crowd, slot);
  if (place.triangle != none && nav::is_walkable_line(*crowd.mesh, place, to)) return true;
  if (crowd.shrunk_by == 0) return false;
  // Not the crowd's own, since several threads may ask at once.
  nav::MeshQuery query;
  const nav::HeightClass height_class = height_class_of(crowd, crowd.bodies[slot]);
  const std::optional<nav::Place> start = query.stand_in(*crowd.mesh, location_of(crowd.bodies[slot]), height_class);
  const std::optional<nav::Place> end = query.stand_in(*crowd.mesh, to, height_class);
  return start && end && nav::is_walkable_line(*crowd.mesh, *start, {end->position, height_at(*crowd.mesh, *end)});
}

}  // namespace npc::crowd
