// The World's calls about tags, senses and reactions.
#include "objects/links.hpp"
#include "objects/senses.hpp"
#include "objects/zones.hpp"
#include "rules/reactions.hpp"
#include "world/population.hpp"

namespace npc {

using base::Validator;
using crowd::Slot;
using detail::WorldState;
using rules::Actor;

Result<void> World::set_tags(AgentId id, const std::vector<std::string>& tags) {
  const auto check = [&](Actor, Validator& valid) { world::validate_tags("one of the tags", tags, valid); };
  return state_->command("World::set_tags", id, check, [&](Actor actor) {
    actor.cast.set_profile(actor.slot, &objects::Profile::tags, actor.cast.names.add_tags(tags));
    actor.cast.tagged_index_is_stale = true;
    appear_in_zones(actor.cast, actor.slot);
    review_links(actor.cast, actor.slot);
  });
}

Result<void> World::set_senses(AgentId id, const Senses& senses) {
  return state_->command(
      "World::set_senses", id, [&](Actor, Validator& valid) { world::validate_senses(senses, valid); },
      [&](Actor actor) { objects::set_senses(actor.cast, actor.slot, senses); });
}

Result<void> World::set_reactions(AgentId id, const std::vector<Reaction>& reactions) {
  return state_->command(
      "World::set_reactions", id, [&](Actor actor, Validator& valid) { validate_reactions(actor, reactions, valid); },
      [&](Actor actor) { rules::set_reactions(actor, reactions); });
}

Result<void> World::set_sight_test(std::function<bool(const Agent& watcher, const Agent& target)> test) {
  WorldState& world = *state_;
  const Validator valid = world.validator("World::set_sight_test");
  if (valid.failed()) return world.refuse(valid.error());
  world.cast.sight_test = nullptr;
  if (!test) return {};
  world.cast.sight_test = [&world, test = std::move(test)](Slot watcher, Slot target) {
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
  Validator valid = state_->validator("World::make_noise");
  if (noise.source) state_->find(noise.source, valid, "the source's id");
  if (valid.position("position", noise.position).metres("range", noise.range).failed())
    return state_->refuse(valid.error());
  objects::make_noise(state_->cast, noise);
  return {};
}

Result<bool> World::can_see(AgentId id, AgentId other) const {
  const base::Call entered = state_->enter();
  Validator valid("World::can_see");
  const std::optional<Slot> watcher = state_->find(id, valid);
  const std::optional<Slot> target = state_->find(other, valid, "the other agent's id");
  if (!watcher || !target) return valid.error();
  return is_in_view(state_->cast, *watcher, *target);
}

Result<std::vector<Sighting>> World::sightings(AgentId id) const {
  return state_->query("World::sightings", id, [&](Slot slot) {
    const rules::Cast& cast = state_->cast;
    std::vector<Sighting> known;
    const auto watcher = cast.watchers.find(slot);
    if (watcher == cast.watchers.end()) return known;
    for (const objects::Contact& contact : watcher->second.contacts) {
      if (contact.remembered)
        known.push_back({contact.agent, cast.vector_at(contact.position), contact.in_view_at, contact.in_sight});
    }
    return known;
  });
}

Result<Target> World::thing_in_front(AgentId id, float reach) const {
  const base::Call entered = state_->enter();
  Validator valid("World::thing_in_front");
  const std::optional<Slot> slot = state_->find(id, valid);
  if (!slot || valid.metres("reach", reach).failed()) return valid.error();
  return objects::thing_in_front(state_->cast, *slot, reach);
}

}  // namespace npc
