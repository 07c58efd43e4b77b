// Bodies and the things among them, as plain data. What few agents have is kept in ordered maps by slot, so that the
// others pay nothing for it.
#pragma once

#include "base/box_index.hpp"
#include "base/heap.hpp"
#include "base/no_destructor.hpp"
#include "base/not_copied.hpp"
#include "base/vectors.hpp"
#include "crowd/crowd.hpp"
#include "crowd/planning/mesh_change.hpp"
#include "nav/map_data.hpp"
#include "objects/atlas.hpp"
#include "objects/pool.hpp"
#include "objects/slot_map.hpp"
#include "objects/society.hpp"
#include "objects/spot_data.hpp"
#include "objects/squads.hpp"
#include "objects/wakeups.hpp"

#include <npc/events.hpp>
#include <npc/links.hpp>
#include <npc/objects.hpp>
#include <npc/obstacles.hpp>
#include <npc/places.hpp>
#include <npc/senses.hpp>

#include <functional>
#include <memory>

namespace npc::objects {

using base::Vec;
using crowd::Slot;
using crowd::Step;
using nav::none;

/// Whether it is physically shut is kept by the crowd, in the barrier of the same index.
struct DoorData {
  DoorDef definition;  ///< With its present state, and no position or span: the next two say that.
  base::Segment line;
  float height = 0;
  DoorState resting_state = DoorState::Closed;  ///< What it closes back to by itself.
  Step changed_at = 0;
  Step due = never;  ///< When it next opens fully, or tries to close.
  AgentId operated_by{};
};

struct ZoneData {
  ZoneDef definition;
  /// The heights of feet that count.
  float bottom = -limits::coordinate;
  float top = limits::coordinate;
};

/// The crowd keeps the same in its own terms, under the same index.
struct LinkData {
  LinkDef definition;
};

struct ObstacleData {
  ObstacleDef definition;
};

/// Those of the obstacles that stop sight, for rays.
struct ObstacleOutlines {
  struct Entry {
    std::uint32_t obstacle = 0;
    std::uint32_t first_corner = 0;
    std::uint32_t corners = 0;
  };

  bool is_stale = true;
  base::Vector<Entry> entries;
  base::Vector<Vec> corners;
  base::BoxIndex index;  ///< Of the entries.
  base::Vector<std::uint32_t> found;
};

struct ItemData {
  ItemDef definition;  ///< With no position: the next two say that.
  Vec position;
  float height = 0;
};

/// When to react to somebody again, after a reaction gave up on them or got away from them. Any one of the conditions
/// is enough.
struct Retry {
  enum class Way : std::uint8_t { Ignored, Any, Straight };

  float range = 0;         ///< They come within this many metres of the watcher.
  float leash = 0;         ///< They come within this many metres of its post.
  Way way = Way::Ignored;  ///< There is such a way to them.
  Step at = never;         ///< This step has come.
};

/// What a watcher knows of one agent.
struct Contact {
  AgentId agent;
  base::Location position;  ///< Where it was last in view.
  Step in_view_at = 0;      ///< When.
  float exposure = 0;       ///< Seconds in view, towards being noticed. Keen eyes count them faster.
  bool in_view = false;     ///< At the latest look.
  bool in_sight = false;
  bool remembered = false;  ///< It has been noticed at some time.
  /// The index of the watcher's reaction that has dealt with this sighting, or `none` if one is still owed.
  /// Empty until the watcher's reactions have been offered the sighting.
  std::optional<std::uint32_t> answered{};
  std::optional<Retry> retry{};              ///< For the reaction to seeing this agent.
  std::optional<Retry> retry_if_attacked{};  ///< For the reaction to being attacked by it.
  bool is_suspected = false;                 ///< It has been, and its exposure has not drained away since.
};

struct Watcher {
  Senses senses;
  double least_cosine = 0;  ///< Of half the field of view.
  AgentId focus;            ///< Watched in all directions whatever its tags, as a quarry is.
  base::Vector<Contact> contacts;
};

/// Which way an agent faces while that differs from the way that its body would. See gazes.hpp.
struct Gaze {
  Target target{};  ///< With none, it holds its `facing`.
  Step until = 0;   ///< From then on it turns back.
  base::PackedVec facing{};
  base::PackedVec before{};  ///< As the latest step began.
};

/// The parts of an agent's definition that are not its body's.
struct Profile {
  std::vector<std::string> tags{};  ///< Sorted, each once.
  int capacity = -1;
  bool opens_doors = true;
  std::string name{};
  float reach = AgentDef{}.reach;
  std::string faction{};
  bool muted = false;

