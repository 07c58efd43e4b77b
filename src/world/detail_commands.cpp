// The World's calls about level of detail.
#include "behaviour/orders/commands.hpp"
#include "crowd/locomotion/detail.hpp"
#include "objects/spots.hpp"
#include "objects/zones.hpp"
#include "schema/definitions.hpp"
#include "world/commands.hpp"

#include <npc/limits.hpp>

namespace npc {

void world::review_detail(behaviour::Actor actor) {
  crowd::review_detail(actor.crowd(), actor.slot);
  cross_zones_in_strides(actor.store);
}

Result<void> World::set_viewers(const std::vector<Viewer>& viewers) {
  const base::Call entered = state_->enter();
  base::Validator valid = state_->validator_on_ground("World::set_viewers");
  valid.no_more_than("viewers", viewers.size(), limits::viewers);
  base::Vector<crowd::Viewpoint> points;
  for (const Viewer& viewer : viewers) {
    if (!schema::validate(viewer, valid)) return state_->refuse(valid.error());
    points.push_back({base::location_of(viewer.position, state_->store.up).ground, viewer.range});
  }
  if (valid.failed()) return state_->refuse(valid.error());
  state_->commit_ground();
  crowd::set_viewers(state_->store.crowd, points);
  cross_zones_in_strides(state_->store);
  return {};
}

Result<void> World::remove_viewers() {
  const base::Call entered = state_->enter();
  const base::Validator valid = state_->validator_on_ground("World::remove_viewers");
  if (valid.failed()) return state_->refuse(valid.error());
  state_->commit_ground();
  crowd::set_viewers(state_->store.crowd, std::nullopt);
  cross_zones_in_strides(state_->store);
  return {};
}

Result<void> World::set_suspended(AgentId id, bool suspended) {
  return state_->command("World::set_suspended", id, [&](behaviour::Actor actor) {
    // Its partner would wait for it for ever.
    if (suspended && behaviour::has_talked(actor.mind().task)) behaviour::end_talk(actor);
    crowd::set_suspended(actor.crowd(), actor.slot, suspended);
    // So would those who want a spot that it has not got to.
    const objects::Claim* claim = actor.store.claims.all.find(actor.slot);
    if (suspended && claim != nullptr && claim->stage != objects::Claim::Stage::Seated) {
      if (!claim->is_set_aside) actor.store.set_next_tick(actor.slot, actor.crowd().now + 1);
      release_claim(actor.store, actor.slot);
    }
    cross_zones_in_strides(actor.store);
  });
}

Result<Detail> World::detail_of(AgentId id) const {
  return state_->query("World::detail_of", id, [&](crowd::Slot slot) {
    if (state_->store.crowd.suspended[slot]) return Detail::Suspended;
    return state_->store.crowd.coarse[slot] ? Detail::Coarse : Detail::Full;
  });
}

}  // namespace npc
