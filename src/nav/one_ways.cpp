#include "nav/one_ways.hpp"

#include "nav/query/mesh_query.hpp"

#include <tuple>

namespace npc::nav {
namespace {

// Metres. An end this near a wall meets it.
constexpr double end_meets_wall = 0.05;

/// Its line runs so that the far side is on the left.
OneWay oriented(const OneWayEdge& edge) {
  Segment line{snapped({edge.from.x, edge.from.y}), snapped({edge.to.x, edge.to.y})};
  if (cross(line.to - line.from, {edge.direction.x, edge.direction.y}) < 0) std::swap(line.from, line.to);
  return {line, left_of(unit_or(line.to - line.from, {1, 0}))};
}

}  // namespace

std::optional<double> OneWay::stops(Segment way) const {
  const double before = beyond(way.from);
  const double after = beyond(way.to);
  if (before <= 0 || after > 0) return std::nullopt;
  const double share = before / (before - after);
  const Vec met = way.from + (way.to - way.from) * share;
  return distance_squared(line, met) <= base::squared(2 * lattice_step) ? std::optional(share) : std::nullopt;
}

OneWays::OneWays(std::span<const OneWayEdge> edges, const Mesh& mesh) {
  // A map may be made in a call to a world, and outlive that.
  const base::HeapScope own_heap(nullptr);
  std::vector<OneWay> pieces;
  for (const OneWayEdge& edge : edges) pieces.push_back(oriented(edge));
  const auto row_of = [](const OneWay& it) {
    return std::tuple(it.across.x, it.across.y, dot(it.line.from, it.across));
  };
  const auto along = [](const OneWay& it, Vec point) { return cross(point, it.across); };
  std::ranges::stable_sort(pieces, {},
                           [&](const OneWay& it) { return std::pair(row_of(it), along(it, it.line.from)); });
  for (const OneWay& piece : pieces) {
    OneWay* last = all_.empty() ? nullptr : &all_.back();
    if (last == nullptr || row_of(*last) != row_of(piece) ||
        along(piece, piece.line.from) > along(piece, last->line.to)) {
      all_.push_back(piece);
    } else if (along(piece, piece.line.to) > along(piece, last->line.to)) {
      last->line.to = piece.line.to;
    }
  }
  MeshQuery query;
  for (std::uint32_t index = 0; index < all_.size(); ++index) {
    OneWay& edge = all_[index];
    const auto is_free = [&](Vec end) { return query.fits(mesh, {end, locate(mesh, {end, {}})}, end_meets_wall); };
    edge.free_ends = {is_free(edge.line.from), is_free(edge.line.to)};
    index_.add(index, grown(box_of(edge.line), 2 * lattice_step));
  }
  index_.sort();
}

std::optional<double> OneWays::first_stop(Segment way) const {
  std::optional<double> first;
  base::Vector<std::uint32_t> found;
  for_each_near(box_of(way), found, [&](const OneWay& edge) {
    const std::optional<double> share = edge.stops(way);
    if (share && (!first || *share < *first)) first = share;
  });
  return first;
}

}  // namespace npc::nav
