// A crowd large enough to be shared among threads, which does all that a crowd can: it queues at doors, follows, packs,
// steps aside, and is cut across by the game.
#pragma once

#include "base/random.hpp"
#include "support/rooms.hpp"

#include <npc/npc.hpp>

namespace npc::test {

inline World throng(Jobs jobs = {}, std::pmr::memory_resource* memory = nullptr) {
  constexpr int side = 97;
  World world = World::create({.map = rooms(side), .tag = 1, .jobs = std::move(jobs), .memory = memory}).value();
  populate_rooms(world, 1'500);
  for (int i = 0; i < 10; ++i) world.add_door({.position = {8.5, 8 * i + 3.5}, .closes_after = 1}).value();
  world.add_zone({.area = box({9, 9}, {30, 30})}).value();
  for (int i = 0; i < 100; ++i) {
    const Vec2 room(8 * (i % 10), 8 * (i / 10));
    const AgentId id = world
                           .spawn({.position = room + 4.5F,
                                   .radius = 0.2F + 0.003F * static_cast<float>(i),
                                   .priority = i % 3,
                                   .immovable = i % 10 == 0})
                           .value();
    if (i % 2 == 1) world.order(id, GoTo{.target = {44, 44}, .run = i % 4 == 1}).value();
    if (i % 6 == 2) world.order(id, Wander{.style = WanderStyle::FourDirections}).value();
  }
  return world;
}

/// Returns a hash of the events in their order, of the counters of each step, and of the state at the end.
inline std::uint64_t play_throng(World& world, int steps) {
  std::uint64_t hash = 0;
  const auto absorb = [&hash](std::uint64_t number) { hash = base::scrambled(hash + 1) ^ number; };
  for (int step = 0; step < steps; ++step) {
    if (world.step_count() % 50 == 25)
      world.teleport((*world.agents().begin()).id, {4 + world.step_count() % 80, 4}).value();
    world.step().value();
    for (const Event& event : world.events()) {
      absorb(event.index());
      absorb(std::visit([](const auto& fields) { return fields.agent.value; }, event));
    }
    absorb(world.counters().awake);
    absorb(world.counters().looks);
  }
  for (const std::uint8_t byte : world.save()) absorb(byte);
  return hash;
}

}  // namespace npc::test
