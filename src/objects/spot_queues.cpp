// Where those stand who may not use a spot yet, or no longer. A queue runs straight on from the spot, and bends where a
// wall or a spot is in the way.
#include "base/trig.hpp"
#include "base/validate.hpp"
#include "crowd/locomotion/ground.hpp"
#include "crowd/planning/progress.hpp"
#include "objects/spots.hpp"

namespace npc::objects {
namespace {

// Metres between the edges of two who queue, and between the first of them and the spot's holder.
constexpr double queue_gap = 0.25;
constexpr double first_gap = 0.6;
// Metres between a door and the edge of one who queues.
constexpr double door_gap = 0.5;
// A queue bends by so many twelfths of a circle, the gentlest first.
constexpr std::array<int, 12> bends{0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6};

/// Where the agent could stand, straight on from the end of the line.
std::optional<base::Location> place_ahead(ObjectStore& store, Slot slot, std::span<const base::Location> line,
                                          Vec stride) {
  crowd::Crowd& crowd = store.crowd;
  const double radius = wall_radius(crowd, crowd.bodies[slot]);
  const base::Location& last = line.back();
  base::Location next{last.ground + stride, last.height};
  nav::Place from{last.ground};
  if (!base::is_in_world(Point(next.ground.x, next.ground.y))) return std::nullopt;
  if (crowd.mesh != nullptr) {
    from.triangle = nav::locate(*crowd.mesh, last, height_class_of(crowd, crowd.bodies[slot]));
    if (!crowd.mesh->is_floor(from.triangle)) return std::nullopt;
    const nav::Place to{next.ground, walk_straight(crowd, slot, from, {next.ground, std::nullopt})};
    if (to.triangle == none || !crowd.mesh_query.fits(*crowd.mesh, to, radius)) return std::nullopt;
    next.height = height_or(crowd.mesh, to, last.height.value_or(0));
  }
  const double room = 2 * radius + queue_gap / 2;
  const auto is_too_near = [&](const base::Location& other) { return crowd::length_of_way(other, next) < room; };
  const auto is_at_spot = [&](std::uint32_t other) { return is_too_near(store.spots[other].location); };
  const auto is_in_doorway = [&](std::uint32_t door) {
    const crowd::Barrier& barrier = crowd.barriers[door];
    return barrier.is_at(next.height) &&
           (distance_squared(barrier.line, next.ground) < base::squared(radius + door_gap) ||
            (!crowd.barriers.lets_through(slot, door) &&
             closer_than(barrier.line, {last.ground, next.ground}, radius)));
  };
  const bool is_bad =
      std::ranges::any_of(line, is_too_near) || is_in_teleport(crowd, slot, next) ||
      std::ranges::any_of(spots_near(store, box_round(next.ground, room)), is_at_spot) ||
      std::ranges::any_of(crowd.barriers.near(box_round(next.ground, length(stride) + radius)), is_in_doorway);
  return is_bad ? std::nullopt : std::optional(next);
}

Vec first_direction(const ObjectStore& store, Slot slot, const SpotData& spot) {
  const Vec entry = spot.line.front().ground;
  const Vec from_comer = unit_or(store.crowd.bodies[slot].position - entry, {1, 0});
  const Vec backwards = unit_or(-base::location_of(spot.definition.facing, store.up).ground, from_comer);
  return unit_or(base::location_of(spot.definition.queue, store.up).ground, backwards);
}

/// With no room anywhere, it is the last place again.
base::Location next_place(ObjectStore& store, Slot slot, const SpotData& spot) {
  const std::size_t count = spot.line.size();
  const Vec onward = count == 1 ? first_direction(store, slot, spot)
                                : unit_or(spot.line[count - 1].ground - spot.line[count - 2].ground, {});
  if (is_zero(onward)) return spot.line.back();
  const double radius = store.crowd.bodies[slot].radius;
  const double usual = 2 * radius + (count == 1 ? first_gap : queue_gap);
  for (const int bend : bends) {
    const Vec direction = rotated(onward, base::direction_at(bend * base::pi / 6));
    // The longer stride takes it through a doorway.
    for (const double metres : {usual, usual + 2 * (radius + door_gap)}) {
      if (const std::optional<base::Location> next = place_ahead(store, slot, spot.line, direction * metres))
        return *next;
    }
  }
  return spot.line.back();
}

/// The others that a body of this radius would touch there, in ascending order.
base::ShortList<Slot> others_at(const crowd::Crowd& crowd, Slot slot, Vec place, double radius) {
  base::ShortList<Slot> others;
  for (const Slot other : bodies_touching(crowd, place, radius)) {
    const crowd::Body& body = crowd.bodies[other];
    if (distance(body.position, place) < radius + body.radius && crowd.avoided_radius(other) >= 0 &&
        crowd.collide(slot, other) && crowd.are_level(slot, other))
      others.push_back(other);
  }
  std::sort(others.begin(), others.end());
  return others;
}

/// To one side of the way by which another comes, and further out as that fills up.
std::optional<base::Location> place_beside(ObjectStore& store, Slot slot, Slot comer, const base::Location& entry) {
  const crowd::Crowd& crowd = store.crowd;
  const double radius = crowd.bodies[slot].radius;
  const Vec onward = unit_or(entry.ground - crowd.bodies[comer].position, {1, 0});
  constexpr int rings = 4;
  constexpr std::array<int, 11> turns{3, -3, 2, -2, 1, -1, 0, 4, -4, 5, -5};
  for (int ring = 0; ring < rings; ++ring) {
    const double metres = crowd.bodies[comer].radius + (2 * ring + 1) * radius + queue_gap;
    for (const int turn : turns) {
      const Vec stride = rotated(onward, base::direction_at(turn * base::pi / 6)) * metres;
      const std::optional<base::Location> place = place_ahead(store, slot, {&entry, 1}, stride);
      if (place && others_at(crowd, slot, place->ground, radius).empty()) return place;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<base::Location> place_in_the_open(ObjectStore& store, Slot slot, const base::Location& entry) {
  crowd::Crowd& crowd = store.crowd;
  if (crowd.mesh == nullptr) return std::nullopt;
  constexpr double longest_walk = 20;  // metres
  const double room = 3 * wall_radius(crowd, crowd.bodies[slot]);
  std::optional<crowd::Way> best;
  crowd::Enquiry enquiry;
  for (const double metres : {3.0, 6.0, 10.0}) {
    for (const int bend : bends) {
      const base::Location wanted{entry.ground + base::direction_at(bend * base::pi / 6) * metres, entry.height};
      const std::optional<nav::Place> place =
          crowd.mesh_query.nearest(*crowd.mesh, wanted, {room, height_class_of(crowd, crowd.bodies[slot])}, 1);
      if (!place || !others_at(crowd, slot, place->position, room).empty()) continue;
      const crowd::WayRequest request{{place->position, entry.height}, {}, best ? best->cost : longest_walk};
      if (const std::optional<crowd::Way> way = crowd.way_finder.find(crowd, slot, request, enquiry)) best = way;
    }
    if (best) return best->end;
  }
  return std::nullopt;
}

base::ShortList<Slot> loiterers_at(const ObjectStore& store, Slot slot, double reach) {
  const crowd::Crowd& crowd = store.crowd;
  base::ShortList<Slot> loiterers;
  if (!crowd.collides(slot)) return loiterers;
  for (const Slot other : others_at(crowd, slot, store.claims.all.find(slot)->entry.ground, reach)) {
    const crowd::Body& body = crowd.bodies[other];
    if ((body.drive == crowd::Drive::Stand || body.drive == crowd::Drive::Return) &&
        store.claims.all.find(other) == nullptr && !crowd.views[other].unyielding && !body.moved_by_host)
      loiterers.push_back(other);
  }
  return loiterers;
}

void clear_spot_for(ObjectStore& store, Slot slot) {
  for (const Slot other : loiterers_at(store, slot, store.crowd.bodies[slot].radius)) {
    if (store.crowd.bodies[other].drive != crowd::Drive::Stand) continue;
    if (const std::optional<base::Location> place = place_beside(store, other, slot, store.claims.all[slot].entry))
      move_post(store.crowd, other, *place);
  }
}

std::pair<base::Location, base::Location> place_in_queue(ObjectStore& store, Slot slot) {
  const Claim& claim = store.claims.all[slot];
  SpotData& spot = store.spots[claim.spot];
  const auto place = static_cast<std::size_t>(std::ranges::find(spot.queue, slot) - spot.queue.begin()) + 1;
  if (spot.line.empty()) spot.line.push_back(claim.entry);
  while (spot.line.size() <= place) spot.line.push_back(next_place(store, slot, spot));
  return {spot.line[place], spot.line[place - 1]};
}

}  // namespace npc::objects
