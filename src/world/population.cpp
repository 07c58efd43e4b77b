#include "world/population.hpp"

#include "base/grow.hpp"
#include "crowd/ground.hpp"
#include "nav/map_data.hpp"
#include "objects/items.hpp"
#include "objects/senses.hpp"
#include "objects/zones.hpp"
#include "rules/reactions.hpp"

#include <npc/limits.hpp>

#include <fmt/format.h>

namespace npc::world {

using base::Validator;
using detail::WorldState;

Placement find_placement(WorldState& world, const crowd::Body& body, const Point& point, bool needs_floor,
                         Validator& valid) {
  if (valid.position("position", point).failed()) return {};
  crowd::Crowd& crowd = world.cast.crowd;
  const base::Spot spot = base::spot_of(point, world.cast.up);
  const float given_height = spot.height.value_or(body.height);
  if (crowd.mesh == nullptr) return {{spot.ground, nav::none}, given_height};

  const nav::Mesh& mesh = *crowd.mesh;
  if (needs_floor) {
    const std::optional<nav::Place> place = crowd.fitter.start(mesh, spot, wall_radius(body));
    if (place) return {*place, height_or(&mesh, *place, given_height)};
    valid.fail(ErrorCode::OffMap, nav::off_map_complaint("position", point, body.radius, world.map));
    return {};
  }
  const base::Spot floor = on_its_floor(mesh, {spot.ground, given_height});
  const nav::Place place{spot.ground, nav::locate(mesh, floor)};
  if (body.carried) return {place, given_height};
  return {place, height_or(&mesh, place, mesh.is_surface ? floor.height.value_or(0) : body.height)};
}

void validate_capacity(int capacity, std::int64_t held, Validator& valid) {
  valid.range_or_default("capacity", capacity, limits::stack, "items");
  if (capacity >= 0 && held > capacity)
    valid.fail(ErrorCode::NoRoom, fmt::format("capacity is {}, and the inventory has {} items", capacity, held));
}

void validate_tags(std::string_view name, std::span<const std::string> tags, Validator& valid) {
  valid.no_more_than("tags", tags.size(), limits::list);
  for (const std::string& tag : tags) valid.named(name, tag);
}

void validate_senses(const Senses& senses, Validator& valid) {
  constexpr double widest_view = 6.3;
  constexpr double keenest_hearing = 1'000;
  validate_tags("one of Senses::watches", senses.watches, valid);
  valid.metres("Senses::sight_range", senses.sight_range)
      .range("Senses::field_of_view", senses.field_of_view, 0, static_cast<float>(widest_view), "radians")
      .seconds("Senses::notice_seconds", senses.notice_seconds)
      .seconds("Senses::lose_seconds", senses.lose_seconds)
      .seconds("Senses::memory_seconds", senses.memory_seconds)
      .range("Senses::hearing", senses.hearing, 0, keenest_hearing, "times");
}

void validate_zone(const ZoneDef& def, Validator& valid) {
  valid.no_more_than("corners of a zone", def.area.size(), limits::waypoints)
      .polygon("area", def.area)
      .position("centre", def.centre)
      .metres("radius", def.radius)
      .range("bottom", def.bottom, -limits::coordinate, limits::coordinate, "m")
      .range("top", def.top, def.bottom, limits::coordinate, "m");
  if (def.area.empty() ? def.radius == 0 : def.area.size() < 3) {
    valid.fail(ErrorCode::InvalidArgument,
               "the zone covers no ground; give it an area of three corners or more, or a radius");
  }
  if (const auto* exit = def.teleport_to.get_if<Point>()) {
    valid.position("teleport_to", *exit);
  } else if (def.teleport_to) {
    valid.fail(ErrorCode::InvalidArgument, "teleport_to is not a point; give one, or leave it unset");
  }
}

crowd::Slot add_agent(WorldState& world, const AgentDef& def, const Placement& placement, base::Vec facing) {
  rules::Cast& cast = world.cast;
  const crowd::Slot slot = cast.roster.add(def.user_data);
  if (slot == cast.minds.size()) base::grow_to(slot + 1, cast.minds, cast.behaviours, cast.decide_at);
  cast.minds[slot].random = base::Random::stream(world.seed, cast.roster[slot].born);
  cast.decide_at[slot] = rules::never;
  cast.set_profile(slot, {cast.names.add_tags(def.tags), def.capacity, def.opens_doors});
  cast.tagged_index_is_stale = cast.tagged_index_is_stale || !def.tags.empty();

  crowd::Body body;
  body.facing = facing;
  body.radius = def.radius;
  body.acceleration = def.acceleration;
  body.moved_by_host = def.moved_by_host;
  add_body(cast.crowd, slot, body,
           {def.walk_speed, def.run_speed, def.turn_rate, def.layers, static_cast<std::int8_t>(def.priority),
            def.immovable, def.avoided});
  put(cast.crowd, slot, placement.place, placement.height);

  if (!def.inventory.empty()) objects::adjust_inventory(cast, slot, {}, def.inventory);
  set_terrain_rules(cast.crowd, slot, def.terrain);
  objects::set_senses(cast, slot, def.senses);
  rules::set_reactions({cast, slot}, def.reactions);
  objects::appear_in_zones(cast, slot);
  return slot;
}

void remove_agent(WorldState& world, crowd::Slot slot) {
  rules::Cast& cast = world.cast;
  const AgentId id = cast.roster.id_of(slot);
  world.seen_motion.forget(slot);
  cast.roster.remove(slot);
  rules::give_order({cast, slot}, Idle{});
  cast.minds[slot] = {};
  cast.set_profile(slot, {});
  cast.inventories.erase(slot);
  cast.watchers.erase(slot);
  cast.reactions.erase(slot);
  objects::forget_zones(cast, slot);
  if (cast.roster[slot].ever_targeted) release_aimed_at(cast, id);
  remove_body(cast.crowd, slot);
}

}  // namespace npc::world
