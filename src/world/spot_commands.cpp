// The World's calls about spots.
#include "objects/items.hpp"
#include "objects/spots.hpp"
#include "schema/definitions.hpp"
#include "world/commands.hpp"

#include <fmt/format.h>

namespace npc {

using base::Validator;

Result<SpotId> World::add_spot(const SpotDef& def) {
  const base::Call entered = state_->enter();
  behaviour::AgentStore& store = state_->store;
  Validator valid = state_->validator_on_ground("World::add_spot");
  schema::validate(def, valid.no_more_than("spots", store.spots.size() + 1, limits::objects));
  const world::Placement floor = world::find_placement(*state_, world::speck(), def.position, true, valid);
  base::Location location = base::location_of(def.position, store.up);
  if (!valid.failed() && !objects::is_within_reach_of_floor(store.crowd.mesh, floor.place, location.ground))
    valid.fail(ErrorCode::OffMap, fmt::format("position is {}, which is over {} m from the floor",
                                              base::describe(def.position), nav::goal_leeway));
  if (valid.failed()) return state_->refuse(valid.error());
  state_->commit_ground();
  location.height = floor.height;
  return store.spots.id_of(objects::add_spot(store, def, location));
}

Result<void> World::remove(SpotId id) {
  return state_->command("World::remove", state_->store.spots, id, [&](std::uint32_t spot, Validator&) {
    state_->commit_ground();
    remove_spot(state_->store, spot);
  });
}

Result<Spot> World::spot(SpotId id) const {
  const behaviour::AgentStore& store = state_->store;
  return state_->query("World::spot", store.spots, id, [&](std::uint32_t index) {
    const objects::SpotData& data = store.spots[index];
    Spot spot{id, data.definition, store.vector_at(data.location)};
    if (const objects::Claim* claim = store.claims.all.find(data.holder)) {
      spot.holder = store.agent_ids.id_of(data.holder);
      spot.is_occupied = claim->stage == objects::Claim::Stage::Seated;
    }
    for (const crowd::Slot slot : data.queue) spot.queue.push_back(store.agent_ids.id_of(slot));
    return spot;
  });
}

std::vector<Spot> World::spots() const { return world::list(*this, state_->store.spots, &World::spot); }

Result<SpotDef> World::definition_of(SpotId id) const { return state_->definition_in(state_->store.spots, id); }

Result<SpotId> World::occupied_spot(AgentId id) const {
  return state_->query("World::occupied_spot", id, [&](crowd::Slot slot) {
    const objects::Claim* claim = state_->store.claims.all.find(slot);
    return claim != nullptr && claim->stage == objects::Claim::Stage::Seated ? state_->store.spots.id_of(claim->spot)
                                                                             : SpotId{};
  });
}

}  // namespace npc
