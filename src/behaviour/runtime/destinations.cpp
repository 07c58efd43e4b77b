// Which map an order is about.
#include "behaviour/runtime/journeys.hpp"
#include "behaviour/runtime/named_targets.hpp"
#include "objects/facts.hpp"
#include "objects/portals.hpp"
#include "objects/spots.hpp"
#include "objects/things.hpp"
#include "objects/zones.hpp"
#include "schema/orders.hpp"

namespace npc::behaviour {
namespace {

using objects::ObjectStore;

bool goes_to_its_target(const Order& order) {
  constexpr std::array from_afar{Behaviour::Face, Behaviour::Act,    Behaviour::Flee,      Behaviour::Custom,
                                 Behaviour::Set,  Behaviour::LookAt, Behaviour::Reposition};
  return std::ranges::count(from_afar, schema::behaviour_of(order)) == 0;
}

/// The first of its own points, areas and waypoints. Nothing if it has none.
Target place_in(const Order& order) {
  Target place;
  schema::for_each_own_target(order, [&](const Target& target, const schema::Spec&, bool) {
    if (target.get_if<Point>() != nullptr) place = target;
  });
  const auto note_area = [&](const auto* roaming) {
    if (roaming == nullptr || roaming->area.empty()) return;
    const Vec middle = objects::inner_point(roaming->area);
    place = Point(middle.x, middle.y);
  };
  note_area(std::get_if<Wander>(&order));
  note_area(std::get_if<Potter>(&order));
  if (const auto* patrol = std::get_if<Patrol>(&order); patrol != nullptr && !patrol->waypoints.empty())
    place = patrol->waypoints.front().position;
  return place;
}

AgentId agent_called(const ObjectStore& store, std::string_view name) {
  AgentId found;
  store.agent_ids.for_each_named(std::string(name),
                                 [&](Slot slot) { found = found ? found : store.agent_ids.id_of(slot); });
  return found;
}

std::pair<AgentId, const ObjectStore*> agent_anywhere(const objects::Atlas& atlas, std::string_view name) {
  for (const auto& entry : atlas.maps) {
    if (const AgentId id = agent_called(*entry.second, name)) return {id, entry.second};
  }
  return {};
}

bool has_name(TaskContext self, const ObjectStore& there, std::string_view name, const schema::Spec& spec) {
  if (spec.keeps_name) return may_use_any(self.objects(), self.slot(), spots_called(there, name).all);
  const auto suits = [&](const Target& thing) {
    return thing != Target(self.id()) && (schema::suits(thing, spec.aims) || (spec.aims & schema::aim::point) != 0);
  };
  return std::ranges::any_of(find_named(there, std::string(name)), suits) ||
         ((spec.aims & schema::aim::point) != 0 && find_place(there, name) != nullptr);
}

Destination named_on(const ObjectStore& there, std::string_view name, const schema::Spec& spec) {
  const AgentId agent = (spec.aims & schema::aim::agent) != 0 ? agent_called(there, name) : AgentId{};
  return {there.realm.map, agent ? Target(agent) : Target(name)};
}

std::optional<Destination> where_id_is(const ObjectStore& store, const Target& id, std::string_view frame) {
  if (fault_of(store, id) == nullptr) return std::nullopt;
  const objects::Atlas& atlas = *store.realm.atlas;
  if (const ObjectStore* there = store_holding(atlas, id)) return Destination{there->realm.map, id};
  // It may well be in the realm that the order was given in.
  const bool may_be_beyond = id.get_if<AgentId>() == nullptr && atlas.maps_beyond.contains(frame);
  return may_be_beyond ? std::optional(Destination{std::string(frame), id}) : std::nullopt;
}

std::optional<Destination> where_name_is(TaskContext self, const std::string& name, const schema::Spec& spec,
                                         std::string_view frame) {
  const ObjectStore& store = self.objects();
  const objects::Atlas& atlas = *store.realm.atlas;
  if (const objects::FactData* data = fact_known_to(store, self.slot(), name)) {
    const Target& held = data->fact.value.target;
    if (held.get_if<Point>() != nullptr)
      return store.realm.is_here(data->map) ? std::nullopt : std::optional(Destination{data->map, held});
    if (held && held.get_if<std::string>() == nullptr) return where_id_is(store, held, frame);
  }
  auto [map, word] = split_map(store, name_meant(self, name));
  const bool is_bare = map.empty();
  if (is_bare && has_name(self, store, word, spec)) return std::nullopt;
  if (is_bare) map = frame;
  const ObjectStore* there = store_called(atlas, map);
  if (there != nullptr && there != &store && has_name(self, *there, word, spec)) return named_on(*there, word, spec);
  if (const auto [id, host] = agent_anywhere(atlas, word); id && (spec.aims & schema::aim::agent) != 0)
    return host != &store ? std::optional(Destination{host->realm.map, id}) : std::nullopt;
  if (is_bare && word != store.realm.map && is_known_map(atlas, word) && (spec.aims & schema::aim::point) != 0)
    return Destination{std::string(word)};
  const bool is_beyond = there == nullptr && atlas.maps_beyond.contains(map) && !(is_bare && spec.takes_groups);
  return is_beyond ? std::optional(Destination{std::string(map), word}) : std::nullopt;
}

}  // namespace

std::string_view frame_of(Actor actor) {
  const Agenda& agenda = actor.agenda();
  for (std::size_t depth = agenda.parents.size(); depth-- > 0;) {
    if (const std::string* frame = agenda.parents[depth]->frame()) return *frame;
  }
  return agenda.cause.map;
}

bool has_places(const Order& order) {
  bool has_one = static_cast<bool>(place_in(order));
  schema::for_each_child(order, [&](const Order& child) { has_one = has_one || has_places(child); });
  return has_one;
}

std::optional<Destination> destination_of(TaskContext self, const Order& order, std::string_view frame) {
  const ObjectStore& store = self.objects();
  if (store.realm.atlas == nullptr || !goes_to_its_target(order)) return std::nullopt;
  if (const Target place = store.realm.is_here(frame) ? Target{} : place_in(order))
    return Destination{std::string(frame), place};
  std::optional<Destination> destination;
  schema::for_each_own_target(order, [&](const Target& target, const schema::Spec& spec, bool) {
    const auto* name = target.get_if<std::string>();
    destination = name != nullptr ? where_name_is(self, *name, spec, frame) : where_id_is(store, target, frame);
  });
  return destination;
}

bool is_name_on_another_map(TaskContext self, const Target& target) {
  const auto* name = target.get_if<std::string>();
  return name != nullptr && self.objects().realm.atlas != nullptr && where_name_is(self, *name, {}, {});
}

std::pair<AgentId, const ObjectStore*> character_from(const ObjectStore& store, std::string_view map,
                                                      std::string_view name) {
  const ObjectStore* there = store_called(*store.realm.atlas, map);
  if (there != nullptr && (!find_named(*there, std::string(name)).empty() || find_place(*there, name) != nullptr))
    return {};
  return agent_anywhere(*store.realm.atlas, name);
}

base::Vector<base::Location> goals_in(const ObjectStore& store, const Target& target) {
  const auto* name = target.get_if<std::string>();
  std::vector<Target> things = name != nullptr ? find_named(store, *name) : std::vector{target};
  if (const Place* place = things.empty() ? find_place(store, *name) : nullptr) things.emplace_back(place->position);
  base::Vector<base::Location> goals;
  for (const Target& thing : things) {
    if (const std::optional<base::Location> goal = position_of(store, thing)) goals.push_back(*goal);
  }
  return goals;
}

std::optional<Progress> ending_at_portal(Actor actor, const Order& order) {
  const Target target = actor.mind().task->target();
  if (std::holds_alternative<Flee>(order)) {
    TaskContext(actor).raise(Escaped{.target = target});
    return succeeded;
  }
  // A leash counts from a post on this map.
  if (const auto* chase = std::get_if<Chase>(&order);
      chase != nullptr && chase->leash >= 0 && target.get_if<AgentId>() != nullptr) {
    TaskContext(actor).raise(ChaseEnded{.target = *target.get_if<AgentId>(), .leashed = true});
    return succeeded;
  }
  if (goes_to_its_target(order)) return std::nullopt;
  TaskContext(actor).raise(TargetGone{.target = target});
  return failed(Failure::TargetGone);
}

}  // namespace npc::behaviour
