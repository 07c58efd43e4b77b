// Adding, placing and turning bodies.
#include "base/grow.hpp"
#include "crowd/coasting.hpp"
#include "crowd/ground.hpp"
#include "crowd/right_of_way.hpp"

namespace npc::crowd {
namespace {

// Seconds between looks round. People take about twice as long to react.
constexpr double think_interval = 0.1;
// Metres. A body that found no way tries again once the game has moved it this far.
constexpr double worth_another_try = 1;

void forget_host_moves(Crowd& crowd, Slot slot) {
  std::erase_if(crowd.host_moves, [slot](const HostMove& move) { return move.slot == slot; });
}

}  // namespace

Crowd::Crowd(const nav::Mesh* map, int rate, bool avoid)
    : mesh(map),
      avoidance(avoid),
      steps_per_second(rate),
      step_seconds(1.0 / rate),
      think_period(std::max<Step>(1, steps_in(think_interval))) {}

void set_slot_count(Crowd& crowd, std::size_t count) {
  base::grow_to(count, crowd.bodies, crowd.traits, crowd.footings, crowd.trips, crowd.routes, crowd.manners,
                crowd.signals, crowd.spare_looks);
  for (base::Bits* bits : crowd.lasting_sets()) bits->make_room(count);
  for (base::Bits* bits : {&crowd.movers, &crowd.crowded, &crowd.decided, &crowd.thinkers}) bits->make_room(count);
}

void add_body(Crowd& crowd, Slot slot, const Body& body, const Traits& traits) {
  if (slot == crowd.bodies.size()) set_slot_count(crowd, slot + 1);
  crowd.bodies[slot] = body;
  crowd.traits[slot] = traits;
  crowd.traits[slot].present = true;
  // The planner may still list the slot from its last owner.
  crowd.trips[slot] = {.errand = {}, .queued = crowd.trips[slot].queued};
  crowd.manners[slot] = {};
  crowd.signals[slot] = {};
  set_turn_rate(crowd, slot, traits.turn_rate);
}

void remove_body(Crowd& crowd, Slot slot) {
  stand(crowd, slot, WalkState::Gone);
  forget_host_moves(crowd, slot);
  crowd.links.approaches.erase(slot);
  crowd.links.carriages.erase(slot);
  crowd.terrain_users.erase(slot);
  crowd.bodies[slot] = {};
  crowd.traits[slot].present = false;
  crowd.manners[slot].dealings.reset();
  crowd.routes[slot] = {};
  for (base::Bits* bits : crowd.lasting_sets()) bits->set(slot, false);
  crowd.spare_looks[slot] = 0;
  show_body(crowd, slot);
}

void relocate(Crowd& crowd, Slot slot, nav::Place place, float height) {
  Body& body = crowd.bodies[slot];
  body.position = place.position;
  body.height = height;
  body.climb = 0;
  crowd.footings[slot] = {.anchor = nav::snapped(place.position), .triangle = place.triangle};
  feel_terrain(crowd, slot);
  crowd.manners[slot].forget(&Dealings::has_post);
  if (body.drive == Drive::Return) stand(crowd, slot, crowd.trips[slot].state);
  wake(crowd, slot);
}

void put(Crowd& crowd, Slot slot, nav::Place place, float height) {
  break_off_carriage(crowd, slot);
  relocate(crowd, slot, place, height);
  forget_host_moves(crowd, slot);
  stop_dead(crowd, slot);
  restart_trip(crowd, slot);
}

void slide(Crowd& crowd, Slot slot, nav::Place place, float height) {
  const Body& body = crowd.bodies[slot];
  if (place.position == body.position && height == body.height) return;
  if (body.moved_by_host) crowd.host_moves.push_back({slot, place.position - body.position});
  relocate(crowd, slot, place, height);
  crowd.manners[slot].strayed = true;
  const bool gave_up = body.drive == Drive::Stand && crowd.trips[slot].state == WalkState::NoWay;
  if (gave_up && distance(place.position, crowd.routes[slot].end) > worth_another_try) restart_trip(crowd, slot);
}

void begin_frame(Crowd& crowd, Step steps) {
  for (const Slot slot : crowd.host_moving) {
    if (crowd.bodies[slot].moved_by_host) crowd.bodies[slot].velocity = {};
  }
  crowd.host_moving.clear();
  const double seconds = static_cast<double>(steps) * crowd.step_seconds;
  for (const HostMove& move : crowd.host_moves) {
    Body& body = crowd.bodies[move.slot];
    if (!body.moved_by_host) continue;
    body.velocity = Vec(body.velocity) + move.by / seconds;
    crowd.awake.set(move.slot);
    crowd.host_moving.push_back(move.slot);
  }
  crowd.host_moves.clear();
}

void show_body(Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  Signal& signal = crowd.signals[slot];
  const float radius = crowd.shown_radius(slot);
  if (std::exchange(signal.radius, radius) != radius) crowd.grid.note_change();
  const Vec before = std::exchange(signal.position, body.position);
  if (signal.is_shown() && before != Vec(signal.position))
    crowd.grid.note_jump(slot, distance(before, signal.position));
}

void set_pace(Crowd& crowd, Slot slot, float pace) {
  if (std::exchange(crowd.bodies[slot].pace, pace) != pace) stop_coasting(crowd, slot);
}

void list_near(const Crowd& crowd, Found& found, Slot slot, Vec point, double reach, Floors floors) {
  const std::uint32_t before = found.count;
  crowd.kernels->list_near(crowd, found, point, static_cast<float>(reach), slot);
  if (crowd.grid.shares_a_layer() && !crowd.has_floors()) return;
  const auto is_elsewhere = [&](Slot other) {
    return !crowd.collide(slot, other) || (floors == Floors::Own && !crowd.are_level(slot, other));
  };
  const auto first = found.slots.begin();
  found.count = static_cast<std::uint32_t>(std::remove_if(first + before, first + found.count, is_elsewhere) - first);
}

void set_turn_rate(Crowd& crowd, Slot slot, float turn_rate) {
  crowd.traits[slot].turn_rate = turn_rate;
  stop_coasting(crowd, slot);
  const double angle = turn_rate * crowd.step_seconds;
  crowd.bodies[slot].most_turn = angle < base::pi ? base::direction_at(angle) : Vec{-2, 0};
}

void face(Crowd& crowd, Slot slot, Vec direction) {
  Body& body = crowd.bodies[slot];
  body.facing = direction;
  stop_coasting(crowd, slot);
  if (Dealings* dealings = crowd.manners[slot].dealings.edited()) dealings->post_facing = direction;
  if (body.drive == Drive::Stand || body.drive == Drive::Return) body.look = {};
}

void wake(Crowd& crowd, Slot slot) {
  crowd.awake.set(slot);
  show_body(crowd, slot);
  stop_coasting(crowd, slot);
  crowd.manners[slot].calm = 0;
  if (crowd.avoidance) publish_standing(crowd, slot);
}

nav::Place place_of(const Crowd& crowd, Slot slot) {
  const Vec position = crowd.bodies[slot].position;
  const nav::TriangleId near = crowd.footings[slot].triangle;
  return {position, near == none ? none : nav::locate_from(*crowd.mesh, near, position)};
}

std::optional<nav::Place> footing_of(Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  const nav::Place place = place_of(crowd, slot);
  const bool on_floor = crowd.mesh->is_floor(place.triangle);
  if (on_floor && !body.moved_by_host) return place;
  return crowd.fitter.nearest(*crowd.mesh, {body.position, body.height}, wall_radius(body), infinity);
}

bool is_shut_off(const Crowd& crowd, Slot slot, Vec to) {
  if (crowd.barriers.empty()) return false;
  const nav::Place from = crowd.has_floors() ? place_of(crowd, slot) : nav::Place{crowd.bodies[slot].position};
  return crowd.barriers.shut_across(crowd.mesh, from, to) > 0;
}

bool has_clear_line(const Crowd& crowd, Slot slot, const Spot& to) {
  if (is_shut_off(crowd, slot, to.ground)) return false;
  if (crowd.mesh == nullptr) return true;
  const nav::Place place = place_of(crowd, slot);
  return place.triangle != none && nav::is_walkable_line(*crowd.mesh, place, to);
}

}  // namespace npc::crowd
