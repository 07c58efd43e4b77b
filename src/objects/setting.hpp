// Bodies and the things among them, as plain data. What few agents have is kept in ordered maps by slot, so that the
// others pay nothing for it.
#pragma once

#include "base/box_index.hpp"
#include "base/grow.hpp"
#include "base/heap.hpp"
#include "crowd/crowd.hpp"
#include "nav/map_data.hpp"
#include "objects/names.hpp"
#include "objects/pool.hpp"

#include <npc/events.hpp>
#include <npc/links.hpp>
#include <npc/objects.hpp>
#include <npc/obstacles.hpp>
#include <npc/senses.hpp>

#include <functional>
#include <memory>

namespace npc::objects {

using base::Vec;
using crowd::Slot;
using crowd::Step;
using nav::none;

inline constexpr Step never = UINT64_MAX;

/// Whether it is physically shut is kept by the crowd, in the barrier of the same index.
struct DoorData {
  base::Segment line;
  DoorState state = DoorState::Closed;
  DoorState resting_state = DoorState::Closed;  ///< What it closes back to by itself.
  Name key = Names::empty;
  float height = 0;
  float opening_seconds = 0;
  float closes_after = 0;
  Step changed_at = 0;
  Step due = never;  ///< When it next opens fully, or tries to close.
  AgentId operated_by{};
  std::uint64_t user_data = 0;
};

struct ZoneData {
  ZoneDef definition;
  Name tag = Names::empty;
  /// The heights of feet that count.
  float bottom = -limits::coordinate;
  float top = limits::coordinate;
};

/// The crowd keeps the same in its own terms, under the same index.
struct LinkData {
  LinkDef definition;
  Name tag = Names::empty;
};

struct ItemData {
  Name kind = Names::empty;
  int count = 0;
  Vec position;
  float height = 0;
};

struct Holding {
  Name kind = Names::empty;
  int count = 0;
};

/// What a watcher knows of one agent.
struct Contact {
  AgentId agent;
  base::Spot position;   ///< Where it was last in view.
  Step in_view_at = 0;   ///< When.
  float exposure = 0;    ///< Seconds in view, towards being noticed.
  bool in_view = false;  ///< At the latest look.
  bool in_sight = false;
  bool remembered = false;  ///< It has been noticed at some time.
};

struct Watcher {
  Senses senses;
  TagSet watches = Names::no_tags;
  double least_cosine = 0;  ///< Of half the field of view.
  AgentId focus;            ///< Watched in all directions whatever its tags, as a quarry is.
  base::Vector<Contact> contacts;
};

struct Profile {
  TagSet tags = Names::no_tags;
  int capacity = -1;
  bool opens_doors = true;

  bool operator==(const Profile&) const = default;
};

struct Setting {
  Setting(crowd::Crowd bodies, std::uint16_t tag, Up axis)
      : crowd(std::move(bodies)),
        roster(tag),
        up(axis),
        doors(tag),
        zones(tag),
        items(tag),
        obstacles(tag),
        links(tag) {}

  crowd::Crowd crowd;
  Roster roster;
  Up up;
  base::Vector<Event> raised;  ///< For the world to deliver.
  Names names;
  base::Vector<Profile> profiles;  ///< Only as far as the last agent whose profile was not the default.

  Pool<DoorId, DoorData> doors;
  base::SortedSet<std::pair<Step, std::uint32_t>> doors_due;
  base::Vector<Slot> let_through;  ///< Those for whom a way has opened, for the rules to take.

  Pool<ZoneId, ZoneData> zones;
  base::SortedSet<std::pair<Slot, std::uint32_t>> in_zones;

  Pool<ItemId, ItemData> items;
  base::SortedMap<Slot, base::Vector<Holding>> inventories;  ///< None is empty.

  const detail::MapData* map = nullptr;     ///< Null on an open plane.
  std::unique_ptr<nav::Workshop> workshop;  ///< The world's own copy of the map, once it has changed that.
  Pool<ObstacleId, ObstacleDef> obstacles;
  base::SortedMap<std::uint32_t, TileKind> tiles;  ///< Those that are not as on the map, counted row by row.
  Pool<LinkId, LinkData> links;
  bool a_way_may_have_opened = false;  ///< Only within a command.

  base::SortedMap<Slot, Watcher> watchers;
  std::function<bool(Slot, Slot)> sight_test;

  // Working memory, and indexes that are rebuilt when stale.
  base::BoxIndex zone_index;
  bool zone_index_is_stale = false;
  base::BoxIndex tagged_index;
  bool tagged_index_is_stale = false;
  base::Vector<std::uint32_t> found;
  base::Vector<Slot> landed;
  nav::Search scout;
  base::Vector<nav::Turn> scouted;

  [[nodiscard]] Profile profile(Slot slot) const { return slot < profiles.size() ? profiles[slot] : Profile{}; }
  void set_profile(Slot slot, const Profile& profile) {
    if (slot >= profiles.size() && profile == Profile{}) return;
    if (slot >= profiles.size()) base::grow_to(slot + 1, profiles);
    profiles[slot] = profile;
  }
  /// Returns whether that changed it.
  template <class Field>
  bool set_profile(Slot slot, Field Profile::*field, Field value) {
    Profile changed = profile(slot);
    const bool differs = std::exchange(changed.*field, value) != value;
    set_profile(slot, changed);
    return differs;
  }

  [[nodiscard]] Vec3 vector_at(Slot slot, Vec ground) const {
    return base::game_vector(ground, crowd.bodies[slot].height, up);
  }

  [[nodiscard]] Vec3 vector_at(const base::Spot& spot) const {
    return base::game_vector(spot.ground, spot.height.value_or(0), up);
  }

  /// `slot` may be `none` for what the game itself did.
  template <class E>
  void raise(Slot slot, E event) {
    if (slot != none) {
      event.agent = roster.id_of(slot);
      event.user_data = roster[slot].user_data;
    }
    raised.emplace_back(std::move(event));
  }
};

/// Looks for a path at once, outside the planner's budget, and leaves it in `scouted`. `longest` bounds the work.
inline bool scout_path(Setting& setting, const nav::SearchRequest& request) {
  setting.scout.start(*setting.crowd.mesh, request);
  if (setting.scout.run(UINT64_MAX) != nav::SearchStatus::Found) return false;
  setting.scout.trace_back(setting.scouted);
  return true;
}

}  // namespace npc::objects
