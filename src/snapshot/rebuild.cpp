// Loading the meaning alone. Bodies find their footing again, and every trip under way is planned afresh.
#include "objects/doors.hpp"
#include "objects/links.hpp"
#include "objects/obstacles.hpp"
#include "objects/zones.hpp"
#include "snapshot/parts.hpp"
#include "world/population.hpp"

#include <fmt/format.h>

namespace npc::snapshot {
namespace {

using crowd::Drive;
using rules::Actor;
using world::Placement;

/// Exactly there if a body of this radius may stand there, and otherwise the nearest place where it may.
std::optional<Placement> footing_near(detail::WorldState& world, base::Vec position, float height, double radius,
                                      bool needs_floor) {
  crowd::Crowd& crowd = world.cast.crowd;
  if (crowd.mesh == nullptr) return Placement{{position, nav::none}, height};
  const nav::Mesh& mesh = *crowd.mesh;
  const base::Spot spot{position, height};
  const nav::Place as_saved{position, nav::locate(mesh, spot)};
  if (!needs_floor || crowd.fitter.may_stay(mesh, as_saved, radius))
    return Placement{as_saved, height_or(&mesh, as_saved, height)};
  const std::optional<nav::Place> place = crowd.fitter.nearest(mesh, spot, radius, base::infinity);
  if (!place) return std::nullopt;
  return Placement{*place, height_or(&mesh, *place, height)};
}

void place_body(detail::WorldState& world, Actor actor, bool map_has_changed, base::Validator& valid) {
  crowd::Body& body = actor.body();
  const auto footing = [&](bool needs_floor) {
    return footing_near(world, body.position, body.height, wall_radius(body), needs_floor);
  };
  std::optional<Placement> placement = footing(!body.moved_by_host && !body.carried);
  // Obstacles can leave a body no room at all, and the world that was saved put up with that.
  if (!placement && !map_has_changed) placement = footing(false);
  if (!placement) {
    valid.fail(ErrorCode::OffMap, fmt::format("the map has no room anywhere for an agent of radius {}", body.radius));
    return;
  }
  if (body.carried) placement->height = body.height;
  if (placement->place.position != body.position) stop_dead(actor.crowd(), actor.slot);
  if (body.moved_by_host) body.velocity = {};
  actor.cast.roster[actor.slot].ever_targeted = true;
  set_turn_rate(actor.crowd(), actor.slot, actor.crowd().traits[actor.slot].turn_rate);
  relocate(actor.crowd(), actor.slot, placement->place, placement->height);
}

/// An outcome that has been reported stands, and is not reported again.
void take_up_trip(Actor actor) {
  crowd::Crowd& crowd = actor.crowd();
  crowd::Trip& trip = actor.trip();
  const Drive drive = actor.body().drive;
  trip.serial = ++crowd.serial;
  crowd.routes[actor.slot].end = drive == Drive::Line ? trip.errand.goal.ground : actor.body().position;
  if (drive == Drive::Route) crowd.planner.request(crowd, actor.slot);
}

/// The new map may have a way where the old had none, and a wall across a line that was clear.
void heed_new_map(Actor actor) {
  const crowd::Trip& trip = actor.trip();
  if (actor.body().drive == Drive::Line) stand(actor.crowd(), actor.slot, WalkState::Stopped);
  if (trip.state == WalkState::NoWay && !trip.terms.all_or_nothing)
    aim_trip(actor.crowd(), actor.slot, goal_spot_of(actor.crowd(), actor.slot));
  actor.cast.let_through.push_back(actor.slot);
  appear_in_zones(actor.cast, actor.slot);
  refit(actor);
}

void lift_items_out_of_walls(detail::WorldState& world) {
  world.cast.items.for_each([&](std::uint32_t index) {
    objects::ItemData& item = world.cast.items[index];
    const std::optional<Placement> floor = footing_near(world, item.position, item.height, 0, true);
    if (!floor) return;
    item.height = floor->height;
    if (distance(item.position, floor->place.position) >= nav::goal_leeway) item.position = floor->place.position;
  });
}

}  // namespace

void rebuild_ground(detail::WorldState& world, base::Validator& valid) {
  rules::Cast& cast = world.cast;
  crowd::Crowd& crowd = cast.crowd;
  const bool had_mesh = crowd.mesh != nullptr;
  if (!objects::rebuild_ground(cast)) {
    valid.fail(
        ErrorCode::LimitExceeded,
        fmt::format("the snapshot's obstacles and the map's walls have too many corners and crossings; the limit "
                    "is {} in one chunk of the map",
                    limits::map_corners_nearby));
    return;
  }
  // A snapshot of a bare plane has no footings.
  if (had_mesh && crowd.mesh == nullptr) std::fill(crowd.footings.begin(), crowd.footings.end(), crowd::Footing{});
  for (std::uint32_t link = 0; link < crowd.links.size(); ++link) crowd.links.set(link, {});
  cast.links.for_each(
      [&](std::uint32_t link) { crowd.links.set(link, objects::ends_of(cast.links[link].definition, cast.up)); });
  for (const auto& entry : crowd.links.carriages) crowd.bodies[entry.first].carried = true;
  for (auto& [slot, user] : crowd.terrain_users) {
    user.table = nav::terrain_table(crowd.mesh, user.rules);
    crowd.bodies[slot].heeds_terrain = user.table.matters();
  }
}

void rebuild_working_state(detail::WorldState& world, bool map_has_changed, base::Validator& valid) {
  rules::Cast& cast = world.cast;
  cast.tagged_index_is_stale = true;
  cast.doors.for_each([&](std::uint32_t door) {
    crowd::Barrier barrier = barrier_along(cast, cast.doors[door].line, cast.doors[door].height);
    barrier.shut = cast.crowd.barriers[door].shut;
    cast.crowd.barriers.set(door, barrier);
  });
  if (map_has_changed) lift_items_out_of_walls(world);

  const auto for_each_agent = [&](auto visit) {
    for (crowd::Slot slot = 0; slot < cast.roster.slots() && !valid.failed(); ++slot) {
      if (cast.roster[slot].alive) visit(Actor{cast, slot});
    }
  };
  for_each_agent([&](Actor actor) { place_body(world, actor, map_has_changed, valid); });
  for_each_agent(take_up_trip);
  if (map_has_changed) for_each_agent(heed_new_map);
}

}  // namespace npc::snapshot
