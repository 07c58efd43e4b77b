// What agents see and hear.
#pragma once

#include <npc/geometry.hpp>
#include <npc/ids.hpp>
#include <npc/target.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace npc {

struct Senses {
  std::vector<std::string>
      watches{};           ///< The tags, factions or relations that it looks out for. With none, sight costs nothing.
  float sight_range = 10;  ///< Metres.
  float field_of_view = 2.1F;  ///< Radians, from edge to edge. 6.3 is all round.
  float notice_seconds = 0;    ///< For which somebody must be in view before `Seen`.
  float lose_seconds = 0.5F;   ///< For which they must be out of view before `Lost`.
  float memory_seconds = 30;   ///< For which it then remembers where they were.
  float hearing = 1;           ///< Multiplies the range of noises. 0 is deaf.
  int sight_line = 0;          ///< If not 0, it sees only so many tiles straight ahead, in place of a cone.
  float keenness = 1;      ///< It notices one who is close, straight ahead and running in this many times less time.
  float suspicion = 0.5F;  ///< The awareness, from 0 to 1, at which it raises `Suspected`.

  bool operator==(const Senses&) const = default;
};

/// What a watcher knows of another agent.
struct Sighting {
  AgentId agent{};
  Vec3 position{0, 0, 0};  ///< Where it was last seen.
  std::uint64_t step = 0;  ///< When.
  bool in_sight = false;   ///< Between `Seen` and `Lost`.
};

/// How far a ray has got.
struct RayHit {
  bool is_stopped = false;
  Vec3 position{0, 0, 0};  ///< Where it was stopped, or else its end.
  float distance = 0;      ///< Metres from its start to there.
  Target thing{};          ///< The door or the obstacle that stopped it. Nothing for the map itself.
};

struct Noise {
  Point position{};
  float range = 10;    ///< Metres that it carries, round corners.
  std::string name{};  ///< Repeated in `Heard`, and matched by reactions.
  AgentId source{};    ///< Who made it, if anybody. That agent does not hear it.
};

}  // namespace npc
