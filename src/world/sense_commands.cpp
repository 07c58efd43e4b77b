// The World's calls about tags, senses and reactions.
#include "behaviour/orders/commands.hpp"
#include "behaviour/runtime/conditions.hpp"
#include "behaviour/runtime/reactions.hpp"
#include "crowd/locomotion/movement.hpp"
#include "objects/hearing.hpp"
#include "objects/links.hpp"
#include "objects/senses.hpp"
#include "objects/zones.hpp"
#include "schema/definitions.hpp"
#include "world/commands.hpp"

namespace npc {

using base::Validator;
using behaviour::Actor;
using crowd::Slot;
using detail::WorldState;

Result<void> World::set_tags(AgentId id, const std::vector<std::string>& tags) {
  const auto check = [&](Actor, Validator& valid) { schema::validate_field(&AgentDef::tags, tags, valid); };
  return state_->command("World::set_tags", id, check, [&](Actor actor) {
    actor.store.set_tags(actor.slot, tags);
    actor.store.tagged_index_is_stale = true;
    appear_in_zones(actor.store, actor.slot);
    review_links(actor.store, actor.slot);
  });
}

Result<void> World::set_senses(AgentId id, const Senses& senses) {
  return state_->command(
      "World::set_senses", id, [&](Actor, Validator& valid) { schema::validate(senses, valid); },
      [&](Actor actor) { objects::set_senses(actor.store, actor.slot, senses); }, detail::WorldState::Ground::AsBuilt);
}

Result<void> World::set_reactions(AgentId id, const std::vector<Reaction>& reactions) {
  return state_->command(
      "World::set_reactions", id,
      [&](Actor actor, Validator& valid) {
        schema::validate_field(&AgentDef::reactions, reactions, valid);
        validate_reactions(actor, reactions, valid);
        behaviour::require_facts(actor, reactions, {}, valid);
      },
      [&](Actor actor) { behaviour::set_reactions(actor, reactions); });
}

Result<void> World::set_muted(AgentId id, bool muted) {
  return state_->command(
      "World::set_muted", id,
      [&](Actor actor) { actor.store.set_profile(actor.slot, &objects::Profile::muted, muted); },
      WorldState::Ground::AsBuilt);
}

Result<void> World::set_sight_test(std::function<bool(const Agent& watcher, const Agent& target)> test) {
  WorldState& world = *state_;
  const Validator valid = world.validator("World::set_sight_test");
  if (valid.failed()) return world.refuse(valid.error());
  world.store.sight_test = nullptr;
  if (!test) return {};
  world.store.sight_test = [&world, test = std::move(test)](Slot watcher, Slot target) {
    // A test that asks `can_see` is told what the walls say.
    if (world.in_sight_test) return true;
    const detail::RaisedFlag in_test(world.in_sight_test);
    const detail::RaisedFlag in_rule(world.in_rule);
    const base::Call to_the_game;
    return test(world.view(watcher), world.view(target));
  };
  return {};
}

Result<void> World::make_noise(const Noise& noise) {
  const base::Call entered = state_->enter();
  Validator valid = state_->validator_on_ground("World::make_noise");
  if (noise.source) state_->find(noise.source, valid, "the source's id");
  if (!schema::validate(noise, valid)) return state_->refuse(valid.error());
  state_->commit_ground();
  objects::make_noise(state_->store, noise);
  return {};
}

Result<bool> World::can_see(AgentId id, AgentId other) const {
  const base::Call entered = state_->enter();
  Validator valid("World::can_see");
  const std::optional<Slot> watcher = state_->find(id, valid);
  const std::optional<Slot> target = state_->find(other, valid, "the other agent's id");
  if (!watcher || !target) return valid.error();
  state_->show_ground();
  return is_in_view(state_->store, *watcher, *target);
}

Result<float> World::awareness(AgentId id, AgentId other) const {
  const base::Call entered = state_->enter();
  Validator valid("World::awareness");
  const std::optional<Slot> watcher = state_->find(id, valid);
  if (!state_->find(other, valid, "the other agent's id") || !watcher) return valid.error();
  const objects::Contact* contact = contact_with(state_->store, *watcher, other);
  return contact != nullptr ? awareness_of(senses_of(state_->store, *watcher), *contact) : 0;
}

Result<Target> World::best_place(AgentId id, const Reposition& criteria) const {
  const base::Call entered = state_->enter();
  Validator valid("World::best_place");
  const std::optional<Slot> slot = state_->find(id, valid);
  if (slot) behaviour::validate_order({state_->store, *slot}, criteria, valid);
  if (!slot || valid.failed()) return valid.error();
  state_->show_ground();
  // A query leaves the simulation's budget alone.
  std::uint64_t work = 0;
  const std::optional<base::Location> place = behaviour::best_place({state_->store, *slot}, criteria, work);
  return place ? Target(state_->store.vector_at(*place)) : Target{};
}

Result<void> World::sightings(AgentId id, std::vector<Sighting>& known) const {
  const base::Call entered = state_->enter();
  Validator valid("World::sightings");
  const std::optional<Slot> slot = state_->find(id, valid);
  if (!slot) return valid.error();
  known.clear();
  for (const objects::Contact& contact : contacts_of(state_->store, *slot)) {
    if (contact.remembered)
      known.push_back({contact.agent, state_->store.vector_at(contact.position), contact.in_view_at, contact.in_sight});
  }
  return {};
}

Result<std::vector<Sighting>> World::sightings(AgentId id) const {
  return world::collected<Sighting>([&](std::vector<Sighting>& known) { return sightings(id, known); });
}

Result<Target> World::thing_in_front(AgentId id) const {
  constexpr double usual_reach = 1;
  return state_->query("World::thing_in_front", id, [&](Slot slot) {
    state_->show_ground();
    const double reach = std::max(usual_reach, least_stride(state_->store.crowd, slot));
    return objects::thing_in_front(state_->store, slot, reach, state_->store.profile(slot).reach);
  });
}

Result<Target> World::thing_in_front(AgentId id, float reach) const {
  const base::Call entered = state_->enter();
  Validator valid("World::thing_in_front");
  const std::optional<Slot> slot = state_->find(id, valid);
  if (!slot || valid.metres("reach", reach).failed()) return valid.error();
  state_->show_ground();
  return objects::thing_in_front(state_->store, *slot, reach, reach);
}

}  // namespace npc
