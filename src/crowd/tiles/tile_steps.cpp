#include "crowd/tiles/tile_steps.hpp"

#include "crowd/knots/following.hpp"
#include "crowd/locomotion/facing.hpp"
#include "crowd/locomotion/ground.hpp"
#include "crowd/planning/progress.hpp"
#include "crowd/tiles/traffic.hpp"
#include "crowd/unguarded.hpp"

namespace npc::crowd {
namespace {

constexpr double most_steps_for_tile = 1e9;
// A step goes on at the pace at which it began, unless the body's pace rises to this many times that.
constexpr double hastens_from = 1.5;

/// How many of the world's steps one to the next tile would take, before rounding.
double steps_for(const Crowd& crowd, Direction direction, double speed) {
  const double metres = nav::length_of_step(direction) * crowd.tiles.size;
  return speed > 0 ? std::clamp(metres * crowd.steps_per_second / speed, 1.0, most_steps_for_tile)
                   : most_steps_for_tile;
}

void time_step(Crowd& crowd, Slot slot, std::uint32_t steps) {
  TileWalker& walker = crowd.tiles.walkers[slot];
  walker.steps = steps;
  walker.velocity =
      vector_of(nav::tile_offsets[walker.direction]) * (crowd.tiles.size * crowd.steps_per_second / steps);
}

void hasten_step(Crowd& crowd, Slot slot) {
  TileWalker& walker = crowd.tiles.walkers[slot];
  const Body& body = crowd.bodies[slot];
  const float pace = body.drive == Drive::Stand ? crowd.params[slot].walk_speed : body.pace;
  const double steps = std::ceil(steps_for(crowd, walker.direction, pace * body.speed_factor));
  if (steps * hastens_from > walker.steps) return crowd.coasting.set(slot);
  bool follows = false;
  for_each_holder(crowd, walker.tile - Tile{1, 1}, walker.tile + Tile{body.footprint, body.footprint}, [&](Slot other) {
    follows = follows || (other != slot && overlap(walker.tile, body.footprint, crowd.tiles.walkers[other].tile_left(),
                                                   crowd.bodies[other].footprint));
  });
  if (follows) return;
  walker.steps_left = static_cast<std::uint32_t>(std::ceil(steps * walker.steps_left / walker.steps));
  time_step(crowd, slot, static_cast<std::uint32_t>(steps));
  crowd.decided.set(slot);
}

void advance_step(const Crowd& crowd, Body& body, TileWalker& walker, std::uint32_t steps) {
  walker.steps_left -= steps;
  const double behind = static_cast<double>(walker.steps_left) / walker.steps;
  const Vec corner = vector_of(walker.tile) - vector_of(nav::tile_offsets[walker.direction]) * behind;
  body.position = (corner + Vec{body.footprint / 2.0, body.footprint / 2.0}) * crowd.tiles.size;
}

/// One that shares its tile, as after a change of layers, walks to the nearest that is free.
bool leave_shared_tile(Crowd& crowd, Slot slot) {
  const Slot other = holder_at(crowd, slot, crowd.tiles.walkers[slot].tile);
  if (other == none) return false;
  if (!can_be_moved(crowd, slot) && can_be_moved(crowd, other)) {
    crowd.awake.set(other);
    return false;
  }
  const Placement here{place_of(crowd, slot), crowd.bodies[slot].height};
  if (crowd.params[slot].walk_speed == 0 || !find_free_tile(crowd, slot, here)) return false;
  set_escape(crowd, slot, crowd.tiles.flood.latest(), none);
  return true;
}

void stand_on_middle(Crowd& crowd, Slot slot) {
  Body& body = unguarded(crowd.bodies)[slot];
  AvoidanceState& avoidance = crowd.avoidance_states[slot];
  if (leave_shared_tile(crowd, slot)) return;
  if (avoidance.yielding->has_post) {
    const bool is_calm = !is_still_making_way(crowd, slot, avoidance.yielding->post, infinity);
    avoidance.calm_seconds = is_calm ? avoidance.calm_seconds + static_cast<float>(crowd.step_seconds) : 0;
    review_progress(crowd, slot, false);
  }
  if (!is_zero(body.look)) turn_towards(body, body.look);
  if (Vec(body.facing) == Vec(body.look)) body.look = {};
  if (body.drive == Drive::Stand && is_zero(body.look) && !avoidance.yielding->has_post) crowd.awake.set(slot, false);
}

void follow_line(Crowd& crowd, Slot slot) {
  const Direction direction = next_direction(crowd, slot);
  if (crowd.bodies[slot].pace == 0) return;
  const StepCheck::Result ground = check_step(crowd, slot, crowd.tiles.walkers[slot].tile, direction).result;
  if (ground == StepCheck::Result::DoorOpens && crowd.trips[slot].options.opens_doors) return;
  if (ground == StepCheck::Result::Open) {
    const std::optional<Obstruction> obstruction = try_step(crowd, slot, direction, crowd.bodies[slot].pace);
    if (!obstruction || obstruction->holder == none) return;
  }
  end_trip(crowd, slot, WalkState::Stopped);
}

void choose_step(Crowd& crowd, Slot slot) {
  // Another may have pushed it meanwhile.
  if (crowd.tiles.walkers[slot].is_stepping()) return;
  Body& body = change_course(crowd, slot).body;
  NeighbourView& view = crowd.views[slot];
  view.intent = view.heading = {};
  if (arrive_on_tile(crowd, slot)) {
    // What it does next is not known until its order has heard of this.
  } else if (is_in_knot_plan(crowd, slot)) {
    follow_knot_plan_on_tiles(crowd, slot);
  } else if (!crowd.tiles.walkers[slot].escape.empty() || body.drive == Drive::Route || body.drive == Drive::Return) {
    walk_in_traffic(crowd, slot);
  } else if (body.drive == Drive::Steer) {
    if (next_direction(crowd, slot) != no_direction || !leave_shared_tile(crowd, slot)) take_steered_step(crowd, slot);
  } else if (body.drive == Drive::Line) {
    follow_line(crowd, slot);
  } else {
    stand_on_middle(crowd, slot);
  }
  body.velocity = body.next_velocity = view.velocity = {};
  crowd.decided.set(slot);
}

void end_step(Crowd& crowd, Slot slot) {
  if (!crowd.coarse[slot])
    crowd.tiles.reports.push_back({slot, TileReport::What::Stepped, crowd.tiles.walkers[slot].tile});
  pass_tile(crowd, slot);
  arrive_on_tile(crowd, slot);
  crowd.decided.set(slot);
}

/// Visits those on the grid who are awake, and neither suspended nor in a traversal.
template <class Visit>
void for_each_awake_walker(Crowd& crowd, Visit visit) {
  for (std::uint32_t word = 0; word < crowd.awake.words(); ++word) {
    const base::Bits::Word awake = crowd.awake.word(word) & crowd.tiles.bodies.word(word) & ~crowd.suspended.word(word);
    for (const Slot slot : SetBits(awake, word * base::Bits::per_word)) {
      if (!crowd.links.traversals.empty() && crowd.bodies[slot].in_traversal) continue;
      visit(slot);
    }
  }
}

}  // namespace

void begin_step(Crowd& crowd, Slot slot, Direction direction, float pace, std::uint32_t least_steps) {
  TileWalker& walker = crowd.tiles.walkers[slot];
  Body& body = unguarded(crowd.bodies)[slot];
  hold_tile(crowd, slot, neighbour(walker.tile, direction));
  const Vec middle = middle_held_by(crowd, slot);
  if (LocalBoundary& boundary = crowd.boundaries[slot]; boundary.triangle != none) {
    boundary.anchor = middle;
    boundary.triangle = nav::locate_from(*crowd.mesh, boundary.triangle, middle);
    if (body.uses_terrain) update_speed_factor_at(crowd, slot, boundary.triangle);
  }
  // What rounding gains on one step it loses on the next, so over many the pace is exact.
  const double exact = steps_for(crowd, direction, pace * body.speed_factor) + walker.carry;
  const double rounded = std::max(1.0, std::floor(exact + 0.5));
  walker.carry = static_cast<float>(exact - rounded);
  walker.direction = direction;
  walker.steps_left = std::max(static_cast<std::uint32_t>(rounded), least_steps);
  time_step(crowd, slot, walker.steps_left);
  body.facing = crowd.views[slot].heading = nav::unit_vector(direction);
  if (body.drive == Drive::Route || body.drive == Drive::Return) body.look = {};
  crowd.avoidance_states[slot].stalled_seconds = 0;
  crowd.awake.set(slot);
  crowd.coasting.set(slot);
  crowd.decided.set(slot);
  if (crowd.population > crowd.tiles.count && crowd.collides(slot)) warn_free_bodies(crowd, slot);
}

std::optional<Obstruction> try_step(Crowd& crowd, Slot slot, Direction direction, float pace, double stretch) {
  const Obstruction obstruction = obstruction_of(crowd, slot, direction);
  if (obstruction.holder != none || obstruction.least_steps == UINT32_MAX ||
      obstruction.least_steps > stretch * steps_for(crowd, direction, pace * crowd.bodies[slot].speed_factor) + 2)
    return obstruction;
  begin_step(crowd, slot, direction, pace, obstruction.least_steps);
  return std::nullopt;
}

void move_tile_walkers(Crowd& crowd) {
  if (crowd.tiles.count == 0) return;
  if (crowd.population > crowd.tiles.count && crowd.avoidance && crowd.now % crowd.scan_period == 0)
    hear_free_bodies(crowd);
  auto& deciders = crowd.tiles.deciders;
  deciders.clear();
  for_each_awake_walker(crowd, [&](Slot slot) {
    if (crowd.tiles.walkers[slot].is_stepping()) return;
    if (!is_zero(crowd.bodies[slot].velocity) || !goes_on_waiting(crowd, slot))
      deciders.emplace_back(rank_on_tiles(crowd, slot), slot);
  });
  std::sort(deciders.begin(), deciders.end(), std::greater());
  for (const auto& entry : deciders) {
    crowd.movers.set(entry.second);
    choose_step(crowd, entry.second);
  }

  double fastest = 0;
  for_each_awake_walker(crowd, [&](Slot slot) {
    TileWalker& walker = crowd.tiles.walkers[slot];
    if (!walker.is_stepping()) return;
    if (!crowd.coasting[slot]) hasten_step(crowd, slot);
    Body& body = unguarded(crowd.bodies)[slot];
    advance_step(crowd, body, walker, 1);
    NeighbourView& view = crowd.views[slot];
    view.position = body.position;
    body.velocity = body.next_velocity = view.velocity = view.intent = walker.velocity;
    fastest = std::max(fastest, length_squared(walker.velocity));
    crowd.movers.set(slot);
    crowd.moved.set(slot);
    if (!walker.is_stepping()) end_step(crowd, slot);
  });
  crowd.grid.note_step(std::sqrt(fastest) * crowd.step_seconds);
  crowd.index.note_step(std::sqrt(fastest) * crowd.step_seconds);
}

double stride_on_tiles(Crowd& crowd, Slot slot, double seconds, double most) {
  Body& body = unguarded(crowd.bodies)[slot];
  TileWalker& walker = crowd.tiles.walkers[slot];
  auto steps = static_cast<std::uint32_t>(crowd.steps_in(seconds));
  while (steps > 0) {
    if (!walker.is_stepping()) {
      const Direction direction = next_direction(crowd, slot);
      if (direction == no_direction ||
          check_step(crowd, slot, walker.tile, direction).result != StepCheck::Result::Open)
        break;
      begin_step(crowd, slot, direction, body.pace);
    }
    const double per_step = length(walker.velocity) * crowd.step_seconds;
    const std::uint32_t most_taken = std::min(steps, walker.steps_left);
    const auto taken = static_cast<std::uint32_t>(std::clamp<double>(most / per_step + 0.5, 0, most_taken));
    if (taken == 0) break;
    const Vec from = body.position;
    advance_step(crowd, body, walker, taken);
    crowd.strides.push_back({slot, {from, body.position}, body.height});
    steps -= taken;
    most -= taken * per_step;
    if (!walker.is_stepping()) pass_tile(crowd, slot);
  }
  crowd.awake.set(slot, !crowd.striding[slot]);
  body.next_velocity = walker.velocity;
  crowd.poses[slot].facing = body.facing;
  publish_position(crowd, slot);
  return steps * crowd.step_seconds;
}

}  // namespace npc::crowd
