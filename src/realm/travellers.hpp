// An agent between two worlds. Its orders go along as they are, with all their progress.
#pragma once

#include "realm/realm_state.hpp"
#include "world/commands.hpp"

namespace npc::realm {

struct Traveller {
  objects::IdPool::Guest guest;
  AgentDef def;  ///< With no facts.
  base::Vec facing{};
  objects::Facts facts;
  behaviour::Mind mind;
  Step steps_to_tick = 0;
};

/// Leaves the agent with no orders, for the caller to remove.
Traveller pack(RealmState& realm, Actor actor);
/// It does nothing until `go_on`, so that a party can be put down first.
Slot put_down(WorldState& world, Traveller& traveller, const world::Placement& placement);
void go_on(Actor actor, Step steps_to_tick, bool is_by_portal);
/// Call once it has been put down.
void announce(Actor actor, std::string_view from, std::string_view portal);

/// Where an agent of this radius comes out, or a complaint.
world::Placement landing_at(WorldState& world, const crowd::Body& comer, const base::Location& location,
                            base::Validator& valid);
/// To another map, or to another place on its own. `through` is null for a move by the game. Returns where it is then.
Actor carry(RealmState& realm, Actor actor, WorldState& to, const world::Placement& placement,
            const objects::PortalData* through);

// departures.cpp

/// Takes the agent and its followers off their map, into the ledger.
void depart(RealmState& realm, Actor actor, const objects::Passage& passage);

}  // namespace npc::realm
