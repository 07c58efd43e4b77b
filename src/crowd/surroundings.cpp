#include "crowd/surroundings.hpp"

#include "base/prefetch.hpp"

namespace npc::crowd {
namespace {

// A body looks this many metres beyond its edge, and further the faster it goes.
constexpr double least_sight = 1.5;
constexpr double sight_seconds = 1.2;
constexpr double most_sight = 8;

}  // namespace

Surroundings::Surroundings(const Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  // A walker's attention is on what lies ahead.
  const Vec ahead = no_longer_than(Vec(crowd.signals[slot].intent) * (sight_seconds / 2), most_sight / 2);
  const double sight = least_sight + body.radius + length(ahead);
  crowd.grid.for_each_near(body.position + ahead, sight, [&](const NeighbourGrid::Entry& entry, Vec from_focus) {
    if (!crowd.collide(slot, entry)) return;
    base::prefetch(&crowd.signals[entry.slot]);
    const Vec offset = from_focus + ahead;
    const double apart = length(offset);
    const Neighbour found{offset, apart, apart - body.radius - entry.radius, entry.slot};
    if (count_ == neighbours_.size() && found.gap >= neighbours_.back().gap) return;
    std::size_t at = count_ < neighbours_.size() ? count_++ : count_ - 1;
    for (; at > 0 && neighbours_[at - 1].gap > found.gap; --at) neighbours_[at] = neighbours_[at - 1];
    neighbours_[at] = found;
  });

  // Those behind a wall are no concern. Where the walls are known to be further off, there is no need to check.
  const Footing& footing = crowd.footings[slot];
  const double wall_free = crowd.mesh != nullptr ? footing.clear - distance(body.position, footing.anchor) : infinity;
  std::optional<nav::Place> place;
  const auto is_hidden = [&](const Neighbour& neighbour) {
    const Vec there = body.position + neighbour.offset;
    if (neighbour.distance > wall_free) {
      if (!place) place = place_of(crowd, slot);
      return place->triangle == none || !nav::is_walkable_line(*crowd.mesh, *place, there);
    }
    return std::any_of(footing.walls.begin(), footing.walls.end(), [&](nav::EdgeId wall) {
      return wall != none && crosses(crowd.mesh->segment(wall), {body.position, there});
    });
  };
  std::size_t kept = 0;
  for (Neighbour& neighbour : std::span(neighbours_).first(count_)) {
    if (neighbour.gap > 0 && is_hidden(neighbour)) continue;
    neighbour.precedence = precedence(crowd, slot, neighbour.slot, neighbour.offset);
    neighbours_[kept++] = neighbour;
  }
  count_ = kept;
}

}  // namespace npc::crowd
