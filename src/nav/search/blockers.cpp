#include "nav/search/blockers.hpp"

#include "base/trig.hpp"

namespace npc::nav {
namespace {

constexpr int ring_points = 12;
// Metres. Lines between neighbours on a ring touch the disc, and rounding must not make them cut it.
constexpr double touch_tolerance = 0.02;
// Metres beyond the wall at which a barrier ends, so that a line along the wall crosses it.
constexpr double barrier_overhang = 0.002;
// Metres from the corner of a polygon at which a path turns: the first of these that leaves the body room.
constexpr std::array corner_margins{0.3, 0.1, 0.04};
// A search costs over the square of its way points, so only those one-way edges get any that are nearest to the trip.
constexpr std::ptrdiff_t most_edges_gone_round = 200;

}  // namespace

void Blockers::add_ring(const Mesh& mesh, const Disc& disc, double radius, MeshQuery& query) {
  const Vec turn = base::direction_at(2 * base::pi / ring_points);
  Vec spoke{(disc.radius + radius) / base::direction_at(base::pi / ring_points).x, 0};
  near_ring_.clear();
  for (const Disc& other : keep_out_) {
    if (length_squared(other.place.position - disc.place.position) < base::squared(spoke.x + other.radius))
      near_ring_.push_back(other);
  }
  for (int i = 0; i < ring_points; ++i, spoke = rotated(spoke, turn)) {
    const Vec position = disc.place.position + spoke;
    const Place place{position, locate_from(mesh, disc.place.triangle, position)};
    const auto covers = [&](const Disc& other) { return enters(place, position, other); };
    if (query.fits(mesh, place, radius) && std::ranges::none_of(near_ring_, covers)) way_points_.push_back(place);
  }
}

void Blockers::prepare(const Mesh& mesh, std::span<const Disc> discs, double radius, Place from, Place to,
                       MeshQuery& query) {
  mesh_ = &mesh;
  height_class_ = mesh.class_of(from.triangle);
  trip_ = {from.position, to.position};
  keep_out_.clear();
  barriers_.clear();
  closed_.clear();
  fences_.clear();
  one_ways_ = nullptr;
  way_points_.clear();
  for (std::size_t i = 0; i < discs.size(); ++i) {
    const Disc& disc = discs[i];
    const Vec centre = disc.place.position;
    // The trip may start or end against a disc, or inside it.
    const double reach = std::min({disc.radius + radius, distance(centre, trip_.from), distance(centre, trip_.to)});
    keep_out_.push_back({disc.place, std::max(0.0, reach - touch_tolerance)});

    const float height = height_at(mesh, disc.place);
    const double narrow = disc.radius + width_for(radius);
    query.flood().for_each_wall_near(mesh, disc.place, narrow, [&](EdgeId wall) {
      const Vec foot = nearest_on(mesh.segment(wall), centre);
      barriers_.push_back({{centre, foot + unit_or(foot - centre, {}) * barrier_overhang}, height});
    });
    for (const Disc& other : discs.first(i)) {
      if (length_squared(other.place.position - centre) < base::squared(narrow + other.radius) &&
          is_level_with(mesh, other.place, height))
        barriers_.push_back({{centre, other.place.position}, height});
    }
  }
  for (const Disc& disc : discs) add_ring(mesh, disc, radius, query);
}

std::optional<Vec> stop_at_one_way(const OneWays& edges, std::span<const Bend> bends, double radius) {
  std::optional<Vec> stop;
  if (edges.empty()) return stop;
  Vec from = bends.front().centre;
  for_each_path_point(bends, [&](Vec to) {
    if (const std::optional<double> share = stop ? std::nullopt : edges.first_stop({from, to})) {
      const Vec met = from + (to - from) * *share;
      stop = met + no_longer_than(from - met, radius + corner_margins[1]);
    }
    from = to;
  });
  return stop;
}

/// A path turns beyond each free end of an edge, at one point on either side of it.
void Blockers::add_one_ways(const OneWays& edges, double radius, MeshQuery& query) {
  if (edges.empty()) return;
  one_ways_ = &edges;
  const auto add_turn = [&](Vec end, Vec outwards) {
    for (const double margin : corner_margins) {
      const Vec position = end + outwards * margin;
      const Place place{position, locate(*mesh_, {position, std::nullopt})};
      if (query.fits(*mesh_, place, radius)) return way_points_.push_back(place);
    }
  };
  nearest_edges_.clear();
  for (std::uint32_t index = 0; index < edges.all().size(); ++index) {
    const OneWay& edge = edges.all()[index];
    const double gap = std::min({distance_squared(trip_, edge.line.from), distance_squared(trip_, edge.line.to),
                                 distance_squared(edge.line, trip_.from), distance_squared(edge.line, trip_.to)});
    if (edge.free_ends[0] || edge.free_ends[1]) nearest_edges_.emplace_back(crosses(trip_, edge.line) ? 0 : gap, index);
  }
  const auto kept = std::min(std::ssize(nearest_edges_), most_edges_gone_round);
  std::partial_sort(nearest_edges_.begin(), nearest_edges_.begin() + kept, nearest_edges_.end());
  nearest_edges_.resize(static_cast<std::size_t>(kept));
  for (const auto& entry : nearest_edges_) {
    const OneWay& edge = edges.all()[entry.second];
    const Vec along = unit_or(edge.line.to - edge.line.from, {});
    for (const Vec aside : {edge.across, -edge.across}) {
      if (edge.free_ends[0]) add_turn(edge.line.from, aside - along);
      if (edge.free_ends[1]) add_turn(edge.line.to, aside + along);
    }
  }
}

bool Blockers::Fence::is_at(const Mesh& mesh, Place place) const {
  if (!mesh.is_surface) return true;
  const float height = height_at(mesh, place);
  return height >= bottom && height <= top;
}

void Blockers::close_gaps_beside(const Fence& side, double radius) {
  const double narrow = radius + corner_margins.back();
  for_each_wall_in(*mesh_, grown(box_of(side.line), narrow), height_class_, [&](EdgeId edge) {
    const Segment wall = mesh_->segment(edge);
    const auto close = [&](Vec on_side, Vec on_wall) {
      if (distance(on_side, on_wall) < narrow && cross(wall.to - wall.from, on_side - wall.from) > 0 &&
          side.is_at(*mesh_, {on_wall, triangle_of(edge)}))
        fences_.push_back({{on_side, on_wall}, side.bottom, side.top});
    };
    close(side.line.from, nearest_on(wall, side.line.from));
    for (const Vec end : {wall.from, wall.to}) close(nearest_on(side.line, end), end);
  });
}

void Blockers::add_keep_out(const KeepOut& area, double radius, MeshQuery& query) {
  const auto corner_at = [&](std::size_t index) {
    const Vec2& corner = area.outline[index % area.outline.size()];
    return Vec{corner.x, corner.y};
  };
  for (std::size_t i = 0; i < area.outline.size(); ++i) {
    const Vec corner = corner_at(i + 1);
    const Fence side{{corner_at(i), corner}, area.bottom, area.top};
    fences_.push_back(side);
    close_gaps_beside(side, radius);

    const Vec outwards = unit_or(unit_or(corner - corner_at(i), {}) + unit_or(corner - corner_at(i + 2), {}), {});
    const std::size_t before = way_points_.size();
    for (const double margin : corner_margins) {
      const Vec position = corner + outwards * margin;
      if (way_points_.size() > before || is_zero(outwards) || base::Area(area.outline).contains(position)) break;
      for_each_floor_at(*mesh_, position, height_class_, [&](Place place) {
        if (query.fits(*mesh_, place, radius)) way_points_.push_back(place);
      });
    }
  }
}

/// Whether the line is on the floor of this height where it comes nearest to a point.
bool Blockers::passes_at(Place place, Vec other_end, Vec near, float height) const {
  return !mesh_->is_surface ||
         is_level_with(*mesh_, place_along(*mesh_, place, nearest_on({place.position, other_end}, near)), height);
}

bool Blockers::closes(Place place, Vec other_end) const {
  const Segment way{place.position, other_end};
  const Box bounds = grown(box_of(way), 2 * lattice_step);
  const auto meets_fence = [&](const Fence& fence) {
    if (is_empty(common(bounds, box_of(fence.line))) || !closer_than(way, fence.line, lattice_step)) return false;
    if (!mesh_->is_surface) return true;
    const Vec along = fence.line.to - fence.line.from;
    const double before = std::abs(cross(along, way.from - fence.line.from));
    const double beyond = std::abs(cross(along, way.to - fence.line.from));
    const Vec met =
        before > 0 ? way.from + (way.to - way.from) * (before / (before + beyond)) : nearest_on(way, fence.line.from);
    return fence.is_at(*mesh_, place_along(*mesh_, place, met));
  };
  if (std::any_of(fences_.begin(), fences_.end(), meets_fence)) return true;
  bool goes_wrong_way = false;
  if (one_ways_ != nullptr) {
    // Touching counts, or a path could turn on the edge where that meets a wall, and so get past without crossing.
    one_ways_->for_each_near(bounds, found_, [&](const OneWay& edge) {
      goes_wrong_way = goes_wrong_way || (dot(place.position - other_end, edge.across) < -lattice_step / 2 &&
                                          closer_than(way, edge.line, 2 * lattice_step));
    });
  }
  if (goes_wrong_way) return true;
  return std::any_of(closed_.begin(), closed_.end(), [&](const ClosedLine& closed) {
    if (is_empty(common(bounds, box_of(closed.line)))) return false;
    // A path that turned exactly on the line's end, or ran exactly through it, would get past without crossing.
    const double touching = base::squared(2 * lattice_step);
    const bool meets = crosses(way, closed.line) || distance_squared(closed.line, place.position) < touching ||
                       distance_squared(way, closed.line.from) < touching ||
                       distance_squared(way, closed.line.to) < touching;
    return meets && passes_at(place, other_end, (closed.line.from + closed.line.to) / 2, closed.height);
  });
}

const Segment& Blockers::line(std::size_t index) const {
  if (index < closed_.size()) return closed_[index].line;
  index -= closed_.size();
  return index < barriers_.size() ? barriers_[index].line : fences_[index - barriers_.size()].line;
}

bool Blockers::is_on_floor(std::size_t index, Place place) const {
  if (index < closed_.size()) return is_level_with(*mesh_, place, closed_[index].height);
  index -= closed_.size();
  return index < barriers_.size() ? is_level_with(*mesh_, place, barriers_[index].height)
                                  : fences_[index - barriers_.size()].is_at(*mesh_, place);
}

bool Blockers::enters(Place place, Vec other_end, const Disc& disc) const {
  return distance_squared(Segment{place.position, other_end}, disc.place.position) < base::squared(disc.radius) &&
         passes_at(place, other_end, disc.place.position, height_at(*mesh_, disc.place));
}

bool Blockers::blocks(Place place, Vec other_end) const {
  const Segment line{place.position, other_end};
  const auto enters_disc = [&](const Disc& disc) { return enters(place, other_end, disc); };
  const auto crosses_line = [&](const ClosedLine& barrier) {
    return crosses(line, barrier.line) && passes_at(place, other_end, barrier.line.from, barrier.height);
  };
  return closes(place, other_end) || std::any_of(keep_out_.begin(), keep_out_.end(), enters_disc) ||
         std::any_of(barriers_.begin(), barriers_.end(), crosses_line);
}

}  // namespace npc::nav
