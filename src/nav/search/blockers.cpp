#include "nav/search/blockers.hpp"

#include "base/trig.hpp"

namespace npc::nav {
namespace {

constexpr int ring_points = 12;
// Metres. Lines between neighbours on a ring touch the disc, and rounding must not make them cut it.
constexpr double touch_tolerance = 0.02;
// Metres beyond the wall at which a barrier ends, so that a line along the wall crosses it.
constexpr double barrier_overhang = 0.002;

}  // namespace

void Blockers::add_ring(const Mesh& mesh, const Disc& disc, double radius, MeshQuery& query) {
  const Vec turn = base::direction_at(2 * base::pi / ring_points);
  Vec spoke{(disc.radius + radius) / base::direction_at(base::pi / ring_points).x, 0};
  for (int i = 0; i < ring_points; ++i, spoke = rotated(spoke, turn)) {
    const Vec position = disc.place.position + spoke;
    const Place place{position, locate_from(mesh, disc.place.triangle, position)};
    if (query.fits(mesh, place, radius) && !blocks(place, position)) way_points_.push_back(place);
  }
}

void Blockers::prepare(const Mesh& mesh, std::span<const Disc> discs, double radius, Segment trip, MeshQuery& query) {
  mesh_ = &mesh;
  keep_out_.clear();
  barriers_.clear();
  closed_.clear();
  way_points_.clear();
  for (std::size_t i = 0; i < discs.size(); ++i) {
    const Disc& disc = discs[i];
    const Vec centre = disc.place.position;
    // The trip may start or end against a disc, or inside it.
    const double reach = std::min({disc.radius + radius, distance(centre, trip.from), distance(centre, trip.to)});
    keep_out_.push_back({disc.place, std::max(0.0, reach - touch_tolerance)});

    const float height = height_at(mesh, disc.place);
    const double narrow = disc.radius + width_for(radius);
    query.flood().for_each_wall_near(mesh, disc.place, narrow, [&](EdgeId wall) {
      const Vec foot = nearest_on(mesh.segment(wall), centre);
      barriers_.push_back({{centre, foot + unit_or(foot - centre, {}) * barrier_overhang}, height});
    });
    for (const Disc& other : discs.first(i)) {
      if (distance(centre, other.place.position) < narrow + other.radius && is_level_with(mesh, other.place, height))
        barriers_.push_back({{centre, other.place.position}, height});
    }
  }
  for (const Disc& disc : discs) add_ring(mesh, disc, radius, query);
}

/// Whether the line is on the floor of this height where it comes nearest to a point.
bool Blockers::passes_at(Place place, Vec other_end, Vec near, float height) const {
  return !mesh_->is_surface ||
         is_level_with(*mesh_, place_along(*mesh_, place, nearest_on({place.position, other_end}, near)), height);
}

bool Blockers::closes(Place place, Vec other_end) const {
  return std::any_of(closed_.begin(), closed_.end(), [&](const ClosedLine& closed) {
    // A path that turned exactly on the line's end would get through without crossing it.
    const bool meets = crosses({place.position, other_end}, closed.line) ||
                       distance_squared(closed.line, place.position) < base::squared(2 * lattice_step);
    return meets && passes_at(place, other_end, (closed.line.from + closed.line.to) / 2, closed.height);
  });
}

bool Blockers::blocks(Place place, Vec other_end) const {
  const Segment line{place.position, other_end};
  const auto enters = [&](const Disc& disc) {
    return distance_squared(line, disc.place.position) < base::squared(disc.radius) &&
           passes_at(place, other_end, disc.place.position, height_at(*mesh_, disc.place));
  };
  const auto crosses_line = [&](const ClosedLine& barrier) {
    return crosses(line, barrier.line) && passes_at(place, other_end, barrier.line.from, barrier.height);
  };
  return closes(place, other_end) || std::any_of(keep_out_.begin(), keep_out_.end(), enters) ||
         std::any_of(barriers_.begin(), barriers_.end(), crosses_line);
}

}  // namespace npc::nav
