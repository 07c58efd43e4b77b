// What a Recorder has seen, for its picture. Positions are ground coordinates.
#pragma once

#include "io/replay/debug_shapes.hpp"
#include "io/replay/trail.hpp"

#include <npc/agent.hpp>
#include <npc/io/recorder.hpp>
#include <npc/map.hpp>

#include <map>
#include <string>
#include <vector>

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
  DebugShapes shapes{};  ///< What debug draw showed of the rest of the world.
  std::vector<Obstacle> obstacles{};
  std::vector<ChangedTile> tiles{};
};

std::string draw_svg(const Recording& recording, const std::map<AgentId, std::string>& labels, const PictureDef& def);

inline Vec2 ground_of(Vec3 vector, Up up) { return {vector.x, up == Up::Y ? vector.z : vector.y}; }
inline float height_of(Vec3 vector, Up up) { return up == Up::Y ? vector.y : vector.z; }

inline Polygon corners_of(const ChangedTile& tile) {
  return {tile.low, {tile.high.x, tile.low.y}, tile.high, {tile.low.x, tile.high.y}};
}

}  // namespace npc::io
