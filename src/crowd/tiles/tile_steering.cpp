// The player's steps.
#include "crowd/tiles/tile_steps.hpp"
#include "crowd/tiles/traffic.hpp"

namespace npc::crowd {
namespace {

// Seconds for which the player has to keep pushing before somebody steps aside. A short bump leaves them there to be
// talked to.
constexpr float pushes_after = 1;

/// Whether a key has gone down. One that has only come up, from two to one, is no press.
bool adds_a_key(Direction before, Direction after) {
  const Tile was = nav::tile_offsets[before];
  const Tile is = nav::tile_offsets[after];
  return (is.x != 0 && is.x != was.x) || (is.y != 0 && is.y != was.y);
}

/// Of two keys that are held, a body with no diagonals takes the later.
Direction first_choice(const Body& body, const TileSteering& before, Direction held) {
  if (body.movement == Movement::Grid8 || held == no_direction || !nav::is_diagonal(held)) return held;
  if (std::abs(body.look.x) != std::abs(body.look.y)) return nav::nearest_direction(body.look, false);
  if (held == before.held) return before.first;
  const Tile was = nav::tile_offsets[before.held];
  const Tile is = nav::tile_offsets[held];
  return nav::direction_between({}, is.x != was.x ? Tile{is.x, 0} : Tile{0, is.y});
}

/// With two keys held it slides along what stops it. Returns whether it does.
bool slide(Crowd& crowd, Slot slot, float pace) {
  const TileWalker& walker = crowd.tiles.walkers[slot];
  const Direction held = walker.steering.held;
  if (held == no_direction || !nav::is_diagonal(held)) return false;
  return std::ranges::any_of(std::array{nav::turned(held, -1), nav::turned(held, 1)}, [&](Direction side) {
    return check_step(crowd, slot, walker.tile, side).result == StepCheck::Result::Open &&
           !try_step(crowd, slot, side, pace);
  });
}

void bump(Crowd& crowd, Slot slot, Direction direction, Slot body, std::uint32_t door) {
  TileWalker& walker = crowd.tiles.walkers[slot];
  walker.steering.pressed = no_direction;
  if (!std::exchange(walker.steering.has_bumped, true))
    crowd.tiles.reports.push_back({slot, TileReport::What::Bumped, neighbour(walker.tile, direction), body, door});
}

/// Returns whether it has set off.
bool step_or_bump(Crowd& crowd, Slot slot, Direction direction, float pace) {
  AvoidanceState& avoidance = crowd.avoidance_states[slot];
  const StepCheck check = check_step(crowd, slot, crowd.tiles.walkers[slot].tile, direction);
  if (check.result == StepCheck::Result::DoorOpens) return false;
  Slot holder = none;
  if (check.result == StepCheck::Result::Open) {
    const std::optional<Obstruction> obstruction = try_step(crowd, slot, direction, pace);
    if (!obstruction) avoidance.no_progress_seconds = 0;
    if (!obstruction) return true;
    holder = obstruction->holder;
    if (holder == none) return false;
    // Its own followers make way at once.
    if (crowd.trips[holder].target.leader == slot || crowd.files.is_behind(holder, slot))
      return push_past(crowd, slot, direction, holder, pace) == Push::Done;
  }
  if (slide(crowd, slot, pace)) return true;
  if (holder != none && avoidance.no_progress_seconds >= pushes_after &&
      push_past(crowd, slot, direction, holder, pace) == Push::Done)
    return true;
  if (holder != none) avoidance.no_progress_seconds += static_cast<float>(crowd.step_seconds);
  bump(crowd, slot, direction, holder, check.door);
  return false;
}

}  // namespace

void note_steering(Crowd& crowd, Slot slot, float turn_seconds) {
  const Body& body = crowd.bodies[slot];
  TileSteering& steering = crowd.tiles.walkers[slot].steering;
  const Direction held = body.pace > 0 ? nav::nearest_direction(body.look, true) : no_direction;
  steering.first = first_choice(body, steering, held);
  if (adds_a_key(std::exchange(steering.held, held), held)) {
    steering.pressed = steering.first;
    steering.has_bumped = false;
  }
  if (held != no_direction) steering.pressed_pace = body.pace;
  steering.turn_seconds = turn_seconds;
}

void take_steered_step(Crowd& crowd, Slot slot) {
  Body& body = change_course(crowd, slot).body;
  TileSteering& steering = crowd.tiles.walkers[slot].steering;
  const Direction direction = next_direction(crowd, slot);
  if (direction == no_direction) return crowd.awake.set(slot, false);
  const PackedVec facing = nav::unit_vector(direction);
  if (steering.turn_seconds > 0 && is_zero(body.velocity) && Vec(body.facing) != Vec(facing)) {
    steering.turns_until = crowd.now + crowd.steps_in(steering.turn_seconds);
    steering.pressed = no_direction;
  }
  body.facing = facing;
  if (crowd.now < steering.turns_until && steering.pressed == no_direction) return;
  if (!step_or_bump(crowd, slot, direction, steering.pressed_pace)) return;
  steering.pressed = no_direction;
  steering.has_bumped = false;
}

}  // namespace npc::crowd
