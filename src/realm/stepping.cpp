// A realm's fixed step: portals first, then each part of a world's step for all maps before the next part.
#include "world/stepping.hpp"

#include "realm/realm_state.hpp"

#include <limits>

namespace npc {

using base::Validator;
using detail::RealmState;
using detail::WorldState;

namespace {

void run_realm_frame(RealmState& realm, const Realm& front, const world::FramePlan& plan) {
  WorldState& commons = realm.commons();
  realm.events.clear();
  open_frame(commons, plan);
  for (WorldState* world : realm.members) {
    world->frames = commons.frames;
    open_frame(*world, plan);
  }
  const realm::Running running(realm, front);
  for (crowd::Step index = 0; index < plan.steps; ++index) {
    realm::cross_portals(realm);
    for (const auto& entry : realm.worlds) open_step(realm::state_of(entry.second), plan, index);
    for (const auto& [map, world] : realm.worlds) {
      if (!map.empty()) world::simulate_step(realm::state_of(world), world);
    }
    realm::deliver_all(realm);
  }
}

Validator validator_for_time(const RealmState& realm, std::string_view call) {
  return realm.validator_outside_callbacks(call, "time can only be advanced");
}

}  // namespace

Result<Frame> Realm::update(double seconds) {
  const base::Call entered = state_->enter();
  Validator valid = validator_for_time(*state_, "Realm::update");
  if (valid.range("dt", seconds, 0, std::numeric_limits<double>::max(), "s").failed()) return state_->refuse(valid);
  const world::FramePlan plan = world::plan_frame(state_->commons(), seconds);
  run_realm_frame(*state_, *this, plan);
  return Frame{static_cast<int>(plan.steps), seconds - plan.frame_seconds};
}

Result<void> Realm::step() {
  const base::Call entered = state_->enter();
  if (const Validator valid = validator_for_time(*state_, "Realm::step"); valid.failed()) return state_->refuse(valid);
  run_realm_frame(*state_, *this, world::plan_whole_steps(state_->commons(), 1));
  return {};
}

Result<void> Realm::run_for(double seconds) {
  const base::Call entered = state_->enter();
  Validator valid = validator_for_time(*state_, "Realm::run_for");
  if (valid.seconds("the time", seconds).failed()) return state_->refuse(valid);
  const WorldState& commons = state_->commons();
  run_realm_frame(*state_, *this, world::plan_whole_steps(commons, commons.store.crowd.steps_in(seconds)));
  return {};
}

}  // namespace npc
