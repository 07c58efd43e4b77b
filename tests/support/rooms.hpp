#pragma once

#include <npc/npc.hpp>

namespace npc::test {

/// Rooms of 7 by 7 tiles with a doorway in each wall.
inline Map rooms(int side) {
  TileMapDef def{.width = side, .height = side};
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x)
      def.blocked.push_back((x % 8 == 0 && y % 8 != 2 + x / 8 % 5) || (y % 8 == 0 && x % 8 != 2 + y / 8 % 5) ? 1 : 0);
  }
  return Map::from_tiles(def).value();
}

/// Agents that go somewhere, wander, patrol and follow, by turns.
inline void populate_rooms(World& world, int count) {
  std::uint64_t draws = 0;
  const auto anywhere = [&] { return world.map().random_point({.from = {4, 4}, .seed = ++draws}).value(); };
  AgentId last;
  for (int i = 0; i < count; ++i) {
    const AgentId id = world.spawn({.position = anywhere()}).value();
    const std::array<Order, 4> orders{GoTo{anywhere()}, Wander{}, Patrol{{anywhere(), anywhere()}}, Follow{last}};
    world.order(id, orders[static_cast<std::size_t>(i % 4)]).value();
    last = id;
  }
}

}  // namespace npc::test
