#include "base/trig.hpp"
#include "objects/senses.hpp"

namespace npc::objects {
namespace {

// Metres per second. The index of tagged agents is one look old at most, and is searched as if they moved this fast.
constexpr double fastest_tagged = 20;
// The cosine of the angle from straight ahead within which a thing is in front.
constexpr double in_front = 0.5;

bool has_line_of_sight(const crowd::Crowd& crowd, Slot slot, const base::Spot& to) {
  if (crowd.mesh != nullptr && !nav::is_sight_line(*crowd.mesh, place_of(crowd, slot), to)) return false;
  return !is_shut_off(crowd, slot, to.ground);
}

/// `least_cosine` is that of half the field of view.
bool is_in_cone(const Setting& setting, Slot slot, Slot other, double range, double least_cosine) {
  const crowd::Body& eye = setting.crowd.bodies[slot];
  const Vec there = setting.crowd.bodies[other].position;
  const double apart_squared = length_squared(there - eye.position);
  if (apart_squared > range * range || dot(eye.facing, there - eye.position) < least_cosine * std::sqrt(apart_squared))
    return false;
  return has_line_of_sight(setting.crowd, slot, spot_of(setting.crowd.bodies[other])) &&
         (!setting.sight_test || setting.sight_test(slot, other));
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

void index_tagged(Setting& setting) {
  setting.tagged_index.clear();
  base::Vector<TagSet>& watched = setting.found;
  watched.clear();
  for (const auto& entry : setting.watchers) {
    if (std::find(watched.begin(), watched.end(), entry.second.watches) == watched.end())
      watched.push_back(entry.second.watches);
  }
  for (Slot slot = 0; slot < setting.roster.slots(); ++slot) {
    const TagSet tags = setting.profile(slot).tags;
    const auto is_watched = [&](TagSet watches) { return setting.names.overlap(watches, tags); };
    if (tags == Names::no_tags || std::none_of(watched.begin(), watched.end(), is_watched)) continue;
    setting.tagged_index.add(slot, box_round(setting.crowd.bodies[slot].position, 0));
  }
  setting.tagged_index.sort();
}

/// Marks the contacts that are in view now.
void look(Setting& setting, Slot slot, Watcher& watcher) {
  const crowd::Crowd& crowd = setting.crowd;
  const double range = watcher.senses.sight_range;
  const auto try_to_see = [&](Slot other, double least_cosine) {
    if (!is_in_cone(setting, slot, other, range, least_cosine)) return;
    contact_for(watcher, setting.roster.id_of(other)).in_view = true;
  };
  for (Contact& contact : watcher.contacts) contact.in_view = false;
  const Slot focus = setting.roster.slot_of(watcher.focus).value_or(none);
  if (focus != none) try_to_see(focus, all_round);
  if (watcher.watches == Names::no_tags) return;
  setting.tagged_index.find(box_round(crowd.bodies[slot].position, range + fastest_tagged * crowd.think_seconds()),
                            setting.found);
  for (const Slot other : setting.found) {
    if (other != slot && other != focus && setting.names.overlap(watcher.watches, setting.profile(other).tags)) {
      try_to_see(other, watcher.least_cosine);
    }
  }
}

/// Turns what is in view into `Seen` and `Lost`. False once the contact can be forgotten.
bool follow_up(Setting& setting, Slot slot, const Watcher& watcher, Contact& contact) {
  const crowd::Crowd& crowd = setting.crowd;
  const Senses& senses = watcher.senses;
  const auto seconds = static_cast<float>(crowd.think_seconds());
  const std::optional<Slot> other = setting.roster.slot_of(contact.agent);
  if (contact.in_view && other) {
    const bool noticed =
        contact.in_sight || contact.exposure >= senses.notice_seconds || contact.agent == watcher.focus;
    contact.exposure = std::min(contact.exposure + seconds, senses.notice_seconds);
    if (!noticed) return true;
    contact.position = spot_of(crowd.bodies[*other]);
    contact.in_view_at = crowd.now;
    contact.remembered = true;
    if (!std::exchange(contact.in_sight, true))
      setting.raise(slot, Seen{.target = contact.agent, .position = setting.vector_at(contact.position)});
    return true;
  }

  // Suspicion fades as fast as it grew.
  contact.exposure = std::max(0.0F, contact.exposure - seconds);
  const Step unseen = crowd.now - contact.in_view_at;
  if (contact.in_sight && (!other || unseen > crowd.steps_in(senses.lose_seconds))) {
    contact.in_sight = false;
    setting.raise(slot, Lost{.target = contact.agent, .position = setting.vector_at(contact.position)});
  }
  const bool recent = unseen <= crowd.steps_in(senses.lose_seconds) + crowd.steps_in(senses.memory_seconds);
  contact.remembered = contact.remembered && (recent || contact.agent == watcher.focus);
  return other && (contact.remembered || contact.exposure > 0);
}

}  // namespace

const Senses& senses_of(const Setting& setting, Slot slot) {
  static const Senses ordinary;
  const auto found = setting.watchers.find(slot);
  return found == setting.watchers.end() ? ordinary : found->second.senses;
}

void set_senses(Setting& setting, Slot slot, const Senses& senses) {
  if (senses == senses_of(setting, slot)) return;
  Watcher& watcher = setting.watchers[slot];
  watcher.senses = senses;
  watcher.watches = setting.names.add_tags(senses.watches);
  watcher.least_cosine = least_cosine_of(senses);
  setting.tagged_index_is_stale = true;
}

void focus_on(Setting& setting, Slot slot, Slot other) {
  Watcher& watcher = setting.watchers[slot];
  watcher.focus = setting.roster.id_of(other);
  Contact& contact = contact_for(watcher, watcher.focus);
  contact.position = spot_of(setting.crowd.bodies[other]);
  contact.in_view_at = setting.crowd.now;
  contact.in_view = true;
  contact.remembered = true;
}

void drop_focus(Setting& setting, Slot slot) {
  if (const auto found = setting.watchers.find(slot); found != setting.watchers.end()) found->second.focus = {};
}

const Contact* contact_with(const Setting& setting, Slot slot, AgentId other) {
  const auto watcher = setting.watchers.find(slot);
  if (watcher == setting.watchers.end()) return nullptr;
  const base::Vector<Contact>& contacts = watcher->second.contacts;
  const auto found =
      std::find_if(contacts.begin(), contacts.end(), [other](const Contact& known) { return known.agent == other; });
  return found == contacts.end() ? nullptr : &*found;
}

bool is_in_view(const Setting& setting, Slot slot, Slot other) {
  const auto watcher = setting.watchers.find(slot);
  const bool is_focus = watcher != setting.watchers.end() && watcher->second.focus == setting.roster.id_of(other);
  const Senses& senses = senses_of(setting, slot);
  return is_in_cone(setting, slot, other, senses.sight_range, is_focus ? all_round : least_cosine_of(senses));
}

void watch(Setting& setting) {
  if (setting.watchers.empty()) return;
  const Step period = setting.crowd.think_period;
  const Step phase = setting.crowd.now % period;
  if (std::exchange(setting.tagged_index_is_stale, false) || phase == 0) index_tagged(setting);
  // Each step has one run of slots, so that the others need not be visited.
  const auto first_slot = [&](Step turn) { return static_cast<Slot>(turn * setting.roster.slots() / period); };
  const auto end = setting.watchers.lower_bound(first_slot(phase + 1));
  for (auto entry = setting.watchers.lower_bound(first_slot(phase)); entry != end; ++entry) {
    const Slot slot = entry->first;
    Watcher& watcher = entry->second;
    look(setting, slot, watcher);
    std::size_t kept = 0;
    for (Contact& contact : watcher.contacts) {
      if (follow_up(setting, slot, watcher, contact)) watcher.contacts[kept++] = contact;
    }
    watcher.contacts.resize(kept);
  }
}

Target thing_in_front(const Setting& setting, Slot slot, double reach) {
  const crowd::Crowd& crowd = setting.crowd;
  const crowd::Body& body = crowd.bodies[slot];
  Target best;
  double nearest = reach;
  // `size` is how far the thing reaches towards the agent. What lies underfoot counts as in front.
  const auto consider = [&](Target thing, Vec there, float height, double size) {
    const Vec offset = there - body.position;
    const double apart = length(offset);
    const double gap = std::max(0.0, apart - size - body.radius);
    if ((best ? gap >= nearest : gap > nearest) || (apart > body.radius && dot(body.facing, offset) < in_front * apart))
      return;
    if (!has_line_of_sight(crowd, slot, {there - unit_or(offset, {}) * std::min(size, apart), height})) return;
    best = thing;
    nearest = gap;
  };
  // An item may lie on a counter or in a niche, and a door is seen by its face.
  constexpr double item_size = 0.25;
  constexpr double door_size = 0.02;
  for (Slot other = 0; other < setting.roster.slots(); ++other) {
    if (other != slot && setting.roster[other].alive)
      consider(setting.roster.id_of(other), crowd.bodies[other].position, crowd.bodies[other].height,
               crowd.bodies[other].radius);
  }
  setting.items.for_each([&](std::uint32_t item) {
    consider(setting.items.id_of(item), setting.items[item].position, setting.items[item].height, item_size);
  });
  setting.doors.for_each([&](std::uint32_t door) {
    consider(setting.doors.id_of(door), nearest_on(setting.doors[door].line, body.position), setting.doors[door].height,
             door_size);
  });
  return best;
}

}  // namespace npc::objects
