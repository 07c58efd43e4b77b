// The plain data of bodies that move from tile to tile.
//
// A body holds the tile that it stands on, and from the moment that it sets off, the one that it steps to. Another may
// follow it onto the tile that it leaves, if it will not catch up. A step takes a whole number of the world's steps, so
// the body comes to each middle exactly, and whatever the game then says takes hold there.
#pragma once

#include "base/bits.hpp"
#include "base/not_copied.hpp"
#include "crowd/body.hpp"
#include "crowd/tiles/flood.hpp"
#include "nav/tiles/tile_graph.hpp"

namespace npc::crowd {

using nav::Direction;
using nav::no_direction;
using nav::Tile;

/// What the player has asked for.
struct TileSteering {
  Direction held = no_direction;     ///< One of eight, whatever the body can walk.
  Direction first = no_direction;    ///< The step to try first for that.
  Direction pressed = no_direction;  ///< A press that has yet to get its step, held or not.
  bool has_bumped = false;           ///< Since that press or its latest step.
  float pressed_pace = 0;
  float turn_seconds = 0;  ///< As in `PlayerControlled`.
  Step turns_until = 0;
};

struct TileWalker {
  Tile tile;
  PackedVec velocity;       ///< Of its latest step, as are the next two.
  std::uint32_t steps = 1;  ///< Of the world's, which it takes.
  Direction direction = no_direction;
  std::uint8_t free_steps = 0;  ///< Taken since it last pushed anybody or was pushed, up to a few.
  std::uint8_t shoves = 0;      ///< How often it has been pushed. It wraps round.
  std::uint32_t steps_left = 0;
  float carry = 0;  ///< The part of one of the world's steps by which rounding has put it ahead.

  float turn_wait = 0;  ///< Seconds for which it has seen others come the other way through a passage.
  Step next_try = 0;    ///< When it next searches for a way past whoever holds it up.
  Slot made_way_for = none;
  Step made_way_at = 0;
  base::ShortList<Tile> escape;  ///< Tiles to walk before anything else, to get out of the way. The next comes last.
  TileSteering steering;

  [[nodiscard]] bool is_stepping() const { return steps_left > 0; }
  [[nodiscard]] Tile tile_left() const { return is_stepping() ? tile - nav::tile_offsets[direction] : tile; }
};

struct TileReport {
  enum class What : std::uint8_t { Stepped, Bumped };

  Slot slot = 0;
  What what = What::Stepped;
  Tile tile;
  Slot body = none;              ///< That it has bumped into,
  std::uint32_t barrier = none;  ///< or the door.
};

/// A spatial hash of the walkers by their tiles, with a linked list in each cell.
struct TileHolders {
  bool is_stale = true;
  std::uint32_t side = 1;  ///< Cells; a power of two.
  std::int32_t largest_footprint = 1;
  base::Vector<Slot> first;  ///< For each cell.
  base::Vector<Slot> next;   ///< For each slot.
};

struct Tiles {
  double size = 0;    ///< Metres, or 0 if the map has none.
  base::Bits bodies;  ///< Those on the grid,
  std::uint32_t count = 0;
  base::Vector<TileWalker> walkers;  ///< and their state. This ends after the last of them.
  base::Vector<TileReport> reports;  ///< Appended to by a step, for the layer above to take at once.

  // Working memory.
  mutable base::NotCopied<nav::TileGraph> graph;
  mutable base::NotCopied<TileHolders> holders;
  base::NotCopied<TileFlood> flood;
  base::NotCopied<base::Vector<Tile>> path;
  base::NotCopied<base::Vector<Tile>> ahead;
  base::NotCopied<base::Vector<base::Segment>> way;
  base::NotCopied<base::Vector<nav::Bend>> bends;
  base::NotCopied<base::Vector<std::pair<std::array<std::uint64_t, 2>, Slot>>> deciders;
};

}  // namespace npc::crowd
