// Cut-scenes whose actors are on several maps.
#include "behaviour/runtime/journeys.hpp"
#include "realm/travellers.hpp"

namespace npc {

Result<void> Realm::end_interruption(std::string_view name) {
  const base::Call entered = state_->enter();
  base::Validator valid = state_->validator("Realm::end_interruption");
  if (valid.named("the name", name).failed()) return state_->refuse(valid);
  for (auto& entry : state_->worlds) entry.second.end_interruption(name).value();
  return {};
}

/// In each round every map finishes what it can, and then each actor on a journey goes through one portal.
Result<void> Realm::finish_interruption(std::string_view name) {
  detail::RealmState& realm = *state_;
  const base::Call entered = realm.enter();
  base::Validator valid = realm.validator("Realm::finish_interruption");
  if (valid.named("the name", name).failed()) return realm.refuse(valid);
  for (detail::WorldState* world : realm.members) world->commit_ground();
  world::Finishing scene{name, true};
  bool has_more = true;
  // The bound is for parts that never end, and for actors who are suspended.
  for (std::size_t round = 0; has_more && round < limits::routine_steps; ++round) {
    has_more = false;
    bool has_travellers = false;
    for (detail::WorldState* world : realm.members) {
      for (const crowd::Slot slot : world::finish_on_map(*world, scene)) {
        has_more = true;
        if (!world->store.minds[slot].task.is(behaviour::journey_kind())) continue;
        has_travellers = true;
        behaviour::hurry_journey({world->store, slot});
      }
    }
    realm::cross_portals(realm);
    scene.others_are_coming = has_travellers;
  }
  return end_interruption(name);
}

}  // namespace npc
