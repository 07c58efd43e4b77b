// The World's calls that change a body's size or its way of moving, and so may have to find it a new place.
#include "behaviour/runtime/posts.hpp"
#include "behaviour/runtime/reactions.hpp"
#include "behaviour/runtime/scheduler.hpp"
#include "crowd/locomotion/movement.hpp"
#include "crowd/tiles/tile_ground.hpp"
#include "objects/zones.hpp"
#include "schema/definitions.hpp"
#include "world/commands.hpp"

#include <fmt/format.h>

namespace npc {

using base::Validator;
using behaviour::Actor;
using detail::WorldState;
using schema::validate_field;
using world::find_placement;
using world::Placement;

namespace {

/// From npc to the game, or back. It goes on at the speed that it really has.
void hand_over(WorldState& world, crowd::Slot slot) {
  crowd::Body& body = change_course(world.store.crowd, slot).body;
  if (body.moved_by_host) body.next_velocity = no_longer_than(body.velocity, length(body.next_velocity));
  body.moved_by_host = !body.moved_by_host;
  body.velocity = {};
  reset_pose(world.store.crowd, slot);
  world.seen_motion.forget(slot);
}

/// For one that crouches or stands up. It may shuffle out from under an edge, but no further.
Placement place_in_other_class(Actor actor, const crowd::Body& changed, Placement here, Validator& valid) {
  crowd::Crowd& crowd = actor.crowd();
  const nav::Mesh& mesh = *crowd.mesh;
  const nav::BodySize size = size_of(crowd, changed);
  // The game may well hold its own where there is no floor for any height.
  const bool is_off_floor = changed.moved_by_host && (!mesh.is_floor(here.place.triangle) ||
                                                      std::abs(changed.lift()) > crowd::upward_reach(changed));
  here.place.triangle = nav::locate(mesh, location_of(changed), size.height_class);
  if (is_off_floor || changed.in_traversal) return here;
  // The floors for two heights need not lie exactly alike.
  if (crowd.mesh_query.may_stay(mesh, here.place, changed.moved_by_host ? 0 : size.radius))
    return changed.moved_by_host ? here : Placement{here.place, height_at(mesh, here.place)};
  constexpr double longest_shuffle = 0.2;  // metres besides its radius
  const std::optional<nav::Place> room =
      crowd.mesh_query.nearest(mesh, location_of(changed), size, size.radius + longest_shuffle);
  if (room &&
      std::abs(height_at(mesh, *room) - changed.height) <
          std::min(changed.stature, actor.body().stature) + size.radius &&
      has_clear_line(crowd, actor.slot, {room->position, height_at(mesh, *room)}))
    return changed.moved_by_host ? here : Placement{*room, height_at(mesh, *room)};
  valid.fail(
      ErrorCode::WrongState,
      fmt::format("there is no headroom for a height of {} m where the agent is; move it out first", changed.stature));
  return here;
}

/// Where a body goes whose size or way of moving is about to change: out of any wall that it may no longer be in.
Placement place_when_changed(WorldState& world, Actor actor, const crowd::Body& changed, bool is_remade,
                             Validator& valid) {
  crowd::Crowd& crowd = actor.crowd();
  const Placement here{place_of(crowd, actor.slot), changed.height,
                       changed.moved_by_host ? changed.given_height : std::nullopt};
  if (height_class_of(crowd, changed) != height_class_of(crowd, actor.body()))
    return place_in_other_class(actor, changed, here, valid);
  const auto nearest_to = [&](base::Vec point) {
    return find_placement(world, changed, actor.store.vector_at(actor.slot, point), true, valid);
  };
  if (is_remade && changed.in_traversal) {
    valid.fail(ErrorCode::WrongState,
               "the agent is on a link, or on its way out of an obstacle; wait until it has landed");
  } else if (changed.is_on_grid()) {
    const base::Vec rest = resting_position(crowd, actor.slot);
    const Placement there = nearest_to(rest);
    if (is_remade || (there.place.position != rest && !changed.in_traversal)) return there;
  } else if (!changed.moved_by_host && !changed.in_traversal && crowd.mesh != nullptr &&
             !crowd.mesh_query.may_stay(*crowd.mesh, here.place, wall_radius(crowd, changed))) {
    return nearest_to(changed.position);
  }
  return here;
}

/// Changes the body's radius, its way of moving or who moves it. `change` edits a copy of it, and may complain.
template <class Change>
Result<void> reshape(WorldState& world, std::string_view call, AgentId id, Change change) {
  crowd::Body changed;
  Placement placement;
  bool is_remade = false;
  const auto check = [&](Actor actor, Validator& valid) {
    changed = actor.body();
    change(changed, valid);
    if (valid.failed()) return;
    is_remade = changed.movement != actor.body().movement || changed.footprint != actor.body().footprint;
    placement = place_when_changed(world, actor, changed, is_remade, valid);
    if (changed.is_on_grid())
      changed.radius =
          static_cast<float>(crowd::fitted_radius(actor.crowd().tiles.size, changed.footprint, changed.radius));
  };
  return world.command(call, id, check, [&](Actor actor) {
    const crowd::Body& body = actor.body();
    const bool changes_floors = height_class_of(actor.crowd(), body) != height_class_of(actor.crowd(), changed);
    const bool resized = body.radius != changed.radius || changes_floors;
    if (body.stature != changed.stature) change_course(actor.crowd(), actor.slot).body.stature = changed.stature;
    if (changes_floors) relocate(actor.crowd(), actor.slot, placement.place, placement.height);
    if (!resized && !is_remade && body.moved_by_host == changed.moved_by_host) return;
    if (body.moved_by_host != changed.moved_by_host) hand_over(world, actor.slot);
    change_course(actor.crowd(), actor.slot).body.radius = changed.radius;
    if (is_remade) {
      set_movement(actor.crowd(), actor.slot, changed.movement, changed.footprint);
      if (body.is_on_grid()) return world::teleport(world, actor, placement);
    }
    displace(actor.crowd(), actor.slot, placement);
    wake(actor.crowd(), actor.slot);
    appear_in_zones(actor.store, actor.slot);
    world::review_detail(actor);
    if (resized || is_remade) restart_trip(actor.crowd(), actor.slot);
    report_body_change(actor);
  });
}

}  // namespace

Result<void> World::set_radius(AgentId id, float radius) {
  return reshape(*state_, "World::set_radius", id, [&](crowd::Body& body, Validator& valid) {
    valid.radius(radius);
    body.radius = radius;
  });
}

Result<void> World::set_height(AgentId id, float height) {
  return reshape(*state_, "World::set_height", id, [&](crowd::Body& body, Validator& valid) {
    validate_field(&AgentDef::height, height, valid);
    body.stature = height;
  });
}

Result<void> World::set_movement(AgentId id, Movement movement, int footprint) {
  return reshape(*state_, "World::set_movement", id, [&](crowd::Body& body, Validator& valid) {
    validate_field(&AgentDef::movement, movement, valid);
    validate_field(&AgentDef::footprint, footprint, valid);
    // It gives up the room that a larger footprint had given it.
    const bool was_on_grid = body.is_on_grid();
    body.movement = movement;
    const int shrinks_by = was_on_grid ? body.footprint - (body.is_on_grid() ? footprint : 1) : 0;
    if (shrinks_by > 0 && !valid.failed())
      body.radius -= static_cast<float>(shrinks_by * state_->store.crowd.tiles.size / 2);
    body.footprint = static_cast<std::uint8_t>(footprint);
  });
}

Result<void> World::set_moved_by_host(AgentId id, bool moved_by_host) {
  return reshape(*state_, "World::set_moved_by_host", id,
                 [&](crowd::Body& body, Validator& /*valid*/) { body.moved_by_host = moved_by_host; });
}

}  // namespace npc
