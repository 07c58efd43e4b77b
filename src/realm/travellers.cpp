#include "realm/travellers.hpp"

#include "behaviour/orders/commands.hpp"
#include "behaviour/runtime/journeys.hpp"
#include "objects/facts.hpp"
#include "objects/spots.hpp"
#include "objects/zones.hpp"

namespace npc::realm {
namespace {

void trace_landing(Actor actor, const world::Placement& wanted) {
  if (!is_players(actor)) return;
  const base::Vec there = actor.body().position;
  actor.store.players[actor.slot] = {there, wanted.place.position, 2 * distance(there, wanted.place.position)};
}

}  // namespace

Traveller pack(RealmState& realm, Actor actor) {
  behaviour::AgentStore& store = actor.store;
  const AgentId id = store.agent_ids.id_of(actor.slot);
  actor.mind().task->on_suspend(actor);
  abort_traversal(store.crowd, actor.slot);
  world::conclude_crossings(store);
  release_claim(store, actor.slot);
  leave_zones(store, actor.slot);
  const Step steps = steps_to_tick(actor);
  prepare_to_leave(actor);
  Traveller traveller{{id, luck_of(store, actor.slot)},
                      realm.front_of(store).definition(id).value(),
                      actor.body().facing,
                      facts_of(store, actor.slot),
                      std::exchange(actor.mind(), {}),
                      steps};
  traveller.def.facts.clear();
  for (objects::FactData& data : traveller.facts) data.fact.value.number = number_of(store, data);
  return traveller;
}

Slot put_down(WorldState& world, Traveller& traveller, const world::Placement& placement) {
  behaviour::AgentStore& store = world.store;
  // A skip in time finds room for everybody at its end.
  const auto if_taken = end_of_skip(store) != 0 ? world::IfTaken::Overlap : world::IfTaken::LandBeside;
  const Slot slot = add_agent(world, traveller.def, placement, traveller.facing, if_taken, &traveller.guest);
  const Actor actor{store, slot};
  for (objects::FactData& data : traveller.facts) data.since = store.crowd.now;
  if (!traveller.facts.empty()) store.own_facts[slot] = std::move(traveller.facts);
  actor.mind() = std::move(traveller.mind);
  note_behaviour(actor);
  note_meetings(actor);
  store.wakeups.add(slot, {.until = 0});
  const behaviour::Agenda& agenda = actor.agenda();
  if (!agenda.is_empty() && !store.custom_rules.empty()) store.rule_users.insert(slot);
  // A reaction is reviewed even if the agent has since been left with none.
  if (agenda.is_reacting() || !agenda.suspended.empty()) store.reactions.try_emplace(slot);
  trace_landing(actor, placement);
  return slot;
}

void go_on(Actor actor, Step steps_to_tick, bool is_by_portal) {
  note_arrival(actor.mind().task, is_by_portal);
  take_up(actor, std::exchange(actor.mind().task, {}), steps_to_tick);
}

void announce(Actor actor, std::string_view from, std::string_view portal) {
  actor.store.raise(actor.slot, ChangedMap{.from = std::string(from),
                                           .to = actor.store.realm.map,
                                           .portal = std::string(portal),
                                           .position = actor.store.vector_at(location_of(actor.body()))});
}

world::Placement landing_at(WorldState& world, const crowd::Body& comer, const base::Location& location,
                            base::Validator& valid) {
  if (world.store.agent_ids.is_full())
    valid.fail(ErrorCode::LimitExceeded, fmt::format("the map is full; the limit is {} agents", limits::agents));
  crowd::Body body;
  body.radius = comer.radius;
  body.stature = comer.stature;
  body.movement = comer.movement;
  body.footprint = comer.footprint;
  const world::Placement placement = world::find_placement(world, body, world.store.vector_at(location), true, valid);
  if (!valid.failed() && !body.is_on_grid() && !objects::has_room_to_land(world.store.crowd, location, body)) {
    valid.fail(ErrorCode::OffMap, fmt::format(R"(that place on "{}" has no room for a radius of {} m)",
                                              world.store.realm.map, body.radius));
  }
  return placement;
}

Actor carry(RealmState& realm, Actor actor, WorldState& to, const world::Placement& placement,
            const objects::PortalData* through) {
  WorldState& from = realm.world_of(actor.store);
  if (&from == &to) {
    world::teleport(to, actor, placement);
    trace_landing(actor, placement);
    if (!actor.mind().task.is(behaviour::journey_kind())) return actor;
    actor.mind().task->on_suspend(actor);
    go_on(actor, 0, through != nullptr);
    return actor;
  }
  // The others have to be whole for the player to land clear of them.
  if (is_players(actor)) review_watching(realm, &to);
  Traveller traveller = pack(realm, actor);
  // It is added first, so that those who are after it find it there when they are told that it has gone.
  const Actor arrived{to.store, put_down(to, traveller, placement)};
  world::remove_agent(from, actor.slot);
  announce(arrived, from.store.realm.map, through != nullptr ? through->definition.name : std::string());
  go_on(arrived, traveller.steps_to_tick, through != nullptr);
  return arrived;
}

}  // namespace npc::realm
