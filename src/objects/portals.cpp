#include "objects/portals.hpp"

#include "objects/items.hpp"
#include "objects/things.hpp"

namespace npc::objects {
namespace {

bool holds_thing(const ObjectStore& store, const Target& thing) {
  const auto* agent = thing.get_if<AgentId>();
  return agent != nullptr ? store.agent_ids.slot_of(*agent).has_value() : fault_of(store, thing) == nullptr;
}

bool can_open(const ObjectStore& store, Slot slot, DoorId id) {
  const ObjectStore* there = store_holding(*store.realm.atlas, id);
  if (there == nullptr) return true;
  const DoorDef& door = there->doors[there->doors.index_of(id).value_or(none)].definition;
  return door.state == DoorState::Open ||
         (store.profile(slot).opens_doors && (door.state == DoorState::Closed || count_of(store, slot, door.key) > 0));
}

}  // namespace

ObjectStore* store_called(const Atlas& atlas, std::string_view map) {
  const auto found = atlas.maps.find(map);
  return found != atlas.maps.end() && !map.empty() ? found->second : nullptr;
}

ObjectStore* store_holding(const Atlas& atlas, const Target& thing) {
  if (!thing.visit([]<class T>(const T& /*held*/) { return schema::IsId<T>; })) return nullptr;
  const auto found =
      std::ranges::find_if(atlas.maps, [&](const auto& entry) { return holds_thing(*entry.second, thing); });
  return found != atlas.maps.end() ? found->second : nullptr;
}

bool is_on_another_map(const ObjectStore& store, const Target& thing) {
  return store.realm.atlas != nullptr && !holds_thing(store, thing) &&
         store_holding(*store.realm.atlas, thing) != nullptr;
}

bool is_known_map(const Atlas& atlas, std::string_view map) {
  return store_called(atlas, map) != nullptr || atlas.maps_beyond.contains(map);
}

std::pair<std::string_view, std::string_view> split_map(const ObjectStore& store, std::string_view name) {
  const std::size_t slash = store.realm.atlas != nullptr ? name.find('/') : std::string_view::npos;
  if (slash == std::string_view::npos || !is_known_map(*store.realm.atlas, name.substr(0, slash))) return {{}, name};
  return {name.substr(0, slash), name.substr(slash + 1)};
}

void index_passages(Atlas& atlas) {
  atlas.passages.clear();
  atlas.maps_beyond.clear();
  for (const auto& [id, portal] : atlas.portals) {
    const PortalDef& def = portal.definition;
    atlas.passages.push_back({2 * id, &portal});
    if (def.two_way && !def.leads_out) atlas.passages.push_back({2 * id + 1, &portal});
    if (!def.leads_out) continue;
    atlas.maps_beyond.insert(portal.sides[1].map);
    atlas.maps_beyond.insert(def.beyond.begin(), def.beyond.end());
  }
  const auto map_of = [](const Passage& passage) { return std::string_view(passage.entrance().map); };
  std::ranges::stable_sort(atlas.passages, {}, map_of);
  for (const auto& [map, store] : atlas.maps) {
    const auto first = std::ranges::lower_bound(atlas.passages, std::string_view(map), {}, map_of);
    const auto end = std::ranges::upper_bound(atlas.passages, std::string_view(map), {}, map_of);
    store->realm.exits = {static_cast<std::uint32_t>(first - atlas.passages.begin()),
                          static_cast<std::uint32_t>(end - atlas.passages.begin())};
  }
  for (Passage& passage : atlas.passages) {
    if (passage.portal->definition.leads_out) continue;
    passage.leads_to = store_called(atlas, passage.exit().map);
    passage.onward = passage.leads_to->realm.exits;
  }
}

std::span<const Passage> exits_of(const ObjectStore& store) {
  const auto [first, end] = store.realm.exits;
  return first == end ? std::span<const Passage>() : std::span(store.realm.atlas->passages).subspan(first, end - first);
}

bool admits(const PortalData& portal, const ObjectStore& store, Slot slot) {
  return (portal.definition.tag.empty() || store.profile(slot).has_tag(portal.definition.tag)) &&
         std::ranges::all_of(portal.doors, [&](DoorId door) { return can_open(store, slot, door); });
}

const Passage* passage_open_to(const ObjectStore& store, Slot slot, PassageId id) {
  const std::span<const Passage> exits = exits_of(store);
  const auto found = std::ranges::lower_bound(exits, id, {}, &Passage::id);
  return found != exits.end() && found->id == id && admits(*found->portal, store, slot) ? &*found : nullptr;
}

bool has_room_to_land(crowd::Crowd& crowd, const base::Location& end, const crowd::Body& body) {
  // Metres, besides its own width, that a body may be put from the end.
  constexpr double leeway = 0.5;
  constexpr double thin = crowd::least_wall_radius;
  if (crowd.mesh == nullptr) return true;
  const auto [radius, height_class] = size_of(crowd, body);
  const std::optional<nav::Place> point = crowd.mesh_query.start(*crowd.mesh, end, {thin, height_class});
  const std::optional<nav::Place> place = crowd.mesh_query.start(*crowd.mesh, end, {radius, height_class});
  if (!point || !place) return false;
  const Vec line = place->position - point->position;
  const double gap = length(line);
  // No wall is nearer to that place than the body's radius.
  if (gap <= radius) return true;
  return gap <= 2 * radius + leeway &&
         crowd.mesh_query.room_ahead(*crowd.mesh, *point, line / gap, thin / 2, gap) >= gap - radius;
}

}  // namespace npc::objects
