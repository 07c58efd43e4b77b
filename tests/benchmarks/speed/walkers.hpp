// npc and DetourCrowd behind the same four calls. Every walker has npc's default body, and a step is a sixtieth of a
// second.
#pragma once

#include "hills.hpp"

#include <memory>
#include <span>

class dtCrowd;    // NOLINT(readability-identifier-naming): Detour names it.
class dtNavMesh;  // NOLINT(readability-identifier-naming)

namespace npc::test {

inline constexpr int step_rate = 60;

/// With default settings, through the public API.
class NpcWalkers {
 public:
  template <class Level>
  explicit NpcWalkers(const Level& level) : world(World::create({.map = level.map()}).value()) {}

  void spawn(std::span<const Vec2> starts, Movement movement = Movement::Free) {
    ids_.reserve(starts.size());
    for (const Vec2 start : starts)
      ids_.push_back(world.spawn({.position = start, .user_data = ids_.size(), .movement = movement}).value());
  }
  void send(std::size_t walker, Vec2 goal) { world.order(ids_[walker], GoTo{goal}).value(); }
  void step() { world.update(1.0 / step_rate); }
  void read(std::span<Vec2> positions) const {
    for (const Agent& agent : world.agents()) positions[agent.user_data] = ground(agent);
  }
  [[nodiscard]] std::span<const AgentId> ids() const { return ids_; }

  World world;

 private:
  std::vector<AgentId> ids_;
};

/// The same, from tile to tile.
template <Movement Kind>
struct GridWalkers : NpcWalkers {
  using NpcWalkers::NpcWalkers;

  void spawn(std::span<const Vec2> starts) { NpcWalkers::spawn(starts, Kind); }
};

/// Moved by a game's physics, which gives each body the velocity that npc asks for.
class PhysicsWalkers {
 public:
  template <class Level>
  explicit PhysicsWalkers(const Level& level) : world_(World::create({.map = level.map()}).value()) {}

  void spawn(std::span<const Vec2> starts) {
    for (const Vec2 start : starts) ids_.push_back(world_.spawn({.position = start, .moved_by_host = true}).value());
  }
  void send(std::size_t walker, Vec2 goal) { world_.order(ids_[walker], GoTo{goal}).value(); }
  void step() {
    world_.update(1.0 / step_rate);
    world_.read_agents(ids_, agents_).value();
    moved_.clear();
    for (const Agent& agent : agents_) moved_.emplace_back(agent.position + agent.desired_velocity / float{step_rate});
    world_.set_positions(ids_, moved_).value();
  }
  void read(std::span<Vec2> positions) const {
    std::ranges::transform(moved_, positions.begin(), [](Point point) { return Vec2(point.x, point.y); });
  }

 private:
  World world_;
  std::vector<AgentId> ids_;
  std::vector<Agent> agents_;
  std::vector<Point> moved_;
};

/// Tuned for speed: the lowest of its demo's avoidance presets, no separation, and neighbours within four radii.
class DetourWalkers {
 public:
  explicit DetourWalkers(const Boxes& level);
  explicit DetourWalkers(const Hills& level);

  void spawn(std::span<const Vec2> starts);
  void send(std::size_t walker, Vec2 goal);
  void step();
  void read(std::span<Vec2> positions) const;

 private:
  std::shared_ptr<dtNavMesh> mesh_;
  std::shared_ptr<dtCrowd> crowd_;
  float (*height_at_)(Vec2) = [](Vec2) { return 0.0F; };
};

}  // namespace npc::test
