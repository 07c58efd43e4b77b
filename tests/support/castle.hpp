// Two small scenes that use all that the ground can do: floors above floors, links, terrain, obstacles and tiles.
//
// The game's part in each depends only on the world, so it goes on in the same way after a restore.
// Stored snapshots name these maps, so they must stay as they are.
#pragma once

#include <npc/npc.hpp>

namespace npc::test {

/// The game's vector for ground coordinates and a height.
inline Vec3 raised(Up up, float x, float y, float height) {
  return up == Up::Y ? Vec3{x, height, y} : Vec3{x, y, height};
}

// A yard with a stream, a ramp up to a gallery and a bridge that are above the yard, and a tower that stands apart:
//
//     +---------------+-----+   +---+
//     |   +-----------+     |   |   |
//     |   |  bridge    gall-|   |to-|
//     |   +-----------+ ery |   |wer|
//     |    +----------+     |   |   |
//     |      ramp up >      |   |   |
//     +----+----------+-----+   +---+
inline SurfaceDef castle_surface(Up up = Up::Z) {
  SurfaceDef def;
  def.up = up;
  const auto add_floor = [&](Vec2 low, Vec2 high, float west, float east) {
    const auto first = static_cast<std::uint32_t>(def.vertices.size());
    for (const Vec2 corner : box(low, high))
      def.vertices.push_back(raised(up, corner.x, corner.y, corner.x == low.x ? west : east));
    def.polygons.push_back({first, first + 1, first + 2, first + 3});
  };
  add_floor({0, 0}, {16, 6}, 0, 0);
  add_floor({0, 6}, {4, 8}, 0, 0);
  add_floor({4, 6.25F}, {12, 8}, 0, 3);
  add_floor({12, 0}, {16, 8}, 3, 3);
  add_floor({2, 2}, {12, 3.5F}, 3, 3);
  add_floor({17.5F, 0}, {20, 8}, 2, 2);
  const Polygon tower = box({17.5F, 0}, {20, 8});
  for (std::size_t side = 0; side < tower.size(); ++side) {
    const Vec2 next = tower[(side + 1) % tower.size()];
    def.detail.push_back(
        {raised(up, tower[side].x, tower[side].y, 2), raised(up, next.x, next.y, 2), raised(up, 18.75F, 4, 2.25F)});
  }
  def.terrain = {{"water", box({7, 0}, {8.5F, 4.5F}), -1, 1}, {"mud", {{1, 4}, {5, 3}, {3, 7}}, -1, 1}};
  return def;
}

inline Map castle_map(Up up = Up::Z) { return Map::from_surface(castle_surface(up)).value(); }

/// Its floors hide what is above and below them, and nothing else does.
inline Map castle_map_with_occluders(Up up) {
  SurfaceDef def = castle_surface(up);
  def.occluder_vertices = def.vertices;
  for (const std::vector<std::uint32_t>& polygon : def.polygons) {
    for (std::size_t i = 2; i < polygon.size(); ++i)
      def.occluder_indices.insert(def.occluder_indices.end(), {polygon[0], polygon[i - 1], polygon[i]});
  }
  return Map::from_surface(def).value();
}

/// The tall cannot get under the gallery or up to it, and the small have a duct through to the tower's foot.
inline Map castle_map_for_three_heights(Up up) {
  SurfaceDef def = castle_surface(up);
  def.headroom = 2;
  FloorsForHeight small{1, def.vertices, def.polygons, def.detail};
  const auto first = static_cast<std::uint32_t>(small.vertices.size());
  for (const Vec2 corner : box({16, 2}, {19, 3.5F})) small.vertices.push_back(raised(up, corner.x, corner.y, 0));
  small.polygons.push_back({first, first + 1, first + 2, first + 3});
  def.other_heights = {small, {3, def.vertices, {def.polygons[0], def.polygons[1], def.polygons[5]}}};
  def.links = {{.from = raised(up, 13, 1, 3), .to = raised(up, 11, 1, 0), .name = "drop"}};
  return Map::from_surface(def).value();
}

/// A squad with a horse, a rat and a lookout in it marches round, and a pack hunts its leader.
inline void populate_castle_with_squads(World& world) {
  const auto at = [up = world.map().up()](float x, float y) { return raised(up, x, y, 0); };
  const AgentId captain = world.spawn({.position = at(8, 3), .tags = {"captain"}}).value();
  world.order(captain, Patrol{{at(14, 3), raised(world.map().up(), 14, 4, 3), at(2, 3)}}).value();
  for (const float x : {6.0F, 5.0F, 4.0F}) {
    const AgentId id = world.spawn({.position = at(x, 4), .height = x - 3.5F, .turning_radius = x - 4}).value();
    world.order(id, FormUp{captain}).value();
    const AgentId wolf = world
                             .spawn({.position = at(x, 1),
                                     .senses = {.watches = {"captain"}, .notice_seconds = 1, .keenness = 3},
                                     .reactions = {{Trigger::Suspected, LookAt{.seconds = 1}}}})
                             .value();
    world
        .order(wolf,
               Routine{{Reposition{.close_to = captain, .distance = 3}, Chase{.target = captain, .most_attackers = 2}},
                       true})
        .value();
  }
}

inline void populate_castle(World& world) {
  const auto at = [up = world.map().up()](float x, float y, float height) { return raised(up, x, y, height); };
  const auto cast = [&](const AgentDef& def, const Order& order) {
    const AgentId id = world.spawn(def).value();
    world.order(id, order).value();
    return id;
  };
  world.add_link({.from = at(15.5F, 4, 3), .to = at(18, 4, 2), .two_way = true, .name = "leap"}).value();
  world.add_link({.from = at(1.5F, 2.75F, 0), .to = at(2.5F, 2.75F, 3), .kind = LinkKind::Ladder, .tag = "climber"})
      .value();
  world.add_link({.from = at(19, 7, 2), .to = at(1, 1, 0), .kind = LinkKind::Teleport, .seconds = 0.5F}).value();
  world.add_door({.position = at(9, 2.75F, 3), .closes_after = 1}).value();
  world.add_zone({.area = box({13, 0}, {15, 2}), .name = "lookout"}).value();
  world.add_obstacle({.position = at(11, 3, 0), .outline = box({-1, -0.5F}, {1, 0.5F}), .angle = 0.5F}).value();
  world.add_obstacle({.position = at(14, 5.5F, 3), .radius = 0.4F, .low = true}).value();
  world.add_item({"banner", 1, at(19, 1, 2)}).value();

  const AgentId sentry = cast({.position = at(1, 7, 0), .tags = {"sentry"}},
                              Patrol{{at(14, 1, 3), at(19, 6, 2), at(14, 1, 0)}, PatrolMode::Loop, 0.5F});
  cast({.position = at(2, 7, 0), .radius = 0.25F}, Follow{sentry, 1.5F, true});
  cast({.position = at(14, 2, 0), .senses = {.watches = {"sentry"}}, .reactions = {{Trigger::Seen, Say{"Halt!"}}}},
       Wander{12});
  for (const float y : {1.0F, 3.0F, 5.0F}) {
    cast({.position = at(3, y, 0), .tags = {"climber"}}, Patrol{{at(5, 2.75F, 3), at(19, y, 2), at(4, y, 0)}});
    const AgentId dry = cast({.position = at(5, y, 0)}, Patrol{{at(15, y, 0), at(0.75F, y, 0)}});
    world.set_terrain_rules(dry, {{.kind = "water", .banned = y < 4}, {"mud", 4, 0.5F}}).value();
  }
}

/// A cart rolls to and fro in the yard, and the game takes over every third crossing for a while.
inline void keep_castle(World& world) {
  const std::uint64_t step = world.step_count();
  if (step % 90 == 0) {
    const auto stop = static_cast<float>(step / 90 % 5);
    world.move_obstacle(world.obstacles()[0].id, raised(world.map().up(), 10 + stop, 1 + stop, 0), stop).value();
  }
  for (const Event& event : world.events()) {
    const auto* started = std::get_if<LinkStarted>(&event);
    if (started == nullptr || step % 3 != 0) continue;
    world.take_over_crossing(started->agent).value();
    world.set_user_data(started->agent, step + 40).value();
  }
  for (const Agent& agent : world.agents()) {
    if (agent.user_data == step) world.finish_crossing(agent.id).value();
  }
}

/// 20 by 8 tiles, in two halves with a wall between, and with a road and a bog.
inline TileMapDef quarry_tiles(Up up = Up::Z) {
  TileMapDef def{.width = 20, .height = 8, .up = up, .elevation = 0.5F};
  def.terrain_kinds = {"road", "mud"};
  for (int y = 0; y < def.height; ++y) {
    for (int x = 0; x < def.width; ++x) {
      const bool is_pit = x == 4 && y > 2 && y < 6;
      def.blocked.push_back(x == 10 && y != 6 ? 1 : is_pit ? 2 : 0);
      def.terrain.push_back(y == 6 ? 1 : x > 12 && x < 16 ? 2 : 0);
    }
  }
  return def;
}

inline Map quarry_map(Up up = Up::Z) { return Map::from_tiles(quarry_tiles(up)).value(); }

inline void populate_quarry(World& world) {
  for (int y = 0; y < 8; ++y) {
    const AgentId id = world.spawn({.position = {1.5, y + 0.5}, .radius = y % 2 == 0 ? 0.35F : 0.2F}).value();
    if (y % 3 == 0) world.set_terrain_rules(id, {{"road", 0.5F, 1.5F}, {"mud", 5, 0.25F}}).value();
    world.order(id, Patrol{{{18.5, 7.5 - y}, {1.5, y + 0.5}}}).value();
  }
}

/// Every two seconds a tile of the wall or beside it changes.
inline void keep_quarry(World& world) {
  if (world.step_count() % 120 != 0) return;
  const auto turn = static_cast<int>(world.step_count() / 120);
  world.set_tile(9 + turn % 2, turn * 3 % 7, static_cast<TileKind>((turn + 1) / 2 % 3)).value();
}

}  // namespace npc::test
