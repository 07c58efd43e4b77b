#include "crowd/surroundings.hpp"

#include "crowd/walls.hpp"

namespace npc::crowd {
namespace {

// A body looks this many metres beyond its edge, and as far again as it goes in these seconds, up to a limit in metres
// that keeps the query short for a very fast one.
constexpr double least_sight = 1.5;
constexpr double sight_seconds = 1.2;
constexpr double most_sight = 8;

WallsInView walls_in_view(Crowd& crowd, Worker& worker, Slot slot) {
  WallsInView walls;
  if (crowd.mesh == nullptr) return walls;
  refresh_footing(crowd, worker, slot);
  const Footing& footing = crowd.footings[slot];
  const Vec position = crowd.bodies[slot].position;
  const Vec from_anchor = position - footing.anchor;
  walls.from_anchor = from_anchor;
  walls.known_squared = length_squared(from_anchor) < base::squared(footing.clear) ? footing.clear * footing.clear : 0;
  for (const nav::EdgeId wall : footing.walls) {
    if (wall == none) break;
    const base::Segment rim = crowd.mesh->segment(wall);
    walls.from[walls.count] = rim.from - position;
    walls.to[walls.count++] = rim.to - position;
  }
  return walls;
}

/// Goes through the mesh for those whom the walls that the body remembers cannot vouch for.
void drop_hidden(const Crowd& crowd, Slot slot, Sight& sight) {
  for (std::uint32_t i = 0; crowd.has_floors() && i < sight.count; ++i) {
    const bool may_be_upstairs =
        std::abs(crowd.bodies[sight.slots[i]].height - crowd.bodies[slot].height) > nav::floor_tolerance;
    if (may_be_upstairs && sight.distances[i] > sight.radii[i]) sight.unsure |= sight.seen & 1U << i;
  }
  if (sight.unsure == 0) return;
  const nav::Place place = place_of(crowd, slot);
  base::for_each_bit(sight.unsure, 0, [&](std::uint32_t i) {
    const Spot there{place.position + sight.offsets[i],
                     crowd.has_floors() ? std::optional(crowd.bodies[sight.slots[i]].height) : std::nullopt};
    if (place.triangle == none || !nav::is_walkable_line(*crowd.mesh, place, there)) sight.seen &= ~(1U << i);
  });
}

Precedence precedence_in(const Sight& sight, Set one) {
  if ((sight.theirs & one) != 0) return Precedence::Theirs;
  if ((sight.firm & one) != 0) return Precedence::Firm;
  return (sight.behind & one) != 0 ? Precedence::Behind : Precedence::Mine;
}

}  // namespace

Neighbours::Neighbours(const Sight& sight, Set which) {
  base::for_each_bit(which, 0, [&](std::uint32_t i) {
    list_[count_++] = {sight.offsets[i], sight.distances[i], sight.distances[i] - sight.radii[i], sight.slots[i],
                       precedence_in(sight, 1U << i)};
  });
}

Eye eye_of(const Crowd& crowd, Slot slot) {
  const Signal& mine = crowd.signals[slot];
  // A walker's attention is on what lies ahead.
  const Vec ahead = no_longer_than(Vec(mine.intent) * (sight_seconds / 2), most_sight / 2);
  return {slot, mine.position, ahead, static_cast<float>(least_sight + mine.radius + length(ahead))};
}

Glance glance_round(const Crowd& crowd, Found& found, const Eye& eye) {
  found.count = 0;
  list_near(crowd, found, eye.slot, Vec(eye.position) + eye.ahead, eye.reach);
  return {eye, std::span(found.slots).first(found.count)};
}

Surroundings::Surroundings(Crowd& crowd, Worker& worker, const Glance& glance) {
  const Slot slot = glance.eye.slot;
  if (glance.found.empty()) return;
  crowd.kernels->pick_nearest(crowd, worker, glance, sight_);
  if (sight_.count == 0) return;
  crowd.kernels->observe(crowd, slot, walls_in_view(crowd, worker, slot), sight_);
  drop_hidden(crowd, slot, sight_);
}

}  // namespace npc::crowd
