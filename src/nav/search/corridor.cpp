#include "nav/search/corridor.hpp"

namespace npc::nav {
namespace {

// Metres. Even a point keeps this far from a vertex, which may be the corner of banned ground.
constexpr double least_inset = 0.05;
// Metres to which a crossing is placed, and of cost that is given up for one turn fewer.
constexpr double crossing_tolerance = 0.1;
constexpr double cost_of_turn = 0.02;

}  // namespace

/// Keeps a path with this heading a radius away from both ends of a portal. So a walker on a road is not on its edge.
void Corridor::narrow(std::size_t index, Vec heading) {
  if (path_[index].entered == none) return;
  const Segment edge = mesh_->segment(path_[index].entered);
  const Vec along = edge.to - edge.from;
  const double across = is_zero(heading) ? length(along) : std::abs(cross(heading, along));
  const double inset = std::max(radius_, least_inset);
  const double share = across > 2 * inset ? inset / across : 0.5;
  portals_[index].left = edge.from + along * share;
  portals_[index].right = edge.to - along * share;
}

void Corridor::run_funnel(std::size_t first, std::size_t last) {
  const auto end_of = [&](std::size_t index, int side) {
    const Portal& portal = portals_[index];
    if (index == last) return portal.crossing;
    return side > 0 ? portal.left : portal.right;
  };
  for (std::size_t apex = first; apex < last;) {
    const Vec from = portals_[apex].crossing;
    std::size_t left = apex + 1;
    std::size_t right = apex + 1;
    std::size_t turn = last;
    for (std::size_t i = apex + 2; i <= last && turn == last; ++i) {
      const Vec leftmost = end_of(left, 1) - from;
      const Vec rightmost = end_of(right, -1) - from;
      if (cross(leftmost, end_of(i, -1) - from) > 0) {
        portals_[turn = left].turn = 1;
      } else if (cross(rightmost, end_of(i, 1) - from) < 0) {
        portals_[turn = right].turn = -1;
      }
      if (cross(leftmost, end_of(i, 1) - from) <= 0) left = i;
      if (cross(rightmost, end_of(i, -1) - from) >= 0) right = i;
    }
    if (turn != last) portals_[turn].crossing = end_of(turn, portals_[turn].turn);
    turns_.push_back(apex = turn);
  }
}

void Corridor::run_funnels() {
  turns_.assign(1, 0);
  for (std::size_t index = 1; index < portals_.size(); ++index) {
    if (portals_[index].is_anchor) run_funnel(turns_.back(), index);
  }
  work_ += portals_.size() / 2;
}

/// Moves each anchor along its portal, to where the way between the turns before and after it is the cheapest.
void Corridor::refract(bool narrows) {
  for (std::size_t i = 1; i < turns_.size(); ++i) {
    Portal& portal = portals_[turns_[i]];
    const Portal& before = portals_[turns_[i - 1]];
    if (narrows) {
      const Vec heading = unit_or(portal.crossing - before.crossing, {});
      for (std::size_t index = turns_[i - 1] + 1; index <= turns_[i]; ++index) {
        if (!portals_[index].is_anchor) narrow(index, heading);
      }
    }
    if (!portal.is_anchor || path_[turns_[i]].entered == none) continue;
    const Vec after = portals_[turns_[i + 1]].crossing;
    Vec left = portal.left;
    Vec right = portal.right;
    while (length_squared(right - left) > base::squared(crossing_tolerance)) {
      const Vec middle = (left + right) / 2;
      const Vec slope =
          unit_or(middle - before.crossing, {}) * before.price + unit_or(middle - after, {}) * portal.price;
      (dot(slope, right - left) > 0 ? right : left) = middle;
    }
    portal.crossing = (left + right) / 2;
    work_ += 3;
  }
}

/// The coarse path may have passed a vertex in the open on the wrong side, or crossed a narrow strip at a bad angle.
void Corridor::drop_needless_points(const QueryFilter& filter, base::Vector<Point>& points) {
  std::size_t kept = 0;
  double saved = 0;
  for (std::size_t i = 1; i < points.size(); ++i) {
    points[i].cost -= saved;
    if (i + 1 < points.size() && points[i].corner == nullptr) {
      Place at = points[kept].place;
      const Place& next = points[i + 1].place;
      const double straight = cost_of_line(*mesh_, filter, width_for(radius_), at, next.position, work_);
      const double saving = points[i + 1].cost - saved - points[kept].cost - straight;
      if (saving > -cost_of_turn && is_level_with(*mesh_, at, height_at(*mesh_, next))) {
        saved += saving;
        continue;
      }
    }
    points[++kept] = points[i];
  }
  points.resize(kept + 1);
}

/// Where the price changes, a turn is put a little way onto the cheaper ground. The path may follow the border from
/// there, and must not be on its wrong side.
Place Corridor::place_near(EdgeId edge, const Portal& portal, double price_before) const {
  if (portal.is_anchor) {
    const EdgeId cheaper = portal.price < price_before ? edge : mesh_->twin(edge);
    const Vec inwards = left_of(unit_or(mesh_->end(cheaper) - mesh_->start(cheaper), {}));
    for (const double inset : {std::max(radius_, least_inset), least_inset / 2}) {
      const Vec position = portal.crossing + inwards * inset;
      const TriangleId end = walk_to(*mesh_, {portal.crossing, triangle_of(cheaper)}, position, width_for(radius_));
      if (end != none && mesh_->triangles[end].terrain == mesh_->triangles[triangle_of(cheaper)].terrain)
        return {position, end};
    }
  }
  // Rounding may put a point of an edge on either side of it.
  const TriangleId holder = locate_from(*mesh_, triangle_of(edge), portal.crossing);
  return {portal.crossing, mesh_->is_floor(holder) ? holder : triangle_of(edge)};
}

void Corridor::straighten(const Mesh& mesh, const QueryFilter& filter, double radius, std::span<const CoarsePoint> path,
                          int rounds, base::Vector<Point>& points) {
  mesh_ = &mesh;
  path_ = path;
  radius_ = radius;
  portals_.clear();
  for (const CoarsePoint& point : path) {
    const Vec position = point.place.position;
    const double price = filter.price_of(mesh.triangles[point.place.triangle]);
    const bool is_anchor = point.entered == none || price != portals_.back().price;
    portals_.push_back({position, position, position, price, is_anchor});
    narrow(portals_.size() - 1, {});
  }
  run_funnels();
  for (int round = 0; round < rounds; ++round) {
    refract(round == 0);
    run_funnels();
  }

  points.assign(1, {path.front().place});
  for (std::size_t i = 1; i < turns_.size(); ++i) {
    const Portal& portal = portals_[turns_[i]];
    const Portal& before = portals_[turns_[i - 1]];
    const EdgeId edge = path[turns_[i]].entered;
    const std::uint32_t corner = portal.is_anchor ? none : mesh.corner_at(portal.turn > 0 ? edge : next(edge));
    points.push_back({{portal.crossing, path[turns_[i]].place.triangle},
                      points.back().cost + before.price * distance(before.crossing, portal.crossing)});
    if (corner != none && mesh.corners[corner].is_reflex) {
      points.back().turn = Turn{{mesh.corners[corner].position, triangle_of(edge)}, portal.turn};
      points.back().corner = &mesh.corners[corner];
    }
    if (edge != none) points.back().place = place_near(edge, portal, before.price);
  }
  drop_needless_points(filter, points);
}

}  // namespace npc::nav
