// Portals: the ways from one map of a realm to another.
#pragma once

#include <npc/geometry.hpp>
#include <npc/ids.hpp>
#include <npc/objects.hpp>

#include <string>
#include <vector>

namespace npc {

struct PortalDef {
  std::string from{};  ///< "town/inn door": a place, a zone, a door or a spot, taken where it is now.
  std::string to{};    ///< The same, for where it leads.
  bool two_way = true;
  std::string tag{};  ///< If given, only agents with this tag may pass.
  std::string
      door{};  ///< If given, "map/name" of a door that they must be able to open. An end that is one counts too.
  /// For the edge of a map: the player crosses by walking this way in its area, and keeps its place along the edge.
  Point direction{0, 0};
  bool leads_out = false;             ///< `to` is in another realm, such as that of another process.
  std::vector<std::string> beyond{};  ///< The other maps that are reached by leaving this way.
  std::string name{};

  bool operator==(const PortalDef&) const = default;
};

struct Portal {
  PortalId id{};
  PortalDef definition{};
};

/// A portal as one map has it.
struct Exit {
  PortalId portal{};
  std::string to{};  ///< A map.
  ZoneDef ground{};  ///< Where the player goes through: an area, or a centre and a radius.
};

}  // namespace npc
