// What a Recorder has seen. Positions are ground coordinates.
#pragma once

#include "io/trail.hpp"

#include <npc/agent.hpp>
#include <npc/map.hpp>

#include <map>
#include <string>

namespace npc::io {

struct Track {
  Trail trail{};
  Vec2 facing{1, 0};
  float radius = 0;                       ///< Metres.
  float speed = 0;                        ///< Metres per second, when last seen.
  Behaviour behaviour = Behaviour::Idle;  ///< The latest other than `Idle`, since that is what drew the trail.
  bool present = false;                   ///< Still in the world.
};

struct Recording {
  Map map{};
  double time = 0;  ///< The world's, in seconds, when last seen.
  std::map<AgentId, Track> tracks{};
  std::map<AgentId, std::string> labels{};
};

inline Vec2 ground_of(Vec3 vector, Up up) { return {vector.x, up == Up::Y ? vector.z : vector.y}; }

}  // namespace npc::io
