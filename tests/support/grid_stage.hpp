// A stage for grid agents, which checks after every step what holds for all of them.
#pragma once

#include "support/catch.hpp"
#include "support/stage.hpp"

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include <cmath>

namespace npc::test {

inline bool is_on_grid(Movement movement) { return movement == Movement::Grid4 || movement == Movement::Grid8; }

/// What is amiss with the grid agents of a world with z up, or nothing. They have to be on the grid's lines, at rest
/// only on middles, and neither on one tile nor in each other.
inline std::string grid_fault(const World& world) {
  constexpr float hair = 1e-3F;
  struct Walker {
    Agent agent;
    TileIndex tile;
    int footprint;
  };
  std::vector<Walker> walkers;
  for (const Agent& agent : world.agents()) {
    const AgentDef def = world.definition(agent.id).value();
    if (!is_on_grid(def.movement) || world.crossing(agent.id).value()) continue;
    const Vec2 tiles = Vec2(agent.position) / world.map().tile_size() - static_cast<float>(def.footprint) / 2;
    const Vec2 off = glm::abs(tiles - glm::round(tiles));
    const auto fault = [&](const char* what) {
      return fmt::format("in step {}, {} at ({}, {}) {}", world.step_count(), to_string(agent.id), agent.position.x,
                         agent.position.y, what);
    };
    const bool is_on_diagonal = def.movement == Movement::Grid8 && std::abs(off.x - off.y) < hair;
    if (std::min(off.x, off.y) > hair && !is_on_diagonal) return fault("is off the lines");
    if (agent.velocity == Vec3(0) && std::max(off.x, off.y) > hair) return fault("stands between tiles");
    const Walker own{agent, world.tile_of(agent.id).value(), def.footprint};
    for (const Walker& other : walkers) {
      const auto meet = [&](int TileIndex::*axis) {
        return own.tile.*axis < other.tile.*axis + other.footprint && other.tile.*axis < own.tile.*axis + own.footprint;
      };
      if (meet(&TileIndex::x) && meet(&TileIndex::y)) return fault("shares a tile");
      const bool are_in_file = world.current_order(agent.id)->index() == Order(Follow{}).index() ||
                               world.current_order(other.agent.id)->index() == Order(Follow{}).index();
      if (!are_in_file &&
          glm::distance(agent.position, other.agent.position) < agent.radius + other.agent.radius - hair)
        return fault("overlaps another");
    }
    walkers.push_back(own);
  }
  return {};
}

class GridStage : public Stage {
 public:
  explicit GridStage(std::string_view art, WorldDef def = {}) : Stage(art, std::move(def)) { watch(); }
  explicit GridStage(WorldDef def) : Stage(std::move(def)) { watch(); }
  ~GridStage() { CHECK_THAT(fault_, Catch::Matchers::Equals("")); }
  GridStage(const GridStage&) = delete;
  GridStage(GridStage&&) = delete;
  GridStage& operator=(const GridStage&) = delete;
  GridStage& operator=(GridStage&&) = delete;

  /// At two tiles a second.
  AgentId walker(Point position, AgentDef def = {.movement = Movement::Grid4}) {
    def.position = position;
    def.walk_speed = 2;
    return spawn(def);
  }
  AgentId walker(char mark, AgentDef def = {.movement = Movement::Grid4}) { return walker(at(mark), std::move(def)); }
  AgentId player(char mark, PlayerControlled control = {}) {
    const AgentId id = walker(mark, {.tags = {"player"}, .movement = Movement::Grid4});
    world.order(id, control);
    return id;
  }

  [[nodiscard]] bool is_at(AgentId id, char mark) const { return position(id) == at(mark); }
  [[nodiscard]] bool goes_to(AgentId id, Vec2 goal, double most_seconds = 60) {
    world.order(id, GoTo{goal});
    return run_until(id, WalkState::Arrived, most_seconds) && position(id) == goal;
  }
  [[nodiscard]] bool goes_to(AgentId id, char mark) { return goes_to(id, at(mark)); }
  /// The tiles that it has stepped onto.
  [[nodiscard]] std::vector<TileIndex> steps_of(AgentId id) const {
    std::vector<TileIndex> tiles;
    for (const Stepped& event : events<Stepped>(id)) tiles.push_back(event.tile);
    return tiles;
  }

 private:
  void watch() {
    world.on_step([this](const World& stepped) {
      if (fault_.empty()) fault_ = grid_fault(stepped);
    });
  }

  std::string fault_;
};

}  // namespace npc::test
