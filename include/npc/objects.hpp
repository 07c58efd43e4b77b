// The things in a world besides agents: doors, zones and items.
#pragma once

#include <npc/geometry.hpp>
#include <npc/ids.hpp>
#include <npc/limits.hpp>
#include <npc/target.hpp>

#include <cstdint>
#include <string>

namespace npc {

/// Open: later releases may add states.
enum class DoorState : std::uint8_t {
  Open,
  Closed,  ///< Any agent that `opens_doors` may open it.
  Locked,  ///< Only one that also holds the key may.
};

struct DoorDef {
  Point position{};  ///< The middle of the doorway.
  Point span{0, 0};  ///< From one jamb to the other. By default, across the narrowest gap at `position`.
  DoorState state = DoorState::Closed;
  std::string key{};             ///< The kind of item that opens it when locked. By default none does.
  float opening_seconds = 0.3F;  ///< From when an agent starts to open it until it can pass.
  float closes_after = -1;       ///< Seconds until it is as it was before it opened; -1 is never.
  std::uint64_t user_data = 0;
  std::string name{};
  float height = 2.5F;  ///< Metres above its floor up to which it stops sight on a baked map.
};

/// A copy of a door's state.
struct Door {
  DoorId id{};
  Vec3 from{0, 0, 0};  ///< One jamb.
  Vec3 to{0, 0, 0};    ///< The other.
  DoorState state = DoorState::Closed;
  /// 0 to 1, for drawing. It lags behind `state` while the door opens, or while a body keeps it from closing.
  float openness = 0;
  std::string key{};
  std::uint64_t user_data = 0;
};

/// Ground that raises events as agents' centres enter and leave it: a polygon, a tile or a circle.
struct ZoneDef {
  Polygon area{};        ///< `box` and `tile` make one. Without it, the zone is a circle.
  Point centre{};        ///< Of the circle. With a height, the zone is on that floor alone.
  float radius = 0;      ///< Metres, of the circle.
  std::string name{};    ///< Repeated in its events, and matched by reactions.
  std::string tag{};     ///< Only agents with this tag count. By default all do.
  bool once = false;     ///< It is removed when the first agent enters.
  Target teleport_to{};  ///< A point, to which those who walk in are moved.
  std::uint64_t user_data = 0;
  float bottom = -limits::coordinate;  ///< Metres. Those whose feet are below this height do not count.
  float top = limits::coordinate;      ///< Metres. Nor do those above this.
};

/// A copy of a zone.
struct Zone {
  ZoneId id{};
  ZoneDef definition{};
};

/// So many of one kind of item. Money is a kind like any other.
struct Stack {
  std::string kind{};
  int count = 1;

  bool operator==(const Stack&) const = default;
};

/// A stack on the ground. Once taken, it merges into an inventory and its id ends.
struct ItemDef {
  std::string kind{};
  int count = 1;
  Point position{};  ///< It may lie a little inside a wall, as on a table.
  std::string name{};
  std::uint64_t user_data = 0;  ///< The game's own. It belongs to the stack on the ground, and `ItemTaken` repeats it.
};

/// A copy of a stack on the ground.
struct Item {
  ItemId id{};
  std::string kind{};
  int count = 0;
  Vec3 position{0, 0, 0};
  std::uint64_t user_data = 0;
};

}  // namespace npc
