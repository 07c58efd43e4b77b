// The World's calls about obstacles, tiles, terrain and links.

#include "crowd/locomotion/ground.hpp"
#include "crowd/planning/mesh_change.hpp"
#include "nav/search/path_search.hpp"
#include "objects/links.hpp"
#include "objects/obstacles.hpp"
#include "objects/salt.hpp"
#include "objects/senses.hpp"
#include "world/commands.hpp"

#include <npc/limits.hpp>

#include <fmt/format.h>

namespace npc {

using base::Validator;
using behaviour::Actor;
using detail::WorldState;

namespace {

// Metres from its edge within which an agent can start across a link.
constexpr double link_reach = 1.5;
// Metres from where it should land within which a body that the game has carried stays where the game left it.
constexpr double landing_leeway = 2;

/// Runs a change to the obstacles or tiles unless there is a complaint.
template <class Change>
Result<void> change_ground(WorldState& world, Validator& valid, Change change) {
  const base::Call entered = world.enter();
  if (valid.failed()) return world.refuse(valid.error());
  if (change()) return {};
  return world.refuse(valid
                          .fail(ErrorCode::LimitExceeded,
                                fmt::format("the obstacles and walls there would have too many corners and crossings; "
                                            "the limit is {} in one chunk of the map",
                                            limits::map_corners_nearby))
                          .error());
}

std::uint32_t find_tile(const behaviour::AgentStore& store, int x, int y, Validator& valid) {
  if (store.map == nullptr || store.map->tiles.width == 0) {
    valid.fail(ErrorCode::WrongState, "the map was not made from tiles; add an obstacle instead");
    return 0;
  }
  const detail::TileGrid& grid = store.map->tiles;
  valid.range("x", x, 0, grid.width - 1, "tiles").range("y", y, 0, grid.height - 1, "tiles");
  return static_cast<std::uint32_t>(y) * grid.width + static_cast<std::uint32_t>(x);
}

/// The end of a link, on its floor.
Point link_end(WorldState& world, std::string_view name, const Point& point, Validator& valid) {
  const nav::Mesh* mesh = detail::MapAccess::mesh(world.map);
  if (mesh == nullptr || valid.failed()) return point;
  const base::Location spot = base::location_of(point, world.store.up);
  // A tile that has been freed is floor too, and an obstacle may move on.
  for (const nav::Mesh* ground : {world.store.crowd.mesh, mesh}) {
    const std::optional<nav::Place> place = world.store.crowd.mesh_query.link_end(*ground, spot);
    if (place) return game_vector(place->position, height_at(*ground, *place), world.store.up);
  }
  valid.fail(ErrorCode::OffMap, nav::off_link_message(name, point));
  return point;
}

crowd::Traversal* find_crossing(Actor actor, Validator& valid) {
  const auto traversal = actor.crowd().links.traversals.find(actor.slot);
  if (traversal != actor.crowd().links.traversals.end() && traversal->second.way != nav::none)
    return &traversal->second;
  valid.fail(ErrorCode::WrongState, "the agent is not crossing a link; wait for LinkStarted");
  return nullptr;
}

/// Where a body that crosses to this end of a link comes down, clear of walls and of the others.
base::Location find_landing(Actor actor, base::Location end, Validator& valid) {
  crowd::Crowd& crowd = actor.crowd();
  const crowd::Body& body = actor.body();
  if (crowd.mesh != nullptr) {
    const std::optional<nav::Place> room =
        crowd.mesh_query.nearest(*crowd.mesh, end, size_of(crowd, body), wall_radius(crowd, body) + nav::goal_leeway);
    if (!room) {
      valid.fail(ErrorCode::OffMap, fmt::format("the link's other end has no room for a radius of {} m", body.radius));
      return end;
    }
    end.ground = room->position;
  }
  const std::optional<base::Location> vacant = find_free_location(crowd, actor.slot, end, body.position);
  if (!vacant) valid.fail(ErrorCode::WrongState, "other agents fill all the floor at the link's other end");
  return vacant.value_or(end);
}

}  // namespace

void WorldState::prepare_ground(Ground ground) {
  const base::Call entered = enter();
  if (ground == Ground::AsBuilt) return objects::end_preview(store);
  objects::prepare_ground(store);
}

void WorldState::announce_ground() {
  objects::commit_ground(store);
  behaviour::report_changed_ground(store);
  behaviour::report_trip_ends(store);
}

void WorldState::show_ground() {
  if (store.built.is_current()) return;
  const base::Call entered = enter();
  objects::preview_ground(store);
}

void world::validate_obstacle(const ObstacleDef& def, Up up, Validator& valid) {
  if (schema::validate(def, valid) && def.outline.empty() && def.radius == 0)
    valid.fail(ErrorCode::InvalidArgument,
               "the obstacle covers no ground; give it an outline of three corners or more, or a radius");
  if (valid.failed()) return;
  for (const base::Vec corner : objects::corners_of(def, up))
    valid.position("a corner of the obstacle", {corner.x, corner.y});
}

void world::conclude_crossings(behaviour::AgentStore& store) {
  if (store.crowd.links.reports.empty()) return;
  for (const crowd::Slot slot : objects::report_crossings(store)) {
    review_detail({store, slot});
    behaviour::report_body_change({store, slot});
  }
}

Result<ObstacleId> World::add_obstacle(const ObstacleDef& def) {
  const base::Call entered = state_->enter();
  behaviour::AgentStore& store = state_->store;
  Validator valid = state_->validator("World::add_obstacle");
  world::validate_obstacle(def, store.up, valid.no_more_than("obstacles", store.obstacles.size() + 1, limits::objects));
  ObstacleId id;
  const Result<void> result = change_ground(*state_, valid, [&] {
    if (!objects::shape_obstacle(store, store.obstacles.next_index(), &def)) return false;
    id = store.obstacles.id_of(store.obstacles.add({def}, salt_for(store, def)));
    return true;
  });
  if (!result) return result.error();
  return id;
}

Result<void> World::move_obstacle(ObstacleId id, Point position, std::optional<float> angle) {
  const base::Call entered = state_->enter();
  behaviour::AgentStore& store = state_->store;
  Validator valid = state_->validator("World::move_obstacle");
  const std::uint32_t index = world::find_in(store.obstacles, id, valid);
  if (valid.failed()) return state_->refuse(valid.error());
  ObstacleDef moved = store.obstacles[index].definition;
  moved.position = position;
  moved.angle = angle.value_or(moved.angle);
  world::validate_obstacle(moved, store.up, valid);
  return change_ground(*state_, valid, [&] {
    if (!objects::shape_obstacle(store, index, &moved)) return false;
    store.obstacles[index].definition = std::move(moved);
    return true;
  });
}

Result<void> World::remove(ObstacleId id) {
  behaviour::AgentStore& store = state_->store;
  Validator valid = state_->validator("World::remove");
  const std::uint32_t index = world::find_in(store.obstacles, id, valid);
  return change_ground(*state_, valid, [&] {
    if (!objects::shape_obstacle(store, index, nullptr)) return false;
    store.obstacles.remove(index);
    return true;
  });
}

Result<Obstacle> World::obstacle(ObstacleId id) const {
  const auto& store = state_->store;
  return state_->query("World::obstacle", store.obstacles, id, [&](std::uint32_t index) {
    Obstacle view{id, store.obstacles[index].definition};
    for (const base::Vec corner : objects::corners_of(view.definition, store.up))
      view.footprint.emplace_back(corner.x, corner.y);
    return view;
  });
}

Result<ObstacleDef> World::definition_of(ObstacleId id) const {
  return state_->definition_in(state_->store.obstacles, id);
}

std::vector<Obstacle> World::obstacles() const { return world::list(*this, state_->store.obstacles, &World::obstacle); }

Result<void> World::set_tile(int x, int y, TileKind kind) {
  Validator valid = state_->validator("World::set_tile");
  schema::validate(kind, {}, "kind", valid);
  const std::uint32_t tile = find_tile(state_->store, x, y, valid);
  return change_ground(*state_, valid, [&] { return objects::set_tile(state_->store, tile, kind); });
}

Result<TileKind> World::tile_kind(int x, int y) const {
  Validator valid("World::tile_kind");
  const std::uint32_t tile = find_tile(state_->store, x, y, valid);
  if (valid.failed()) return valid.error();
  return objects::tile_kind(state_->store, tile);
}

std::vector<ChangedTile> World::changed_tiles() const {
  const base::StandardFloatMode float_mode;
  std::vector<ChangedTile> all;
  for (const auto& [tile, kind] : state_->store.tiles) {
    const detail::TileGrid& grid = state_->store.map->tiles;
    const std::uint32_t x = tile % grid.width;
    const std::uint32_t y = tile / grid.width;
    const base::Vec low = to_metres(nav::tile_corner(x, y, grid.size));
    const base::Vec high = to_metres(nav::tile_corner(x + 1, y + 1, grid.size));
    all.push_back({static_cast<int>(x), static_cast<int>(y), kind, {low.x, low.y}, {high.x, high.y}});
  }
  return all;
}

Result<Path> World::find_path(Point from, Point to, float radius, const std::vector<TerrainRule>& terrain) const {
  state_->show_ground();
  if (!state_->path_query) state_->path_query = std::make_unique<nav::PathQuery>();
  return state_->path_query->find("World::find_path", state_->map, state_->store.crowd.mesh, from, to, radius, terrain);
}

Result<void> World::set_terrain_rules(AgentId id, const std::vector<TerrainRule>& rules) {
  const auto check = [&](Actor, Validator& valid) { schema::validate_field(&AgentDef::terrain, rules, valid); };
  return state_->command("World::set_terrain_rules", id, check, [&](Actor actor) {
    if (!crowd::set_terrain_rules(actor.crowd(), actor.slot, rules)) return;
    retry_if_way_opened(actor.crowd(), actor.slot);
    actor.store.let_through.push_back(actor.slot);
    relax_retries(actor.store, actor.slot);
    report_trip_ends(actor.store);
  });
}

void world::add_links_of_map(WorldState& world) {
  if (world.store.map == nullptr) return;
  const base::Call entered = world.enter();
  for (const LinkDef& def : world.store.map->links) objects::add_link(world.store, def);
  world.commit_ground();
}

Result<LinkId> World::add_link(const LinkDef& def) {
  const base::Call entered = state_->enter();
  behaviour::AgentStore& store = state_->store;
  Validator valid = state_->validator_on_ground("World::add_link");
  schema::validate(def, valid.no_more_than("links", store.links.size() + 1, limits::links));
  LinkDef placed = def;
  placed.from = link_end(*state_, "from", def.from, valid);
  placed.to = link_end(*state_, "to", def.to, valid);
  if (valid.failed()) return state_->refuse(valid.error());
  state_->commit_ground();
  const LinkId id = objects::add_link(store, placed);
  state_->commit_ground();
  return id;
}

Result<void> World::remove(LinkId id) {
  return state_->command("World::remove", state_->store.links, id, [&](std::uint32_t link, Validator&) {
    state_->commit_ground();
    objects::remove_link(state_->store, link);
    behaviour::report_trip_ends(state_->store);
  });
}

Result<Link> World::link(LinkId id) const {
  return state_->query("World::link", state_->store.links, id, [&](std::uint32_t link) {
    return Link{id, state_->store.links[link].definition};
  });
}

Result<LinkDef> World::definition_of(LinkId id) const { return state_->definition_in(state_->store.links, id); }

std::vector<Link> World::links() const { return world::list(*this, state_->store.links, &World::link); }

Result<LinkId> World::crossing(AgentId id) const {
  return state_->query("World::crossing", id, [&](crowd::Slot slot) {
    const auto& traversals = state_->store.crowd.links.traversals;
    const auto found = traversals.find(slot);
    if (found == traversals.end() || found->second.way == nav::none) return LinkId{};
    return state_->store.links.id_of(crowd::link_of(found->second.way));
  });
}

Result<void> World::cross_link(AgentId agent, LinkId id) {
  crowd::LinkWay way = nav::none;
  base::Location landing;
  const auto check = [&](Actor actor, Validator& valid) {
    const std::uint32_t index = world::find_in(actor.store.links, id, valid);
    if (valid.failed()) return;
    const crowd::Crowd& crowd = actor.crowd();
    const crowd::Body& body = actor.body();
    const crowd::LinkEnds& link = crowd.links[index];
    double nearest = body.radius + link_reach;
    for (std::uint32_t end = 0; end < (link.two_way ? 2U : 1U); ++end) {
      const double gap = distance(body.position, link.ends[end].ground);
      if (gap > nearest || !has_clear_line(crowd, actor.slot, link.ends[end])) continue;
      nearest = gap;
      way = 2 * index + end;
      landing = link.ends[1 - end];
    }
    if (!crowd.links.admits(actor.slot, index))
      valid.fail(ErrorCode::WrongState,
                 fmt::format(R"(the agent lacks the link's tag, "{}")", actor.store.links[index].definition.tag));
    if (body.in_traversal || way_in_use(crowd, index) != nav::none)
      valid.fail(ErrorCode::WrongState, "the agent is crossing already, or another is on the link; wait for LinkEnded");
    if (way == nav::none)
      valid.fail(ErrorCode::WrongState,
                 fmt::format("the agent is not within {} m of where the link starts", link_reach));
    if (valid.failed()) return;
    landing = find_landing(actor, landing, valid);
  };
  return state_->command("World::cross_link", agent, check, [&](Actor actor) {
    actor.crowd().links.approaches.erase(actor.slot);
    start_crossing(actor.crowd(), actor.slot, way, landing);
    world::conclude_crossings(actor.store);
  });
}

Result<void> World::take_over_crossing(AgentId id) {
  crowd::Traversal* traversal = nullptr;
  const auto check = [&](Actor actor, Validator& valid) { traversal = find_crossing(actor, valid); };
  return state_->command("World::take_over_crossing", id, check, [&](Actor actor) {
    traversal->taken_over = true;
    change_course(actor.crowd(), actor.slot).body.climb = 0;
    stop_dead(actor.crowd(), actor.slot);
  });
}

Result<void> World::finish_crossing(AgentId id) {
  const crowd::Traversal* traversal = nullptr;
  const auto check = [&](Actor actor, Validator& valid) { traversal = find_crossing(actor, valid); };
  return state_->command("World::finish_crossing", id, check, [&](Actor actor) {
    base::Location landing = traversal->to;
    const base::Vec position = actor.body().position;
    const double gap = distance(position, landing.ground);
    const nav::Mesh* mesh = actor.crowd().mesh;
    const bool has_landed =
        gap < std::min(landing_leeway, distance(position, traversal->from.ground)) &&
        (mesh == nullptr ||
         is_walkable_line(*mesh, {landing.ground, locate(*mesh, landing, height_class_of(actor.crowd(), actor.body()))},
                          {position, landing.height}));
    if (has_landed) landing.ground = position;
    finish_traversal(actor.crowd(), actor.slot, landing);
    world::conclude_crossings(actor.store);
    report_trip_ends(actor.store);
  });
}

}  // namespace npc
