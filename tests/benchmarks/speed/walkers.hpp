// npc and DetourCrowd behind the same four calls. Every walker has npc's default body, and a step is a sixtieth of a
// second.
#pragma once

#include "support/boxes.hpp"

#include <memory>
#include <span>

class dtCrowd;  // NOLINT(readability-identifier-naming): Detour names it.
class dtNavMesh;

namespace npc::test {

inline constexpr int step_rate = 60;

/// With default settings, through the public API.
class NpcWalkers {
 public:
  explicit NpcWalkers(const Boxes& level) : world(World::create({.map = level.map()}).value()) {}

  void spawn(std::span<const Vec2> starts) {
    ids_.reserve(starts.size());
    for (const Vec2 start : starts) ids_.push_back(world.spawn({.position = start, .user_data = ids_.size()}).value());
  }
  void send(std::size_t walker, Vec2 goal) { world.order(ids_[walker], GoTo{goal}).value(); }
  void step() { world.update(1.0 / step_rate); }
  void read(std::span<Vec2> positions) const {
    for (const Agent& agent : world.agents()) positions[agent.user_data] = ground(agent);
  }

  World world;

 private:
  std::vector<AgentId> ids_;
};

/// Tuned for speed: the lowest of its demo's avoidance presets, no separation, and neighbours within four radii.
class DetourWalkers {
 public:
  explicit DetourWalkers(const Boxes& level);

  void spawn(std::span<const Vec2> starts);
  void send(std::size_t walker, Vec2 goal);
  void step();
  void read(std::span<Vec2> positions) const;

 private:
  std::shared_ptr<dtNavMesh> mesh_;
  std::shared_ptr<dtCrowd> crowd_;
};

}  // namespace npc::test
