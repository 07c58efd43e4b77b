#include "crowd/tiles/holders.hpp"

#include "base/vectors.hpp"

namespace npc::crowd {
namespace {

// Metres by which a step may brush a body that is off the grid.
constexpr double brushes_free_body = 0.01;
// The search for a free tile gives up after this many, which is a solid throng some 180 tiles across.
constexpr std::size_t most_tiles_tried = 16'384;

void link_holder(const Crowd& crowd, Slot slot) {
  TileHolders& holders = crowd.tiles.holders;
  holders.next[slot] = std::exchange(holders.first[holders_cell(holders, crowd.tiles.walkers[slot].tile)], slot);
  holders.largest_footprint = std::max<std::int32_t>(holders.largest_footprint, crowd.bodies[slot].footprint);
}

void unlink_holder(Crowd& crowd, Slot slot) {
  TileHolders& holders = crowd.tiles.holders;
  Slot* link = &holders.first[holders_cell(holders, crowd.tiles.walkers[slot].tile)];
  while (*link != slot) link = &holders.next[*link];
  *link = holders.next[slot];
}

/// Even the members of one file do. They change places instead of passing through each other.
bool keep_apart(const Crowd& crowd, Slot slot, Slot other) {
  return crowd.share_a_layer(slot, other) && crowd.collides(other);
}

/// Whether the corner that a diagonal step passes is another's. Between single tiles only a step across it counts.
bool bars_diagonal(const Crowd& crowd, Slot slot, Direction direction, Slot other) {
  const Tile own = crowd.tiles.walkers[slot].tile;
  const TileWalker& theirs = crowd.tiles.walkers[other];
  const std::int32_t side = crowd.bodies[slot].footprint;
  const std::int32_t their_side = crowd.bodies[other].footprint;
  const auto is_beside = [&](Tile tile) {
    return overlap(neighbour(own, nav::turned(direction, 1)), side, tile, their_side) ||
           overlap(neighbour(own, nav::turned(direction, -1)), side, tile, their_side);
  };
  if (side > 1 || their_side > 1) return is_beside(theirs.tile) || is_beside(theirs.tile_left());
  return theirs.is_stepping() && is_beside(theirs.tile) && is_beside(theirs.tile_left());
}

}  // namespace

const TileHolders& tile_holders(const Crowd& crowd) {
  TileHolders& holders = crowd.tiles.holders;
  if (!holders.is_stale) return holders;
  constexpr std::uint32_t least_holders_side = 16;
  holders.is_stale = false;
  holders.largest_footprint = 1;
  holders.side = least_holders_side;
  while (std::size_t{holders.side} * holders.side < std::size_t{8} * crowd.tiles.count) holders.side *= 2;
  holders.first.assign(std::size_t{holders.side} * holders.side, none);
  holders.next.resize(crowd.tiles.walkers.size());
  crowd.tiles.bodies.for_each([&](Slot slot) { link_holder(crowd, slot); });
  return holders;
}

void enrol_on_tiles(Crowd& crowd, Slot slot) {
  Tiles& tiles = crowd.tiles;
  const Body& body = crowd.bodies[slot];
  if (tiles.bodies[slot]) {
    if (!tiles.holders.is_stale) unlink_holder(crowd, slot);
    tiles.walkers[slot] = {};
    --tiles.count;
  }
  tiles.bodies.set(slot, body.is_on_grid());
  if (!body.is_on_grid()) return;
  ++tiles.count;
  if (slot >= tiles.walkers.size()) base::grow_to(std::size_t{slot} + 1, tiles.walkers);
  tiles.walkers[slot].tile = shape_of(crowd, body).tile_at(body.position);
  tiles.holders.is_stale = tiles.holders.is_stale || std::size_t{4} * tiles.count > tiles.holders.first.size();
  if (tiles.holders.is_stale) return;
  base::grow_to(tiles.walkers.size(), tiles.holders.next);
  link_holder(crowd, slot);
}

void hold_tile(Crowd& crowd, Slot slot, Tile tile) {
  const bool is_listed = !crowd.tiles.holders.is_stale;
  if (is_listed) unlink_holder(crowd, slot);
  crowd.tiles.walkers[slot].tile = tile;
  if (is_listed) link_holder(crowd, slot);
}

void stand_on_tile(Crowd& crowd, Slot slot, Tile tile) {
  hold_tile(crowd, slot, tile);
  TileWalker& walker = crowd.tiles.walkers[slot];
  walker.steps_left = 0;
  walker.escape.clear();
  walker.steering.pressed = no_direction;
}

nav::Place put_on_tile(Crowd& crowd, Slot slot, Vec point) {
  const Body& body = crowd.bodies[slot];
  Tile tile = crowd.tiles.walkers[slot].tile;
  if (point != body.position || !cell_at(crowd, body, tile).has_room)
    tile = nearest_tile(crowd, body, point, infinity).value_or(shape_of(crowd, body).tile_at(point));
  stand_on_tile(crowd, slot, tile);
  return placement_on(crowd, body, tile, body.height).place;
}

Slot holder_at(const Crowd& crowd, Slot slot, Tile tile) {
  Slot first = none;
  if (!crowd.collides(slot)) return first;
  const std::int32_t more = crowd.bodies[slot].footprint - 1;
  for_each_holder(crowd, tile, tile + Tile{more, more}, [&](Slot other) {
    if (keep_apart(crowd, slot, other)) first = std::min(first, other);
  });
  return first;
}

Slot free_body_on(Crowd& crowd, Slot slot, base::Segment line) {
  if (crowd.population == crowd.tiles.count || !crowd.collides(slot)) return none;
  const double radius = crowd.bodies[slot].radius - brushes_free_body;
  const Vec along = line.to - line.from;
  std::pair nearest{infinity, none};
  for_each_near(crowd, slot, line.from + along / 2, radius + length(along) / 2, [&](Slot other, Vec /*offset*/) {
    const Body& theirs = crowd.bodies[other];
    const double ahead = dot(theirs.position - line.from, along);
    if (!theirs.is_on_grid() && (ahead > 0 || is_zero(along)) &&
        distance_squared(line, theirs.position) < base::squared(std::max(0.0, radius + theirs.radius)))
      nearest = std::min(nearest, {ahead, other});
  });
  return nearest.second;
}

bool is_tile_taken(Crowd& crowd, Slot slot, Tile tile) {
  const Vec middle = shape_of(crowd, crowd.bodies[slot]).middle(tile);
  return holder_at(crowd, slot, tile) != none || free_body_on(crowd, slot, {middle, middle}) != none;
}

Obstruction obstruction_of(Crowd& crowd, Slot slot, Direction direction) {
  Obstruction found;
  if (!crowd.collides(slot)) return found;
  const Tile own = crowd.tiles.walkers[slot].tile;
  const Tile to = neighbour(own, direction);
  const std::int32_t side = crowd.bodies[slot].footprint;
  const auto wait_for = [&](Slot other, std::uint32_t steps) {
    if (std::pair(steps, other) > std::pair(found.least_steps, found.leaver)) {
      found.leaver = other;
      found.least_steps = steps;
    }
  };
  for_each_holder(crowd, to - Tile{1, 1}, to + Tile{side, side}, [&](Slot other) {
    // Two that have come to share a tile may part.
    if (!keep_apart(crowd, slot, other) || holds_any_of(crowd, other, own, side)) return;
    const TileWalker& theirs = crowd.tiles.walkers[other];
    if (holds_any_of(crowd, other, to, side)) {
      found.holder = std::min(found.holder, other);
    } else if (overlap(to, side, theirs.tile_left(), crowd.bodies[other].footprint)) {
      const bool comes_closer = dot(nav::unit_vector(direction), nav::unit_vector(theirs.direction)) < 0;
      wait_for(other, comes_closer ? UINT32_MAX : theirs.steps_left + 1);
    } else if (nav::is_diagonal(direction) && bars_diagonal(crowd, slot, direction, other)) {
      if (theirs.is_stepping()) return wait_for(other, UINT32_MAX);
      found.holder = std::min(found.holder, other);
    }
  });
  if (found.holder == none)
    found.holder = free_body_on(crowd, slot, shape_of(crowd, crowd.bodies[slot]).step(own, direction));
  return found;
}

std::optional<Placement> find_free_tile(Crowd& crowd, Slot slot, const Placement& wanted) {
  const Body& body = crowd.bodies[slot];
  const Tile own = crowd.tiles.walkers[slot].tile;
  const bool stays = wanted.place.position == body.position && !body.in_traversal && cell_at(crowd, body, own).has_room;
  const std::optional<Tile> start = stays ? own : nearest_tile(crowd, body, wanted.place.position, infinity);
  if (!start) return std::nullopt;
  if (!crowd.avoidance || !crowd.params[slot].is_avoided())
    return stays ? wanted : placement_on(crowd, body, *start, wanted.height);
  // One that is about to be made whole does not collide yet.
  const bool was_coarse = crowd.coarse[slot];
  crowd.coarse.set(slot, false);
  const auto is_being_left = [&](Tile tile) {
    bool is_left = false;
    for_each_holder(crowd, tile - Tile{1, 1}, tile + Tile{body.footprint, body.footprint}, [&](Slot other) {
      is_left = is_left ||
                (keep_apart(crowd, slot, other) &&
                 overlap(tile, body.footprint, crowd.tiles.walkers[other].tile_left(), crowd.bodies[other].footprint));
    });
    return is_left;
  };
  const auto judge = [&](const TileFlood::Node& node, std::uint32_t index) {
    const bool is_taken = is_tile_taken(crowd, slot, node.tile) || ((index > 0 || !stays) && is_being_left(node.tile));
    return is_taken ? TileFlood::Verdict::Spread : TileFlood::Verdict::Found;
  };
  // It prefers the tile behind it, where the next of a file belongs.
  const auto search = [&](auto steps_from) {
    return crowd.tiles.flood.run(*start, nav::nearest_direction(-Vec(body.facing), false), most_tiles_tried, judge,
                                 steps_from);
  };
  std::uint32_t found = search([&](Tile tile) { return plain_steps(crowd, slot, tile); });
  // Beyond a door or a ledge is still better than on another's tile.
  if (found == none)
    found = search([&](Tile tile) { return cell_at(crowd, body, tile).steps & directions_for(body.movement); });
  crowd.coarse.set(slot, was_coarse);
  if (found == none) return std::nullopt;
  return found == 0 && stays ? wanted : placement_on(crowd, body, crowd.tiles.flood[found].tile, wanted.height);
}

}  // namespace npc::crowd
