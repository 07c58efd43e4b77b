// Between bodies on the grid and those off it. One on the grid sets off only if its whole step is clear, and cannot
// stop half way. So the others keep clear of all that is left of that step, and not only of the body.
#include "crowd/tiles/free_neighbours.hpp"

#include "crowd/tiles/traffic.hpp"

namespace npc::crowd {
namespace {

// Metres from a step within which a body off the grid stops coasting: as far as a runner coasts.
constexpr double warning_distance = 3;
// Seconds for which one is held up before a body on the grid makes way: one that stands, and one that has a way to go.
constexpr float asks_idle_after = 0.2F;
constexpr float asks_walkers_after = 1;
// Metres from its edge within which it asks.
constexpr double asking_gap = 0.6;

template <class Visit>
void for_each_step_near(const Crowd& crowd, Slot slot, double metres, Visit visit) {
  if (crowd.tiles.count == 0 || !crowd.collides(slot)) return;
  const Body& body = crowd.bodies[slot];
  const nav::TileShape single{crowd.tiles.size};
  const base::Box box = box_round(body.position, body.radius + metres + single.tile_size);
  for_each_holder(crowd, single.tile_at(box.low), single.tile_at(box.high), [&](Slot other) {
    if (!crowd.tiles.walkers[other].is_stepping() || !crowd.collides(other) || !crowd.collide(slot, other)) return;
    const Vec offset =
        nearest_on({crowd.bodies[other].position, middle_held_by(crowd, other)}, body.position) - body.position;
    const double gap = length(offset) - body.radius - crowd.bodies[other].radius;
    if (gap < metres && !is_zero(offset)) visit(HalfPlane{offset / length(offset), std::max(gap, 0.0)});
  });
}

}  // namespace

bool is_near_tile_step(const Crowd& crowd, Slot slot, double metres) {
  bool is_near = false;
  for_each_step_near(crowd, slot, metres, [&](const HalfPlane& /*limit*/) { is_near = true; });
  return is_near;
}

void limit_by_tile_steps(const Crowd& crowd, Worker& worker, Slot slot, double step_length) {
  const auto known = static_cast<std::ptrdiff_t>(worker.limits.size());
  for_each_step_near(crowd, slot, step_length, [&](const HalfPlane& limit) { worker.limits.push_back(limit); });
  // The order of the limits affects the last bits of the move, so it must not depend on the index.
  std::sort(worker.limits.begin() + known, worker.limits.end(), [](const HalfPlane& a, const HalfPlane& b) {
    return std::tie(a.room, a.towards.x, a.towards.y) < std::tie(b.room, b.towards.x, b.towards.y);
  });
}

void warn_free_bodies(Crowd& crowd, Slot slot) {
  for_each_near(crowd, slot, middle_held_by(crowd, slot), crowd.bodies[slot].radius + warning_distance,
                [&](Slot other, Vec /*offset*/) {
                  if (!crowd.bodies[other].is_on_grid()) crowd.near_wall.set(other);
                });
}

void press_free_body(Crowd& crowd, Slot slot, Direction direction, Slot other) {
  NeighbourView& view = crowd.views[slot];
  view.heading = nav::unit_vector(direction);
  view.intent = Vec(view.heading) * std::max(crowd.bodies[slot].pace, crowd.params[slot].walk_speed);
  view.remaining = static_cast<float>(2 * crowd.tiles.size);
  crowd.awake.set(other);
  crowd.avoidance_states[other].calm_seconds = 0;
  crowd.skippable_scans[other] = 0;
}

void hear_free_bodies(Crowd& crowd) {
  base::Vector<Slot> asked;
  crowd.movers.for_each([&](Slot slot) {
    const Body& body = crowd.bodies[slot];
    const AvoidanceState& avoidance = crowd.avoidance_states[slot];
    const float stalled = std::max(avoidance.stalled_seconds, avoidance.no_progress_seconds);
    const bool is_steered_into_something = body.drive == Drive::Steer && 2 * length(body.velocity) < body.pace;
    if (body.drive == Drive::Line || is_in_knot_plan(crowd, slot) || is_stuck_in_knot(avoidance) ||
        !crowd.collides(slot) || (stalled < asks_idle_after && !is_steered_into_something))
      return;
    asked.clear();
    for_each_near(crowd, slot, body.position, body.radius + asking_gap, [&](Slot other, Vec offset) {
      if (!crowd.bodies[other].is_on_grid() || dot(offset, crowd.views[slot].heading) <= 0) return;
      const TileWalker& theirs = crowd.tiles.walkers[other];
      const bool may_ask =
          crowd.bodies[other].drive == Drive::Stand || is_steered_into_something || stalled >= asks_walkers_after;
      if (may_ask && can_be_moved(crowd, other) && !is_in_knot_plan(crowd, other) && !theirs.is_stepping() &&
          theirs.escape.empty() && !crowd.bodies[other].in_traversal && other != crowd.trips[slot].target.leader)
        asked.push_back(other);
    });
    std::sort(asked.begin(), asked.end());
    for (const Slot other : asked) make_way_for(crowd, other, slot);
  });
}

}  // namespace npc::crowd
