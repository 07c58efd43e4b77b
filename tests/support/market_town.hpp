// A small scene that uses every behaviour and every kind of object, and keeps them all busy without callbacks.
#pragma once

#include <npc/npc.hpp>

namespace npc::test {

/// A stored snapshot names this map, so it must stay as it is.
inline Map market_town_map(Up up = Up::Z) {
  constexpr std::string_view art = R"(
    ##############################
    #.........#.........#........#
    #..##.....#...~~~...#........#
    #..##.........~~~............#
    #.........#.........#........#
    #####.#####.........##########
    #............................#
    #...#...#...#...######.#######
    #...............#......#.....#
    #...............#......#.....#
    ##############################)";
  return Map::from_ascii(art, {.up = up}).value();
}

/// Stored snapshots name this behaviour, so it must stay.
inline void define_market_behaviours(World& world) {
  world.define_behaviour("hawk", [](RuleContext& rule) {
    if (rule.is_acting()) return;
    double& rounds = rule.memory().numbers[0];
    rounds += 1;
    rule.memory().targets[0] = rule.order().target;
    const Point stall{2 + static_cast<int>(rule.random() * 12), 6.5};
    rule.act(Routine{{GoTo{stall}, Say{"Fresh fish!", rule.order().parameters[0]}}});
    rule.sleep(rounds / 8);
  });
}

/// The game's part in a step. The body that it moves has the user data 1.
inline void move_hosted_bodies(World& world) {
  const auto seconds = static_cast<float>(1.0 / world.steps_per_second());
  for (const Agent& agent : world.agents()) {
    if (agent.user_data != 1) continue;
    const Vec3 at = agent.position;
    const Vec3 by = agent.desired_velocity;
    world.set_position(agent.id, {at.x + by.x * seconds, at.y + by.y * seconds, at.z + by.z * seconds});
  }
}

inline void populate_market_town(World& world) {
  const auto cast = [&](const AgentDef& def, const Order& order) {
    const AgentId id = world.spawn(def).value();
    world.order(id, order).value();
    return id;
  };
  world.remove(cast({.position = {1.5, 1.5}, .inventory = {{"coin", 2}}}, Idle{}));
  const DoorId gate = world.add_door({.position = {10.5, 3.5}, .closes_after = 1}).value();
  const DoorId vault = world.add_door({.position = {20.5, 3.5}, .state = DoorState::Locked, .key = "key"}).value();
  world.add_door({.position = {2.5, 8}, .span = {1.5, 1}, .state = DoorState::Locked}).value();
  world.add_zone({.area = box({11, 6}, {14, 7}), .name = "square"}).value();
  world.add_zone({.centre = {28, 6.5}, .radius = 0.6F, .tag = "thief", .teleport_to = {2, 9}}).value();
  world.add_zone({.area = tile(26, 9), .once = true}).value();
  const ItemId key = world.add_item({"key", 1, {12.5, 1.5}}).value();

  const AgentId grocer =
      cast({.position = {14, 9}, .immovable = true, .inventory = {{"apple", 500}}, .capacity = 2'000}, Face{{14, 6}});
  const AgentId thief = cast({.position = {18, 6.5},
                              .run_speed = 3,
                              .tags = {"thief"},
                              .reactions = {{Trigger::Attacked, Flee{.distance = 6}}}},
                             Patrol{{{28, 6.5}, {12, 2}}, PatrolMode::BackAndForth});
  cast({.position = {2, 6.5},
        .senses = {.watches = {"thief"}, .notice_seconds = 0.3F},
        .reactions = {{Trigger::Seen, Chase{.search_seconds = 2, .leash = 9}, "thief", 2}, {Trigger::Heard, GoTo{}}}},
       Patrol{{{2, 6.5}, {{19, 6.5}, 2}, {18, 1.5}, {26, 9}}, PatrolMode::Random, 0.5F});
  cast({.position = {19, 5}, .senses = {.sight_range = 30}}, Chase{thief, 5, 2, true, 20});
  const AgentId shopper =
      cast({.position = {7, 8}, .inventory = {{"coin", 500}}},
           Routine{{Trade{grocer, {{"coin"}}, {{"apple", 2}}}, Talk{grocer, 2}, Give{grocer, "coin"},
                    Use{"apple", {}, true}, Drop{"apple", 1, {9, 9}}, Move{{-1, 0}, 2}, Emit{"fed"}, Drop{"gold"},
                    Face{.direction = {0, -1}}, Wait{1}},
                   true});
  cast({.position = {8, 2}},
       Routine{{Take{key}, Use{"key", vault}, Routine{{GoTo{{27, 2}}, OperateDoor{gate}, Say{"Open!", 1}}, true}}});
  cast({.position = {6, 9}, .radius = 0.25F, .opens_doors = false}, Follow{shopper, 1.5F, true, true});
  cast({.position = {24, 6.5}, .reactions = {{Trigger::Emitted, Say{"Mind how you go", 3}}}}, GoTo{{26, 9}});
  cast({.position = {12, 6.5}, .priority = 5}, Custom{"hawk", grocer, {1.5F}});
  cast({.position = {18, 9}}, Wander{.style = WanderStyle::FourDirections, .area = box({17, 8}, {23, 10})});
  cast({.position = {6, 2}, .moved_by_host = true, .user_data = 1}, Patrol{{{6, 2}, {18, 2}}});
  world.steer(cast({.position = {12, 8.5}}, PlayerControlled{}), {-0.25, 0.125});
  for (int i = 0; i < 3; ++i) {
    cast({.position = {2 + i, 4.5}}, Patrol{{{7, 2 + i}, {5 + 2 * i, 8.5}}});
    cast({.position = {12 + i, 5}}, Wander{6});
  }
  world.make_noise({{5.5, 4}, 12, "bell"});
}

inline World market_town(Up up = Up::Z, WorldDef def = {.seed = 7}) {
  def.map = market_town_map(up);
  World world = World::create(def).value();
  define_market_behaviours(world);
  populate_market_town(world);
  return world;
}

/// Returns the events of all the steps.
inline std::vector<Event> run_market_town(World& world, int steps) {
  std::vector<Event> events;
  for (int step = 0; step < steps; ++step) {
    world.step();
    events.insert(events.end(), world.events().begin(), world.events().end());
    move_hosted_bodies(world);
  }
  return events;
}

}  // namespace npc::test
