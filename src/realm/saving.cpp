// The Realm's calls that save, restore and hash it. Every world is read before any is changed.
#include "base/checksum.hpp"
#include "behaviour/runtime/journeys.hpp"
#include "objects/facts.hpp"
#include "objects/senses.hpp"
#include "realm/tables.hpp"

namespace npc {

struct detail::RealmCheckpointData {
  realm::Ledger ledger;
  realm::Portals portals;
  std::map<std::string, Checkpoint, std::less<>> worlds;
};

namespace realm {
namespace {

using base::Validator;
using behaviour::shifted;
using FreshWorlds = std::map<std::string, std::unique_ptr<WorldState>, std::less<>>;

void fail_for_map(std::string_view map, const Validator& own, Validator& valid) {
  if (own.failed()) valid.fail(own.error().code, fmt::format(R"(the map "{}"{})", map, own.error().message));
}

FreshWorlds read_worlds(RealmState& realm, const SavedRealm& saved, const RestoreOptions& options, Validator& valid) {
  FreshWorlds fresh;
  for (const auto& [map, bytes] : saved.worlds) {
    const auto world = realm.worlds.find(map);
    if (world == realm.worlds.end())
      valid.fail(ErrorCode::WrongMap, fmt::format(R"(the snapshot has a map called "{}", which the realm lacks)", map));
    if (valid.failed()) break;
    Validator own("");
    fresh[map] = snapshot::read_snapshot(state_of(world->second), bytes_in(bytes), options, own);
    fail_for_map(map, own, valid);
  }
  return fresh;
}

/// What the realm relies on between its worlds.
bool fits_together(const SavedRealm& saved, const FreshWorlds& fresh) {
  const auto is_map = [&](const std::string& map) { return !map.empty() && fresh.contains(map); };
  if (!fresh.contains("") || fresh.begin()->second->store.agent_ids.population() > 0) return false;
  const crowd::Crowd& commons = fresh.begin()->second->store.crowd;
  std::set<AgentId> ids;
  bool fits = true;
  for (const auto& entry : fresh) {
    const behaviour::AgentStore& store = entry.second->store;
    fits = fits && store.crowd.now == commons.now && store.crowd.steps_per_second == commons.steps_per_second;
    store.agent_ids.for_each([&](Slot slot) { fits = fits && ids.insert(store.agent_ids.id_of(slot)).second; });
  }
  for (const auto& [id, portal] : saved.portals) {
    fits = fits && id > 0 && id <= saved.ledger.portals_added && is_map(portal.sides[0].map) &&
           (portal.definition.leads_out || is_map(portal.sides[1].map));
  }
  return fits;
}

/// Leaves every wait with as long to go as it had. The working state is not worth moving, and is made afresh.
void move_in_time(WorldState& world, Step now) {
  behaviour::AgentStore& store = world.store;
  const auto by = static_cast<std::int64_t>(now) - static_cast<std::int64_t>(store.crowd.now);
  const auto shift = [by](Step& step) { step = shifted(step, by); };
  store.agent_ids.for_each([&](Slot slot) {
    shift_steps(store.minds[slot], by);
    shift(store.next_ticks[slot]);
    for (objects::Contact& contact : contacts_of(store, slot)) shift(contact.in_view_at);
  });
  for (auto& entry : store.own_facts.stored()) {
    for (objects::FactData& data : entry.second) {
      data.fact.value.number = number_of(store, data);
      data.since = now;
    }
  }
  store.doors.for_each([&](std::uint32_t door) {
    shift(store.doors[door].changed_at);
    shift(store.doors[door].due);
  });
  for (auto& entry : store.claims.perches.stored()) shift(entry.second.since);
  for (auto& entry : store.crowd.links.traversals) shift(entry.second.began);
  for (auto* noises : {&store.noises, &store.emitted}) {
    for (objects::SpreadingNoise& noise : *noises) shift(noise.due);
  }
  shift(store.news.retry_at);
  store.crowd.now = now;

  std::vector<std::uint8_t> bytes;
  snapshot::write_snapshot(world, bytes);
  RestoreOptions afresh;
  afresh.drop_working_state = true;
  Validator valid("");
  if (const std::unique_ptr<WorldState> fresh = snapshot::read_snapshot(world, bytes, afresh, valid))
    snapshot::adopt_snapshot(world, *fresh);
}

/// For a map that the snapshot lacks, once the others have been restored.
void bring_into_line(RealmState& realm, WorldState& world, const FreshWorlds& restored) {
  behaviour::AgentStore& store = world.store;
  const behaviour::AgentStore& commons = realm.commons().store;
  store.society = commons.society;
  if (store.crowd.now != commons.crowd.now) move_in_time(world, commons.crowd.now);
  store.wakeups.note_change_for_all(~objects::Topics{0});
  store.at_portals.clear();
  world.commit_ground();
  std::vector<Slot> doubles;
  store.agent_ids.for_each([&](Slot slot) {
    const AgentId id = store.agent_ids.id_of(slot);
    const auto is_in_snapshot = [&](const WorldState* other) {
      return restored.contains(other->store.realm.map) &&
             (is_native(other->store, id) || other->store.agent_ids.slot_of(id));
    };
    if (std::ranges::any_of(realm.members, is_in_snapshot)) doubles.push_back(slot);
  });
  for (const Slot slot : doubles) world::remove_agent(world, slot);
}

/// The realm's own that lead to or from a map that the snapshot lacks are added to its.
void merge_portals(const RealmState& realm, SavedRealm& saved) {
  for (const auto& [id, portal] : realm.atlas.portals) {
    if (saved.worlds.contains(portal.sides[0].map) &&
        (portal.definition.leads_out || saved.worlds.contains(portal.sides[1].map)))
      continue;
    const std::uint64_t free_id = std::max(id, saved.ledger.portals_added + 1);
    saved.portals[free_id] = portal;
    saved.ledger.portals_added = free_id;
  }
}

/// At one of the map's portals, or else anywhere.
std::optional<world::Placement> way_into(const RealmState& realm, WorldState& world, const crowd::Body& body) {
  world.commit_ground();
  std::vector<base::Location> ends;
  for (const objects::Passage& passage : exits_of(world.store)) ends.push_back(passage.entrance().at);
  if (const Result<Vec3> floor = realm.front_of(world.store).map().nearest_point({0, 0}, body.radius))
    ends.push_back(base::location_of(*floor, world.store.up));
  for (const base::Location& end : ends) {
    Validator valid("");
    if (const world::Placement placement = landing_at(world, body, end, valid); !valid.failed()) return placement;
  }
  return std::nullopt;
}

/// Those of a map that the snapshot lacks would be lost with the maps that they are visiting.
void send_newcomers_home(RealmState& realm, const FreshWorlds& fresh) {
  for (WorldState* home : realm.members) {
    if (fresh.contains(home->store.realm.map)) continue;
    for (WorldState* host : realm.members) {
      if (!fresh.contains(host->store.realm.map)) continue;
      std::vector<Slot> visitors;
      for (const auto& [id, slot] : host->store.agent_ids.guests()) {
        if (is_native(home->store, id)) visitors.push_back(slot);
      }
      for (const Slot slot : visitors) {
        host->commit_ground();
        const Actor actor{host->store, slot};
        if (const auto placement = way_into(realm, *home, actor.body()))
          carry(realm, actor, *home, *placement, nullptr);
      }
    }
  }
}

void adopt_realm(RealmState& realm, SavedRealm& saved, FreshWorlds& fresh) {
  send_newcomers_home(realm, fresh);
  for (auto& [map, world] : fresh) snapshot::adopt_snapshot(state_of(realm.worlds.find(map)->second), *world);
  std::vector<World> removed;
  for (const std::string& map : saved.ledger.removed_maps) {
    if (realm.worlds.contains(map) && !fresh.contains(map)) removed.push_back(take_out_map(realm, map));
  }
  merge_portals(realm, saved);
  for (const std::string& map : realm.ledger.coarse_maps) {
    if (!fresh.contains(map)) saved.ledger.coarse_maps.insert(map);
  }
  realm.ledger = std::move(saved.ledger);
  realm.atlas.portals = std::move(saved.portals);
  index_maps(realm);
  realm.events.clear();
  // A rule that `missing_behaviour` has supplied is for every map.
  auto& rules = realm.commons().store.custom_rules;
  for (const WorldState* world : realm.members)
    rules.insert(world->store.custom_rules.begin(), world->store.custom_rules.end());
  for (WorldState* world : realm.members) {
    world->store.custom_rules.insert(rules.begin(), rules.end());
    if (!fresh.contains(world->store.realm.map)) bring_into_line(realm, *world, fresh);
  }
  if (fresh.size() < realm.worlds.size()) review_watching(realm);
}

}  // namespace
}  // namespace realm

RealmCheckpoint::RealmCheckpoint() = default;
RealmCheckpoint::~RealmCheckpoint() = default;
RealmCheckpoint::RealmCheckpoint(RealmCheckpoint&& other) noexcept = default;
RealmCheckpoint& RealmCheckpoint::operator=(RealmCheckpoint&& other) noexcept = default;

Result<std::vector<std::uint8_t>> Realm::save() const {
  const base::Call entered = state_->enter();
  const base::Validator valid = state_->validator_outside_callbacks("Realm::save", "a realm can only be saved");
  if (valid.failed()) return state_->refuse(valid);
  realm::SavedRealm saved{state_->ledger, state_->atlas.portals, {}};
  std::vector<std::uint8_t> bytes;
  for (const auto& [map, world] : state_->worlds) {
    snapshot::write_snapshot(realm::state_of(world), bytes);
    saved.worlds[map].assign(bytes.begin(), bytes.end());
  }
  return realm::seal(snapshot::realm_snapshot, saved);
}

Result<void> Realm::restore(std::span<const std::uint8_t> bytes, const RestoreOptions& options) {
  detail::RealmState& realm = *state_;
  const base::Call entered = realm.enter();
  base::Validator valid = realm.validator_outside_callbacks("Realm::restore", "a realm can only be restored");
  auto saved = realm::unseal<realm::SavedRealm>(snapshot::realm_snapshot, bytes, valid);
  realm::FreshWorlds fresh = realm::read_worlds(realm, saved, options, valid);
  if (!valid.failed() && !realm::fits_together(saved, fresh))
    valid.fail(ErrorCode::BadFile, "the realm's snapshot is corrupt: its maps and portals do not fit together");
  if (valid.failed()) return realm.refuse(valid);
  if (const int rate = fresh.begin()->second->store.crowd.steps_per_second;
      rate != steps_per_second() && fresh.size() < realm.worlds.size()) {
    return realm.refuse(valid.fail(ErrorCode::WrongState,
                                   fmt::format("the snapshot has {} steps a second, and the maps that it lacks have {}",
                                               rate, steps_per_second())));
  }
  realm::adopt_realm(realm, saved, fresh);
  return {};
}

Result<void> Realm::save(RealmCheckpoint& checkpoint) const {
  const base::Validator valid = state_->validator_outside_callbacks("Realm::save", "a realm can only be saved");
  if (valid.failed()) return state_->refuse(valid);
  if (!checkpoint.data_) checkpoint.data_ = std::make_unique<detail::RealmCheckpointData>();
  detail::RealmCheckpointData& saved = *checkpoint.data_;
  saved.ledger = state_->ledger;
  saved.portals = state_->atlas.portals;
  std::erase_if(saved.worlds, [&](const auto& entry) { return !state_->worlds.contains(entry.first); });
  for (const auto& [map, world] : state_->worlds) static_cast<void>(world.save(saved.worlds[map]));
  return {};
}

Result<void> Realm::restore(const RealmCheckpoint& checkpoint) {
  detail::RealmState& realm = *state_;
  const base::Call entered = realm.enter();
  base::Validator valid = realm.validator_outside_callbacks("Realm::restore", "a realm can only be restored");
  if (!checkpoint.data_)
    return realm.refuse(valid.fail(ErrorCode::InvalidArgument, "the checkpoint is empty; save into it first"));
  const detail::RealmCheckpointData& saved = *checkpoint.data_;
  if (!std::ranges::equal(saved.worlds, realm.worlds, [](const auto& a, const auto& b) { return a.first == b.first; }))
    valid.fail(ErrorCode::WrongMap, "maps have been added or removed since the checkpoint was saved");
  for (const auto step : {snapshot::validate_checkpoint, snapshot::restore_checkpoint}) {
    for (const auto& [map, world] : realm.worlds) {
      if (valid.failed()) return realm.refuse(valid);
      base::Validator own("");
      step(realm::state_of(world), saved.worlds.find(map)->second, own);
      realm::fail_for_map(map, own, valid);
    }
  }
  if (valid.failed()) return realm.refuse(valid);
  realm.ledger = saved.ledger;
  realm.atlas.portals = saved.portals;
  index_passages(realm.atlas);
  realm.events.clear();
  return {};
}

std::uint64_t Realm::state_hash() const {
  const base::Call entered = state_->enter();
  std::vector<std::uint8_t> bytes;
  base::ByteWriter out(bytes);
  schema::Encoder encoder(out, schema::Encoder::For::Hash);
  encoder.value(state_->ledger);
  encoder.value(state_->atlas.portals);
  for (const auto& [map, world] : state_->worlds) {
    encoder.value(map);
    encoder.value(snapshot::hash_meaning(realm::state_of(world)));
  }
  return base::checksum(out.written());
}

}  // namespace npc