  [[nodiscard]] bool has_tag(std::string_view tag) const {
    return tags.size() == 1 ? tags.front() == tag : std::binary_search(tags.begin(), tags.end(), tag);
  }
  bool operator==(const Profile&) const = default;
};

/// A noise that has yet to find its way to some who may hear it.
struct SpreadingNoise {
  base::Location from;
  float range = 0;
  std::string name;
  AgentId source;
  base::Vector<AgentId> listeners;  ///< The next comes last.
  Step due = 0;                     ///< By when it has reached them all, whatever that costs.
};

/// What has changed since agents were last told. Telling them takes a look at each, so it is done once for all of it.
struct News {
  bool a_way_may_have_opened = false;
  base::SortedMap<std::uint32_t, DoorState> doors_were;  ///< For those whose state has been set.
  base::Vector<std::uint32_t> doors_opened;
  std::uint64_t retry_at = 0;  ///< The step in which those at a barred door are to hear of a change, if not 0.
};

/// What the crowd's mesh has in place of the obstacles and tiles that have changed since it was built.
struct BuiltGround {
  base::SortedMap<std::uint32_t, std::optional<ObstacleDef>> obstacles;
  base::SortedMap<std::uint32_t, TileKind> tiles;

  [[nodiscard]] bool is_current() const { return obstacles.empty() && tiles.empty(); }
};

/// The ground as it is now, built early for a query. See obstacles.hpp.
struct GroundPreview {
  bool is_shown = false;
  bool is_outdated = false;
  std::vector<std::uint64_t> names;         ///< Of the crowd's ids in the mesh that it had.
  std::optional<crowd::MeshChange> change;  ///< If one rebuild led from that mesh to this.
};

struct ObjectStore {
  ObjectStore(crowd::Crowd bodies, std::uint16_t tag, Up axis) : crowd(std::move(bodies)), agent_ids(tag), up(axis) {}

  crowd::Crowd crowd;
  IdPool agent_ids;
  Up up;
  base::Vector<Event> raised;  ///< For the world to deliver.
  SlotMap<Profile> profiles;   ///< None has only defaults.

  Pool<DoorId, DoorData> doors{agent_ids.tag()};
  base::SortedSet<std::pair<Step, std::uint32_t>> doors_due;
  base::Vector<Slot> let_through;  ///< Those for whom a way has opened, for the rules to take.

  Pool<ZoneId, ZoneData> zones{agent_ids.tag()};
  base::SortedSet<std::pair<Slot, std::uint32_t>> in_zones;

  Pool<ItemId, ItemData> items{agent_ids.tag()};
  base::SortedMap<Slot, base::Vector<Stack>> inventories;  ///< None is empty.

  const detail::MapData* map = nullptr;  ///< Null on an open plane.
  /// The world's own copy of the map, once it has changed that.
  base::NotCopied<std::unique_ptr<nav::MeshBuilder>> mesh_builder;
  Pool<ObstacleId, ObstacleData> obstacles{agent_ids.tag()};
  base::SortedMap<std::uint32_t, TileKind> tiles;  ///< Those that are not as on the map, counted row by row.
  Pool<LinkId, LinkData> links{agent_ids.tag()};
  BuiltGround built;
  base::NotCopied<GroundPreview> preview;
  News news;

  Pool<SpotId, SpotData> spots{agent_ids.tag()};
  SpotClaims claims;

  base::SortedMap<std::string, Place, std::less<>> places;

  base::NotCopied<Membership> realm;
  base::SortedMap<Slot, PassageId> at_portals;  ///< Those who are ready to go through, for the realm to take.
  base::SortedMap<Slot, PlayerTrace> players;   ///< In a realm, all who are the player's and some who were.

  Society society;
  SlotMap<Facts> own_facts;  ///< None is empty.
  Wakeups wakeups;

  Squads<FormationMember> formations;
  base::SortedSet<Slot> waiting_leaders;  ///< They stand, for stragglers.
  Squads<PackMember> packs;

