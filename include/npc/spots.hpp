// Spots: chairs, beds, counters and anvils, each for one agent at a time.
#pragma once

#include <npc/geometry.hpp>
#include <npc/ids.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace npc {

struct SpotDef {
  Point position{};    ///< It may lie on furniture: up to 1 m inside a wall, a low wall or an obstacle.
  Point facing{0, 0};  ///< If given, the way that its occupant looks.
  std::string name{};
  std::vector<std::string> tags{};  ///< `Occupy` finds it by these as it does by its name.
  std::string only{};               ///< If given, only agents with this name, tag or faction may use it.
  std::string activity{};           ///< For the game to animate: "sit", "sleep".
  Point queue{0, 0};                ///< The direction in which its queue runs. By default, backwards from `facing`.
  std::uint64_t user_data = 0;
};

/// A copy of a spot's state.
struct Spot {
  SpotId id{};
  SpotDef definition{};
  Vec3 position{0, 0, 0};
  AgentId holder{};              ///< Who has claimed it, if anybody.
  bool is_occupied = false;      ///< The holder has got there.
  std::vector<AgentId> queue{};  ///< Those who wait at it, first to last.
};

}  // namespace npc
