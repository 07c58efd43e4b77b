// What the worlds of one realm know of each other, as plain data. The realm owns it, and moves agents between them.
#pragma once

#include "base/area.hpp"
#include "crowd/body.hpp"

#include <npc/portals.hpp>

#include <array>

namespace npc::objects {

struct ObjectStore;

struct PortalSide {
  std::string map;
  base::Location at;
  Polygon outline;  ///< If it is empty, the side is a small circle.

  static constexpr float radius = 0.5F;  ///< Of that, in metres.

  [[nodiscard]] base::Area area() const {
    return outline.empty() ? base::Area(at.ground, radius) : base::Area(outline);
  }
};

struct PortalData {
  PortalDef definition;
  std::array<PortalSide, 2> sides{};
  std::vector<DoorId> doors{};  ///< That one has to be able to open.
};

/// Twice the value of a portal's id, plus one for the way back. None is 0.
using PassageId = std::uint64_t;

/// Indices into `Atlas::passages`.
struct PassageRange {
  std::uint32_t first = 0;
  std::uint32_t end = 0;
};

/// One way through a portal.
struct Passage {
  PassageId id = 0;
  const PortalData* portal = nullptr;
  ObjectStore* leads_to = nullptr;  ///< Null if it leads out of the realm.
  PassageRange onward{};

  [[nodiscard]] const PortalSide& entrance() const { return portal->sides[id % 2]; }
  [[nodiscard]] const PortalSide& exit() const { return portal->sides[1 - id % 2]; }
};

/// What the realm needs to tell when the player walks into a portal.
struct PlayerTrace {
  base::Vec seen_at{};
  base::Vec came_to{};  ///< The end of the portal that it last came through,
  double grace = 0;     ///< and the metres that it may walk before that takes it back, if it was put down beside it.
};

struct Atlas {
  /// Under an empty name it also has a world with no ground or agents, which keeps what all share.
  std::map<std::string, ObjectStore*, std::less<>> maps;
  std::map<std::uint64_t, PortalData> portals;
  crowd::Step skips_until = 0;  ///< While time is being skipped.

  std::set<AgentId> just_left;  ///< While a skip's events are delivered: those who have left the realm.

  // These follow from the portals.
  std::vector<Passage> passages;  ///< Map by map.
  std::set<std::string, std::less<>> maps_beyond;
};

/// A world's place in its realm. A lone world has none.
struct Membership {
  Atlas* atlas = nullptr;
  std::string map;
  PassageRange exits{};

  /// An empty name stands for wherever one is.
  [[nodiscard]] bool is_here(std::string_view name) const { return name.empty() || name == map || atlas == nullptr; }
};

}  // namespace npc::objects
