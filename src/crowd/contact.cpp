#include "crowd/contact.hpp"

#include "base/random.hpp"
#include "crowd/coasting.hpp"
#include "crowd/ground.hpp"
#include "crowd/knots.hpp"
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
Vec limit_by_bodies(Crowd& crowd, Worker& worker, Slot slot, double stride) {
  const Body& body = crowd.bodies[slot];
  Vec parting;
  const Vec position = crowd.signals[slot].position;
  worker.ranked.clear();
  for_each_near(crowd, worker, slot, position, body.radius + 2 * stride,
                [&](Slot other, Vec offset) { worker.ranked.emplace_back(length(offset), other); });
  // The order of the limits shows in the last bits of the move.
  if (worker.ranked.size() > 1) std::sort(worker.ranked.begin(), worker.ranked.end());
  for (const auto& entry : worker.ranked) {
    const Slot other = entry.second;
    const Vec offset = Vec(crowd.signals[other].position) - position;
    const double apart = length(offset);
    const double gap = apart - body.radius - crowd.signals[other].radius;
    const Vec towards = apart > nav::lattice_step ? offset / apart : parting_direction(slot, other);
    if (gap < -overlap_tolerance) {
      parting += towards * gap;
      worker.woken.push_back(other);
    }
    if (gap > -heap_depth * body.radius) worker.limits.push_back({towards, std::max(gap, 0.0) / 2});
  }
  return parting;
}

/// Whether the test of pairs has shown that no body limits a move of this length.
bool has_elbow_room(const Crowd& crowd, Slot slot, double stride) {
  const Signal& signal = crowd.signals[slot];
  if (crowd.crowded[slot] || 2 * stride > most_elbow_room) return false;
  const double beyond_margin = std::max(0.0, stride - elbow_margin / 2) * crowd.steps_per_second;
  return base::squared(beyond_margin) <= std::max(length_squared(signal.velocity), length_squared(signal.intent));
}

void limit_by_walls(Crowd& crowd, Worker& worker, Slot slot, double stride) {
  const Body& body = crowd.bodies[slot];
  if (std::max(std::abs(body.position.x), std::abs(body.position.y)) + stride > limits::coordinate) {
    for (const Vec out : {Vec{1, 0}, Vec{0, 1}, Vec{-1, 0}, Vec{0, -1}}) {
      worker.limits.push_back({out, std::max(0.0, limits::coordinate - dot(body.position, out))});
    }
  }
  const double radius = wall_radius(body) - wall_give;
  for_each_wall_near(crowd, worker, slot, radius + stride, [&](base::Segment wall) {
    const Vec offset = nearest_on(wall, body.position) - body.position;
    if (length_squared(offset) >= base::squared(radius + stride)) return;
    const double apart = length(offset);
    if (apart > 0) worker.limits.push_back({offset / apart, std::max(apart - radius, 0.0)});
  });
}

void limit_by_barriers(Crowd& crowd, Worker& worker, Slot slot, double stride) {
  const Body& body = crowd.bodies[slot];
  const double radius = wall_radius(body) - wall_give;
  for (const std::uint32_t index : crowd.barriers.near(box_round(body.position, radius + stride), worker.barriers)) {
    const Vec offset = nearest_on(crowd.barriers[index].line, body.position) - body.position;
    const double apart = length(offset);
    if (crowd.barriers[index].shut && crowd.barriers[index].is_at(body.height) && apart > 0)
      worker.limits.push_back({offset / apart, std::max(apart - radius, 0.0)});
  }
}

}  // namespace

bool is_held_by_bodies(Crowd& crowd, Worker& worker, Slot slot, Vec wanted) {
  worker.limits.clear();
  if (!crowd.collides(slot)) return false;
  const Vec parting = limit_by_bodies(crowd, worker, slot, length(wanted));
  return !is_zero(parting) || std::any_of(worker.limits.begin(), worker.limits.end(), [&](const HalfPlane& limit) {
    return dot(wanted, limit.towards) > limit.room;
  });
}

Vec allowed_move(Crowd& crowd, Worker& worker, Slot slot, Vec wanted) {
  const Body& body = crowd.bodies[slot];
  Manners& manners = crowd.manners[slot];
  // It may have swung wide, and come to a stop behind a wall.
  if (body.drive == Drive::Route && length_squared(body.wish) < base::squared(creeping_speed)) manners.strayed = true;
  double stride = length(wanted);
  worker.limits.clear();
  if (crowd.collides(slot) && !has_elbow_room(crowd, slot, stride)) {
    const Vec parting = limit_by_bodies(crowd, worker, slot, stride);
    if (!is_zero(parting) && !crowd.signals[slot].firm) {
      stride = std::max(stride, parting_pace * crowd.traits[slot].walk_speed * crowd.step_seconds);
      wanted = no_longer_than(wanted + parting, stride);
      worker.limits.clear();
      limit_by_bodies(crowd, worker, slot, stride);
      manners.calm = 0;
      manners.strayed = true;
      stop_coasting(crowd, slot);
    }
  }
  if (stride == 0) return {};
  if (!crowd.barriers.empty()) limit_by_barriers(crowd, worker, slot, stride);
  if (body.heeds_terrain && has_bans(crowd, slot)) limit_by_bans(crowd, worker, slot, stride);
  if (body.drive == Drive::Line && !manners.strayed && !manners.dodging) return longest_allowed(wanted, worker.limits);
  limit_by_walls(crowd, worker, slot, stride);
  return nearest_allowed(wanted, worker.limits);
}

}  // namespace npc::crowd
