// Making a realm, its errors, and what its maps share.
#include "base/spelling.hpp"
#include "realm/realm_state.hpp"
#include "schema/validate.hpp"

namespace npc {

using base::Validator;
using detail::RealmState;
using detail::WorldState;

namespace {

WorldDef commons_of(const RealmDef& def) {
  WorldDef commons;
  commons.steps_per_second = def.steps_per_second;
  commons.longest_frame = def.longest_frame;
  commons.on_error = def.on_error;
  commons.tag = 1;
  return commons;
}

std::unique_ptr<RealmState> make_realm(const RealmDef& def) {
  auto realm = std::make_unique<RealmState>();
  realm->heap = std::make_shared<base::Heap>(def.memory);
  realm->worlds.emplace("", detail::WorldAccess::make(world::make_state(commons_of(def), realm->heap)));
  realm->commons().store.realm.atlas = &realm->atlas;
  realm->atlas.maps[""] = &realm->commons().store;
  return realm;
}

}  // namespace

Validator RealmState::validator(std::string_view call) const {
  const auto busy = std::ranges::find_if(members, &WorldState::in_rule);
  return (busy != members.end() ? **busy : commons()).validator(call);
}

Validator RealmState::validator_outside_callbacks(std::string_view call, std::string_view only) const {
  const auto busy =
      std::ranges::find_if(members, [](const WorldState* world) { return world->in_rule || world->reporting_error; });
  return (busy != members.end() ? **busy : commons()).validator_outside_callbacks(call, only);
}

WorldState* RealmState::find_map(std::string_view name, Validator& valid) const {
  if (const objects::ObjectStore* store = store_called(atlas, name)) return &world_of(*store);
  base::NearestWord nearest(name);
  for (const WorldState* world : members) nearest.consider(world->store.realm.map);
  valid.fail(ErrorCode::UnknownId,
             fmt::format(R"(the realm has no map called "{}"{})", name, schema::suggestion_of(nearest.best())));
  return nullptr;
}

std::optional<behaviour::Actor> RealmState::find_agent(AgentId id, Validator& valid) const {
  for (WorldState* world : members) {
    if (const std::optional<crowd::Slot> slot = world->store.agent_ids.slot_of(id))
      return behaviour::Actor{world->store, *slot};
  }
  const bool has_left = std::ranges::any_of(
      ledger.departures, [&](const realm::PendingDeparture& one) { return std::ranges::count(one.party, id) > 0; });
  const char* fault = has_left ? "is of one that has left the realm" : "is of nobody on any of the realm's maps";
  valid.fail(ErrorCode::UnknownId, fmt::format("the agent's id {:#x} {}", id.value, id ? fault : "is null"));
  return std::nullopt;
}

Realm::Realm() : state_(make_realm({})) {}
Realm::Realm(std::unique_ptr<RealmState> state) : state_(std::move(state)) {}
Realm::~Realm() = default;
Realm::Realm(Realm&& other) noexcept = default;
Realm& Realm::operator=(Realm&& other) noexcept = default;

Result<Realm> Realm::create(const RealmDef& def) {
  const base::StandardFloatMode float_mode;
  Validator valid("Realm::create");
  world::validate_world(commons_of(def), valid);
  if (valid.failed()) return valid.error();
  return Realm(make_realm(def));
}

std::uint64_t Realm::step_count() const { return state_->commons_front().step_count(); }
int Realm::steps_per_second() const { return state_->commons_front().steps_per_second(); }
double Realm::time() const { return state_->commons_front().time(); }
Result<Value> Realm::fact(std::string_view name) const { return state_->commons_front().fact(name); }
Clock Realm::clock() const { return state_->commons_front().clock(); }
std::string_view Realm::attachment(std::string_view key) const { return state_->commons_front().attachment(key); }

Result<void> Realm::set_fact(std::string_view name, const Value& value) {
  if (const Validator valid = state_->validator("Realm::set_fact"); valid.failed()) return state_->refuse(valid);
  return state_->commons_front().set_fact(name, value);
}

Result<void> Realm::define_fact(const Fact& fact) {
  if (const Validator valid = state_->validator("Realm::define_fact"); valid.failed()) return state_->refuse(valid);
  return state_->commons_front().define_fact(fact);
}

Result<void> Realm::set_clock(const Clock& clock) {
  if (const Validator valid = state_->validator("Realm::set_clock"); valid.failed()) return state_->refuse(valid);
  return state_->commons_front().set_clock(clock);
}

Result<void> Realm::set_relation(std::string_view faction, std::string_view other, Relation relation) {
  if (const Validator valid = state_->validator("Realm::set_relation"); valid.failed()) return state_->refuse(valid);
  return state_->commons_front().set_relation(faction, other, relation);
}

Result<void> Realm::define_behaviour(std::string_view name, CustomRule rule) {
  if (const Validator valid = state_->validator("Realm::define_behaviour"); valid.failed())
    return state_->refuse(valid);
  return state_->commons_front().define_behaviour(name, std::move(rule));
}

Result<void> Realm::attach(std::string_view key, std::string bytes) {
  return state_->commons_front().attach(key, std::move(bytes));
}

}  // namespace npc
