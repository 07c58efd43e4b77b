// A realm's maps, and which of them are watched.
#include "base/checksum.hpp"
#include "crowd/locomotion/detail.hpp"
#include "objects/zones.hpp"
#include "realm/realm_state.hpp"

namespace npc {

using base::Validator;
using detail::RealmState;
using detail::WorldState;

namespace {

std::uint16_t tag_of(AgentId id) { return static_cast<std::uint16_t>(id.value >> schema::tag_shift); }

std::uint64_t hash_of_map_name(std::string_view name) {
  return base::checksum({reinterpret_cast<const std::uint8_t*>(name.data()), name.size()});
}

/// Those of maps that have been removed count for as long as any of their agents is left.
std::set<std::uint16_t> tags_in_use(const RealmState& realm) {
  std::set<std::uint16_t> tags;
  for (const auto& [name, store] : realm.atlas.maps) {
    if (!name.empty()) tags.insert(store->agent_ids.tag());
    for (const auto& guest : store->agent_ids.guests()) tags.insert(tag_of(guest.first));
  }
  for (const realm::PendingDeparture& departure : realm.ledger.departures) {
    for (const AgentId id : departure.party) tags.insert(tag_of(id));
  }
  return tags;
}

/// It follows from the name, so that a map gives out the same ids in every run, and other ids than a map that another
/// process has.
std::uint16_t tag_for(const RealmState& realm, std::string_view name, std::uint16_t wanted, Validator& valid) {
  const std::set<std::uint16_t> taken = tags_in_use(realm);
  if (taken.contains(wanted))
    valid.fail(ErrorCode::InvalidArgument, fmt::format("the tag {} is in use in the realm; leave it 0", wanted));
  std::uint16_t tag = wanted != 0 ? wanted : static_cast<std::uint16_t>(hash_of_map_name(name));
  for (std::size_t tries = 0; tries <= taken.size() && (tag == 0 || taken.contains(tag)); ++tries) ++tag;
  return tag;
}

void require_nobody_stranded(const RealmState& realm, const objects::ObjectStore& store, Validator& valid) {
  for (const auto& [id, slot] : store.agent_ids.guests()) {
    if (realm::is_native(store, id)) continue;
    valid.fail(ErrorCode::WrongState, fmt::format(R"({} from another map is on "{}"; move or remove that agent first)",
                                                  realm::called(store.profile(slot).name, id), store.realm.map));
  }
  for (const realm::PendingDeparture& departure : realm.ledger.departures) {
    if (departure.left_from.map != store.realm.map) continue;
    valid.fail(ErrorCode::WrongState, fmt::format(R"(the departure {} left from "{}"; confirm or recall it first)",
                                                  departure.ticket, store.realm.map));
  }
}

}  // namespace

void realm::index_maps(RealmState& realm) {
  realm.members.clear();
  for (const auto& [name, world] : realm.worlds) {
    if (!name.empty()) realm.members.push_back(&state_of(world));
  }
  index_passages(realm.atlas);
}

World realm::take_out_map(RealmState& realm, std::string_view name) {
  auto removed = realm.worlds.extract(realm.worlds.find(name));
  const std::string& map = removed.key();
  std::erase_if(realm.atlas.portals, [&](const auto& entry) {
    const objects::PortalData& portal = entry.second;
    return portal.sides[0].map == map || (portal.sides[1].map == map && !portal.definition.leads_out);
  });
  realm.atlas.maps.erase(map);
  realm.ledger.removed_maps.insert(map);
  realm.ledger.coarse_maps.erase(map);
  if (realm.ledger.watched) realm.ledger.watched->erase(map);
  for (auto& entry : realm.subscriptions) entry.second.numbers.erase(map);
  return std::move(removed.mapped());
}

std::string realm::called(const std::string& name, AgentId id) {
  return name.empty() ? fmt::format("the agent {:#x}", id.value) : name;
}

bool realm::is_native(const objects::ObjectStore& store, AgentId id) { return tag_of(id) == store.agent_ids.tag(); }

void realm::review_watching(RealmState& realm, const WorldState* arriving) {
  Ledger& ledger = realm.ledger;
  if (!ledger.watched && ledger.coarse_maps.empty()) return;
  for (WorldState* world : realm.members) {
    objects::ObjectStore& store = world->store;
    const bool is_watched =
        !ledger.watched || world == arriving || !store.players.empty() || ledger.watched->contains(store.realm.map);
    if (is_watched != ledger.coarse_maps.contains(store.realm.map)) continue;
    world->commit_ground();
    if (is_watched) {
      ledger.coarse_maps.erase(store.realm.map);
      set_viewers(store.crowd, std::nullopt);
    } else {
      ledger.coarse_maps.insert(store.realm.map);
      set_viewers(store.crowd, std::span<const crowd::Viewpoint>());
    }
    cross_zones_in_strides(store);
  }
}

Result<World*> Realm::add_map(std::string_view name, const WorldDef& def) {
  RealmState& realm = *state_;
  const base::Call entered = realm.enter();
  const WorldState& commons = realm.commons();
  Validator valid = realm.validator_outside_callbacks("Realm::add_map", "maps can only be added");
  valid.named("the name", name).no_more_than("maps", realm.members.size() + 1, limits::maps);
  if (name.find('/') != std::string_view::npos)
    valid.fail(ErrorCode::InvalidArgument, fmt::format(R"(the name "{}" has a slash, which is for "map/name")", name));
  if (realm.worlds.contains(name))
    valid.fail(ErrorCode::InvalidArgument, fmt::format(R"(the realm has a map called "{}" already)", name));
  WorldDef own = def;
  own.steps_per_second = commons.store.crowd.steps_per_second;
  own.longest_frame = commons.frames.longest_frame;
  own.on_error = commons.on_error;
  own.tag = tag_for(realm, name, def.tag, valid);
  // Or those who live in two houses of one design would do the same at the same moments.
  own.seed = def.seed ^ hash_of_map_name(name);
  world::validate_world(own, valid);
  if (valid.failed()) return realm.refuse(valid);

  World& added =
      realm.worlds.emplace(name, detail::WorldAccess::make(world::make_state(own, realm.heap))).first->second;
  WorldState& world = realm::state_of(added);
  world.frames = commons.frames;
  world::add_links_of_map(world);
  world.store.crowd.now = commons.store.crowd.now;
  world.store.society = commons.store.society;
  world.store.custom_rules.insert(commons.store.custom_rules.begin(), commons.store.custom_rules.end());
  world.store.realm.atlas = &realm.atlas;
  world.store.realm.map = name;
  realm.atlas.maps.emplace(name, &world.store);
  realm.ledger.removed_maps.erase(world.store.realm.map);
  realm::index_maps(realm);
  realm::subscribe_to(realm, world);
  realm::review_watching(realm);
  return &added;
}

Result<void> Realm::remove_map(std::string_view name) {
  RealmState& realm = *state_;
  const base::Call entered = realm.enter();
  Validator valid = realm.validator_outside_callbacks("Realm::remove_map", "maps can only be removed");
  if (const WorldState* world = realm.find_map(name, valid)) require_nobody_stranded(realm, world->store, valid);
  if (valid.failed()) return realm.refuse(valid);

  // What its callbacks own may call the realm as it is destroyed, so that waits until the realm is whole again.
  const World removed = realm::take_out_map(realm, name);
  realm::index_maps(realm);
  return {};
}

std::vector<std::string> Realm::maps() const {
  std::vector<std::string> names;
  names.reserve(state_->members.size());
  for (const WorldState* world : state_->members) names.push_back(world->store.realm.map);
  return names;
}

World* Realm::world(std::string_view map) {
  const auto found = state_->worlds.find(map);
  return found != state_->worlds.end() && !map.empty() ? &found->second : nullptr;
}

const World* Realm::world(std::string_view map) const {
  const objects::ObjectStore* store = store_called(state_->atlas, map);
  return store != nullptr ? &state_->front_of(*store) : nullptr;
}

Result<void> Realm::watch_only(const std::vector<std::string>& maps) {
  const base::Call entered = state_->enter();
  Validator valid = state_->validator("Realm::watch_only");
  for (const std::string& map : maps) state_->find_map(map, valid);
  if (valid.failed()) return state_->refuse(valid);
  state_->ledger.watched.emplace(maps.begin(), maps.end());
  realm::review_watching(*state_);
  return {};
}

Result<void> Realm::watch_all() {
  const base::Call entered = state_->enter();
  if (const Validator valid = state_->validator("Realm::watch_all"); valid.failed()) return state_->refuse(valid);
  state_->ledger.watched.reset();
  realm::review_watching(*state_);
  return {};
}

}  // namespace npc
