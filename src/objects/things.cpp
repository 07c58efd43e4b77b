#include "objects/things.hpp"

#include "objects/spots.hpp"
#include "objects/zones.hpp"

namespace npc::objects {
namespace {

template <class Store, class Visit>
void for_each_pool(Store& store, Visit visit) {
  visit(store.items);
  visit(store.doors);
  visit(store.zones);
  visit(store.links);
  visit(store.obstacles);
  visit(store.spots);
}

/// Calls `visit(pool, index)` if the target is the id of an object in this world.
template <class Store, class Visit>
void visit_object(Store& store, const Target& target, Visit visit) {
  for_each_pool(store, [&](auto& pool) {
    const auto* id = target.get_if<decltype(pool.id_of(0))>();
    if (const std::optional<std::uint32_t> index = id != nullptr ? pool.index_of(*id) : std::nullopt)
      visit(pool, *index);
  });
}

std::optional<Slot> agent_in(const ObjectStore& store, const Target& target) {
  const auto* id = target.get_if<AgentId>();
  return id != nullptr ? store.agent_ids.slot_of(*id) : std::nullopt;
}

base::Location middle_of(const ItemData& item, Up /*up*/) { return {item.position, item.height}; }
base::Location middle_of(const DoorData& door, Up /*up*/) { return {(door.line.from + door.line.to) / 2, door.height}; }
base::Location middle_of(const SpotData& spot, Up /*up*/) { return spot.location; }
base::Location middle_of(const LinkData& link, Up up) { return base::location_of(link.definition.from, up); }
base::Location middle_of(const ObstacleData& obstacle, Up up) {
  return base::location_of(obstacle.definition.position, up);
}
base::Location middle_of(const ZoneData& zone, Up up) {
  base::Location middle = base::location_of(zone.definition.centre, up);
  if (!zone.definition.area.empty()) middle.ground = inner_point(zone.definition.area);
  return middle;
}

}  // namespace

const char* fault_of(const ObjectStore& store, const Target& thing) {
  const char* fault = nullptr;
  if (const auto* id = thing.get_if<AgentId>(); id != nullptr && !store.agent_ids.slot_of(*id))
    fault = store.agent_ids.fault_of(*id);
  for_each_pool(store, [&](const auto& pool) {
    const auto* id = thing.get_if<decltype(pool.id_of(0))>();
    if (id != nullptr && !pool.index_of(*id)) fault = pool.fault_of(*id);
  });
  return fault;
}

std::string name_of(const ObjectStore& store, const Target& thing) {
  if (const std::optional<Slot> slot = agent_in(store, thing)) return store.profile(*slot).name;
  std::string name;
  visit_object(store, thing, [&](const auto& pool, std::uint32_t index) { name = pool[index].definition.name; });
  return name;
}

void set_name(ObjectStore& store, const Target& thing, std::string_view name) {
  if (const std::optional<Slot> slot = agent_in(store, thing)) {
    store.agent_ids.rename(*slot, store.profile(*slot).name, name);
    store.set_profile(*slot, &Profile::name, std::string(name));
  }
  const auto* id = thing.get_if<SpotId>();
  const std::optional<std::uint32_t> spot = id != nullptr ? store.spots.index_of(*id) : std::nullopt;
  if (spot) unlist_spot(store, *spot);
  visit_object(store, thing, [&](auto& pool, std::uint32_t index) {
    pool.ids().rename(index, pool[index].definition.name, name);
    pool[index].definition.name = name;
  });
  if (spot) list_spot(store, *spot);
}

std::vector<Target> find_named(const ObjectStore& store, const std::string& name) {
  std::vector<Target> found;
  store.agent_ids.for_each_named(name, [&](Slot slot) { found.emplace_back(store.agent_ids.id_of(slot)); });
  for_each_pool(store, [&](const auto& pool) {
    pool.ids().for_each_named(name, [&](std::uint32_t index) { found.emplace_back(pool.id_of(index)); });
  });
  return found;
}

const Place* find_place(const ObjectStore& store, std::string_view name) {
  const auto found = store.places.find(name);
  return found != store.places.end() ? &found->second : nullptr;
}

void index_names(ObjectStore& store) {
  for (const auto& [slot, profile] : store.profiles) store.agent_ids.rename(slot, {}, profile.name);
  for_each_pool(store, [](auto& pool) {
    pool.for_each([&](std::uint32_t index) { pool.ids().rename(index, {}, pool[index].definition.name); });
  });
}

std::optional<base::Location> position_of(const ObjectStore& store, const Target& target) {
  if (const auto* point = target.get_if<Point>()) return base::location_of(*point, store.up);
  if (const std::optional<Slot> slot = agent_in(store, target)) return location_of(store.crowd.bodies[*slot]);
  std::optional<base::Location> spot;
  visit_object(store, target, [&](const auto& pool, std::uint32_t index) { spot = middle_of(pool[index], store.up); });
  return spot;
}

}  // namespace npc::objects
