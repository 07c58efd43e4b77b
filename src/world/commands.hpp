// What the World's commands share with each other, and with snapshots.
#pragma once

#include "world/world_state.hpp"

namespace npc::world {

using crowd::Placement;

/// Where a body goes when the game puts it at a point. Without `needs_floor`, exactly there.
Placement find_placement(detail::WorldState& world, const crowd::Body& body, const Point& point, bool needs_floor,
                         base::Validator& valid);

/// Whether the inventory fits the capacity.
void validate_room(int capacity, std::int64_t held, base::Validator& valid);
void validate_zone(const ZoneDef& def, base::Validator& valid);

/// Where a new agent goes if others are in its place.
enum class IfTaken : bool { WalkApart, LandBeside };

/// Adds an agent whose definition has been checked. `def.position` and `def.facing` are not read.
crowd::Slot add_agent(detail::WorldState& world, const AgentDef& def, const Placement& placement, base::Vec facing,
                      IfTaken if_taken);
/// Whatever it still holds goes with it.
void remove_agent(detail::WorldState& world, crowd::Slot slot);

void validate_obstacle(const ObstacleDef& def, Up up, base::Validator& valid);

/// Call when an agent has been put somewhere, or handed to the game.
void review_detail(behaviour::Actor actor);
/// Call after anything that may have started or ended a crossing.
void conclude_crossings(behaviour::AgentStore& store);

}  // namespace npc::world
