// Places: names for points and areas of a map.
#pragma once

#include <npc/geometry.hpp>

#include <string>

namespace npc {

/// Orders and conditions can name one. Unlike a zone it raises no events, and costs nothing.
struct Place {
  std::string name{};
  Point position{};
  Polygon area{};  ///< If given, `Wander` and `Potter` keep to it, and `inside` reads it.

  bool operator==(const Place&) const = default;
};

}  // namespace npc
