// Turns at passages that are one body wide. A body keeps off the mouth while others come the other way, so that they
// can get out. Once it has waited a while, no more of them go in.
//
//     . . . # # # . . .
//     . A m p p p m B .      m: the mouths, p: the passage, A and B: where they wait
//     . . . # # # . . .
#include "crowd/tiles/traffic.hpp"

namespace npc::crowd {
namespace {

// Tiles of a passage that a body looks along.
constexpr int longest_passage_seen = 64;
// Seconds for which the others may go on going in.
constexpr float longest_turn = 4;

/// Whether the other, who holds a tile of the body's route, goes on to the tile before that.
bool comes_back_along(const Crowd& crowd, Slot other, Direction forwards) {
  const Direction onward = next_direction(crowd, other);
  return onward != no_direction && crowd.bodies[other].pace > 0 && !crowd.avoidance_states[other].walled_in &&
         dot(nav::unit_vector(onward), nav::unit_vector(forwards)) < -0.9;
}

/// Whether one beside the far mouth has waited for longer than a turn, and longer than the body.
bool is_turn_over(const Crowd& crowd, Slot slot, Tile far_mouth, Tile last) {
  const std::int32_t side = crowd.bodies[slot].footprint;
  const std::pair own{crowd.tiles.walkers[slot].turn_wait, slot};
  bool is_over = false;
  for_each_holder(crowd, far_mouth - Tile{1, 1}, far_mouth + Tile{side, side}, [&](Slot other) {
    const float waited = crowd.tiles.walkers[other].turn_wait;
    if (waited <= longest_turn || std::pair(waited, other) <= own || !is_queueing(crowd, other) ||
        !crowd.collides(other) || !crowd.share_a_layer(slot, other))
      return;
    TilesAhead theirs(crowd, other);
    for (int step = 0; step < 2 && theirs.next() != no_direction; ++step) is_over = is_over || theirs.tile() == last;
  });
  return is_over;
}

}  // namespace

bool waits_for_passage(Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  TileWalker& walker = crowd.tiles.walkers[slot];
  const auto is_narrow = [&](Tile tile) { return cell_at(crowd, body, tile).is_narrow(); };
  const auto goes_on = [&] {
    walker.turn_wait = 0;
    return false;
  };
  if (crowd.mesh == nullptr || crowd.avoidance_states[slot].yielding->promotion != 0 || is_narrow(walker.tile) ||
      crowd.files.ahead_of(slot) != none)
    return goes_on();
  TilesAhead ahead(crowd, slot);
  Direction direction = ahead.next();
  if (!is_narrow(ahead.tile())) direction = ahead.next();
  if (direction == no_direction || !is_narrow(ahead.tile())) return goes_on();

  for (int seen = 0; seen < longest_passage_seen && direction != no_direction; ++seen) {
    const Tile tile = ahead.tile();
    const bool is_mouth = !is_narrow(tile);
    const Slot other = holder_at(crowd, slot, tile);
    if (other != none && comes_back_along(crowd, other, direction) && !(is_mouth && is_queueing(crowd, other))) {
      walker.turn_wait += static_cast<float>(crowd.step_seconds);
      return true;
    }
    if (is_mouth) return is_turn_over(crowd, slot, tile, neighbour(tile, nav::opposite(direction))) || goes_on();
    direction = ahead.next();
  }
  return goes_on();
}

}  // namespace npc::crowd
