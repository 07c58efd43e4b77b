// The Realm's calls about characters, wherever they are.
#include "behaviour/runtime/conditions.hpp"
#include "behaviour/runtime/reactions.hpp"
#include "realm/travellers.hpp"

namespace npc {

using base::Validator;
using behaviour::Actor;
using detail::RealmState;
using detail::WorldState;

namespace {

/// As `WorldState::command`, for an agent on any map. `map` is that of the command's points, if it is given.
template <class Check, class Act>
Result<void> command_anywhere(RealmState& realm, std::string_view call, AgentId id, std::string_view map, Check check,
                              Act act) {
  const base::Call entered = realm.enter();
  Validator valid = realm.validator(call);
  const std::optional<Actor> actor = realm.find_agent(id, valid);
  if (!map.empty() && !is_known_map(realm.atlas, map)) realm.find_map(map, valid);
  if (!actor || valid.failed()) return realm.refuse(valid);
  return realm.world_of(actor->store).command(call, id, check, act);
}

/// A query must leave no trace in the simulation, so its searches are not counted against any budget.
float distance_to(RealmState& realm, Actor actor, const objects::PortalSide& goal) {
  std::vector<crowd::SearchBudget> budgets;
  budgets.reserve(realm.members.size());
  for (WorldState* world : realm.members) {
    world->show_ground();
    budgets.push_back(world->store.crowd.budget);
  }
  crowd::Enquiry enquiry{crowd::Enquiry::IfLong::SearchOn};
  const std::optional<objects::Itinerary> way =
      plan_itinerary(actor.store, actor.slot, goal.map, {&goal.at, 1}, enquiry);
  for (std::size_t i = 0; i < budgets.size(); ++i) realm.members[i]->store.crowd.budget = budgets[i];
  return static_cast<float>(way ? way->cost : base::infinity);
}

}  // namespace

Result<AgentId> Realm::find(std::string_view name) const {
  const base::Call entered = state_->enter();
  AgentId found;
  int count = 0;
  for (const WorldState* world : state_->members) {
    const objects::IdPool& ids = world->store.agent_ids;
    ids.for_each_named(std::string(name), [&](crowd::Slot slot) {
      found = ids.id_of(slot);
      ++count;
    });
  }
  if (count == 1) return found;
  return Validator("Realm::find")
      .fail(count == 0 ? ErrorCode::UnknownId : ErrorCode::InvalidArgument,
            count == 0 ? fmt::format(R"(no agent is called "{}")", name)
                       : fmt::format(R"({} agents are called "{}")", count, name))
      .error();
}

std::string Realm::map_of(AgentId id) const {
  const objects::ObjectStore* store = store_holding(state_->atlas, id);
  return store != nullptr ? store->realm.map : std::string();
}

World* Realm::world_of(AgentId id) { return world(map_of(id)); }
const World* Realm::world_of(AgentId id) const { return world(map_of(id)); }

Result<void> Realm::order(AgentId id, const Order& order, std::string_view map) {
  return command_anywhere(
      *state_, "Realm::order", id, map,
      [&](Actor actor, Validator& valid) { behaviour::validate_order_now(actor, order, valid, map); },
      [&](Actor actor) { give_order(actor, order, map); });
}

Result<void> Realm::set_reactions(AgentId id, const std::vector<Reaction>& reactions, std::string_view map) {
  Validator valid = state_->validator("Realm::set_reactions");
  const std::optional<Actor> actor = state_->find_agent(id, valid);
  if (!map.empty() && !is_known_map(state_->atlas, map)) state_->find_map(map, valid);
  if (!actor || valid.failed()) return state_->refuse(valid);
  const Result<void> result = world_of(id)->set_reactions(id, reactions);
  const base::Call entered = state_->enter();
  if (result && !map.empty()) actor->mind().agenda.edit().reactions_map = map;
  return result;
}

Result<void> Realm::move(AgentId id, std::string_view place) {
  RealmState& realm = *state_;
  WorldState* to = nullptr;
  world::Placement placement;
  const auto check = [&](Actor actor, Validator& valid) {
    const realm::Site site = realm::find_site(realm, "the place", place, valid);
    if (valid.failed()) return;
    to = realm.find_map(site.side.map, valid);
    placement = realm::landing_at(*to, actor.body(), site.side.at, valid);
  };
  return command_anywhere(realm, "Realm::move", id, {}, check, [&](Actor actor) {
    to->commit_ground();
    realm::carry(realm, actor, *to, placement, nullptr);
    realm::review_watching(realm);
  });
}

Result<float> Realm::walking_distance(AgentId id, std::string_view place) const {
  const base::Call entered = state_->enter();
  Validator valid = state_->validator("Realm::walking_distance");
  const std::optional<Actor> actor = state_->find_agent(id, valid);
  const realm::Site site = realm::find_site(*state_, "the place", place, valid);
  if (!actor || valid.failed()) return valid.error();
  return distance_to(*state_, *actor, site.side);
}

Result<float> Realm::walking_distance(AgentId id, std::string_view map, Point point) const {
  const base::Call entered = state_->enter();
  Validator valid = state_->validator("Realm::walking_distance");
  const std::optional<Actor> actor = state_->find_agent(id, valid);
  const WorldState* there = state_->find_map(map, valid);
  if (valid.position("the point", point).failed() || !actor || there == nullptr) return valid.error();
  return distance_to(*state_, *actor, {std::string(map), base::location_of(point, there->store.up), {}});
}

}  // namespace npc
