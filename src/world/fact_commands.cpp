// The World's calls about facts, the clock and factions.
#include "base/spelling.hpp"
#include "behaviour/runtime/conditions.hpp"
#include "objects/factions.hpp"
#include "objects/facts.hpp"
#include "schema/definitions.hpp"
#include "world/world_state.hpp"

#include <fmt/format.h>

namespace npc {

using base::Validator;
using behaviour::Actor;
using crowd::Slot;
using detail::WorldState;

namespace {

/// Runs `act` with the slot of the agent, or with `none` for the world, unless `check` complains.
template <class Check, class Act>
Result<void> command_on_owner(WorldState& world, std::string_view call, std::optional<AgentId> id, Check check,
                              Act act) {
  const base::Call entered = world.enter();
  Validator valid = world.validator(call);
  const Slot owner = id ? world.find(*id, valid).value_or(nav::none) : nav::none;
  if (!valid.failed()) check(owner, valid);
  if (valid.failed()) return world.refuse(valid.error());
  act(owner);
  return {};
}

Result<void> set_fact_of(WorldState& world, std::optional<AgentId> id, std::string_view name, const Value& value) {
  return command_on_owner(
      world, "World::set_fact", id,
      [&](Slot owner, Validator& valid) {
        validate_fact(world.store, owner, {std::string(name), value}, valid);
      },
      [&](Slot owner) { set_fact(world.store, owner, name, value); });
}

Result<void> define_fact_of(WorldState& world, std::optional<AgentId> id, const Fact& fact) {
  return command_on_owner(
      world, "World::define_fact", id,
      [&](Slot owner, Validator& valid) { validate_fact(world.store, owner, fact, valid); },
      [&](Slot owner) { define_fact(world.store, owner, fact); });
}

void complain_of_fact(const WorldState& world, Slot owner, std::string_view name, Validator& valid) {
  base::NearestWord nearest(name);
  for (const Slot one : {owner, nav::none}) {
    for (const objects::FactData& data : facts_of(world.store, one)) nearest.consider(data.fact.name);
  }
  valid.fail(ErrorCode::UnknownId, fmt::format(R"(no fact is called "{}"{})", name,
                                               schema::suggestion_of(nearest.best() == name ? "" : nearest.best())));
}

Result<void> remove_fact_of(WorldState& world, std::optional<AgentId> id, std::string_view name) {
  const auto check = [&](Slot owner, Validator& valid) {
    if (find_fact(facts_of(world.store, owner), name) == nullptr) complain_of_fact(world, owner, name, valid);
  };
  return command_on_owner(world, "World::remove_fact", id, check,
                          [&](Slot owner) { remove_fact(world.store, owner, name); });
}

Result<Value> read_fact(WorldState& world, std::optional<AgentId> id, std::string_view name) {
  const base::Call entered = world.enter();
  Validator valid("World::fact");
  const Slot owner = id ? world.find(*id, valid).value_or(nav::none) : nav::none;
  const objects::FactData* data = fact_known_to(world.store, owner, name);
  if (data == nullptr) complain_of_fact(world, owner, name, valid);
  if (data == nullptr || valid.failed()) return valid.error();
  return value_of(world.store, *data);
}

}  // namespace

Result<void> World::set_fact(std::string_view name, const Value& value) {
  return set_fact_of(*state_, std::nullopt, name, value);
}
Result<void> World::set_fact(AgentId id, std::string_view name, const Value& value) {
  return set_fact_of(*state_, id, name, value);
}
Result<void> World::define_fact(const Fact& fact) { return define_fact_of(*state_, std::nullopt, fact); }
Result<void> World::define_fact(AgentId id, const Fact& fact) { return define_fact_of(*state_, id, fact); }
Result<void> World::remove_fact(std::string_view name) { return remove_fact_of(*state_, std::nullopt, name); }
Result<void> World::remove_fact(AgentId id, std::string_view name) { return remove_fact_of(*state_, id, name); }
Result<Value> World::fact(std::string_view name) const { return read_fact(*state_, std::nullopt, name); }
Result<Value> World::fact(AgentId id, std::string_view name) const { return read_fact(*state_, id, name); }

std::vector<Fact> World::facts() const {
  const base::StandardFloatMode float_mode;
  return list_facts(state_->store, nav::none);
}

Result<std::vector<Fact>> World::facts(AgentId id) const {
  return state_->query("World::facts", id, [&](Slot slot) { return list_facts(state_->store, slot); });
}

Result<Value> World::evaluate(AgentId id, std::string_view text) const {
  const base::Call entered = state_->enter();
  Validator valid("World::evaluate");
  const Actor actor{state_->store, state_->find(id, valid).value_or(nav::none)};
  if (schema::validate(std::string(text), schema::as::condition.required(), "the text", valid))
    behaviour::require_facts(actor, text, valid);
  if (valid.failed()) return valid.error();
  state_->show_ground();
  return behaviour::Judge(actor).value(text, {actor.crowd().now});
}

Clock World::clock() const {
  const base::StandardFloatMode float_mode;
  return clock_of(state_->store);
}

Result<void> World::set_clock(const Clock& clock) {
  return command_on_owner(
      *state_, "World::set_clock", std::nullopt, [&](Slot, Validator& valid) { schema::validate(clock, valid); },
      [&](Slot) { objects::set_clock(state_->store, clock); });
}

Result<void> World::set_faction(AgentId id, std::string_view faction) {
  const auto join = [&](Actor actor) {
    if (actor.store.set_profile(actor.slot, &objects::Profile::faction, std::string(faction)))
      actor.store.tagged_index_is_stale = true;
  };
  return state_->command("World::set_faction", id, join, WorldState::Ground::AsBuilt);
}

Result<void> World::set_relation(std::string_view faction, std::string_view other, Relation relation) {
  const Standing standing{std::string(faction), std::string(other), relation};
  return command_on_owner(
      *state_, "World::set_relation", std::nullopt, [&](Slot, Validator& valid) { schema::validate(standing, valid); },
      [&](Slot) { objects::set_relation(state_->store, standing); });
}

Relation World::relation(std::string_view faction, std::string_view other) const {
  return relation_between(state_->store, faction, other);
}

Result<Relation> World::relation(AgentId id, AgentId other) const {
  Validator valid("World::relation");
  const std::optional<Slot> first = state_->find(id, valid);
  const std::optional<Slot> second = state_->find(other, valid, "the other agent's id");
  if (!first || !second) return valid.error();
  return relation(state_->store.profile(*first).faction, state_->store.profile(*second).faction);
}

std::vector<Standing> World::relations() const { return list_relations(state_->store); }

}  // namespace npc
