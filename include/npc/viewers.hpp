// Level of detail: agents that are far from every viewer cost much less.
#pragma once

#include <npc/geometry.hpp>

#include <cstdint>

namespace npc {

/// A camera, or a player on a server.
struct Viewer {
  Point position{};
  float range = 40;  ///< Metres across the ground within which agents are in full detail. Heights do not count.
};

/// Open.
enum class Detail : std::uint8_t {
  Full,
  Coarse,     ///< Far from every viewer. It keeps to its orders, but moves in strides and avoids nobody.
  Suspended,  ///< See `AgentDef::suspended`.
};

}  // namespace npc