  SlotMap<Gaze> gazes;
  SlotMap<Watcher> watchers;
  base::NotCopied<std::function<bool(Slot, Slot)>> sight_test;
  base::NotCopied<std::function<bool(const nav::Ray&)>> sight_ray;  ///< The game's own: whether one is clear.
  base::Vector<SpreadingNoise> noises;
  base::SortedSet<std::pair<float, Slot>> keen_ears;    ///< The hearing of each agent for which it is above 1.
  base::SortedSet<std::pair<int, Slot>> line_watchers;  ///< The `sight_line` of each that has one.
  std::uint32_t neutral_lines = 0;                      ///< How many of those watch for the neutral.

  // Working memory, and indexes that are rebuilt when stale.
  base::BoxIndex zone_index;
  bool zone_index_is_stale = false;
  mutable ObstacleOutlines obstacle_outlines;
  base::BoxIndex item_index;
  base::Vector<std::uint32_t> unindexed_items;  ///< Put down since that was built, unless it is stale.
  bool item_index_is_stale = true;
  base::BoxIndex spot_index;
  bool spot_index_is_stale = true;
  base::Vector<std::pair<double, std::uint32_t>> spot_candidates;
  base::BoxIndex tagged_index;
  bool tagged_index_is_stale = false;
  base::Vector<std::uint32_t> found;
  base::Vector<std::pair<std::uint32_t, DoorState>> changed_doors;
  base::Vector<Slot> landed;
  base::Vector<Slot> asked_watchers;
  base::NotCopied<SpreadingNoise> new_noise;
  base::NotCopied<base::Vector<std::string_view>> watched_tags;
  base::NotCopied<std::vector<std::uint8_t>> salt_bytes;
  mutable base::NotCopied<nav::MeshQuery> sight_query;
  base::NotCopied<nav::ExactSearch> scout;
  base::Vector<nav::Turn> scouted;

  [[nodiscard]] const Profile& profile(Slot slot) const {
    const Profile* own = profiles.find(slot);
    return own != nullptr ? *own : base::defaults_of<Profile>();
  }
  /// Returns whether that changed it.
  template <class Field>
  bool set_profile(Slot slot, Field Profile::*field, Field value) {
    if (profile(slot).*field == value) return false;
    profiles[slot].*field = std::move(value);
    wakeups.note_change(slot, topic::belongings);
    if (profiles[slot] == Profile{}) profiles.erase(slot);
    return true;
  }
  void set_tags(Slot slot, std::vector<std::string> tags) {
    base::sort_unique(tags);
    set_profile(slot, &Profile::tags, std::move(tags));
  }

  [[nodiscard]] Vec facing_of(Slot slot) const {
    const Gaze* gaze = gazes.empty() ? nullptr : gazes.find(slot);
    return gaze != nullptr ? gaze->facing : crowd.bodies[slot].facing;
  }

  [[nodiscard]] Vec3 vector_at(Slot slot, Vec ground) const {
    return base::game_vector(ground, crowd.bodies[slot].height, up);
  }

  [[nodiscard]] Vec3 vector_at(const base::Location& spot) const {
    return base::game_vector(spot.ground, spot.height.value_or(0), up);
  }

  /// `slot` may be `none` for what the game itself did.
  template <class E>
  void raise(Slot slot, E event) {
    if (slot != none) {
      event.agent = agent_ids.id_of(slot);
      event.user_data = agent_ids[slot].user_data;
    }
    raised.emplace_back(std::move(event));
  }
};

/// Visits the store, or all those of its realm, which each keep a copy of what they share.
template <class Visit>
void for_each_sharing(ObjectStore& store, Visit visit) {
  if (store.realm.atlas == nullptr) return visit(store);
  for (const auto& entry : store.realm.atlas->maps) visit(*entry.second);
}

/// The step at which the realm's skip in time ends, or 0 if there is none.
inline Step end_of_skip(const ObjectStore& store) {
  return store.realm.atlas != nullptr ? store.realm.atlas->skips_until : 0;
}

/// Looks for a path at once, as work on the side of the budget, and leaves it in `scouted`. `longest` bounds the work.
inline bool scout_path(ObjectStore& store, const nav::SearchRequest& request) {
  const std::uint64_t before = store.scout.work();
  store.scout.start(*store.crowd.mesh, request);
  const bool found = store.scout.run(UINT64_MAX) == nav::SearchStatus::Found;
  store.crowd.budget.side_work += store.scout.work() - before;
  if (found) store.scout.trace_back(store.scouted);
  return found;
}

}  // namespace npc::objects
