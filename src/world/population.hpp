// Agents coming into a world and leaving it.
#pragma once

#include "world/world_state.hpp"

namespace npc::world {

struct Placement {
  nav::Place place;
  float height = 0;
};

/// Where a body goes when the game puts it at a point. Without `needs_floor`, exactly there.
Placement find_placement(detail::WorldState& world, const crowd::Body& body, const Point& point, bool needs_floor,
                         base::Validator& valid);

void validate_capacity(int capacity, std::int64_t held, base::Validator& valid);
void validate_tags(std::string_view name, std::span<const std::string> tags, base::Validator& valid);
void validate_senses(const Senses& senses, base::Validator& valid);
void validate_zone(const ZoneDef& def, base::Validator& valid);

/// Adds an agent whose definition has been checked. `def.position` and `def.facing` are not read.
crowd::Slot add_agent(detail::WorldState& world, const AgentDef& def, const Placement& placement, base::Vec facing);
/// Whatever it still holds goes with it.
void remove_agent(detail::WorldState& world, crowd::Slot slot);

}  // namespace npc::world
