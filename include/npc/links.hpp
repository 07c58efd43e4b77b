// Ways from one place to another that are not walked: jumps, ladders and teleports.
#pragma once

#include <npc/geometry.hpp>
#include <npc/ids.hpp>

#include <cstdint>
#include <string>

namespace npc {

/// How npc moves a body across, unless the game takes over. Open.
enum class LinkKind : std::uint8_t {
  Jump,      ///< In a low arc, at its running speed.
  Ladder,    ///< In a straight line, at half its walking speed.
  Teleport,  ///< It stands, and then is there.
};

struct LinkDef {
  Point from{};
  Point to{};
  LinkKind kind = LinkKind::Jump;
  bool two_way = false;
  float cost = -1;     ///< The metres of walking that it counts for in planning; -1 is its length, or 1 for a teleport.
  float seconds = -1;  ///< That a crossing takes; -1 leaves that to the kind.
  std::string tag{};   ///< Only agents with this tag take it. By default all do.
  std::string name{};  ///< Repeated in its events.
  std::uint64_t user_data = 0;
};

/// A copy of a link. Its ends have the heights of their floors.
struct Link {
  LinkId id{};
  LinkDef definition{};
};

}  // namespace npc
