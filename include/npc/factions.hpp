// Who is on whose side.
#pragma once

#include <cstdint>
#include <string>

namespace npc {

enum class Relation : std::uint8_t { Neutral, Ally, Enemy };

/// How two factions stand, both ways round. Unless it is set, a faction is its own ally and neutral to the rest.
struct Standing {
  std::string faction{};
  std::string other{};
  Relation relation = Relation::Neutral;

  bool operator==(const Standing&) const = default;
};

}  // namespace npc
