// What the World's commands share with each other, and with snapshots.
#pragma once

#include "world/world_state.hpp"

namespace npc::world {

using crowd::Placement;

/// Enough of an agent's body for `find_placement`.
crowd::Body body_of(const AgentDef& def);
/// One that fits on any floor, for placing a thing.
inline crowd::Body speck() {
  crowd::Body body;
  body.stature = 0;
  return body;
}
/// Where a body goes when the game puts it at a point. Without `needs_floor`, exactly there.
Placement find_placement(detail::WorldState& world, const crowd::Body& body, const Point& point, bool needs_floor,
                         base::Validator& valid);

/// Whether the inventory fits the capacity.
void validate_room(int capacity, std::int64_t held, base::Validator& valid);
void validate_zone(const ZoneDef& def, base::Validator& valid);

/// Where a new agent goes if others are in its place.
enum class IfTaken : std::uint8_t { WalkApart, LandBeside, Overlap };

/// Adds an agent whose definition has been checked. `def.position` and `def.facing` are not read.
crowd::Slot add_agent(detail::WorldState& world, const AgentDef& def, const Placement& placement, base::Vec facing,
                      IfTaken if_taken, const objects::IdPool::Guest* guest = nullptr);
/// Whatever it still holds goes with it.
void remove_agent(detail::WorldState& world, crowd::Slot slot);

/// Puts it there, clear of the others.
void teleport(detail::WorldState& world, behaviour::Actor actor, const Placement& wanted);

void validate_inventory(const AgentDef& def, base::Validator& valid);
void validate_obstacle(const ObstacleDef& def, Up up, base::Validator& valid);

/// A cut-scene that is being finished.
struct Finishing {
  std::string_view name;
  bool others_are_coming = false;  ///< From other maps, so a `Meet` waits for them.
};
/// Returns those who have some of their parts left, since they or others have to go to another map first.
std::vector<crowd::Slot> finish_on_map(detail::WorldState& world, const Finishing& scene);

/// The way that a body's trip would take, up to where it would stop. Its points are appended.
std::optional<crowd::Way> way_of_trip(behaviour::Actor actor, base::Vector<crowd::WayPoint>* points = nullptr);
/// Puts it there, and ends the trip. With no way, it stays.
void end_trip_at_once(behaviour::Actor actor, const std::optional<crowd::Way>& way);
/// Puts it at the nearest place that fits, if there is one.
void put_down(detail::WorldState& world, behaviour::Actor actor, const base::Location& location);
/// Call once it has made its last such jump.
void settle_after_jumps(detail::WorldState& world, behaviour::Actor actor);

/// Call when an agent has been put somewhere, or handed to the game.
void review_detail(behaviour::Actor actor);
/// For a new world.
void add_links_of_map(detail::WorldState& world);
/// Call after anything that may have started or ended a crossing.
void conclude_crossings(behaviour::AgentStore& store);

}  // namespace npc::world
