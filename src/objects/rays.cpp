#include "objects/rays.hpp"

#include "objects/obstacles.hpp"

namespace npc::objects {
namespace {

// Metres below its floor from which a door stops a ray, since that floor is known only roughly.
constexpr double door_sill = 0.2;
// Metres by which a wall of the mesh may lie off the obstacle that it is the side of.
constexpr double obstacle_rounding = 0.005;

/// For lines that cross.
double share_at_line(base::Segment way, base::Segment line) {
  const double slant = cross(way.to - way.from, line.to - line.from);
  return slant == 0 ? 0 : std::clamp(cross(line.from - way.from, line.to - line.from) / slant, 0.0, 1.0);
}

/// The first of the walls that stop sight along the floor.
std::optional<double> share_at_wall(const nav::Mesh& mesh, nav::Place from, Vec to) {
  if (from.triangle == none || mesh.triangles[from.triangle].ground() == nav::Ground::Solid) return 0;
  nav::EdgeId wall = none;
  nav::raycast(mesh, from, to, nav::VertexSide::Left, [&](nav::EdgeId edge) {
    if (mesh.ground_beyond(edge) == nav::Ground::Solid) wall = edge;
    return wall == none;
  });
  return wall != none ? std::optional(share_at_line({from.position, to}, mesh.segment(wall))) : std::nullopt;
}

bool is_within_outline(std::span<const Vec> corners, Vec point) {
  bool is_inside = false;
  Vec from = corners.back();
  for (const Vec to : corners) {
    if ((from.y > point.y) != (to.y > point.y) && (cross(to - from, point - from) > 0) == (to.y > from.y))
      is_inside = !is_inside;
    from = to;
  }
  return is_inside;
}

/// Where a ray first is within an outline and between two heights.
std::optional<double> share_at_prism(const nav::Ray& ray, std::span<const Vec> corners, double bottom, double top) {
  double first = 0;
  double last = 1;
  if (const double rise = ray.to_height - ray.from_height; rise != 0) {
    const auto [enters, leaves] = std::minmax({(bottom - ray.from_height) / rise, (top - ray.from_height) / rise});
    first = std::max(first, enters);
    last = std::min(last, leaves);
  } else if (ray.from_height < bottom || ray.from_height > top) {
    return std::nullopt;
  }
  if (first > last) return std::nullopt;
  if (is_within_outline(corners, ray.ground.from + (ray.ground.to - ray.ground.from) * first)) return first;
  std::optional<double> hit;
  Vec from = corners.back();
  for (const Vec to : corners) {
    const base::Segment side{std::exchange(from, to), to};
    const double share = closer_than(ray.ground, side, 1e-9) ? share_at_line(ray.ground, side) : base::infinity;
    if (share > first && share <= last) hit = last = share;
  }
  return hit;
}

ObstacleOutlines& fresh_outlines(const ObjectStore& store) {
  ObstacleOutlines& outlines = store.obstacle_outlines;
  if (!std::exchange(outlines.is_stale, false)) return outlines;
  outlines.entries.clear();
  outlines.corners.clear();
  outlines.index.clear();
  store.obstacles.for_each([&](std::uint32_t obstacle) {
    if (store.obstacles[obstacle].definition.low) return;
    const std::vector<Vec> corners = corners_of(store.obstacles[obstacle].definition, store.up);
    base::Box bounds;
    for (const Vec corner : corners) bounds = joined(bounds, corner);
    outlines.index.add(static_cast<std::uint32_t>(outlines.entries.size()), bounds);
    outlines.entries.push_back(
        {obstacle, static_cast<std::uint32_t>(outlines.corners.size()), static_cast<std::uint32_t>(corners.size())});
    outlines.corners.insert(outlines.corners.end(), corners.begin(), corners.end());
  });
  outlines.index.sort();
  return outlines;
}

void stop_at_obstacles(const ObjectStore& store, const nav::Ray& ray, std::optional<RayStop>& stop) {
  // The mesh has obstacles as walls. So along the floor, one can only be what has stopped the ray already.
  const bool is_in_air = has_occluders(store);
  if (store.obstacles.size() == 0 || (!is_in_air && !stop)) return;
  ObstacleOutlines& outlines = fresh_outlines(store);
  outlines.index.find(box_of(ray.ground), outlines.found);
  for (const std::uint32_t index : outlines.found) {
    const ObstacleOutlines::Entry& entry = outlines.entries[index];
    const ObstacleDef& def = store.obstacles[entry.obstacle].definition;
    const std::optional<float> foot = is_in_air ? base::location_of(def.position, store.up).height : std::nullopt;
    const std::optional<double> share =
        share_at_prism(ray, std::span(outlines.corners).subspan(entry.first_corner, entry.corners),
                       foot ? *foot : -base::infinity, foot ? *foot + def.height : base::infinity);
    if (!share) continue;
    const double before = stop ? stop->share - *share : 1;
    if (is_in_air ? before > 0 : std::abs(before) * ray.length() < obstacle_rounding + 2 * store.crowd.shrunk_by)
      stop = {*share, store.obstacles.id_of(entry.obstacle)};
  }
}

std::optional<double> share_at_door(const ObjectStore& store, const nav::Ray& ray, nav::Place from,
                                    std::uint32_t door) {
  const crowd::Barrier& barrier = store.crowd.barriers[door];
  if (!barrier.shut || !crosses(ray.ground, barrier.line)) return std::nullopt;
  const double share = share_at_line(ray.ground, barrier.line);
  const double above = ray.height_at(share) - store.doors[door].height;
  const bool is_in_the_way = has_occluders(store) ? above >= -door_sill && above <= store.doors[door].definition.height
                                                  : barrier.is_on_floor_of(store.crowd.mesh, from, ray.ground.to);
  return is_in_the_way ? std::optional(share) : std::nullopt;
}

}  // namespace

double height_in_air(ObjectStore& store, const base::Location& spot) {
  if (spot.height) return *spot.height;
  const nav::Mesh* mesh = store.crowd.mesh;
  const std::optional<nav::Place> floor =
      mesh != nullptr ? store.crowd.mesh_query.nearest(*mesh, spot, 0, base::infinity) : std::nullopt;
  return (floor ? height_at(*mesh, *floor) : 0) + eye_level * AgentDef{}.height;
}

bool is_line_on_shrunk_mesh(const ObjectStore& store, const base::Location& from, const base::Location& to) {
  const nav::Mesh& mesh = *store.crowd.mesh;
  const std::optional<nav::Place> start = store.sight_query.stand_in(mesh, from);
  const std::optional<nav::Place> end = store.sight_query.stand_in(mesh, to);
  return start && end && nav::is_sight_line(mesh, *start, {end->position, height_at(mesh, *end)});
}

std::optional<RayStop> cast_ray(const ObjectStore& store, const nav::Ray& ray, nav::Hit wanted) {
  const nav::Mesh* mesh = store.crowd.mesh;
  nav::Place from{ray.ground.from, none};
  std::optional<double> at_map;
  if (has_occluders(store)) {
    at_map = store.map->occluders.cast(ray, wanted);
  } else if (mesh != nullptr) {
    from.triangle = locate(*mesh, snap_to_floor(*mesh, {from.position, static_cast<float>(ray.from_height)}));
    at_map = share_at_wall(*mesh, from, ray.ground.to);
    if (at_map && store.crowd.shrunk_by > 0 &&
        is_line_on_shrunk_mesh(store, {from.position, static_cast<float>(ray.from_height)},
                               {ray.ground.to, static_cast<float>(ray.to_height)}))
      at_map.reset();
  }
  std::optional<RayStop> stop = at_map ? std::optional(RayStop{*at_map}) : std::nullopt;
  if (stop && wanted == nav::Hit::Any) return stop;
  stop_at_obstacles(store, ray, stop);
  if (store.crowd.barriers.empty()) return stop;
  for (const std::uint32_t door : store.crowd.barriers.near(box_of(ray.ground))) {
    const std::optional<double> share = share_at_door(store, ray, from, door);
    if (share && (!stop || *share < stop->share)) stop = {*share, store.doors.id_of(door)};
  }
  return stop;
}

}  // namespace npc::objects
