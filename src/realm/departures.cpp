// Between realms. A party that leaves is kept as bytes until the game says what has become of it, and a realm keeps a
// receipt for each that it takes in. So a message that is lost or sent twice neither loses nor doubles anybody.
#include "base/checksum.hpp"
#include "behaviour/orders/commands.hpp"
#include "behaviour/runtime/conditions.hpp"
#include "behaviour/runtime/journeys.hpp"
#include "behaviour/runtime/reactions.hpp"
#include "realm/tables.hpp"

namespace npc {
namespace realm {
namespace {

using base::Validator;

bool follows(const behaviour::Mind& mind, AgentId leader) {
  const auto is_after_it = [&](const behaviour::Task& task) {
    return (task.behaviour() == Behaviour::Follow || task.behaviour() == Behaviour::FormUp) &&
           task->target() == Target(leader);
  };
  return is_after_it(mind.task) ||
         std::ranges::any_of(mind.agenda->suspended, is_after_it, &behaviour::Suspended::task);
}

bool could_take(Actor actor, const objects::Passage& passage) {
  crowd::Enquiry enquiry{crowd::Enquiry::IfLong::SearchOn};
  const objects::PortalSide& side = passage.entrance();
  return !actor.crowd().suspended[actor.slot] && admits(*passage.portal, actor.store, actor.slot) &&
         plan_itinerary(actor.store, actor.slot, side.map, {&side.at, 1}, enquiry);
}

/// The agent, those on any map who follow it and could come this way, and those who follow them.
std::vector<Actor> party_of(const RealmState& realm, Actor leader, const objects::Passage& passage) {
  for (WorldState* world : realm.members) world->commit_ground();
  std::vector<Actor> party{leader};
  std::set<AgentId> listed{behaviour::TaskContext(leader).id()};
  for (std::size_t next = 0; next < party.size(); ++next) {
    const AgentId ahead = behaviour::TaskContext(party[next]).id();
    for (WorldState* world : realm.members) {
      behaviour::AgentStore& store = world->store;
      store.agent_ids.for_each([&](Slot slot) {
        if (follows(store.minds[slot], ahead) && listed.insert(store.agent_ids.id_of(slot)).second &&
            could_take({store, slot}, passage))
          party.push_back({store, slot});
      });
    }
  }
  return party;
}

std::vector<AgentId> ids_of(const Party& party) {
  std::vector<AgentId> ids;
  ids.reserve(party.travellers.size());
  for (const Traveller& traveller : party.travellers) ids.push_back(traveller.guest.id);
  return ids;
}

/// Anybody can write a checksum, so the party is put into a world of its own, and that is inspected as a snapshot is.
void validate_party(const RealmState& realm, const Party& party, Validator& valid) {
  Validator faults("the party is corrupt");
  std::set<AgentId> ids;
  for (const Traveller& traveller : party.travellers) {
    world::validate_inventory(traveller.def, faults);
    if (!traveller.guest.id || !ids.insert(traveller.guest.id).second || !traveller.def.facts.empty() ||
        std::abs(length(traveller.facing) - 1) > 0.01)
      faults.fail(ErrorCode::BadFile, "it holds an agent as none can be");
  }
  if (faults.no_more_than("agents", ids.size(), limits::agents).failed()) {
    valid.fail(ErrorCode::BadFile, faults.error().message);
    return;
  }
  WorldDef def;
  def.avoidance = false;
  def.tag = 1;
  const std::unique_ptr<WorldState> trial = world::make_state(def, realm.heap);
  trial->store.society.facts = realm.commons().store.society.facts;
  for (Traveller traveller : party.travellers) {
    // Nothing may read its orders before they have been inspected.
    behaviour::Mind mind = std::exchange(traveller.mind, {});
    const Slot slot = put_down(*trial, traveller, {{{}, nav::none}, 0});
    trial->store.minds[slot] = std::move(mind);
  }
  Validator inspection("");
  snapshot::validate_meaning(*trial, inspection);
  if (inspection.failed()) {
    valid.fail(ErrorCode::BadFile, "the party is corrupt: it has orders that no agent can have");
    return;
  }
  for (const Traveller& traveller : party.travellers) {
    std::vector<Fact> own;
    own.reserve(traveller.facts.size());
    for (const objects::FactData& data : traveller.facts) own.push_back(data.fact);
    const behaviour::Mind& mind = traveller.mind;
    const behaviour::TaskContext nobody{trial->store, nav::none};
    Validator lack("");
    require_facts(nobody, order_as_given(mind.task, mind.agenda->parents), own, lack);
    for (const behaviour::Suspended& aside : mind.agenda->suspended)
      require_facts(nobody, order_as_given(aside.task, aside.parents), own, lack);
    require_facts(nobody, traveller.def.reactions, own, lack);
    if (lack.failed()) {
      valid.fail(lack.error().code, fmt::format("the orders of {} do not fit this realm{}",
                                                called(traveller.def.name, traveller.guest.id), lack.error().message));
    }
  }
  snapshot::require_behaviours(trial->store, realm.commons().store, valid);
}

/// Complains, and changes nothing, unless all have room there.
std::vector<Actor> bring_in(RealmState& realm, Party& party, const objects::PortalSide& side, Validator& valid) {
  WorldState* world = realm.find_map(side.map, valid);
  if (world == nullptr) return {};
  behaviour::AgentStore& store = world->store;
  if (party.steps_per_second != store.crowd.steps_per_second) {
    valid.fail(ErrorCode::WrongState, fmt::format("the party is from a realm of {} steps a second, and this one has {}",
                                                  party.steps_per_second, store.crowd.steps_per_second));
  }
  valid.no_more_than("agents on the map", store.agent_ids.population() + party.travellers.size(), limits::agents);
  world->prepare_ground(WorldState::Ground::Current);
  std::vector<world::Placement> placements;
  placements.reserve(party.travellers.size());
  for (const Traveller& traveller : party.travellers) {
    placements.push_back(landing_at(*world, world::body_of(traveller.def), side.at, valid));
    if (const objects::ObjectStore* host = store_holding(realm.atlas, traveller.guest.id)) {
      valid.fail(ErrorCode::WrongState, fmt::format(R"(the agent {:#x} of the party is on the map "{}" already)",
                                                    traveller.guest.id.value, host->realm.map));
    }
  }
  if (valid.failed()) return {};

  world->commit_ground();
  review_watching(realm, world);
  std::vector<Actor> actors;
  actors.reserve(placements.size());
  for (Traveller& traveller : party.travellers) {
    shift_steps(traveller.mind, static_cast<std::int64_t>(store.crowd.now) - static_cast<std::int64_t>(party.left_at));
    actors.push_back({store, put_down(*world, traveller, placements[actors.size()])});
  }
  review_watching(realm);
  return actors;
}

std::vector<PendingDeparture>::iterator find_departure(RealmState& realm, std::uint64_t ticket, Validator& valid) {
  const auto found = std::ranges::find(realm.ledger.departures, ticket, &PendingDeparture::ticket);
  if (found == realm.ledger.departures.end()) {
    valid.fail(ErrorCode::UnknownId,
               fmt::format("no departure has the ticket {}; it may have been confirmed or recalled", ticket));
  }
  return found;
}

}  // namespace

void depart(RealmState& realm, Actor actor, const objects::Passage& passage) {
  const PortalDef& portal = passage.portal->definition;
  Party party{++realm.ledger.tickets,         actor.store.realm.map, portal.to, portal.name,
              actor.crowd().steps_per_second, actor.crowd().now,     {}};
  const std::vector<Actor> actors = party_of(realm, actor, passage);
  // All are packed before any is removed, or the followers would be told that their leader has gone.
  for (const Actor one : actors) {
    party.travellers.push_back(pack(realm, one));
    one.store.raise(one.slot, ChangedMap{.from = one.store.realm.map, .to = passage.exit().map, .portal = portal.name});
  }
  for (const Actor one : actors) world::remove_agent(realm.world_of(one.store), one.slot);
  const std::vector<std::uint8_t> bytes = seal(snapshot::travelling_party, party);
  realm.ledger.departures.push_back(
      {party.ticket, party.to, ids_of(party), {bytes.begin(), bytes.end()}, passage.entrance()});
}

}  // namespace realm

std::vector<Departure> Realm::departures() const {
  std::vector<Departure> all;
  all.reserve(state_->ledger.departures.size());
  for (const realm::PendingDeparture& one : state_->ledger.departures)
    all.push_back({one.ticket, one.to, one.party, {one.bytes.begin(), one.bytes.end()}});
  return all;
}

Result<std::vector<AgentId>> Realm::receive(std::span<const std::uint8_t> bytes) {
  detail::RealmState& realm = *state_;
  realm::Ledger& ledger = realm.ledger;
  const base::Call entered = realm.enter();
  base::Validator valid = realm.validator("Realm::receive");
  auto party = realm::unseal<realm::Party>(snapshot::travelling_party, bytes, valid);
  if (valid.failed()) return realm.refuse(valid);
  const std::uint64_t checksum = base::checksum(bytes);
  if (const auto known = std::ranges::find(ledger.receipts, checksum, &realm::Receipt::checksum);
      known != ledger.receipts.end())
    return known->party;
  if (const std::string map = party.to.substr(0, party.to.find('/')); store_called(realm.atlas, map) == nullptr) {
    valid.fail(ErrorCode::WrongMap,
               fmt::format(R"(the party is bound for "{}", and this realm has no map called "{}")", party.to, map));
  }
  const realm::Site site = realm::find_site(realm, "the party's goal", party.to, valid);
  if (!valid.failed()) realm::validate_party(realm, party, valid);
  if (valid.failed()) return realm.refuse(valid);
  const std::vector<behaviour::Actor> actors = realm::bring_in(realm, party, site.side, valid);
  if (valid.failed()) return realm.refuse(valid);

  for (const behaviour::Actor actor : actors) realm::announce(actor, party.from, party.portal);
  for (std::size_t i = 0; i < actors.size(); ++i) realm::go_on(actors[i], party.travellers[i].steps_to_tick, true);
  std::vector<AgentId> ids = realm::ids_of(party);
  // One that comes back has evidently got there, and must not be recalled as well.
  std::erase_if(ledger.departures, [&](const realm::PendingDeparture& one) {
    return std::ranges::find_first_of(one.party, ids) != one.party.end();
  });
  if (ledger.receipts.size() == limits::receipts) ledger.receipts.erase(ledger.receipts.begin());
  ledger.receipts.push_back({checksum, ids});
  return ids;
}

Result<void> Realm::confirm(std::uint64_t ticket) {
  base::Validator valid = state_->validator("Realm::confirm");
  // A party that has come back is confirmed already.
  if (ticket == 0 || ticket > state_->ledger.tickets) realm::find_departure(*state_, ticket, valid);
  if (valid.failed()) return state_->refuse(valid);
  std::erase_if(state_->ledger.departures, [&](const realm::PendingDeparture& one) { return one.ticket == ticket; });
  return {};
}

Result<void> Realm::recall(std::uint64_t ticket) {
  detail::RealmState& realm = *state_;
  const base::Call entered = realm.enter();
  base::Validator valid = realm.validator("Realm::recall");
  const auto departure = realm::find_departure(realm, ticket, valid);
  if (valid.failed()) return realm.refuse(valid);
  auto party = realm::unseal<realm::Party>(snapshot::travelling_party, realm::bytes_in(departure->bytes), valid);
  if (!valid.failed()) realm::validate_party(realm, party, valid);
  if (valid.failed()) return realm.refuse(valid);
  const std::vector<behaviour::Actor> actors = realm::bring_in(realm, party, departure->left_from, valid);
  if (valid.failed()) return realm.refuse(valid);

  realm.ledger.departures.erase(departure);
  for (const behaviour::Actor actor : actors)
    realm::announce(actor, party.to.substr(0, party.to.find('/')), party.portal);
  for (std::size_t i = 0; i < actors.size(); ++i) realm::go_on(actors[i], party.travellers[i].steps_to_tick, false);
  turn_back(actors.front());
  return {};
}

}  // namespace npc
