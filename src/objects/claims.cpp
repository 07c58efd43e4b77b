#include "crowd/locomotion/movement.hpp"
#include "objects/spots.hpp"

namespace npc::objects {
namespace {

using Stage = Claim::Stage;

// Metres that a seated agent may be moved before it has left its seat.
constexpr double seat_leeway = 0.6;
// Metres from where its occupant stands beyond which a spot is on furniture, and not just close to a wall.
constexpr double furniture_gap = 0.3;
// Seconds in which an agent is drawn getting onto furniture, or off it.
constexpr double climbing_seconds = 0.3;

auto turn_of(const Claim& claim, Slot slot) {
  return std::tuple(claim.stage == Stage::Approaching, claim.ticket, slot);
}

void stop_waiting(ObjectStore& store, Slot slot, const Claim& claim) {
  store.claims.waiters.erase(turn_of(claim, slot));
  SpotData& spot = store.spots[claim.spot];
  if (auto place = std::ranges::find(spot.queue, slot); place != spot.queue.end()) {
    place = spot.queue.erase(place);
    // Those further back move up when they next look.
    constexpr std::ptrdiff_t most_told = 16;
    store.let_through.insert(store.let_through.end(), place, place + std::min(most_told, spot.queue.end() - place));
  }
  if (spot.queue.empty()) spot.line.clear();
}

crowd::Seat seat_for(const ObjectStore& store, Slot slot, const Claim& claim) {
  const double gap = distance(claim.entry.ground, standing_point(store.crowd, store.crowd.bodies[slot],
                                                                 store.spots[claim.spot].location.ground));
  return gap > furniture_gap ? crowd::Seat::OnFurniture : crowd::Seat::OnFloor;
}

void set_seat(ObjectStore& store, Slot slot, crowd::Seat seat) {
  change_course(store.crowd, slot).params.seat = seat;
  reset_avoidance(store.crowd, slot);
  store.wakeups.note_change(slot, topic::belongings);
}

void set_perch(ObjectStore& store, Slot slot, const Perch& perch) {
  store.claims.perches[slot] = perch;
  store.claims.climbing.insert(slot);
}

bool wants(const ObjectStore& store, const Claim& claim, std::uint32_t spot) {
  const auto* word = claim.wanted.get_if<std::string>();
  return word != nullptr ? is_called(store.spots[spot].definition, *word)
                         : claim.wanted == Target(store.spots.id_of(spot));
}

}  // namespace

std::uint64_t make_claim(ObjectStore& store, Slot slot, const Target& wanted, const FoundSpot& found, Stage stage) {
  release_claim(store, slot);
  const std::uint64_t serial = ++store.claims.serial;
  const Claim& claim = store.claims.all[slot] = {wanted, found.spot, stage, serial, serial, found.entry};
  if (claim.holds()) {
    set_holder(store, found.spot, slot);
  } else {
    store.claims.waiters.insert(turn_of(claim, slot));
  }
  return serial;
}

void join_queue(ObjectStore& store, Slot slot) {
  Claim& claim = store.claims.all[slot];
  store.claims.waiters.erase(turn_of(claim, slot));
  claim.stage = Stage::Queued;
  claim.ticket = ++store.claims.serial;
  store.claims.waiters.insert(turn_of(claim, slot));
  store.spots[claim.spot].queue.push_back(slot);
}

void take_seat(ObjectStore& store, Slot slot) {
  Claim& claim = store.claims.all[slot];
  const SpotData& spot = store.spots[claim.spot];
  claim.stage = Stage::Seated;
  set_seat(store, slot, seat_for(store, slot, claim));
  if (store.crowd.bodies[slot].position != spot.location.ground)
    set_perch(store, slot, {spot.location, store.crowd.now});
  store.raise(slot, SpotOccupied{.spot = store.spots.id_of(claim.spot),
                                 .activity = spot.definition.activity,
                                 .spot_user_data = spot.definition.user_data});
}

void leave_seat(ObjectStore& store, Slot slot) {
  Claim& claim = store.claims.all[slot];
  if (claim.stage != Stage::Seated) return;
  const SpotData& spot = store.spots[claim.spot];
  if (is_off_seat(store, slot)) store.claims.perches.erase(slot);
  if (store.claims.perches.find(slot) != nullptr) set_perch(store, slot, {spot.location, store.crowd.now, true});
  claim.stage = Stage::Walking;
  set_seat(store, slot, crowd::Seat::Unseated);
  store.raise(slot, SpotLeft{.spot = store.spots.id_of(claim.spot),
                             .activity = spot.definition.activity,
                             .spot_user_data = spot.definition.user_data});
}

void release_claim(ObjectStore& store, Slot slot) {
  if (store.claims.all.find(slot) == nullptr) return;
  leave_seat(store, slot);
  const Claim claim = store.claims.all[slot];
  store.claims.all.erase(slot);
  store.claims.set_aside.erase(slot);
  if (!claim.holds()) return stop_waiting(store, slot, claim);
  set_holder(store, claim.spot, none);
  offer_spot(store, claim.spot);
}

void offer_spot(ObjectStore& store, std::uint32_t spot) {
  for (const auto& waiter : store.claims.waiters) {
    const Slot slot = std::get<Slot>(waiter);
    Claim& claim = store.claims.all[slot];
    if (claim.is_set_aside || store.crowd.suspended[slot] || !wants(store, claim, spot) || !may_use(store, slot, spot))
      continue;
    // One that is still a long search away looks for itself when it gets there.
    crowd::Enquiry enquiry;
    const std::optional<crowd::Way> way = way_to_spot(store, slot, spot, enquiry);
    if (!way) continue;
    stop_waiting(store, slot, claim);
    claim.spot = spot;
    claim.stage = Stage::Walking;
    claim.entry = way->end;
    set_holder(store, spot, slot);
    store.let_through.push_back(slot);
    return;
  }
}

void set_claim_aside(ObjectStore& store, Slot slot, bool is_set_aside) {
  store.claims.all[slot].is_set_aside = is_set_aside;
  if (is_set_aside) {
    store.claims.set_aside.insert(slot);
  } else {
    store.claims.set_aside.erase(slot);
  }
}

bool is_off_seat(const ObjectStore& store, Slot slot) {
  const Claim* claim = store.claims.all.find(slot);
  return claim != nullptr && claim->stage == Stage::Seated &&
         crowd::length_of_way(location_of(store.crowd.bodies[slot]), claim->entry) > seat_leeway;
}

void review_claims(ObjectStore& store) {
  SpotClaims& claims = store.claims;
  for (auto next = claims.set_aside.begin(); next != claims.set_aside.end();) {
    const Slot slot = *next++;
    const crowd::Body& body = store.crowd.bodies[slot];
    const bool sets_off = body.drive == crowd::Drive::Route || body.drive == crowd::Drive::Line ||
                          (body.drive == crowd::Drive::Steer && !is_zero(body.look));
    if (sets_off || is_off_seat(store, slot)) release_claim(store, slot);
  }
  std::erase_if(claims.climbing, [&](Slot slot) {
    const Perch* perch = claims.perches.find(slot);
    if (perch == nullptr) return true;
    store.crowd.placed.set(slot);
    const bool is_over = store.crowd.now > perch->since + store.crowd.steps_in(climbing_seconds) + 1;
    if (is_over && perch->is_leaving) claims.perches.erase(slot);
    return is_over;
  });
}

void index_claims(ObjectStore& store) {
  SpotClaims& claims = store.claims;
  for (const auto& [slot, claim] : claims.all) {
    if (claim.holds()) store.spots[claim.spot].holder = slot;
    if (!claim.holds()) claims.waiters.insert(turn_of(claim, slot));
    if (claim.is_set_aside) claims.set_aside.insert(slot);
    if (claim.stage == Stage::Seated) change_course(store.crowd, slot).params.seat = seat_for(store, slot, claim);
  }
  for (const auto& [is_approaching, ticket, slot] : claims.waiters) {
    if (!is_approaching) store.spots[claims.all[slot].spot].queue.push_back(slot);
  }
  for (const auto& entry : claims.perches) claims.climbing.insert(entry.first);
  store.spots.for_each([&](std::uint32_t spot) { list_spot(store, spot); });
}

double share_perched(const ObjectStore& store, const Perch& perch, double behind) {
  const double seconds = (static_cast<double>(store.crowd.now - perch.since) - behind) * store.crowd.step_seconds;
  const double share = std::clamp(seconds / climbing_seconds, 0.0, 1.0);
  return perch.is_leaving ? 1 - share : share;
}

}  // namespace npc::objects
