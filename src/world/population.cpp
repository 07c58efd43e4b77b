#include "base/vectors.hpp"
#include "behaviour/orders/commands.hpp"
#include "behaviour/runtime/reactions.hpp"
#include "behaviour/runtime/scheduler.hpp"
#include "crowd/avoidance/parting.hpp"
#include "crowd/locomotion/detail.hpp"
#include "crowd/locomotion/ground.hpp"
#include "crowd/tiles/tile_ground.hpp"
#include "nav/map_data.hpp"
#include "objects/access.hpp"
#include "objects/facts.hpp"
#include "objects/items.hpp"
#include "objects/salt.hpp"
#include "objects/senses.hpp"
#include "objects/things.hpp"
#include "objects/zones.hpp"
#include "world/commands.hpp"

#include <fmt/format.h>

namespace npc::world {

using base::Validator;
using detail::WorldState;

namespace {

Placement find_tile_placement(WorldState& world, crowd::Body body, const Point& point, Validator& valid) {
  const crowd::Crowd& crowd = world.store.crowd;
  if (crowd.tiles.size == 0) {
    valid.fail(ErrorCode::WrongMap,
               fmt::format("movement is {}, but the map has no tiles; make it from tiles, or give its shapes or its "
                           "open plane a tile_size",
                           schema::snake_case(to_string(body.movement))));
  }
  if (body.moved_by_host)
    valid.fail(ErrorCode::InvalidArgument, "a grid agent cannot be moved_by_host; steer it, or let it move freely");
  if (valid.failed()) return {};
  body.radius = static_cast<float>(crowd::fitted_radius(crowd.tiles.size, body.footprint, body.radius));
  valid.range("the radius that fills the footprint", body.radius, 0, limits::radius, "m");
  if (valid.failed()) return {};
  const base::Location spot = base::location_of(point, world.store.up);
  if (const std::optional<nav::Tile> tile = nearest_tile(crowd, body, spot.ground, nav::start_leeway))
    return placement_on(crowd, body, *tile, spot.height.value_or(body.height));
  valid.fail(ErrorCode::OffMap, nav::off_map_message("position", point, body.radius, world.map));
  return {};
}

}  // namespace

crowd::Body body_of(const AgentDef& def) {
  crowd::Body body;
  body.radius = def.radius;
  body.stature = def.height;
  body.acceleration = def.acceleration;
  body.movement = def.movement;
  body.footprint = static_cast<std::uint8_t>(def.footprint);
  body.moved_by_host = def.moved_by_host;
  return body;
}

Placement find_placement(WorldState& world, const crowd::Body& body, const Point& point, bool needs_floor,
                         Validator& valid) {
  if (valid.position("position", point).failed()) return {};
  if (body.is_on_grid() && needs_floor) return find_tile_placement(world, body, point, valid);
  crowd::Crowd& crowd = world.store.crowd;
  const base::Location spot = base::location_of(point, world.store.up);
  const float given_height = spot.height.value_or(body.height);
  if (crowd.mesh == nullptr) return {{spot.ground, nav::none}, given_height};

  const nav::Mesh& mesh = *crowd.mesh;
  if (needs_floor) {
    const std::optional<nav::Place> place = crowd.mesh_query.start(mesh, spot, size_of(crowd, body));
    if (place) return {*place, height_or(&mesh, *place, given_height)};
    const bool is_too_tall =
        crowd.mesh_query.start(mesh, spot, {wall_radius(crowd, body), mesh.layout->class_for(0)}).has_value();
    valid.fail(ErrorCode::OffMap, is_too_tall
                                      ? fmt::format("position is {}, where there is no headroom for a height of {} m",
                                                    base::describe(point), body.stature)
                                      : nav::off_map_message("position", point, body.radius, world.map));
    return {};
  }
  const base::Location floor = snap_to_floor(mesh, {spot.ground, given_height});
  const nav::Place place{spot.ground, nav::locate(mesh, floor, height_class_of(crowd, body))};
  if (body.in_traversal) return {place, given_height};
  return {place, height_or(&mesh, place, mesh.is_surface ? floor.height.value_or(0) : body.height)};
}

void validate_room(int capacity, std::int64_t held, Validator& valid) {
  if (capacity >= 0 && held > capacity)
    valid.fail(ErrorCode::NoRoom, fmt::format("capacity is {}, and the inventory has {} items", capacity, held));
}

void validate_inventory(const AgentDef& def, Validator& valid) {
  std::int64_t total = 0;
  for (const auto& [kind, count] : objects::totals_of(def.inventory)) {
    valid.range("the count of one kind in the inventory", static_cast<double>(count), 1, limits::stack, "items");
    total += count;
  }
  validate_room(def.capacity, total, valid);
}

void validate_zone(const ZoneDef& def, Validator& valid) {
  if (schema::validate(def, valid) && def.area.empty() && def.radius == 0)
    valid.fail(ErrorCode::InvalidArgument,
               "the zone covers no ground; give it an area of three corners or more, or a radius");
}

crowd::Slot add_agent(WorldState& world, const AgentDef& def, const Placement& placement, base::Vec facing,
                      IfTaken if_taken, const objects::IdPool::Guest* guest) {
  behaviour::AgentStore& store = world.store;
  const crowd::Slot slot = store.agent_ids.add(guest != nullptr ? 0 : salt_for(store, def));
  if (guest != nullptr) store.agent_ids.admit(slot, *guest);
  store.agent_ids[slot].user_data = def.user_data;
  if (slot == store.minds.size()) base::grow_to(slot + 1, store.minds, store.behaviours, store.next_ticks);
  store.minds[slot].random = base::Random::stream(world.seed, store.agent_ids[slot].born);
  store.next_ticks[slot] = behaviour::never;
  store.set_tags(slot, def.tags);
  store.set_profile(slot, &objects::Profile::capacity, def.capacity);
  store.set_profile(slot, &objects::Profile::opens_doors, def.opens_doors);
  store.set_profile(slot, &objects::Profile::reach, def.reach);
  store.set_profile(slot, &objects::Profile::faction, def.faction);
  store.set_profile(slot, &objects::Profile::muted, def.muted);
  for (const Fact& fact : def.facts) define_fact(store, slot, fact);
  set_name(store, store.agent_ids.id_of(slot), def.name);
  objects::publish_agent_access(store, slot);
  store.tagged_index_is_stale = store.tagged_index_is_stale || !def.tags.empty() || !def.faction.empty();

  crowd::Body body = body_of(def);
  body.facing = facing;
  if (body.is_on_grid()) {
    body.position = placement.place.position;
    body.radius = static_cast<float>(crowd::fitted_radius(store.crowd.tiles.size, body.footprint, body.radius));
  }
  add_body(store.crowd, slot, body,
           {.walk_speed = def.walk_speed,
            .run_speed = def.run_speed,
            .turn_rate = def.turn_rate,
            .layers = def.layers,
            .priority = static_cast<std::int8_t>(def.priority),
            .immovable = def.immovable,
            .avoided = def.avoided,
            .turning_radius = def.turning_radius});
  place_body(store.crowd, slot, placement.place, placement.height);
  change_course(store.crowd, slot).body.given_height = placement.given_height;

  if (!def.inventory.empty()) objects::adjust_inventory(store, slot, {}, def.inventory);
  set_terrain_rules(store.crowd, slot, def.terrain);
  // Two that will never step aside could not walk apart.
  if (if_taken == IfTaken::LandBeside ||
      (if_taken == IfTaken::WalkApart && store.crowd.views[slot].unyielding && !def.moved_by_host)) {
    const crowd::Others others = if_taken == IfTaken::LandBeside ? crowd::Others::All : crowd::Others::Unyielding;
    const Placement beside = clear_of_others(store.crowd, slot, placement, {.others = others});
    relocate(store.crowd, slot, beside.place, beside.height);
  }
  if (if_taken != IfTaken::Overlap) part_from_heap(store.crowd, slot);
  objects::set_senses(store, slot, def.senses);
  behaviour::set_reactions({store, slot}, def.reactions);
  objects::appear_in_zones(store, slot);
  set_suspended(store.crowd, slot, def.suspended);
  return slot;
}

void remove_agent(WorldState& world, crowd::Slot slot) {
  behaviour::AgentStore& store = world.store;
  const AgentId id = store.agent_ids.id_of(slot);
  world.seen_motion.forget(slot);
  set_name(store, id, {});
  store.agent_ids.remove(slot);
  behaviour::give_order({store, slot}, Idle{});
  store.minds[slot] = {};
  store.profiles.erase(slot);
  store.inventories.erase(slot);
  store.own_facts.erase(slot);
  store.claims.perches.erase(slot);
  store.at_portals.erase(slot);
  store.players.erase(slot);
  store.gazes.erase(slot);
  store.packs.leave(slot);
  behaviour::leave_formation({store, slot});
  store.waiting_leaders.erase(slot);
  objects::publish_agent_access(store, slot);
  objects::index_senses(store, slot, senses_of(store, slot), {});
  store.watchers.erase(slot);
  behaviour::set_reactions({store, slot}, {});
  store.reactions.erase(slot);
  objects::forget_zones(store, slot);
  store.wakeups.clear(slot);
  if (store.agent_ids[slot].ever_targeted) report_removal(store, id);
  remove_body(store.crowd, slot);
}

}  // namespace npc::world
