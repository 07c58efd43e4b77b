#include "crowd/contact.hpp"

#include "base/random.hpp"
#include "crowd/coasting.hpp"
#include "crowd/ground.hpp"
#include "crowd/walls.hpp"

#include <npc/limits.hpp>

namespace npc::crowd {
namespace {

// Metres of overlap that are put down to rounding, and the share of a walk at which deeper overlap is undone.
constexpr double overlap_tolerance = 0.004;
constexpr double parting_pace = 1;
// Radii of overlap beyond which two bodies are in a heap, where every way out leads through somebody.
constexpr double heap_depth = 0.25;

/// A direction in which two bodies on the very same point part. Each gets the opposite of the other's.
Vec parting_direction(Slot from, Slot to) {
  base::Random random = base::Random::stream(std::min(from, to), std::max(from, to));
  return base::direction_at(random.between(-base::pi, base::pi)) * (from < to ? 1 : -1);
}

/// Limits the move to half the gap to each neighbour, so that no two can come to overlap whatever the other does.
/// Returns a move that would undo any overlap that there already is.
Vec limit_by_bodies(Crowd& crowd, Slot slot, double stride) {
  const Body& body = crowd.bodies[slot];
  Vec parting;
  crowd.grid.for_each_near(body.position, body.radius + 2 * stride, [&](const NeighbourGrid::Entry& entry, Vec offset) {
    if (!crowd.collide(slot, entry)) return;
    const double apart = length(offset);
    const double gap = apart - body.radius - entry.radius;
    const Vec towards = apart > nav::lattice_step ? offset / apart : parting_direction(slot, entry.slot);
    if (gap < -overlap_tolerance) {
      parting += towards * gap;
      crowd.woken.push_back(entry.slot);
    }
    if (gap > -heap_depth * body.radius) crowd.limits.push_back({towards, std::max(gap, 0.0) / 2});
  });
  return parting;
}

void limit_by_walls(Crowd& crowd, Slot slot, double stride) {
  const Body& body = crowd.bodies[slot];
  if (std::max(std::abs(body.position.x), std::abs(body.position.y)) + stride > limits::coordinate) {
    for (const Vec out : {Vec{1, 0}, Vec{0, 1}, Vec{-1, 0}, Vec{0, -1}}) {
      crowd.limits.push_back({out, std::max(0.0, limits::coordinate - dot(body.position, out))});
    }
  }
  const double radius = wall_radius(body) - wall_give;
  for_each_wall_near(crowd, slot, radius + stride, [&](base::Segment wall) {
    const Vec offset = nearest_on(wall, body.position) - body.position;
    if (length_squared(offset) >= base::squared(radius + stride)) return;
    const double apart = length(offset);
    if (apart > 0) crowd.limits.push_back({offset / apart, std::max(apart - radius, 0.0)});
  });
}

void limit_by_barriers(Crowd& crowd, Slot slot, double stride) {
  const Body& body = crowd.bodies[slot];
  const double radius = wall_radius(body) - wall_give;
  for (const std::uint32_t index : crowd.barriers.near(box_round(body.position, radius + stride))) {
    const Vec offset = nearest_on(crowd.barriers[index].line, body.position) - body.position;
    const double apart = length(offset);
    if (crowd.barriers[index].shut && crowd.barriers[index].is_at(body.height) && apart > 0)
      crowd.limits.push_back({offset / apart, std::max(apart - radius, 0.0)});
  }
}

}  // namespace

Vec allowed_move(Crowd& crowd, Slot slot, Vec wanted) {
  const Body& body = crowd.bodies[slot];
  Manners& manners = crowd.manners[slot];
  double stride = length(wanted);
  crowd.limits.clear();
  const bool has_room = is_coasting(body) && 2 * stride < crowd.grid.elbow_room(slot);
  if (!has_room && crowd.collides(slot)) {
    const Vec parting = limit_by_bodies(crowd, slot, stride);
    if (!is_zero(parting) && !crowd.signals[slot].firm) {
      stride = std::max(stride, parting_pace * crowd.traits[slot].walk_speed * crowd.step_seconds);
      wanted = no_longer_than(wanted + parting, stride);
      crowd.limits.clear();
      limit_by_bodies(crowd, slot, stride);
      manners.calm = 0;
      manners.strayed = true;
      stop_coasting(crowd.bodies[slot]);
    }
  }
  if (stride == 0) return {};
  if (!crowd.barriers.empty()) limit_by_barriers(crowd, slot, stride);
  if (body.heeds_terrain && has_bans(crowd, slot)) limit_by_bans(crowd, slot, stride);
  if (body.drive == Drive::Line && !manners.strayed && !manners.dodging) return longest_allowed(wanted, crowd.limits);
  limit_by_walls(crowd, slot, stride);
  return nearest_allowed(wanted, crowd.limits);
}

}  // namespace npc::crowd
