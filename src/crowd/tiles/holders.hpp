// Who holds which tile, and who is in the way of a step.
#pragma once

#include "crowd/tiles/tile_ground.hpp"

namespace npc::crowd {

/// Call when a body has come or gone, or its movement or footprint has changed. It takes the tile that it is on.
void enrol_on_tiles(Crowd& crowd, Slot slot);
void hold_tile(Crowd& crowd, Slot slot, Tile tile);
/// Has it stand on a tile, with no step under way. Its position is the caller's to set.
void stand_on_tile(Crowd& crowd, Slot slot, Tile tile);

/// The same for the tile nearest to a point, or for the body's own position, the one that it holds. Returns the middle.
nav::Place put_on_tile(Crowd& crowd, Slot slot, Vec point);

/// Whether two squares of tiles have any in common.
constexpr bool overlap(Tile a, std::int32_t a_side, Tile b, std::int32_t b_side) {
  return a.x < b.x + b_side && b.x < a.x + a_side && a.y < b.y + b_side && b.y < a.y + a_side;
}
inline bool holds_any_of(const Crowd& crowd, Slot slot, Tile tile, std::int32_t side) {
  return overlap(crowd.tiles.walkers[slot].tile, crowd.bodies[slot].footprint, tile, side);
}

const TileHolders& tile_holders(const Crowd& crowd);
inline std::uint32_t holders_cell(const TileHolders& holders, Tile tile) {
  const std::uint32_t mask = holders.side - 1;
  return (static_cast<std::uint32_t>(tile.y) & mask) * holders.side + (static_cast<std::uint32_t>(tile.x) & mask);
}

/// Visits those who hold any of the tiles from one corner to the other, in no fixed order. After `tile_holders`, any
/// number of threads may call it.
template <class Visit>
void for_each_holder(const Crowd& crowd, Tile low, Tile high, Visit visit) {
  const TileHolders& holders = tile_holders(crowd);
  const std::int32_t more = holders.largest_footprint - 1;
  const auto holds_some = [&](Slot slot) {
    const Tile own = crowd.tiles.walkers[slot].tile;
    const std::int32_t side = more > 0 ? crowd.bodies[slot].footprint : 1;
    return own.x <= high.x && own.y <= high.y && own.x + side > low.x && own.y + side > low.y;
  };
  // An area that is wider than the whole hash has to visit each cell only once.
  const Tile first = low - Tile{more, more};
  const auto last = static_cast<std::int32_t>(holders.side) - 1;
  nav::for_each_tile(first, {std::min(high.x, first.x + last), std::min(high.y, first.y + last)}, [&](Tile tile) {
    for (Slot slot = holders.first[holders_cell(holders, tile)]; slot != none; slot = holders.next[slot]) {
      if (holds_some(slot)) visit(slot);
    }
  });
}

/// The first of those who would share a tile with the body if it stood there, or `none`.
Slot holder_at(const Crowd& crowd, Slot slot, Tile tile);
/// The nearest of the bodies off the grid that it would run into along a line, or `none`.
Slot free_body_on(Crowd& crowd, Slot slot, base::Segment line);
/// Whether either kind of body would keep it from standing there.
bool is_tile_taken(Crowd& crowd, Slot slot, Tile tile);

struct Obstruction {
  Slot holder = none;  ///< Who has to move first.
  Slot leaver = none;  ///< Who is leaving the tile, so that the step has to take at least so many of the world's.
  std::uint32_t least_steps = 0;
};

Obstruction obstruction_of(Crowd& crowd, Slot slot, Direction direction);

/// As `find_free_place`.
std::optional<Placement> find_free_tile(Crowd& crowd, Slot slot, const Placement& wanted);

}  // namespace npc::crowd
