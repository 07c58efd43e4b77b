#include "nav/query/mesh_query.hpp"
#include "base/vectors.hpp"

#include "nav/query/arc.hpp"

#include <tuple>

namespace npc::nav {
namespace {

// Metres by which a body may overlap a wall and still fit: half of what a gap may lack, and a little for rounding.
constexpr double overlap_tolerance = gap_tolerance / 2 + lattice_step / 2;
// A point this far from a wall is still on the floor after rounding.
constexpr double least_offset = 2 * lattice_step;

// Each side costs a search, so only so many are listed, from so many of the nearest walls.
constexpr std::size_t most_sides = 6;
constexpr std::size_t most_walls_tried = 96;
// A goal that is this many times deeper from one face of a wall than from another belongs to the other, as a sign does.
constexpr double most_depth_ratio = 5;
// Metres. The sides of a round table are all this near to its middle, but for rounding.
constexpr double equally_near = 0.005;

using Interval = std::pair<double, double>;
constexpr Interval nowhere{infinity, -infinity};

/// The values of t for which `at + t * rate` lies between `low` and `high`.
Interval between(double at, double rate, double low, double high) {
  if (rate == 0) return at > low && at < high ? Interval{-infinity, infinity} : nowhere;
  const double first = (low - at) / rate;
  const double second = (high - at) / rate;
  return {std::min(first, second), std::max(first, second)};
}

/// The stretch of a line, in metres from `origin`, that is nearer to the wall than `reach`.
Interval stretch_near(Vec origin, Vec direction, Segment wall, double reach) {
  const Vec axis = unit_or(wall.to - wall.from, {1, 0});
  const Interval lengthwise =
      between(dot(axis, origin - wall.from), dot(axis, direction), 0, distance(wall.from, wall.to));
  const Interval sideways = between(cross(axis, origin - wall.from), cross(axis, direction), -reach, reach);
  Interval stretch{std::max(lengthwise.first, sideways.first), std::min(lengthwise.second, sideways.second)};
  if (stretch.first >= stretch.second) stretch = nowhere;
  for (const Vec end : {wall.from, wall.to}) {
    const double half_squared = reach * reach - base::squared(cross(direction, end - origin));
    if (half_squared <= 0) continue;
    const double middle = dot(direction, end - origin);
    const double half = std::sqrt(half_squared);
    stretch = {std::min(stretch.first, middle - half), std::max(stretch.second, middle + half)};
  }
  return stretch;
}

/// The penalty for being on another floor than the one at `height`, in metres across the ground.
double floor_penalty(const Mesh& mesh, Place place, std::optional<float> height) {
  constexpr double weight = 2;
  if (!mesh.is_surface || !height) return 0;
  return weight * std::max(0.0F, std::abs(height_at(mesh, place) - *height) - floor_tolerance);
}

}  // namespace

/// The state of a search for the nearest place that fits. If the wanted point does not, that place is one radius from
/// some wall. So each wall is tried, nearest first, for the best point on its offset curve that other walls leave free.
struct MeshQuery::NearestSearch {
  const Mesh& mesh;
  HeightClass height_class = 0;
  Vec wanted;
  std::optional<float> height;
  double offset = 0;
  float width = 0;
  std::span<const Island> islands;  // sorted; with none, any will do
  double best_distance = 0;
  std::optional<Place> best;
  float preferred_height = -2 * limits::coordinate;  // decides between floors, if the spot has no height

