// Sight. Each watcher looks ten times a second, and not all in the same step.
#pragma once

#include "objects/object_store.hpp"

namespace npc::objects {

const Senses& senses_of(const ObjectStore& store, Slot slot);
void set_senses(ObjectStore& store, Slot slot, const Senses& senses);
/// Has the agent watch one other in all directions, whatever its tags. It knows where that one is now.
void focus_on(ObjectStore& store, Slot slot, Slot other);
void drop_focus(ObjectStore& store, Slot slot);

/// What the watcher knows of an agent, or null.
Contact* contact_with(ObjectStore& store, Slot slot, AgentId other);
std::span<Contact> contacts_of(ObjectStore& store, Slot slot);
/// Call when a door, a link or a terrain rule has changed in the agent's favour. Its reactions then have another try at
/// those whom something other than walls kept it from.
void relax_retries(ObjectStore& store, Slot slot);
/// Whether the other has a tag that the agent watches for.
bool watches_for(const ObjectStore& store, Slot slot, Slot other);
/// If not, no watcher with a sight line watches for it.
bool may_be_watched(const ObjectStore& store, Slot slot);
/// Has the watcher see another where that has just been, unless something hides the place.
void glimpse(ObjectStore& store, Slot slot, Slot other, const base::Location& place);
/// Whether one is in the other's view at this moment, tags and the time to notice aside.
bool is_in_view(const ObjectStore& store, Slot slot, Slot other);
/// Whether no wall or shut door is between them, whichever way they face.
bool is_in_sight_line(const ObjectStore& store, Slot slot, Slot other);
/// The same if the other's feet were at a place.
bool has_line_of_sight(const ObjectStore& store, Slot slot, Slot other, const base::Location& feet);
/// From 0 to 1.
float awareness_of(const Senses& senses, const Contact& contact);

/// The slots whose turn it is in this step, from the first to before the second.
std::pair<Slot, Slot> slots_in_turn(const ObjectStore& store);
/// Has the watchers whose turn it is look round.
void watch(ObjectStore& store);

/// Has every watcher lose sight of everybody, until it next looks.
void close_eyes(ObjectStore& store);

/// The nearest agent, item or door in front of an agent: within `reach` of its edge, or `over_low_wall` if one is
/// between.
Target thing_in_front(ObjectStore& store, Slot slot, double reach, double over_low_wall);

/// Keeps `ObjectStore::keen_ears` and `line_watchers` up to date.
void index_senses(ObjectStore& store, Slot slot, const Senses& before, const Senses& after);

}  // namespace npc::objects
