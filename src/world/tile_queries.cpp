// Who is on which tile.
#include "crowd/tiles/holders.hpp"
#include "world/world_state.hpp"

namespace npc {
namespace {

void require_tiles(const crowd::Crowd& crowd, base::Validator& valid) {
  if (crowd.tiles.size == 0)
    valid.fail(ErrorCode::WrongMap,
               "the map has no tiles; make it from tiles, or give its shapes or its open plane a tile_size");
}

nav::Tile tile_under(const crowd::Crowd& crowd, crowd::Slot slot) {
  const crowd::Body& body = crowd.bodies[slot];
  return body.is_on_grid() ? crowd.tiles.walkers[slot].tile : nav::TileShape{crowd.tiles.size}.tile_at(body.position);
}

}  // namespace

Result<TileIndex> World::tile_of(AgentId id) const {
  const base::Call entered = state_->enter();
  base::Validator valid("World::tile_of");
  const std::optional<crowd::Slot> slot = state_->find(id, valid);
  require_tiles(state_->store.crowd, valid);
  if (!slot || valid.failed()) return valid.error();
  const nav::Tile tile = tile_under(state_->store.crowd, *slot);
  return TileIndex{tile.x, tile.y};
}

Result<std::vector<AgentId>> World::agents_on_tile(int x, int y) const {
  const base::Call entered = state_->enter();
  const behaviour::AgentStore& store = state_->store;
  const crowd::Crowd& crowd = store.crowd;
  base::Validator valid("World::agents_on_tile");
  require_tiles(crowd, valid);
  if (valid.failed()) return valid.error();
  const double farthest = std::ceil(limits::coordinate / crowd.tiles.size);
  if (valid.range("x", x, -farthest, farthest, "tiles").range("y", y, -farthest, farthest, "tiles").failed())
    return valid.error();
  const nav::Tile tile{x, y};
  std::vector<crowd::Slot> slots;
  for_each_holder(crowd, tile, tile, [&](crowd::Slot slot) { slots.push_back(slot); });
  for (const crowd::Slot slot : bodies_near(crowd, nav::TileShape{crowd.tiles.size}.middle(tile), crowd.tiles.size)) {
    if (!crowd.bodies[slot].is_on_grid() && tile_under(crowd, slot) == tile) slots.push_back(slot);
  }
  std::ranges::sort(slots, {}, [&](crowd::Slot slot) { return store.agent_ids[slot].born; });
  std::vector<AgentId> ids;
  ids.reserve(slots.size());
  for (const crowd::Slot slot : slots) ids.push_back(store.agent_ids.id_of(slot));
  return ids;
}

}  // namespace npc
