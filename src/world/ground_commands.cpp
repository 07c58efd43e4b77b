// The World's calls about obstacles, tiles, terrain and links.
#include "world/ground_commands.hpp"

#include "crowd/ground.hpp"
#include "crowd/upheaval.hpp"
#include "nav/path_query.hpp"
#include "objects/links.hpp"
#include "objects/obstacles.hpp"
#include "world/population.hpp"

#include <npc/limits.hpp>

#include <fmt/format.h>

namespace npc {

using base::Validator;
using detail::WorldState;
using rules::Actor;

namespace {

// Metres from its edge within which an agent can start across a link.
constexpr double link_reach = 1.5;
// Metres from where it should land within which a body that the game has carried stays where the game left it.
constexpr double landing_leeway = 2;

/// Runs a change to the ground unless there is a complaint, and sets off those for whom it opens a way.
template <class Change>
Result<void> change_ground(WorldState& world, Validator& valid, Change change) {
  const base::Call entered = world.enter();
  if (valid.failed()) return world.refuse(valid.error());
  const bool changed = change();
  rules::heed_changed_ground(world.cast);
  rules::conclude_trips(world.cast);
  if (changed) return {};
  return world.refuse(valid
                          .fail(ErrorCode::LimitExceeded,
                                fmt::format("the obstacles and walls there would have too many corners and crossings; "
                                            "the limit is {} in one chunk of the map",
                                            limits::map_corners_nearby))
                          .error());
}

std::uint32_t find_tile(const rules::Cast& cast, int x, int y, Validator& valid) {
  if (cast.map == nullptr || cast.map->tiles.width == 0) {
    valid.fail(ErrorCode::WrongState, "the map was not made from tiles; add an obstacle instead");
    return 0;
  }
  const detail::TileGrid& grid = cast.map->tiles;
  valid.range("x", x, 0, grid.width - 1, "tiles").range("y", y, 0, grid.height - 1, "tiles");
  return static_cast<std::uint32_t>(y) * grid.width + static_cast<std::uint32_t>(x);
}

/// The end of a link, on its floor.
Point link_end(WorldState& world, std::string_view name, const Point& point, Validator& valid) {
  const nav::Mesh* mesh = detail::MapAccess::mesh(world.map);
  if (mesh == nullptr || valid.failed()) return point;
  const base::Spot spot = base::spot_of(point, world.cast.up);
  // A tile that has been freed is floor too, and an obstacle may move on.
  for (const nav::Mesh* ground : {world.cast.crowd.mesh, mesh}) {
    const std::optional<nav::Place> place = world.cast.crowd.fitter.start(*ground, spot, 0);
    if (place && distance(place->position, spot.ground) <= nav::goal_leeway)
      return game_vector(place->position, height_at(*ground, *place), world.cast.up);
  }
  valid.fail(ErrorCode::OffMap,
             fmt::format("{} is {}, which is off the map; each end of a link must be within {} m of a floor", name,
                         base::describe(point), nav::goal_leeway));
  return point;
}

crowd::Carriage* find_crossing(Actor actor, Validator& valid) {
  const auto carriage = actor.crowd().links.carriages.find(actor.slot);
  if (carriage != actor.crowd().links.carriages.end() && carriage->second.way != nav::none) return &carriage->second;
  valid.fail(ErrorCode::WrongState, "the agent is not crossing a link; wait for LinkStarted");
  return nullptr;
}

}  // namespace

void world::validate_obstacle(const ObstacleDef& def, Up up, Validator& valid) {
  valid.position("position", def.position)
      .no_more_than("corners of an obstacle", def.outline.size(), limits::list)
      .polygon("outline", def.outline)
      .metres("radius", def.radius)
      .range("angle", def.angle, -1e6, 1e6, "radians")
      .metres("height", def.height);
  if (def.outline.empty() ? def.radius == 0 : def.outline.size() < 3)
    valid.fail(ErrorCode::InvalidArgument,
               "the obstacle covers no ground; give it an outline of three corners or more, or a radius");
  if (valid.failed()) return;
  for (const base::Vec corner : objects::corners_of(def, up))
    valid.position("a corner of the obstacle", {corner.x, corner.y});
}

void world::validate_link(const LinkDef& def, Validator& valid) {
  valid.position("from", def.from)
      .position("to", def.to)
      .one_of("kind", def.kind, LinkKind::Teleport)
      .range_or_default("cost", def.cost, base::longest_distance, "m")
      .range_or_default("seconds", def.seconds, limits::seconds, "s");
}

void world::conclude_crossings(rules::Cast& cast) {
  if (cast.crowd.links.reports.empty()) return;
  for (const crowd::Slot slot : objects::report_crossings(cast)) rules::refit({cast, slot});
}

Result<ObstacleId> World::add_obstacle(const ObstacleDef& def) {
  const base::Call entered = state_->enter();
  rules::Cast& cast = state_->cast;
  Validator valid = state_->validator("World::add_obstacle");
  world::validate_obstacle(def, cast.up, valid.no_more_than("obstacles", cast.obstacles.size() + 1, limits::objects));
  ObstacleId id;
  const Result<void> result = change_ground(*state_, valid, [&] {
    if (!objects::shape_obstacle(cast, cast.obstacles.next_index(), &def)) return false;
    id = cast.obstacles.id_of(cast.obstacles.add(def));
    return true;
  });
  if (!result) return result.error();
  return id;
}

Result<void> World::move_obstacle(ObstacleId id, Point position, std::optional<float> angle) {
  const base::Call entered = state_->enter();
  rules::Cast& cast = state_->cast;
  Validator valid = state_->validator("World::move_obstacle");
  const std::uint32_t index = world::find_in(cast.obstacles, id, "obstacle", valid);
  if (valid.failed()) return state_->refuse(valid.error());
  ObstacleDef moved = cast.obstacles[index];
  moved.position = position;
  moved.angle = angle.value_or(moved.angle);
  world::validate_obstacle(moved, cast.up, valid);
  return change_ground(*state_, valid, [&] {
    if (!objects::shape_obstacle(cast, index, &moved)) return false;
    cast.obstacles[index] = std::move(moved);
    return true;
  });
}

Result<void> World::remove(ObstacleId id) {
  rules::Cast& cast = state_->cast;
  Validator valid = state_->validator("World::remove");
  const std::uint32_t index = world::find_in(cast.obstacles, id, "obstacle", valid);
  return change_ground(*state_, valid, [&] {
    if (!objects::shape_obstacle(cast, index, nullptr)) return false;
    cast.obstacles.remove(index);
    return true;
  });
}

std::vector<Obstacle> World::obstacles() const {
  const base::StandardFloatMode float_mode;
  const auto& pool = state_->cast.obstacles;
  std::vector<Obstacle> all;
  pool.for_each([&](std::uint32_t index) {
    all.push_back({pool.id_of(index), pool[index]});
    for (const base::Vec corner : objects::corners_of(pool[index], state_->cast.up))
      all.back().footprint.emplace_back(corner.x, corner.y);
  });
  return all;
}

Result<void> World::set_tile(int x, int y, TileKind kind) {
  Validator valid = state_->validator("World::set_tile");
  const std::uint32_t tile = find_tile(state_->cast, x, y, valid.one_of("kind", kind, TileKind::LowWall));
  return change_ground(*state_, valid, [&] { return objects::set_tile(state_->cast, tile, kind); });
}

Result<TileKind> World::tile_kind(int x, int y) const {
  Validator valid("World::tile_kind");
  const std::uint32_t tile = find_tile(state_->cast, x, y, valid);
  if (valid.failed()) return valid.error();
  return objects::tile_kind(state_->cast, tile);
}

std::vector<ChangedTile> World::changed_tiles() const {
  const base::StandardFloatMode float_mode;
  std::vector<ChangedTile> all;
  for (const auto& [tile, kind] : state_->cast.tiles) {
    const detail::TileGrid& grid = state_->cast.map->tiles;
    const std::uint32_t x = tile % grid.width;
    const std::uint32_t y = tile / grid.width;
    const base::Vec low = to_metres(nav::tile_corner(x, y, grid.size));
    const base::Vec high = to_metres(nav::tile_corner(x + 1, y + 1, grid.size));
    all.push_back({static_cast<int>(x), static_cast<int>(y), kind, {low.x, low.y}, {high.x, high.y}});
  }
  return all;
}

Result<Path> World::find_path(Point from, Point to, float radius, const std::vector<TerrainRule>& terrain) const {
  if (!state_->path_query) state_->path_query = std::make_unique<nav::PathQuery>();
  return state_->path_query->find("World::find_path", state_->map, state_->cast.crowd.mesh, from, to, radius, terrain);
}

Result<void> World::set_terrain_rules(AgentId id, const std::vector<TerrainRule>& rules) {
  const auto check = [&](Actor, Validator& valid) { nav::validate_terrain_rules(rules, valid); };
  return state_->command("World::set_terrain_rules", id, check, [&](Actor actor) {
    if (!crowd::set_terrain_rules(actor.crowd(), actor.slot, rules)) return;
    retry_if_way_opened(actor.crowd(), actor.slot);
    actor.cast.let_through.push_back(actor.slot);
    conclude_trips(actor.cast);
  });
}

Result<LinkId> World::add_link(const LinkDef& def) {
  const base::Call entered = state_->enter();
  rules::Cast& cast = state_->cast;
  Validator valid = state_->validator("World::add_link");
  world::validate_link(def, valid.no_more_than("links", cast.links.size() + 1, limits::links));
  LinkDef placed = def;
  placed.from = link_end(*state_, "from", def.from, valid);
  placed.to = link_end(*state_, "to", def.to, valid);
  LinkId id;
  const Result<void> result = change_ground(*state_, valid, [&] {
    id = objects::add_link(cast, placed);
    return true;
  });
  if (!result) return result.error();
  return id;
}

Result<void> World::remove(LinkId id) {
  Validator valid = state_->validator("World::remove");
  const std::uint32_t link = world::find_in(state_->cast.links, id, "link", valid);
  return change_ground(*state_, valid, [&] {
    objects::remove_link(state_->cast, link);
    return true;
  });
}

std::vector<Link> World::links() const {
  const auto& pool = state_->cast.links;
  std::vector<Link> all;
  pool.for_each([&](std::uint32_t index) { all.push_back({pool.id_of(index), pool[index].definition}); });
  return all;
}

Result<LinkId> World::crossing(AgentId id) const {
  return state_->query("World::crossing", id, [&](crowd::Slot slot) {
    const auto& carriages = state_->cast.crowd.links.carriages;
    const auto found = carriages.find(slot);
    if (found == carriages.end() || found->second.way == nav::none) return LinkId{};
    return state_->cast.links.id_of(crowd::link_of(found->second.way));
  });
}

Result<void> World::cross_link(AgentId agent, LinkId id) {
  crowd::LinkWay way = nav::none;
  base::Spot landing;
  const auto check = [&](Actor actor, Validator& valid) {
    const std::uint32_t index = world::find_in(actor.cast.links, id, "link", valid);
    if (valid.failed()) return;
    crowd::Crowd& crowd = actor.crowd();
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
    if (!objects::link_admits(actor.cast, actor.slot, index))
      valid.fail(ErrorCode::WrongState,
                 fmt::format(R"(the agent lacks the link's tag, "{}")", actor.cast.links[index].definition.tag));
    if (body.carried || is_link_busy(crowd, index))
      valid.fail(ErrorCode::WrongState, "the agent is crossing already, or another is on the link; wait for LinkEnded");
    if (way == nav::none)
      valid.fail(ErrorCode::WrongState,
                 fmt::format("the agent is not within {} m of where the link starts", link_reach));
    if (valid.failed() || crowd.mesh == nullptr) return;
    const std::optional<nav::Place> room =
        crowd.fitter.nearest(*crowd.mesh, landing, wall_radius(body), wall_radius(body) + nav::goal_leeway);
    if (room) landing.ground = room->position;
    if (!room)
      valid.fail(ErrorCode::OffMap, fmt::format("the link's other end has no room for a radius of {} m", body.radius));
  };
  return state_->command("World::cross_link", agent, check, [&](Actor actor) {
    actor.crowd().links.approaches.erase(actor.slot);
    start_crossing(actor.crowd(), actor.slot, way, landing);
    world::conclude_crossings(actor.cast);
  });
}

Result<void> World::take_over_crossing(AgentId id) {
  crowd::Carriage* carriage = nullptr;
  const auto check = [&](Actor actor, Validator& valid) { carriage = find_crossing(actor, valid); };
  return state_->command("World::take_over_crossing", id, check, [&](Actor actor) {
    carriage->taken_over = true;
    actor.body().climb = 0;
    stop_dead(actor.crowd(), actor.slot);
  });
}

Result<void> World::finish_crossing(AgentId id) {
  const crowd::Carriage* carriage = nullptr;
  const auto check = [&](Actor actor, Validator& valid) { carriage = find_crossing(actor, valid); };
  return state_->command("World::finish_crossing", id, check, [&](Actor actor) {
    base::Spot landing = carriage->to;
    const base::Vec position = actor.body().position;
    const double gap = distance(position, landing.ground);
    const nav::Mesh* mesh = actor.crowd().mesh;
    const bool has_landed = gap < std::min(landing_leeway, distance(position, carriage->from.ground)) &&
                            (mesh == nullptr || is_walkable_line(*mesh, {landing.ground, locate(*mesh, landing)},
                                                                 {position, landing.height}));
    if (has_landed) landing.ground = position;
    set_down(actor.crowd(), actor.slot, landing);
    world::conclude_crossings(actor.cast);
    conclude_trips(actor.cast);
  });
}

}  // namespace npc
