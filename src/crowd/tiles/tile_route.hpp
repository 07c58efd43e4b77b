// The route of a body on the grid is an ordinary `Route`, whose bends are the middles of the tiles at which it turns.
#pragma once

#include "crowd/tiles/holders.hpp"

namespace npc::crowd {

/// The first tile is the one that the body holds, and each lies straight or diagonally from the one before.
void set_tile_route(Crowd& crowd, Slot slot, std::span<const Tile> tiles);
/// Call when it has come to the middle of a tile.
void pass_tile(Crowd& crowd, Slot slot);

/// The tiles that a body means to step to after the one that it holds: those of its escape, or else of its drive.
class TilesAhead {
 public:
  TilesAhead(const Crowd& crowd, Slot slot);

  /// The direction of the next step, or `no_direction` after the last.
  Direction next();
  [[nodiscard]] Tile tile() const { return tile_; }
  /// Appends the turns of its route that are left, and the end.
  void append_rest(base::Vector<Tile>& tiles) const;

 private:
  const Route& route_;
  const TileWalker& walker_;
  nav::TileShape shape_;
  bool has_diagonals_;
  Tile tile_;
  Tile aim_;
  std::size_t passed_ = 0;  // of the points, which are the escape, or the bends and the end
  std::size_t count_ = 0;
};

/// The step that it means to take from the tile that it holds, or `no_direction`.
Direction next_direction(const Crowd& crowd, Slot slot);

/// Makes the route a way with one turn at most, if the ground and doors allow one and it is short.
bool head_for_tile(Crowd& crowd, Slot slot, Tile tile);
/// Swaps neighbouring runs of a path wherever that saves a turn, and costs no more. It takes the body's present
/// direction for a run too.
void take_out_turns(const Crowd& crowd, Slot slot, std::span<const TileSquare> bodies, base::Vector<Tile>& path);

/// Metres between centres within which the body has come right up to another.
double touching_on_tiles(const Crowd& crowd, Slot slot, Slot other);
/// How far a tile is from the goal of the body's trip, by the measure that it arrives by.
double gap_to_goal(const Crowd& crowd, Slot slot, Tile tile);
/// Whether its trip could end on the tile that it holds.
bool is_at_goal_on_tiles(const Crowd& crowd, Slot slot);
/// For one that stands on a middle: ends its trip or its line if it has come to the end. Returns whether it has.
bool arrive_on_tile(Crowd& crowd, Slot slot);

}  // namespace npc::crowd
