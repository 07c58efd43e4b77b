#include "base/no_destructor.hpp"
#include "base/trig.hpp"
#include "crowd/locomotion/movement.hpp"
#include "objects/factions.hpp"
#include "objects/items.hpp"
#include "objects/rays.hpp"
#include "objects/senses.hpp"
#include "objects/sight_lines.hpp"

namespace npc::objects {
namespace {

void lose_sight(ObjectStore& store, Slot slot, Contact& contact) {
  contact.in_sight = false;
  store.wakeups.note_change(slot, topic::sightings);
  store.raise(slot, Lost{.target = contact.agent, .position = store.vector_at(contact.position)});
}

// Metres per second. The index of tagged agents is one look old at most, and is searched as if they moved this fast.
constexpr double fastest_tagged = 20;
// The cosine of the angle from straight ahead within which a thing is in front.
constexpr double in_front = 0.5;
// Metres. That is the middle of a tile of 1 m from any angle, but not its far face.
constexpr double deepest_in_wall = 0.75;

bool has_line_along_floor(const ObjectStore& store, Slot slot, const base::Location& to) {
  const crowd::Crowd& crowd = store.crowd;
  if (crowd.shrunk_by > 0) {
    if (!is_line_on_shrunk_mesh(store, location_of(crowd.bodies[slot]), to)) return false;
  } else if (crowd.mesh != nullptr && !nav::is_sight_line(*crowd.mesh, place_of(crowd, slot), to)) {
    return false;
  }
  return !is_shut_off(crowd, slot, to.ground);
}

/// Whether something lies a little way inside a wall that is in view, as in a chest or a sign that is a solid tile.
bool is_in_wall_ahead(const crowd::Crowd& crowd, Slot slot, const base::Location& thing) {
  return crowd.mesh != nullptr && !is_shut_off(crowd, slot, thing.ground) &&
         depth_in_wall(*crowd.mesh, place_of(crowd, slot), thing).value_or(base::infinity) <= deepest_in_wall;
}

/// `least_cosine` is that of half the field of view.
bool is_in_cone(const ObjectStore& store, Slot slot, Slot other, double range, double least_cosine) {
  const crowd::Body& eye = store.crowd.bodies[slot];
  const Vec there = store.crowd.bodies[other].position;
  const double apart_squared = length_squared(there - eye.position);
  const double rise = has_occluders(store) ? store.crowd.bodies[other].feet() - eye.feet() : 0;
  return apart_squared + rise * rise <= range * range &&
         dot(store.facing_of(slot), there - eye.position) >= least_cosine * std::sqrt(apart_squared);
}

bool is_in_field(const ObjectStore& store, Slot slot, Slot other, const Senses& senses, double least_cosine) {
  if (senses.sight_line == 0) return is_in_cone(store, slot, other, senses.sight_range, least_cosine);
  const crowd::Body& theirs = store.crowd.bodies[other];
  return sight_line_of(store, slot, senses)
      .meeting({theirs.position, theirs.position}, theirs.is_on_grid() ? theirs.footprint : 1)
      .has_value();
}

/// Metres within which it sees anybody.
double range_of(const ObjectStore& store, Slot slot, const Senses& senses) {
  if (senses.sight_line == 0) return senses.sight_range;
  const SightLine line = sight_line_of(store, slot, senses);
  return line.length + limits::footprint * line.half_width;
}

/// A quarry it keeps in view all round.
double focus_range_of(const ObjectStore& store, Slot slot, const Senses& senses) {
  return std::max<double>(senses.sight_range, range_of(store, slot, senses));
}

bool is_unhidden(const ObjectStore& store, Slot slot, Slot other) {
  return has_line_of_sight(store, slot, other, feet_of(store.crowd.bodies[other])) &&
         (!store.sight_test || store.sight_test(slot, other));
}

bool counts_as_any(const ObjectStore& store, Slot slot, Slot other, std::span<const std::string> words) {
  return std::ranges::any_of(words, [&](const std::string& word) { return counts_as(store, slot, other, word); });
}

constexpr double all_round = -2;

double least_cosine_of(const Senses& senses) {
  return senses.field_of_view >= 2 * base::pi - 1e-3 ? all_round : base::direction_at(senses.field_of_view / 2.0).x;
}

Contact& contact_for(Watcher& watcher, AgentId agent) {
  const auto found = std::find_if(watcher.contacts.begin(), watcher.contacts.end(),
                                  [agent](const Contact& known) { return known.agent == agent; });
  return found != watcher.contacts.end() ? *found : watcher.contacts.emplace_back(Contact{agent, {}});
}

void index_tagged(ObjectStore& store) {
  store.tagged_index.clear();
  store.watched_tags.clear();
  bool has_sides = false;
  bool has_neutrals = false;
  for (const auto& entry : store.watchers) {
    for (const std::string_view tag : entry.second.senses.watches) {
      base::sorted_insert(store.watched_tags, tag);
      if (!relation_called(tag) || store.profile(entry.first).faction.empty()) continue;
      (relation_called(tag) == Relation::Neutral ? has_neutrals : has_sides) = true;
    }
  }
  const auto add = [&](Slot slot) { store.tagged_index.add(slot, box_round(store.crowd.bodies[slot].position, 0)); };
  const auto is_watched = [&](std::string_view tag) { return base::sorted_has(store.watched_tags, tag); };
  if (has_neutrals) {
    store.agent_ids.for_each(add);
  } else {
    for (const auto& [slot, profile] : store.profiles) {
      if (std::ranges::any_of(profile.tags, is_watched) ||
          (!profile.faction.empty() && (has_sides || is_watched(profile.faction))))
        add(slot);
    }
  }
  store.tagged_index.sort();
}

/// Marks the contacts that are in view now.
void look(ObjectStore& store, Slot slot, Watcher& watcher) {
  const crowd::Crowd& crowd = store.crowd;
  const double range = range_of(store, slot, watcher.senses);
  const auto try_to_see = [&](Slot other) {
    if (is_unhidden(store, slot, other)) contact_for(watcher, store.agent_ids.id_of(other)).in_view = true;
  };
  for (Contact& contact : watcher.contacts) contact.in_view = false;
  const Slot focus = store.agent_ids.slot_of(watcher.focus).value_or(none);
  if (focus != none && is_in_cone(store, slot, focus, focus_range_of(store, slot, watcher.senses), all_round))
    try_to_see(focus);
  if (watcher.senses.watches.empty()) return;
  store.tagged_index.find(box_round(crowd.bodies[slot].position, range + fastest_tagged * crowd.scan_seconds()),
                          store.found);
  for (const Slot other : store.found) {
    if (other != slot && other != focus && crowd.params[other].present &&
        is_in_field(store, slot, other, watcher.senses, watcher.least_cosine) &&
        counts_as_any(store, slot, other, watcher.senses.watches))
      try_to_see(other);
  }
}

void notice(ObjectStore& store, Slot slot, Contact& contact, const base::Location& place) {
  contact.position = place;
  contact.in_view_at = store.crowd.now;
  contact.remembered = contact.is_suspected = true;
  if (std::exchange(contact.in_sight, true)) return;
  store.raise(slot, Seen{.target = contact.agent, .position = store.vector_at(place)});
  store.wakeups.note_change(slot, topic::sightings);
}

/// From 0 for one who stands at the far corner of the view, to 1 for one who runs just before the watcher's eyes.
double conspicuousness(const ObjectStore& store, Slot slot, Slot other, const Senses& senses) {
  constexpr double weight_of_nearness = 0.5;
  constexpr double weight_of_middle = 0.25;
  constexpr double weight_of_motion = 0.25;
  const crowd::Crowd& crowd = store.crowd;
  const auto share = [](double part, double whole) { return part < whole ? part / whole : 1; };
  const double metres = crowd::length_of_way(feet_of(crowd.bodies[slot]), feet_of(crowd.bodies[other]));
  const double angle =
      base::angle_between(store.facing_of(slot), crowd.bodies[other].position - crowd.bodies[slot].position);
  return weight_of_nearness * (1 - share(metres, range_of(store, slot, senses))) +
         weight_of_middle * (1 - share(std::abs(angle), senses.field_of_view / 2)) +
         weight_of_motion * share(length(steady_velocity(crowd, other)), AgentDef{}.run_speed);
}

/// Turns what is in view into `Seen` and `Lost`. False once the contact can be forgotten.
bool follow_up(ObjectStore& store, Slot slot, const Watcher& watcher, Contact& contact) {
  const crowd::Crowd& crowd = store.crowd;
  const Senses& senses = watcher.senses;
  const auto seconds = static_cast<float>(crowd.scan_seconds());
  const std::optional<Slot> other = store.agent_ids.slot_of(contact.agent);
  if (contact.in_view && other) {
    const bool noticed =
        contact.in_sight || contact.exposure >= senses.notice_seconds || contact.agent == watcher.focus;
    const double rate =
        senses.keenness > 1 ? 1 + (senses.keenness - 1) * conspicuousness(store, slot, *other, senses) : 1;
    contact.exposure = std::min(contact.exposure + seconds * static_cast<float>(rate), senses.notice_seconds);
    const base::Location feet = feet_of(crowd.bodies[*other]);
    if (noticed) {
      notice(store, slot, contact, feet);
    } else if (awareness_of(senses, contact) >= senses.suspicion && !std::exchange(contact.is_suspected, true)) {
      store.raise(slot, Suspected{.target = contact.agent, .position = store.vector_at(feet)});
    }
    return true;
  }

  // Awareness fades as fast as it grows at its slowest.
  contact.exposure = std::max(0.0F, contact.exposure - seconds);
  contact.is_suspected = contact.is_suspected && contact.exposure > 0;
  const Step unseen = crowd.now - contact.in_view_at;
  if (contact.in_sight && (!other || unseen > crowd.steps_in(senses.lose_seconds))) lose_sight(store, slot, contact);
  const bool recent = unseen <= crowd.steps_in(senses.lose_seconds) + crowd.steps_in(senses.memory_seconds);
  contact.remembered = contact.remembered && (recent || contact.agent == watcher.focus);
  return other && (contact.remembered || contact.exposure > 0);
}

}  // namespace

bool has_line_of_sight(const ObjectStore& store, Slot slot, Slot other, const base::Location& feet) {
  if (!has_occluders(store) && !store.sight_ray) {
    const crowd::Body& seen = store.crowd.bodies[other];
    // One in the air is over its floor.
    return has_line_along_floor(store, slot,
                                feet.height == seen.feet() ? base::Location{feet.ground, seen.height} : feet);
  }
  const crowd::Body& body = store.crowd.bodies[slot];
  nav::Ray ray{{body.position, feet.ground}, level_of(store, slot, body.feet(), eye_level)};
  return std::ranges::any_of(std::array{eye_level, chest_level}, [&](double part) {
    ray.to_height = level_of(store, other, feet.height.value_or(body.height), part);
    return store.sight_ray ? store.sight_ray(ray) : !cast_ray(store, ray, nav::Hit::Any);
  });
}

float awareness_of(const Senses& senses, const Contact& contact) {
  if (contact.in_sight) return 1;
  return senses.notice_seconds > 0 ? std::min(contact.exposure / senses.notice_seconds, 1.0F) : 0;
}

const Senses& senses_of(const ObjectStore& store, Slot slot) {
  const Watcher* watcher = store.watchers.find(slot);
  return watcher != nullptr ? watcher->senses : base::defaults_of<Senses>();
}

void index_senses(ObjectStore& store, Slot slot, const Senses& before, const Senses& after) {
  store.keen_ears.erase({before.hearing, slot});
  if (after.hearing > 1) store.keen_ears.emplace(after.hearing, slot);
  const auto neutral_lines = [](const Senses& senses) {
    const auto is_neutral = [](const std::string& word) { return relation_called(word) == Relation::Neutral; };
    return senses.sight_line > 0 && std::ranges::any_of(senses.watches, is_neutral) ? 1U : 0U;
  };
  store.neutral_lines += neutral_lines(after) - neutral_lines(before);
  store.line_watchers.erase({before.sight_line, slot});
  if (after.sight_line > 0) store.line_watchers.emplace(after.sight_line, slot);
}

void set_senses(ObjectStore& store, Slot slot, const Senses& senses) {
  if (senses == senses_of(store, slot)) return;
  Watcher& watcher = store.watchers[slot];
  index_senses(store, slot, watcher.senses, senses);
  watcher.senses = senses;
  watcher.least_cosine = least_cosine_of(senses);
  store.tagged_index_is_stale = true;
}

void focus_on(ObjectStore& store, Slot slot, Slot other) {
  Watcher& watcher = store.watchers[slot];
  watcher.focus = store.agent_ids.id_of(other);
  Contact& contact = contact_for(watcher, watcher.focus);
  contact.position = feet_of(store.crowd.bodies[other]);
  contact.in_view_at = store.crowd.now;
  contact.in_view = true;
  contact.remembered = true;
}

void drop_focus(ObjectStore& store, Slot slot) {
  if (Watcher* watcher = store.watchers.find(slot)) watcher->focus = {};
}

std::span<Contact> contacts_of(ObjectStore& store, Slot slot) {
  Watcher* watcher = store.watchers.find(slot);
  return watcher != nullptr ? std::span<Contact>(watcher->contacts) : std::span<Contact>();
}

Contact* contact_with(ObjectStore& store, Slot slot, AgentId other) {
  for (Contact& contact : contacts_of(store, slot)) {
    if (contact.agent == other) return &contact;
  }
  return nullptr;
}

void relax_retries(ObjectStore& store, Slot slot) {
  for (Contact& contact : contacts_of(store, slot)) {
    for (std::optional<Retry>* retry : {&contact.retry, &contact.retry_if_attacked}) {
      if (*retry && (*retry)->way == Retry::Way::Straight) (*retry)->way = Retry::Way::Any;
    }
  }
}

bool watches_for(const ObjectStore& store, Slot slot, Slot other) {
  return counts_as_any(store, slot, other, senses_of(store, slot).watches);
}

bool may_be_watched(const ObjectStore& store, Slot slot) {
  const Profile& profile = store.profile(slot);
  return !profile.tags.empty() || !profile.faction.empty() || store.neutral_lines > 0;
}

void glimpse(ObjectStore& store, Slot slot, Slot other, const base::Location& place) {
  if (has_line_of_sight(store, slot, other, place) && (!store.sight_test || store.sight_test(slot, other)))
    notice(store, slot, contact_for(store.watchers[slot], store.agent_ids.id_of(other)), place);
}

bool is_in_view(const ObjectStore& store, Slot slot, Slot other) {
  const Watcher* watcher = store.watchers.find(slot);
  const bool is_focus = watcher != nullptr && watcher->focus == store.agent_ids.id_of(other);
  const Senses& senses = senses_of(store, slot);
  return (is_focus ? is_in_cone(store, slot, other, focus_range_of(store, slot, senses), all_round)
                   : is_in_field(store, slot, other, senses, least_cosine_of(senses))) &&
         is_unhidden(store, slot, other);
}

bool is_in_sight_line(const ObjectStore& store, Slot slot, Slot other) {
  return has_line_of_sight(store, slot, other, feet_of(store.crowd.bodies[other]));
}

std::pair<Slot, Slot> slots_in_turn(const ObjectStore& store) {
  // Each step has one run of slots, so that the others need not be visited.
  const Step period = store.crowd.scan_period;
  const auto first_slot = [&](Step turn) { return static_cast<Slot>(turn * store.agent_ids.slots() / period); };
  return {first_slot(store.crowd.now % period), first_slot(store.crowd.now % period + 1)};
}

void close_eyes(ObjectStore& store) {
  for (const auto& entry : store.watchers) {
    for (Contact& contact : contacts_of(store, entry.first)) {
      contact.in_view = false;
      contact.exposure = 0;
      contact.is_suspected = false;
      if (contact.in_sight) lose_sight(store, entry.first, contact);
    }
  }
}

void watch(ObjectStore& store) {
  if (store.watchers.empty()) return;
  if (std::exchange(store.tagged_index_is_stale, false) || store.crowd.now % store.crowd.scan_period == 0)
    index_tagged(store);
  const auto [first, last] = slots_in_turn(store);
  const auto end = store.watchers.lower_bound(last);
  for (auto entry = store.watchers.lower_bound(first); entry != end; ++entry) {
    const Slot slot = entry->first;
    Watcher& watcher = entry->second;
    if (store.crowd.suspended[slot]) continue;
    look(store, slot, watcher);
    std::size_t kept = 0;
    for (Contact& contact : watcher.contacts) {
      if (follow_up(store, slot, watcher, contact)) watcher.contacts[kept++] = contact;
    }
    watcher.contacts.resize(kept);
  }
}

Target thing_in_front(ObjectStore& store, Slot slot, double reach, double over_low_wall) {
  const crowd::Crowd& crowd = store.crowd;
  const crowd::Body& body = crowd.bodies[slot];
  Target best;
  double nearest = std::max(reach, over_low_wall);
  // An item may lie on a counter or in a niche, and a door is seen by its face.
  constexpr double item_size = 0.25;
  constexpr double door_size = 0.02;
  // `size` is how far the thing reaches towards the agent. What lies underfoot counts as in front.
  const auto consider = [&](const Target& thing, Vec there, float height, double size) {
    const Vec offset = there - body.position;
    const double apart = length(offset);
    const double gap = std::max(0.0, apart - size - body.radius);
    if ((best ? gap >= nearest : gap > nearest) ||
        (apart > body.radius && dot(store.facing_of(slot), offset) < in_front * apart))
      return;
    // One on the grid faces a row of tiles.
    if (body.is_on_grid() && std::abs(cross(store.facing_of(slot), offset)) >
                                 std::max(size, body.footprint * crowd.tiles.size / 2 - door_size))
      return;
    const base::Location face{there - unit_or(offset, {}) * std::min(size, apart), height};
    if (!has_line_along_floor(store, slot, face) && !is_in_wall_ahead(crowd, slot, {there, height})) return;
    if (gap > reach && has_clear_line(crowd, slot, face)) return;
    best = thing;
    nearest = gap;
  };
  const double range = nearest + body.radius;
  const std::span<const Slot> bodies = bodies_touching(crowd, body.position, range);
  // Of things that are equally near, the first counts.
  store.found.assign(bodies.begin(), bodies.end());
  std::sort(store.found.begin(), store.found.end());
  for (const Slot other : store.found) {
    const crowd::Body& theirs = crowd.bodies[other];
    if (other != slot && crowd.are_in_arms_reach(slot, other))
      consider(store.agent_ids.id_of(other), theirs.position, theirs.height, theirs.radius);
  }
  if (crowd.has_floors() && std::abs(body.lift()) > upward_reach(body)) return best;
  for (const std::uint32_t item : items_near(store, box_round(body.position, range + item_size)))
    consider(store.items.id_of(item), store.items[item].position, store.items[item].height, item_size);
  const std::span<const std::uint32_t> doors = crowd.barriers.near(box_round(body.position, range + door_size));
  // Looking at one asks about barriers again, so the list is copied.
  store.found.assign(doors.begin(), doors.end());
  for (const std::uint32_t door : store.found) {
    consider(store.doors.id_of(door), nearest_on(store.doors[door].line, body.position), store.doors[door].height,
             door_size);
  }
  return best;
}

}  // namespace npc::objects
