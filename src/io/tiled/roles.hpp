// Which objects are a scene's agents, doors and the like.
#pragma once

#include "io/scene/level.hpp"
#include "io/tiled/model.hpp"

#include <cstdint>
#include <string_view>

namespace npc::io::tiled {

enum class Role : std::uint8_t { Agent, Route, Door, Zone, Item, Place, Ignored, Unclaimed };

struct Claim {
  Role role = Role::Unclaimed;
  std::string_view kind{};  ///< Of an agent or an item, unless a property says otherwise.
};

Claim claim_on(const Object& object, const LevelSource& source);

/// Reports entries of `MapOptions::objects` that mean nothing, or match nothing.
void check_claims(const Model& model, const LevelSource& source, Problems& problems);

/// Equal but for letter case.
bool same_name(std::string_view a, std::string_view b);

}  // namespace npc::io::tiled
