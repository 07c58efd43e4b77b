// What must always hold of spots, their holders and their queues.
#pragma once

#include "support/innards.hpp"

#include <npc/npc.hpp>

#include <set>

namespace npc::test {

/// Empty if all is well.
inline std::string_view fault_in_claims(const World& world) {
  std::set<AgentId> claimants;
  const auto is_lost = [&](AgentId id) {
    if (!world.contains(id)) return true;
    // No call tells what an interruption has set aside.
    const behaviour::AgentStore& store = detail::WorldAccess::state(world).store;
    const bool is_interrupted = !store.minds[store.agent_ids.slot_of(id).value()].agenda->suspended.empty();
    return !is_interrupted && !std::holds_alternative<Occupy>(world.current_step(id).value());
  };
  std::size_t occupied = 0;
  for (Spot spot : world.spots()) {
    if (spot.is_occupied && (!world.contains(spot.holder) || world.occupied_spot(spot.holder).value() != spot.id))
      return "a spot's holder occupies another";
    occupied += spot.is_occupied ? 1 : 0;
    if (spot.holder) spot.queue.push_back(spot.holder);
    for (const AgentId id : spot.queue) {
      if (!claimants.insert(id).second) return "an agent has two claims";
      if (is_lost(id)) return "a claim has outlived its order";
    }
  }
  for (const Agent& agent : world.agents()) occupied -= world.occupied_spot(agent.id).value() ? 1U : 0U;
  return occupied == 0 ? "" : "a spot has two occupants";
}

}  // namespace npc::test
