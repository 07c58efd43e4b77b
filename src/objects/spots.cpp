#include "objects/spots.hpp"

#include "objects/salt.hpp"

namespace npc::objects {
namespace {

// Metres further that an agent walks to join a queue, rather than start one at a nearer spot.
constexpr double queue_appeal = 10;
// Listing this many spots costs about as much as crossing a triangle.
constexpr std::size_t spots_per_work = 8;

template <class Visit>
void for_each_word_of(const SpotDef& spot, Visit visit) {
  if (!spot.name.empty()) visit(spot.name);
  for (const std::string& tag : spot.tags) visit(tag);
}

/// Returns whether that gave the spot's users their first, or took their last.
bool set_listed(SpotsByUser& lists, const SpotDef& def, std::uint32_t spot, bool is_listed) {
  const bool had_any = lists.contains(def.only);
  if (is_listed) {
    lists[def.only].insert(spot);
  } else if (had_any && lists[def.only].erase(spot) > 0 && lists[def.only].empty()) {
    lists.erase(def.only);
  }
  return had_any != lists.contains(def.only);
}

void set_free(ObjectStore& store, std::uint32_t spot, bool is_free) {
  const SpotDef& def = store.spots[spot].definition;
  for_each_word_of(def, [&](const std::string& word) {
    if (set_listed(store.claims.groups[word].free, def, spot, is_free))
      store.wakeups.note_change_for_all(topic::named(word));
  });
}

/// With each list of spots that the agent may use.
template <class Visit>
void for_each_usable(const ObjectStore& store, Slot slot, const SpotsByUser& lists, Visit visit) {
  const Profile& profile = store.profile(slot);
  const auto visit_for = [&](std::string_view user) {
    if (const auto found = lists.find(user); found != lists.end()) visit(found->second);
  };
  visit_for({});
  if (!profile.name.empty()) visit_for(profile.name);
  if (!profile.faction.empty()) visit_for(profile.faction);
  for (const std::string& tag : profile.tags) visit_for(tag);
}

/// Whether somebody who will not make room stands there.
bool is_taken(const ObjectStore& store, Slot slot, const base::Location& place) {
  const crowd::Crowd& crowd = store.crowd;
  // Bodies that only brush each other still let it get near enough.
  constexpr double slack = 0.2;  // metres
  const double reach = crowd.bodies[slot].radius - slack;
  return crowd.avoidance && crowd.params[slot].avoided &&
         std::ranges::any_of(bodies_touching(crowd, place.ground, crowd.bodies[slot].radius), [&](Slot other) {
           const crowd::Body& body = crowd.bodies[other];
           const double apart = distance(body.position, place.ground);
           return crowd.collide(slot, other) && crowd.collides(other) && crowd.views[other].unyielding &&
                  apart < reach + body.radius && crowd.is_one_floor(body.height - place.height.value_or(0), apart);
         });
}

}  // namespace

void list_spot(ObjectStore& store, std::uint32_t spot) {
  const SpotDef& def = store.spots[spot].definition;
  for_each_word_of(def, [&](const std::string& word) { set_listed(store.claims.groups[word].all, def, spot, true); });
  set_free(store, spot, store.spots[spot].holder == none);
}

void unlist_spot(ObjectStore& store, std::uint32_t spot) {
  const SpotDef& def = store.spots[spot].definition;
  set_free(store, spot, false);
  for_each_word_of(def, [&](const std::string& word) {
    set_listed(store.claims.groups[word].all, def, spot, false);
    if (store.claims.groups[word].all.empty()) store.claims.groups.erase(word);
  });
}

bool may_use_any(const ObjectStore& store, Slot slot, const SpotsByUser& spots) {
  bool has_one = false;
  for_each_usable(store, slot, spots, [&](const auto& /*list*/) { has_one = true; });
  return has_one;
}

void set_holder(ObjectStore& store, std::uint32_t spot, Slot holder) {
  for (const Slot slot : {std::exchange(store.spots[spot].holder, holder), holder})
    store.wakeups.note_change(slot, topic::belongings);
  set_free(store, spot, holder == none);
}

const SpotGroup& spots_called(const ObjectStore& store, std::string_view word) {
  const auto found = store.claims.groups.find(word);
  return found != store.claims.groups.end() ? found->second : base::defaults_of<SpotGroup>();
}

std::uint32_t add_spot(ObjectStore& store, const SpotDef& def, const base::Location& location) {
  const std::uint32_t spot = store.spots.add({def, location}, salt_for(store, def));
  store.spot_index_is_stale = true;
  list_spot(store, spot);
  offer_spot(store, spot);
  return spot;
}

void remove_spot(ObjectStore& store, std::uint32_t spot) {
  base::Vector<Slot> concerned;
  for (const auto& waiter : store.claims.waiters) {
    if (store.claims.all[std::get<Slot>(waiter)].spot == spot) concerned.push_back(std::get<Slot>(waiter));
  }
  if (store.spots[spot].holder != none) concerned.push_back(store.spots[spot].holder);
  unlist_spot(store, spot);
  // So that it is offered to nobody.
  store.spots[spot].definition.tags.clear();
  store.spots.ids().rename(spot, std::exchange(store.spots[spot].definition.name, {}), {});
  for (const Slot slot : concerned) {
    release_claim(store, slot);
    store.let_through.push_back(slot);
  }
  store.spots.remove(spot);
  store.spot_index_is_stale = true;
}

std::span<const std::uint32_t> spots_near(ObjectStore& store, base::Box box) {
  if (std::exchange(store.spot_index_is_stale, false)) {
    store.spot_index.clear();
    store.spots.for_each(
        [&](std::uint32_t spot) { store.spot_index.add(spot, box_round(store.spots[spot].location.ground, 0)); });
    store.spot_index.sort();
  }
  store.spot_index.find(box, store.found);
  return store.found;
}

bool is_called(const SpotDef& spot, std::string_view word) {
  return spot.name == word || std::ranges::find(spot.tags, word) != spot.tags.end();
}

bool may_use(const ObjectStore& store, Slot slot, std::uint32_t spot) {
  const std::string& only = store.spots[spot].definition.only;
  if (only.empty()) return true;
  const Profile& profile = store.profile(slot);
  return profile.name == only || profile.faction == only || profile.has_tag(only);
}

std::optional<crowd::Way> way_to_spot(ObjectStore& store, Slot slot, std::uint32_t spot, crowd::Enquiry& enquiry,
                                      bool even_if_taken, double most) {
  const nav::Reach reach = nav::Reach::into_wall(solid_radius(store.crowd.bodies[slot]) + nav::lattice_step);
  crowd::WayRequest request{store.spots[spot].location, reach, most};
  if (!even_if_taken)
    request.may_end_at = [&store, slot](const base::Location& place) { return !is_taken(store, slot, place); };
  return store.crowd.way_finder.find(store.crowd, slot, request, enquiry);
}

std::optional<FoundSpot> find_spot(ObjectStore& store, Slot slot, const Target& wanted, Looking looking,
                                   crowd::Enquiry& enquiry) {
  const crowd::Body& body = store.crowd.bodies[slot];
  const auto bonus_of = [&](std::uint32_t spot) {
    return looking == Looking::ForQueue && !store.spots[spot].line.empty() ? queue_appeal : 0;
  };
  // No way is shorter than the straight line to the nearest side, but for links and roads.
  auto& candidates = store.spot_candidates;
  candidates.clear();
  const auto consider = [&](std::uint32_t spot) {
    if (!may_use(store, slot, spot) || (looking == Looking::ForFreeSpot && store.spots[spot].holder != none)) return;
    const double least = distance(body.position, store.spots[spot].location.ground) - body.radius - nav::goal_leeway;
    candidates.emplace_back(least - bonus_of(spot), spot);
  };
  if (const auto* word = wanted.get_if<std::string>()) {
    const SpotGroup& group = spots_called(store, *word);
    for_each_usable(store, slot, looking == Looking::ForFreeSpot ? group.free : group.all,
                    [&](const auto& spots) { std::ranges::for_each(spots, consider); });
  } else if (const auto* id = wanted.get_if<SpotId>(); id != nullptr && store.spots.index_of(*id)) {
    consider(store.spots.index_of(*id).value_or(none));
  }
  store.crowd.budget.side_work += candidates.size() / spots_per_work;

  std::optional<FoundSpot> best;
  double least_cost = base::infinity;
  for (std::ranges::make_heap(candidates, std::greater());
       !candidates.empty() && candidates.front().first < least_cost;) {
    std::ranges::pop_heap(candidates, std::greater());
    const std::uint32_t spot = candidates.back().second;
    candidates.pop_back();
    const std::optional<crowd::Way> way =
        way_to_spot(store, slot, spot, enquiry, looking == Looking::ForQueue, least_cost + bonus_of(spot));
    if (enquiry.is_open) return std::nullopt;
    if (!way) continue;
    least_cost = way->cost - bonus_of(spot);
    best = {spot, way->end};
  }
  return best;
}

}  // namespace npc::objects
