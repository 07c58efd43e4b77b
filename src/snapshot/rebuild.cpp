// Loading the meaning alone. Bodies are put on the mesh again, and every trip under way is planned afresh.
#include "behaviour/orders/commands.hpp"
#include "behaviour/runtime/reactions.hpp"
#include "crowd/tiles/holders.hpp"
#include "crowd/unguarded.hpp"
#include "objects/access.hpp"
#include "objects/doors.hpp"
#include "objects/items.hpp"
#include "objects/links.hpp"
#include "objects/obstacles.hpp"
#include "objects/spots.hpp"
#include "objects/things.hpp"
#include "objects/zones.hpp"
#include "snapshot/parts.hpp"
#include "world/commands.hpp"

#include <fmt/format.h>

namespace npc::snapshot {
namespace {

using behaviour::Actor;
using crowd::Drive;
using world::Placement;

/// Exactly there if a body of this radius may stand there, and otherwise the nearest place where it may. On a patched
/// map, `sample` is of the floor that it could walk to before, and it also leaves a pocket that was built round it.
std::optional<Placement> placement_near(crowd::Crowd& crowd, const base::Location& spot, nav::BodySize size,
                                        std::optional<std::span<const base::Location>> sample) {
  const nav::Mesh& mesh = *crowd.mesh;
  const double radius = size.radius;
  std::optional<nav::Place> place = nav::Place{spot.ground, nav::locate(mesh, spot, size.height_class)};
  const bool may_stay = crowd.mesh_query.may_stay(mesh, *place, radius);
  if (sample && (!may_stay || !sample->empty())) {
    const std::optional<nav::Place> joined = resettle(crowd, spot, size, *sample);
    const auto island = [&](nav::Place there) { return island_of(mesh, there.triangle, nav::width_for(radius)); };
    if (!may_stay || (joined && island(*joined) != island(*place))) place = joined;
  } else if (!may_stay) {
    place = crowd.mesh_query.nearest(mesh, spot, size, base::infinity);
  }
  if (!place) return std::nullopt;
  return Placement{*place, height_or(&mesh, *place, spot.height.value_or(0))};
}

void place_body(Actor actor, std::optional<std::span<const base::Location>> sample, base::Validator& valid) {
  crowd::Body& body = change_course(actor.crowd(), actor.slot).body;
  if (body.is_on_grid()) {
    const double fitted = crowd::fitted_radius(actor.crowd().tiles.size, body.footprint, body.radius);
    body.radius = std::min(static_cast<float>(fitted), limits::radius);
  }
  const nav::Mesh* mesh = actor.crowd().mesh;
  const nav::Place as_saved{
      body.position,
      mesh != nullptr ? nav::locate(*mesh, location_of(body), height_class_of(actor.crowd(), body)) : nav::none};
  const bool needs_floor = mesh != nullptr && !body.moved_by_host && !body.in_traversal;
  std::optional<Placement> placement =
      needs_floor ? placement_near(actor.crowd(), location_of(body), size_of(actor.crowd(), body), sample)
                  : std::nullopt;
  // Obstacles can leave a body no room at all, and the world that was saved put up with that.
  if (!needs_floor || (!placement && !sample)) placement = {as_saved, height_or(mesh, as_saved, body.height)};
  if (!placement) {
    valid.fail(ErrorCode::OffMap, fmt::format("the map has no room anywhere for an agent of radius {}", body.radius));
    return;
  }
  if (body.in_traversal) placement->height = body.height;
  if (placement->place.position != body.position) stop_dead(actor.crowd(), actor.slot);
  if (body.moved_by_host) body.velocity = {};
  actor.store.agent_ids[actor.slot].ever_targeted = true;
  set_turn_rate(actor.crowd(), actor.slot, actor.crowd().params[actor.slot].turn_rate);
  const std::optional<float> given_height = body.given_height;
  relocate(actor.crowd(), actor.slot, placement->place, placement->height);
  body.given_height = given_height;
  reset_pose(actor.crowd(), actor.slot);
}

/// An outcome that has been reported stands, and is not reported again.
void replan_trip(Actor actor) {
  crowd::Crowd& crowd = actor.crowd();
  const crowd::BodyRecords own = change_course(crowd, actor.slot);
  crowd::Trip& trip = own.trip;
  const Drive drive = actor.body().drive;
  trip.serial = ++crowd.serial;
  own.route.end = drive == Drive::Line ? trip.target.goal.ground : actor.body().position;
  if (drive == Drive::Route) crowd.planner.request(crowd, actor.slot);
}

/// The new map may have a way where the old had none, and a wall across a line that was clear.
void adapt_to_new_map(Actor actor) {
  const crowd::Trip& trip = actor.trip();
  if (actor.body().drive == Drive::Line) stand(actor.crowd(), actor.slot, WalkState::Stopped);
  if (trip.state == WalkState::NoWay && !trip.options.all_or_nothing)
    retarget_trip(actor.crowd(), actor.slot, goal_location_of(actor.crowd(), actor.slot));
  actor.store.let_through.push_back(actor.slot);
  appear_in_zones(actor.store, actor.slot);
  report_body_change(actor);
}

void lift_items_out_of_walls(detail::WorldState& world) {
  world.store.items.for_each([&](std::uint32_t index) {
    objects::ItemData& item = world.store.items[index];
    const base::Location spot{item.position, item.height};
    const nav::BodySize size{0, height_class_of(world.store.crowd, world::speck())};
    std::optional<Placement> floor = placement_near(world.store.crowd, spot, size, std::nullopt);
    const bool moves = floor && !objects::is_within_reach_of_floor(world.store.crowd.mesh, floor->place, item.position);
    if (moves) floor = placement_near(world.store.crowd, spot, size, std::span<const base::Location>());
    if (!floor) return;
    item.height = floor->height;
    if (moves) item.position = floor->place.position;
  });
}

}  // namespace

void complain_of_ground(base::Validator& valid) {
  valid.fail(ErrorCode::LimitExceeded,
             fmt::format("the snapshot's obstacles and the map's walls have too many corners and crossings; the limit "
                         "is {} in one chunk of the map",
                         limits::map_corners_nearby));
}

void derive_from_meaning(detail::WorldState& world, base::Validator& valid) {
  behaviour::AgentStore& store = world.store;
  crowd::Crowd& crowd = store.crowd;
  if (!objects::rebuild_ground(store, store)) return complain_of_ground(valid);
  index_names(store);
  index_claims(store);
  store.formations.index();
  store.packs.index();
  store.luck = world.seed;
  store.zone_index_is_stale = true;
  store.agent_ids.for_each([&](crowd::Slot slot) {
    unguarded(crowd.params)[slot].present = true;
    ++crowd.population;
    enrol_on_tiles(crowd, slot);
    crowd.suspended.set(slot, crowd.params[slot].suspended);
    crowd.coarse.set(slot, crowd.params[slot].suspended);
    if (crowd.coarse[slot]) crowd.naps.resize(crowd.bodies.size());
    behaviour::note_behaviour({store, slot});
    if (!store.minds[slot].agenda->is_empty()) store.rule_users.insert(slot);
    behaviour::note_meetings({store, slot});
  });
  store.doors.for_each([&](std::uint32_t door) {
    if (store.doors[door].due != objects::never) store.doors_due.emplace(store.doors[door].due, door);
  });
  store.links.for_each(
      [&](std::uint32_t link) { crowd.links.set(link, objects::ends_of(store.links[link].definition, store.up)); });
  objects::rebuild_access(store);
  for (const auto& [slot, reactions] : store.reactions) index_reactions(store, slot, reactions);
  for (const auto& entry : store.watchers) objects::index_senses(store, entry.first, {}, entry.second.senses);
  for (const crowd::Viewpoint& viewer : crowd.viewers.all)
    crowd.viewers.longest_range = std::max(crowd.viewers.longest_range, viewer.range);
  crowd.placed.fill();
  for (const auto& [slot, traversal] : crowd.links.traversals) {
    crowd::Body& body = unguarded(crowd.bodies)[slot];
    body.in_traversal = true;
    if (body.is_on_grid()) hold_tile(crowd, slot, shape_of(crowd, body).tile_at(traversal.to.ground));
  }
  for (auto& [slot, user] : crowd.terrain_users) {
    user.table = nav::terrain_table(crowd.mesh, user.rules);
    unguarded(crowd.bodies)[slot].uses_terrain = user.table.matters();
  }
}

void rebuild_working_state(detail::WorldState& world, bool map_has_changed, std::span<const FloorSample> samples,
                           base::Validator& valid) {
  behaviour::AgentStore& store = world.store;
  store.tagged_index_is_stale = true;
  store.agent_ids.for_each([&](crowd::Slot slot) {
    if (!store.minds[slot].agenda->parents.empty() || store.reactions.contains(slot))
      store.wakeups.add(slot, {.until = 0});
  });
  store.doors.for_each([&](std::uint32_t door) {
    crowd::Barrier barrier = barrier_along(store, store.doors[door].line, store.doors[door].height);
    barrier.shut = store.crowd.barriers[door].shut;
    store.crowd.barriers.set(door, barrier);
  });
  if (map_has_changed && store.crowd.mesh != nullptr) lift_items_out_of_walls(world);

  std::map<crowd::Slot, std::span<const base::Location>> sample_of;
  for (const FloorSample& sample : samples) {
    for (const crowd::Slot slot : sample.agents) sample_of[slot] = sample.spots;
  }
  std::vector<crowd::Slot> moved;
  store.agent_ids.for_each([&](crowd::Slot slot) {
    if (valid.failed()) return;
    const base::Vec saved = store.crowd.bodies[slot].position;
    place_body({store, slot}, map_has_changed ? std::optional(sample_of[slot]) : std::nullopt, valid);
    if (store.crowd.bodies[slot].position != saved) moved.push_back(slot);
  });
  if (valid.failed()) return;
  // Only now is everybody on the map, to be kept clear of.
  for (const crowd::Slot slot : moved) {
    const Placement beside =
        clear_of_others(store.crowd, slot, {place_of(store.crowd, slot), store.crowd.bodies[slot].height});
    relocate(store.crowd, slot, beside.place, beside.height);
  }
  store.agent_ids.for_each([&](crowd::Slot slot) { replan_trip({store, slot}); });
  if (map_has_changed) store.agent_ids.for_each([&](crowd::Slot slot) { adapt_to_new_map({store, slot}); });
}

}  // namespace npc::snapshot
