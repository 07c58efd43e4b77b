// What a game can ask of a Map.
#include "base/call.hpp"
#include "base/no_destructor.hpp"
#include "base/validate.hpp"
#include "nav/map_data.hpp"
#include "nav/query/mesh_query.hpp"

#include <npc/limits.hpp>

#include <fmt/format.h>

namespace npc {

using base::Validator;
using detail::MapAccess;

namespace {

constexpr base::Box whole_plane = base::box_round({0, 0}, limits::coordinate);

Vec3 game_position(const nav::Mesh& mesh, nav::Place place, Up up) {
  return game_vector(place.position, height_at(mesh, place), up);
}

thread_local bool is_thread_query_destroyed = false;

struct ThreadQuery : nav::MeshQuery {  // NOLINT(cppcoreguidelines-special-member-functions): it is never copied.
  ~ThreadQuery() { is_thread_query_destroyed = true; }
};

/// Map queries are const and may come from any thread, yet should not each pay for memory the size of the map.
/// The destructors of a game's globals run after the thread's own, and `spare` serves those.
nav::MeshQuery& thread_query(std::optional<nav::MeshQuery>& spare) {
  if (is_thread_query_destroyed) return spare.emplace();
  thread_local ThreadQuery mesh_query;
  return mesh_query;
}

}  // namespace

std::string nav::off_map_message(std::string_view name, const Point& point, double radius, const Map& map) {
  const Bounds bounds = map.bounds();
  return fmt::format(
      "{} is {}, and no floor within {} m of it ({} m in height) has room for a radius of {:g} m; "
      "the floor lies between {} and {}, with {} up",
      name, base::describe(point), start_leeway, height_leeway, radius, base::describe(bounds.low),
      base::describe(bounds.high), map.up() == Up::Y ? 'y' : 'z');
}

std::string nav::off_link_message(std::string_view name, const Point& point) {
  return fmt::format("{} is {}, which is off the map; each end of a link must be within {} m of a floor", name,
                     base::describe(point), goal_leeway);
}

bool Map::is_open_plane() const { return MapAccess::mesh(*this) == nullptr; }

Up Map::up() const { return data_ ? data_->up : Up::Z; }

float Map::tile_size() const { return data_ ? static_cast<float>(data_->tiles.size) : 0; }

const nav::OneWays& nav::one_ways_of(const Map& map) {
  const detail::MapData* data = MapAccess::data(map);
  return data != nullptr ? data->one_ways : base::defaults_of<OneWays>();
}

std::vector<OneWayEdge> Map::one_way_edges() const {
  const base::Call entered;
  std::vector<OneWayEdge> edges;
  for (const auto& [line, across, free_ends] : nav::one_ways_of(*this).all())
    edges.push_back({{line.from.x, line.from.y}, {line.to.x, line.to.y}, {across.x, across.y}});
  return edges;
}

Bounds Map::bounds() const {
  const nav::Mesh* mesh = MapAccess::mesh(*this);
  const base::Box box = mesh != nullptr ? mesh->regions.floor_bounds() : whole_plane;
  return {Vec2(box.low.x, box.low.y), Vec2(box.high.x, box.high.y)};
}

double Map::walkable_area() const {
  const nav::Mesh* mesh = MapAccess::mesh(*this);
  return mesh != nullptr ? mesh->regions.floor_area() : base::squared(2.0 * limits::coordinate);
}

Result<Vec3> Map::nearest_point(Point point, float radius) const {
  const base::Call entered;
  Validator valid("Map::nearest_point");
  if (valid.position("point", point).radius(radius).failed()) return valid.error();
  const base::Location spot = base::location_of(point, up());
  const nav::Mesh* mesh = MapAccess::mesh(*this);
  if (mesh == nullptr) return game_vector(spot.ground, spot.height.value_or(0), up());
  std::optional<nav::MeshQuery> spare;
  const std::optional<nav::Place> place =
      thread_query(spare).nearest(*mesh, snap_to_floor(*mesh, spot), clearance_on(*mesh, radius), base::infinity);
  if (!place)
    return valid.fail(ErrorCode::OffMap, fmt::format("no floor on the map has room for a radius of {} m", radius))
        .error();
  return game_position(*mesh, *place, up());
}

Result<Vec3> Map::random_point(const RandomPointQuery& query) const {
  constexpr double anywhere = 4.0 * limits::coordinate;
  const base::Call entered;
  Validator valid("Map::random_point");
  valid.position("from", query.from).radius(query.radius);
  if (query.within != -1) valid.range("within", query.within, 0, base::longest_distance, "m, or -1 for the default");
  if (valid.failed()) return valid.error();
  const base::Location from = base::location_of(query.from, up());
  const base::Area area(from.ground, query.within < 0 ? anywhere : query.within);
  base::Random random = base::Random::stream(query.seed, 0);

  const nav::Mesh* mesh = MapAccess::mesh(*this);
  if (mesh == nullptr)
    return game_vector(area.random_point(whole_plane, random).value_or(from.ground), from.height.value_or(0), up());
  std::optional<nav::MeshQuery> spare;
  nav::MeshQuery& mesh_query = thread_query(spare);
  const double radius = clearance_on(*mesh, query.radius);
  const std::optional<nav::Place> start = mesh_query.start(*mesh, from, radius);
  if (!start)
    return valid.fail(ErrorCode::OffMap, nav::off_map_message("from", query.from, query.radius, *this)).error();
  const std::optional<nav::RandomPlace> drawn = mesh_query.random_place(*mesh, *start, area, radius, random);
  return game_position(*mesh, drawn ? drawn->place : *start, up());
}

Result<bool> Map::line_of_sight(Point from, Point to) const {
  const base::StandardFloatMode float_mode;
  Validator valid("Map::line_of_sight");
  if (valid.position("from", from).position("to", to).failed()) return valid.error();
  const nav::Mesh* mesh = MapAccess::mesh(*this);
  if (mesh == nullptr) return true;
  const base::Location eye = snap_to_floor(*mesh, base::location_of(from, up()));
  return is_sight_line(*mesh, {eye.ground, locate(*mesh, eye)}, snap_to_floor(*mesh, base::location_of(to, up())));
}

Result<std::string> Map::terrain_at(Point point) const {
  const base::StandardFloatMode float_mode;
  Validator valid("Map::terrain_at");
  if (valid.position("point", point).failed()) return valid.error();
  const nav::Mesh* mesh = MapAccess::mesh(*this);
  if (mesh == nullptr) return std::string();
  const nav::TriangleId triangle = locate(*mesh, snap_to_floor(*mesh, base::location_of(point, up())));
  return mesh->layout->terrain_kinds[mesh->is_floor(triangle) ? mesh->triangles[triangle].terrain : 0];
}

}  // namespace npc
