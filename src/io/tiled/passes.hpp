// The passes that make a level of a Tiled map, in their order.
#pragma once

#include "io/scene/level.hpp"
#include "io/tiled/model.hpp"
#include "io/tiled/walls.hpp"

namespace npc::io::tiled {

/// The model is of no use if this reports an error.
void read_model(const LevelSource& source, Model& model, Problems& problems);

/// Notes each way of marking collision that it used, and warns of what looks like a wall and is left out.
Walls find_collision(const Model& model, const LevelSource& source, Problems& problems);

/// For `Level::things`.
Node things_of(const Model& model, const LevelSource& source, Problems& problems);

// Which objects are a scene's agents, doors and the like.

enum class Role : std::uint8_t { Agent, Route, Door, Zone, Item, Place, Spot, Ignored, Unclaimed };

struct Claim {
  Role role = Role::Unclaimed;
  std::string_view kind{};  ///< Of an agent or an item, unless a property says otherwise.
  bool is_portal = false;   ///< Of a place.
};

Claim claim_on(const Layer& layer, const Object& object, const LevelSource& source);
/// By its class, by `MapOptions::objects`, or with its group.
bool is_ignored(const Layer& layer, const LevelSource& source);

/// Reports entries of `MapOptions::objects` that mean nothing or match nothing, and classes that seem misspelt.
void check_claims(const Model& model, const LevelSource& source, Problems& problems);

}  // namespace npc::io::tiled
