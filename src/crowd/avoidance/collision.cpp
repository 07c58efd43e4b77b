#include "crowd/avoidance/collision.hpp"

#include "base/random.hpp"
#include "crowd/avoidance/deadlocks.hpp"
#include "crowd/avoidance/parting.hpp"
#include "crowd/locomotion/ground.hpp"
#include "crowd/locomotion/local_boundary.hpp"
#include "crowd/tiles/free_neighbours.hpp"

#include <npc/limits.hpp>
#include <tuple>

namespace npc::crowd {
namespace {

// The share of a walk at which overlap is undone.
constexpr double separation_pace = 1;
// Bodies that overlap by more than this many radii do not limit each other, or none could leave a heap.
constexpr double heap_depth = 0.25;
// A body backs away from this many of those at most.
constexpr std::uint32_t most_in_heap = 12;

/// The direction in which to separate two bodies on the same point. Each gets the opposite of the other's.
Vec separation_direction(Slot from, Slot to) {
  base::Random random = base::Random::stream(std::min(from, to), std::max(from, to));
  return base::direction_at(random.between(-base::pi, base::pi)) * (from < to ? 1 : -1);
}

/// Leaves out all but a few of those that the body is deep inside, which set it no limit anyway.
void thin_out_heap(const Crowd& crowd, Worker& worker, Slot slot) {
  const float radius = crowd.bodies[slot].radius;
  const auto deep = std::partition(worker.ranked.begin(), worker.ranked.end(), [&](const auto& entry) {
    return entry.first - radius - crowd.views[entry.second].radius > -heap_depth * radius;
  });
  if (worker.ranked.end() - deep <= static_cast<std::ptrdiff_t>(most_in_heap)) return;
  // Each takes those that follow it, so that they do not all back away from the same few.
  const auto end = deep + most_in_heap;
  std::nth_element(deep, end, worker.ranked.end(),
                   [slot](const auto& a, const auto& b) { return a.second - slot < b.second - slot; });
  worker.ranked.erase(end, worker.ranked.end());
}

enum class Round : bool { First, Second };

/// Limits the move to half the gap to each neighbour, so that no two can come to overlap whatever the other does. In
/// the second round it may have all that a neighbour's final move leaves. Returns a move that would undo any overlap
/// that there already is.
Vec limit_by_bodies(Crowd& crowd, Worker& worker, Slot slot, double step_length, Round round = Round::First) {
  const Body& body = crowd.bodies[slot];
  Vec separation;
  const Vec position = crowd.views[slot].position;
  worker.ranked.clear();
  for_each_near(crowd, worker, slot, position, body.radius + 2 * step_length,
                [&](Slot other, Vec offset) { worker.ranked.emplace_back(length(offset), other); });
  if (worker.ranked.size() > most_in_heap) thin_out_heap(crowd, worker, slot);
  // The order of the limits affects the last bits of the move, so it must not depend on the grid.
  if (worker.ranked.size() > 1) std::sort(worker.ranked.begin(), worker.ranked.end());
  for (const auto& entry : worker.ranked) {
    const Slot other = entry.second;
    const Vec offset = Vec(crowd.views[other].position) - position;
    const double apart = length(offset);
    const double gap = apart - body.radius - crowd.views[other].radius;
    const Vec towards = apart > nav::lattice_step ? offset / apart : separation_direction(slot, other);
    // One that is in a traversal is only passing through, and will land clear.
    if (gap < -overlap_tolerance && !crowd.bodies[other].in_traversal) {
      separation += towards * gap;
      worker.woken.push_back(other);
    }
    if (gap <= -heap_depth * body.radius) continue;
    const double room = std::max(gap, 0.0);
    const bool is_final =
        round == Round::Second && crowd.decided[other] && !crowd.held[other] && !crowd.bodies[other].moved_by_host;
    const double vacated = is_final ? dot(crowd.bodies[other].next_velocity, towards) * crowd.step_seconds : -room / 2;
    worker.limits.push_back({towards, std::max(room + vacated, room / 2)});
  }
  return separation;
}

/// Whether the broad phase has shown that no body limits a move of this length.
bool is_clear_of_bodies(const Crowd& crowd, Slot slot, double step_length) {
  const NeighbourView& view = crowd.views[slot];
  if (crowd.crowded[slot] || 2 * step_length > most_contact_range) return false;
  const double beyond_margin = std::max(0.0, step_length - contact_margin / 2) * crowd.steps_per_second;
  return base::squared(beyond_margin) <= std::max(length_squared(view.velocity), length_squared(view.intent));
}

/// The end of a wall limits a long step that would only pass it by, as where two walls meet in a straight line. The
/// line that the wall lies on keeps the body off it just as well.
HalfPlane limit_past_end(base::Segment wall, Vec position, double radius, Vec wanted, HalfPlane by_end) {
  Vec towards = left_of(unit_or(wall.to - wall.from, {}));
  if (dot(wall.from - position, towards) < 0) towards = -towards;
  const double room = dot(wall.from - position, towards) - radius;
  return room >= std::max(0.0, dot(wanted, towards)) ? HalfPlane{towards, room} : by_end;
}

void limit_by_walls(Crowd& crowd, Worker& worker, Slot slot, Vec wanted, double step_length) {
  const Body& body = crowd.bodies[slot];
  if (std::max(std::abs(body.position.x), std::abs(body.position.y)) + step_length > limits::coordinate) {
    for (const Vec out : {Vec{1, 0}, Vec{0, 1}, Vec{-1, 0}, Vec{0, -1}}) {
      worker.limits.push_back({out, std::max(0.0, limits::coordinate - dot(body.position, out))});
    }
  }
  const double radius = wall_radius(crowd, body) - wall_give;
  for_each_wall_near(crowd, worker, slot, radius + step_length, [&](base::Segment wall) {
    const Vec offset = nearest_on(wall, body.position) - body.position;
    if (length_squared(offset) >= base::squared(radius + step_length)) return;
    const double apart = length(offset);
    if (apart == 0) return;
    const HalfPlane limit{offset / apart, std::max(apart - radius, 0.0)};
    const bool holds = dot(wanted, limit.towards) > limit.room;
    worker.limits.push_back(holds ? limit_past_end(wall, body.position, radius, wanted, limit) : limit);
  });
}

void limit_by_barriers(Crowd& crowd, Worker& worker, Slot slot, double step_length) {
  const Body& body = crowd.bodies[slot];
  const double radius = solid_radius(body) - wall_give;
  for (const std::uint32_t index :
       crowd.barriers.near(box_round(body.position, radius + step_length), worker.barriers)) {
    const Vec offset = nearest_on(crowd.barriers[index].line, body.position) - body.position;
    const double apart = length(offset);
    if (crowd.barriers[index].shut && crowd.barriers[index].is_at(body.height) && apart > 0)
      worker.limits.push_back({offset / apart, std::max(apart - radius, 0.0)});
  }
}

/// It goes over an edge only on purpose, since there is no way back.
void limit_by_one_ways(const Crowd& crowd, Worker& worker, Slot slot, double step_length) {
  constexpr double margin = 0.01;  // metres
  const Body& body = crowd.bodies[slot];
  const base::Box box = box_round(body.position, step_length + margin);
  crowd.barriers.one_ways->for_each_near(box, worker.barriers, [&](const nav::OneWay& edge) {
    const bool has_crossed = edge.beyond(body.position) > 0;
    const bool is_led = body.drive == Drive::Steer || body.drive == Drive::Line;
    if (!has_crossed && dot(is_led ? body.look : crowd.views[slot].heading, edge.across) > 0) return;
    const Vec offset = nearest_on(edge.line, body.position) - body.position;
    const double apart = length(offset);
    if (apart >= step_length + margin) return;
    const Vec towards = apart > nav::lattice_step ? offset / apart : edge.across * (has_crossed ? -1 : 1);
    worker.limits.push_back({towards, std::max(apart - margin, 0.0)});
  });
}

/// The move nearest to the wanted one that the ground allows, and the limits that the worker has already.
Vec allowed_on_ground(Crowd& crowd, Worker& worker, Slot slot, Vec wanted, double step_length) {
  const Body& body = crowd.bodies[slot];
  const AvoidanceState& avoidance = crowd.avoidance_states[slot];
  if (step_length == 0) return {};
  if (!crowd.barriers.empty()) limit_by_barriers(crowd, worker, slot, step_length);
  if (!crowd.barriers.one_ways->empty()) limit_by_one_ways(crowd, worker, slot, step_length);
  if (crowd.tiles.count > 0) limit_by_tile_steps(crowd, worker, slot, step_length);
  if (!crowd.teleports.empty()) limit_by_teleports(crowd, worker, slot, step_length);
  if (body.uses_terrain && has_bans(crowd, slot)) limit_by_bans(crowd, worker, slot, step_length);
  if (body.drive == Drive::Line && !avoidance.strayed && !avoidance.dodging)
    return longest_allowed(wanted, worker.limits);
  limit_by_walls(crowd, worker, slot, wanted, step_length);
  return nearest_allowed(wanted, worker.limits);
}

}  // namespace

bool is_held_by_bodies(Crowd& crowd, Worker& worker, Slot slot, Vec wanted) {
  worker.limits.clear();
  if (!crowd.collides(slot)) return false;
  const Vec separation = limit_by_bodies(crowd, worker, slot, length(wanted));
  return !is_zero(separation) || std::any_of(worker.limits.begin(), worker.limits.end(), [&](const HalfPlane& limit) {
    return dot(wanted, limit.towards) > limit.room;
  });
}

Vec allowed_move(Crowd& crowd, Worker& worker, Slot slot, Vec wanted) {
  const Body& body = crowd.bodies[slot];
  AvoidanceState& avoidance = crowd.avoidance_states[slot];
  // A body that has nearly stopped may be stuck behind a wall, so its route gets checked.
  if (body.drive == Drive::Route && length_squared(body.next_velocity) < base::squared(creeping_speed))
    avoidance.strayed = true;
  double step_length = length(wanted);
  worker.limits.clear();
  if (crowd.collides(slot) && !is_clear_of_bodies(crowd, slot, step_length)) {
    const Vec separation = limit_by_bodies(crowd, worker, slot, step_length);
    if (!is_zero(separation) && !crowd.views[slot].unyielding) {
      step_length = std::max(step_length, separation_pace * crowd.params[slot].walk_speed * crowd.step_seconds);
      wanted = no_longer_than(wanted + separation, step_length);
      worker.limits.clear();
      limit_by_bodies(crowd, worker, slot, step_length);
      if (body.drive == Drive::Stand && looks_for_heaps(crowd)) worker.overlapping.push_back(slot);
      avoidance.calm_seconds = 0;
      avoidance.strayed = true;
      change_course(crowd, slot);
    }
  }
  return allowed_on_ground(crowd, worker, slot, wanted, step_length);
}

void close_up(Crowd& crowd) {
  Worker& first = crowd.workers.front();
  base::Vector<HeldMove>& moves = first.held_moves;
  for (Worker& worker : std::span(crowd.workers).subspan(1)) {
    moves.insert(moves.end(), worker.held_moves.begin(), worker.held_moves.end());
    worker.held_moves.clear();
  }
  // A rank counts down as it is handed on, so those who make room move before those whom they make it for.
  std::ranges::sort(moves, {}, [&](const HeldMove& move) {
    const NeighbourView& view = crowd.views[move.slot];
    return std::tuple(view.rank & inheritance_mask, view.queue_distance, move.slot);
  });
  for (const HeldMove& move : moves) crowd.held.set(move.slot);
  for (const HeldMove& move : moves) {
    const double step_length = length(move.wanted);
    first.limits.clear();
    if (is_zero(limit_by_bodies(crowd, first, move.slot, step_length, Round::Second)) && !first.limits.empty()) {
      const Vec by = allowed_on_ground(crowd, first, move.slot, move.wanted, step_length);
      change_course(crowd, move.slot).body.next_velocity = by * crowd.steps_per_second;
    }
    crowd.held.set(move.slot, false);
  }
  moves.clear();
}

}  // namespace npc::crowd