  [[nodiscard]] bool accepts(TriangleId triangle) const {
    return mesh.is_floor(triangle) && (islands.empty() || base::sorted_has(islands, island_of(mesh, triangle, width)));
  }
};

bool MeshQuery::fits(const Mesh& mesh, Place place, double radius) {
  if (!mesh.is_floor(place.triangle)) return false;
  bool clear = true;
  if (radius > overlap_tolerance)
    flood_.for_each_wall_near(mesh, place, radius - overlap_tolerance, [&](EdgeId) { clear = false; });
  return clear;
}

bool MeshQuery::may_stay(const Mesh& mesh, Place place, double radius) {
  // However small it is, its centre must be clear of the wall by more than rounding, or it may be on the wrong side.
  return fits(mesh, place, std::max(radius - gap_tolerance, overlap_tolerance + lattice_step));
}

void MeshQuery::try_line(NearestSearch& search, Segment line, TriangleId near) {
  if (distance_squared(line, search.wanted) >= base::squared(search.best_distance)) return;
  const double line_length = distance(line.from, line.to);
  const Vec direction = unit_or(line.to - line.from, {1, 0});
  covered_.clear();
  for (const Segment& wall : obstacles_) {
    // A wall that the line only skims leaves it free, which is how a body fits a gap of its own width.
    const Interval deep =
        stretch_near(line.from, direction, wall, std::max(search.offset - gap_tolerance, least_offset / 2));
    if (deep.first < deep.second) covered_.push_back(stretch_near(line.from, direction, wall, search.offset));
  }
  covered_.emplace_back(line_length, infinity);
  std::sort(covered_.begin(), covered_.end());

  double free_from = 0;
  for (const auto& [covered_from, covered_to] : covered_) {
    if (free_from <= covered_from + gap_tolerance && free_from <= line_length) {
      const double at = std::max(free_from, std::min(dot(direction, search.wanted - line.from), covered_from));
      const Vec position = line.from + direction * at;
      const double gap = distance(position, search.wanted);
      const TriangleId triangle = gap < search.best_distance ? locate_from(search.mesh, near, position) : none;
      const Place place{position, triangle};
      const double score = search.accepts(triangle) ? gap + floor_penalty(search.mesh, place, search.height) : infinity;
      if (score < search.best_distance && fits(search.mesh, place, search.offset - gap_tolerance)) {
        search.best_distance = score;
        search.best = place;
      }
    }
    free_from = std::max(free_from, covered_to);
  }
}

void MeshQuery::try_wall(NearestSearch& search, EdgeId wall) {
  const Mesh& mesh = search.mesh;
  const Segment segment = mesh.segment(wall);
  const TriangleId near = triangle_of(wall);
  obstacles_.clear();
  flood_.for_each_wall_along(mesh, {segment.from, near}, segment.to, 2 * search.offset + arc_tolerance,
                             [&](EdgeId other) { obstacles_.push_back(mesh.segment(other)); });

  const Vec normal = left_of(unit_or(segment.to - segment.from, {1, 0}));
  try_line(search, {segment.from + normal * search.offset, segment.to + normal * search.offset}, near);
  if (mesh.corner_at(wall) == none) return;
  const Vec normal_before = left_of(unit_or(segment.from - mesh.corners[mesh.corner_at(wall)].last, {1, 0}));
  Vec from = segment.from + normal * search.offset;
  const auto line_to = [&](Vec to) { try_line(search, {std::exchange(from, to), to}, near); };
  for_each_arc_point(segment.from, search.offset, normal, normal_before, 1, line_to);
  line_to(segment.from + normal_before * search.offset);
}

void MeshQuery::scan_chunk(NearestSearch& search, const Chunk& chunk) {
  const Mesh& mesh = search.mesh;
  const auto worth_trying = [&](double gap_squared) {
    return gap_squared < base::squared(search.best_distance + search.offset);
  };
  // The curve round a corner can lie beyond a bottleneck that starts there, in another island than the wall's own.
  const auto borders_island = [&](EdgeId wall) {
    for (EdgeId spoke = wall;; spoke = mesh.twin(previous(spoke))) {
      const bool is_roomy =
          mesh.regions.most_radius(mesh.triangles[triangle_of(spoke)]) > search.offset - 2 * gap_tolerance;
      if (is_roomy && search.accepts(triangle_of(spoke))) return true;
      if (mesh.is_wall(previous(spoke))) return false;
    }
  };
  walls_.clear();
  scanned_ += chunk.end - chunk.first;
  for (TriangleId triangle = chunk.first; triangle < chunk.end; ++triangle) {
    for (std::uint32_t side = 0; side < 3 && mesh.triangles[triangle].is_floor(); ++side) {
      const EdgeId edge = edge_of(triangle, side);
      if (!mesh.is_wall(edge)) continue;
      const double gap_squared = distance_squared(mesh.segment(edge), search.wanted);
      if (worth_trying(gap_squared) && borders_island(edge)) walls_.emplace_back(gap_squared, edge);
    }
  }
  std::sort(walls_.begin(), walls_.end());
  for (const auto& [gap_squared, wall] : walls_) {
    if (worth_trying(gap_squared)) try_wall(search, wall);
  }
}

std::optional<Place> MeshQuery::run(NearestSearch& search, double radius) {
  const Mesh& mesh = search.mesh;
  double least_climb = infinity;
  for_each_floor_at(mesh, search.wanted, search.height_class, [&](Place place) {
    const double score = floor_penalty(mesh, place, search.height);
    const double climb = std::abs(height_at(mesh, place) - search.height.value_or(search.preferred_height));
    if (score > search.best_distance || climb >= least_climb || !search.accepts(place.triangle) ||
        !fits(mesh, place, radius))
      return;
    least_climb = climb;
    search.best_distance = score;
    search.best = place;
  });
  if (search.best && search.best_distance == 0) return search.best;

  Box bounds = search.islands.empty() ? mesh.regions.floor_bounds() : Box{};
  for (const Island island : search.islands) bounds = joined(bounds, mesh.regions.island_bounds(island));
  // Chunks are listed in growing rings, since the nearest few usually hold the answer.
  double listed = -1;
  for (double range = mesh.layout->grid.size * lattice_step; listed < search.best_distance + search.offset;
       range *= 4) {
    const Box area = box_round(search.wanted, std::min(range, search.best_distance + search.offset));
    chunks_.clear();
    mesh.layout->for_each_chunk_in(common(bounds, area), search.height_class, [&](ChunkId chunk) {
      const double gap =
          distance(nearest_in(common(bounds, mesh.layout->chunks[chunk].rect.box()), search.wanted), search.wanted);
      if (gap > listed && gap <= range) chunks_.emplace_back(gap, chunk);
    });
    std::sort(chunks_.begin(), chunks_.end());
    for (const auto& [gap, chunk] : chunks_) {
      if (gap < search.best_distance + search.offset) scan_chunk(search, mesh.chunks[chunk]);
    }
    listed = range;
    if (range > 4 * limits::coordinate) break;
  }
  return search.best;
}

std::optional<Place> MeshQuery::nearest(const Mesh& mesh, const Location& spot, BodySize size, double reach,
                                        TriangleId from) {
  const double radius = size.radius;
  NearestSearch search{mesh,
                       from != none ? mesh.class_of(from) : size.height_class,
                       spot.ground,
                       spot.height,
                       std::max(radius, least_offset),
                       width_for(radius),
                       {},
                       reach,
                       std::nullopt};
  if (from != none) {
    islands_ = {island_of(mesh, from, search.width)};
    search.islands = islands_;
    search.preferred_height = height_at(mesh, {mesh.start(edge_of(from, 0)), from});
  }
  return run(search, radius);
}

std::optional<Place> MeshQuery::start(const Mesh& mesh, const Location& spot, BodySize size) {
  const std::optional<Place> place = nearest(mesh, snap_to_floor(mesh, spot), size, size.radius + start_leeway);
  const bool heights_count = spot.height && mesh.layout->shape != Layout::Shape::OpenPlane;
  if (place && heights_count && std::abs(*spot.height - height_at(mesh, *place)) > height_leeway) return std::nullopt;
  return place;
}

std::optional<Place> MeshQuery::link_end(const Mesh& mesh, const Location& spot) {
  const std::optional<Place> place = start(mesh, spot, {0, mesh.layout->class_for(0)});
  return place && distance(place->position, spot.ground) <= goal_leeway ? place : std::nullopt;
}

Destination MeshQuery::destination(const Mesh& mesh, Place from, Location goal, double radius, double close_enough,
                                   std::span<const Island> islands) {
  goal = snap_to_floor(mesh, goal);
  const float width = width_for(radius);
  islands_.assign(islands.begin(), islands.end());
  base::sorted_insert(islands_, island_of(mesh, from.triangle, width));
  const double reach = distance(from.position, goal.ground) + floor_penalty(mesh, from, goal.height);
  NearestSearch search{mesh,
                       mesh.class_of(from.triangle),
                       goal.ground,
                       goal.height,
                       std::max(radius, least_offset),
                       width,
                       islands_,
                       reach,
                       std::nullopt,
                       height_at(mesh, from)};
  const Place place = run(search, radius).value_or(from);
  const double short_by = distance(place.position, goal.ground);
  // On a slope, a place beside the goal is also above or below it.
  if (floor_penalty(mesh, place, goal.height) > 2 * short_by) return {place, false};
  if (place.position == goal.ground) return {place, true};
  if (short_by > std::max(radius + goal_leeway, close_enough)) return {place, false};
  // A goal on the floor behind a thin wall, or in the open beyond too narrow a gap, is near but not reached.
  const Place wanted{goal.ground, mesh.is_surface && goal.height ? locate(mesh, goal, search.height_class)
                                                                 : locate_from(mesh, place.triangle, goal.ground)};
  if (short_by > close_enough + gap_tolerance && fits(mesh, wanted, radius)) return {place, false};
  return {place, mesh.is_floor(wanted.triangle) ? is_walkable_line(mesh, place, goal)
                                                : depth_in_wall(mesh, place, goal).has_value()};
}

std::optional<double> Reach::depth_from(const Mesh& mesh, Place from, const Location& goal) const {
  const double gap = base::distance(from.position, goal.ground);
  if (from.triangle == none || gap > distance + gap_tolerance || floor_penalty(mesh, from, goal.height) > 2 * gap)
    return std::nullopt;
  const std::optional<double> inside = depth_in_wall(mesh, from, goal);
  return inside && *inside <= depth + gap_tolerance ? inside : std::nullopt;
}

/// A place against this wall from which the goal is in reach: the nearest, or if a post or the frame of a hatch hides
/// the goal from there, one further along.
std::optional<Place> MeshQuery::side_at(NearestSearch& search, EdgeId wall, const Location& goal, Reach reach) {
  const Segment line = search.mesh.segment(wall);
  const Vec along = line.to - line.from;
  const double behind = -cross(unit_or(along, {1, 0}), goal.ground - line.from);
  for (const double share : {-1.0, 0.5, 0.25, 0.75}) {
    // The line from the goal by way of this point of the wall, carried on until the body is clear.
    const Vec by_way_of = line.from + along * share;
    search.wanted = share < 0 ? goal.ground : by_way_of + (by_way_of - goal.ground) * (search.offset / behind);
    search.best_distance = reach.distance + gap_tolerance;
    search.best.reset();
    try_wall(search, wall);
    if (search.best && reach.depth_from(search.mesh, *search.best, goal)) return search.best;
    if (share < 0 && !search.best) break;
  }
  return std::nullopt;
}

void MeshQuery::list_sides(const Mesh& mesh, Place from, const Location& goal, double radius, Reach reach,
                           std::span<const Island> islands, base::Vector<Place>& sides) {
  const float width = width_for(radius);
  islands_.assign(islands.begin(), islands.end());
  base::sorted_insert(islands_, island_of(mesh, from.triangle, width));
  NearestSearch search{
      mesh,        mesh.class_of(from.triangle), {}, goal.height, std::max(radius, least_offset), width, islands_, 0,
      std::nullopt};
  walls_.clear();
  scanned_ += for_each_wall_in(mesh, box_round(goal.ground, reach.distance), search.height_class, [&](EdgeId wall) {
    const Segment line = mesh.segment(wall);
    const double gap_squared = distance_squared(line, goal.ground);
    if (gap_squared <= base::squared(reach.distance) && cross(line.to - line.from, goal.ground - line.from) < 0 &&
        (reach.depth > 0 || mesh.ground_beyond(wall) == Ground::Low) && search.accepts(triangle_of(wall)))
      walls_.emplace_back(gap_squared, wall);
  });
  // The order of ids depends on history, but only between chunks.
  std::sort(walls_.begin(), walls_.end(), [&](const auto& a, const auto& b) {
    return std::tuple(a.first, mesh.chunk_of(a.second), a.second) <
           std::tuple(b.first, mesh.chunk_of(b.second), b.second);
  });
  walls_.resize(std::min(walls_.size(), most_walls_tried));

  const auto depth_from = [&](Place side) { return reach.depth_from(mesh, side, goal).value_or(infinity); };
  double least_depth = sides.empty() ? infinity : depth_from(sides.front());
  for (const auto& entry : walls_) {
    const std::optional<Place> side = side_at(search, entry.second, goal, reach);
    if (!side) continue;
    const double depth = depth_from(*side);
    least_depth = std::min(least_depth, depth);
    if (depth > most_depth_ratio * least_depth + gap_tolerance) continue;
    const auto same = std::find_if(sides.begin(), sides.end(), [&](Place known) {
      const TriangleId end = raycast(mesh, *side, known.position, VertexSide::Left,
                                     [&](EdgeId edge) { return mesh.edge(edge).width >= width; });
      return end != none && is_level_with(mesh, {known.position, end}, height_at(mesh, known));
    });
    if (same == sides.end()) {
      if (sides.size() < most_sides) sides.push_back(*side);
    } else if (distance(side->position, goal.ground) < distance(same->position, goal.ground) + equally_near &&
               distance(side->position, from.position) + equally_near < distance(same->position, from.position)) {
      *same = *side;
    }
  }
}

double MeshQuery::room_ahead(const Mesh& mesh, Place from, Vec direction, double radius, double most) {
  const double reach = std::max(radius, least_offset + gap_tolerance);
  double room = most;
  flood_.for_each_wall_along(mesh, from, from.position + direction * most, reach, [&](EdgeId edge) {
    const Segment wall = mesh.segment(edge);
    const Interval deep = stretch_near(from.position, direction, wall, reach - gap_tolerance);
    const bool approaches = dot(direction, nearest_on(wall, from.position) - from.position) > 0;
    if (deep.first < deep.second && approaches)
      room = std::min(room, stretch_near(from.position, direction, wall, reach).first);
  });
  return std::max(room, 0.0);
}

/// Lists the triangles of the area that can be reached without leaving it. False if they are too many to list.
bool MeshQuery::spread_through(const Mesh& mesh, TriangleId start, const base::Area& area, float width) {
  constexpr std::size_t most_triangles = 400;
  flood_.spread(mesh, start, [&](EdgeId edge) {
    return flood_.reached().size() < most_triangles && mesh.edge(edge).width >= width &&
           area.touches(mesh.segment(edge));
  });
  candidates_.assign(flood_.reached().begin(), flood_.reached().end());
  return candidates_.size() < most_triangles;
}

std::optional<RandomPlace> MeshQuery::random_place(const Mesh& mesh, Place from, const base::Area& area, double radius,
                                                   base::Random& random) {
  const float width = width_for(radius);
  const Island island = island_of(mesh, from.triangle, width);
  const Box bounds = common(area.bounds(), mesh.regions.island_bounds(island));
  if (is_empty(bounds)) return std::nullopt;
  const bool local = area.contains(from.position) && spread_through(mesh, from.triangle, area, width);
  const auto is_candidate = [&](TriangleId triangle) {
    if (local) return std::find(candidates_.begin(), candidates_.end(), triangle) != candidates_.end();
    return mesh.is_floor(triangle) && island_of(mesh, triangle, width) == island;
  };

  // Rejection sampling is uniform. If it keeps missing, as in a corridor that the body just fits, misses are moved.
  constexpr int plain_samples = 24;
  constexpr int moved_samples = 8;
  for (int sample = 0; sample < plain_samples + moved_samples; ++sample) {
    const std::optional<Vec> position = area.random_point(bounds, random);
    if (!position) break;
    std::optional<Place> place;
    std::uint32_t floors = 0;
    for_each_floor_at(mesh, *position, mesh.class_of(from.triangle), [&](Place here) {
      if (!is_candidate(here.triangle) || !fits(mesh, here, radius)) return;
      ++floors;
      if (floors == 1 || random.below(floors) == 0) place = here;
    });
    if (!place) {
      if (sample < plain_samples) continue;
      place = nearest(mesh, {*position, std::nullopt}, radius, infinity, from.triangle);
    }
    if (place && area.contains(place->position) && is_candidate(place->triangle)) return RandomPlace{*place, local};
  }
  return std::nullopt;
}

}  // namespace npc::nav
