#include "nav/search/exact_search.hpp"

namespace npc::nav {
namespace {

// Metres. Propagating a cone a little before its turn costs less than queueing it.
constexpr double horizon_margin = 2;

std::uint64_t filter_bit(TriangleId triangle) { return std::uint64_t{1} << (triangle % 64); }

/// The direction turned very slightly, left for a positive side. It is still an exact difference of lattice points.
Vec nudged(Vec direction, int side) {
  const double stretch = std::max(1.0, std::floor(8192 / (std::abs(direction.x) + std::abs(direction.y))));
  const auto sign = [](double value) { return value == 0 ? 0.0 : std::copysign(1.0, value); };
  const Vec left = left_of(direction);
  return direction * stretch + Vec{sign(left.x), sign(left.y)} * (lattice_step * side);
}

/// A total order of the legs that end at one point: by direction, and then the shortest first.
bool is_preferred(Vec leg, Vec other) {
  const auto points_up = [](Vec way) { return way.y > 0 || (way.y == 0 && way.x > 0); };
  if (points_up(leg) != points_up(other)) return points_up(leg);
  return cross(leg, other) != 0 ? cross(leg, other) > 0 : length_squared(leg) < length_squared(other);
}

}  // namespace

/// The triangles that hold a place: several if it is on an edge or a vertex.
std::span<const TriangleId> ExactSearch::triangles_at(const Mesh& mesh, Place place) {
  const auto runs_through = [&](EdgeId edge) {
    const Segment portal = mesh.segment(edge);
    return cross(portal.to - portal.from, place.position - portal.from) == 0 && mesh.edge(edge).width >= request_.width;
  };
  const EdgeId first = edge_of(place.triangle, 0);
  lone_triangle_ = place.triangle;
  if (!runs_through(first) && !runs_through(first + 1) && !runs_through(first + 2)) return {&lone_triangle_, 1};
  flood_.spread(mesh, place.triangle, runs_through);
  return flood_.reached();
}

void ExactSearch::add_site(Place place, std::uint32_t point) {
  place.position = snapped(place.position);
  for (const TriangleId triangle : triangles_at(*mesh_, place)) {
    sites_.push_back({triangle, point, place.position});
    site_filter_ |= filter_bit(triangle);
  }
}

void ExactSearch::start(const Mesh& mesh, const SearchRequest& request, const Blockers* blockers) {
  const bool may_reuse = request.reuses_paths && blockers == nullptr;
  is_reusing_ = may_reuse && can_reuse_ && mesh_ == &mesh && request.to.position == request_.to.position &&
                request.to.triangle == request_.to.triangle && request.width == request_.width;
  can_reuse_ = is_reusing_;
  if (!is_reusing_) clear_goal_cache();
  mesh_ = &mesh;
  blockers_ = blockers;
  request_ = request;
  request_.reuses_paths = may_reuse;
  goal_ = snapped(request.to.position);
  weight_ = request.is_weighted ? 1 + heuristic_excess : 1;
  found_ = none;
  sites_.clear();
  site_filter_ = 0;

  goal_point_ = static_cast<std::uint32_t>(mesh.corners.size());
  std::uint32_t points = goal_point_;
  add_site(request.to, points++);
  if (blockers != nullptr) {
    for (const Place& place : blockers->way_points()) add_site(place, points++);
  }
  bounds_ = mesh.corner_bounds;
  if (bounds_) {
    bounds_ = joined(*bounds_, snapped(request.from.position));
    for (const Site& site : sites_) bounds_ = joined(*bounds_, site.position);
  }
  if (best_.size() < points) best_.resize(points);

  restart_at_ = UINT64_MAX;
  restart();
}

void ExactSearch::restart() {
  nodes_.clear();
  cones_.clear();
  immediate_.clear();
  queue_.clear();
  for (const std::uint32_t point : touched_) best_[point] = {};
  touched_.clear();
  nodes_.push_back({.position = snapped(request_.from.position), .spoke = edge_of(request_.from.triangle, 0)});
  push(distance(nodes_.front().position, goal_), node_tag);
}

bool ExactSearch::is_blocked(const Node& node) {
  work_ += blockers_->size();
  return blockers_->blocks({node.position, triangle_of(node.spoke)}, nodes_[node.parent].position);
}

/// Picks one of two equally short ways to a point. A shortest path goes on the same way from both, so the node need not
/// be expanded again. That is not true of a weighted search's path, which the other way in could leave slack.
void ExactSearch::break_tie(Node& known, const Node& rival) {
  if (request_.is_weighted) return;
  const Vec leg = rival.position - nodes_[rival.parent].position;
  if (known.side != rival.side || is_zero(leg) || !is_preferred(leg, known.position - nodes_[known.parent].position) ||
      (blockers_ != nullptr && is_blocked(rival)))
    return;
  known.parent = rival.parent;
  known.clearance = rival.clearance;
}

void ExactSearch::relax_corner(EdgeId spoke, std::uint32_t from, float clearance) {
  const std::uint32_t index = mesh_->corner_at(spoke);
  if (index == none) return;
  const Corner& corner = mesh_->corners[index];
  Vec first = corner.first;
  Vec last = corner.last;
  const bool has_closed_bottleneck = corner.narrowest_bottleneck < request_.width;
  if (has_closed_bottleneck) {
    first = mesh_->end(mesh_->fan_first(spoke, request_.width));
    last = mesh_->start(mesh_->fan_last(spoke, request_.width));
  } else if (!corner.is_reflex) {
    return;
  }

  const Vec position = corner.position;
  const Vec heading = position - nodes_[from].position;
  int side = 0;
  if (can_wrap(heading, last - position, 1)) side = 1;
  if (can_wrap(heading, first - position, -1)) side = -1;
  // Along a flattened wall to its tip, only the triangle says which face of it the line has followed.
  if (first == last && cross(heading, first - position) == 0 && side == 0) side = mesh_->is_wall(spoke) ? 1 : -1;
  // A line that cannot wrap the corner still shows that any longer way to it is useless. Not so if a closed bottleneck
  // starts there, because the longer way may be to the other side of it.
  if (side == 0 && has_closed_bottleneck) return;
  relax({position, 0, from, index, spoke, side, clearance, original_corner_at(spoke)});
}

void ExactSearch::relax_site(std::uint32_t point, Place place, std::uint32_t from) {
  relax({.position = place.position, .parent = from, .point = point, .spoke = edge_of(place.triangle, 0)});
}

void ExactSearch::relax_sites(TriangleId triangle, std::uint32_t from, const Cone* cone) {
  if ((site_filter_ & filter_bit(triangle)) == 0) return;
  for (const Site& site : sites_) {
    if (site.triangle != triangle) continue;
    const Vec heading = site.position - nodes_[from].position;
    if (cone != nullptr && (cross(cone->right, heading) < 0 || cross(cone->left, heading) > 0)) continue;
    relax_site(site.point, {site.position, triangle}, from);
  }
}

void ExactSearch::expand_point(std::uint32_t node) {
  const Vec eye = nodes_[node].position;
  for (const TriangleId triangle : triangles_at(*mesh_, {eye, triangle_of(nodes_[node].spoke)})) {
    relax_sites(triangle, node, nullptr);
    for (std::uint32_t side = 0; side < 3; ++side) {
      const EdgeId edge = edge_of(triangle, side);
      const Cone cone{mesh_->start(edge) - eye, mesh_->end(edge) - eye, none, node};
      if (!is_zero(cone.right)) relax_corner(edge, node);
      if (cross(cone.right, cone.left) > 0) push_cone(cone, edge);
    }
  }
}

/// A taut line leaves a corner between straight on and the wall that it wraps. This looks through the triangles of
/// the corner's fan in that range, starting from the wall.
void ExactSearch::expand_corner(std::uint32_t node) {
  const Node at = nodes_[node];
  const bool to_left = at.side > 0;
  const EdgeId wall = to_left ? mesh_->fan_last(at.spoke, request_.width) : mesh_->fan_first(at.spoke, request_.width);
  Vec straight_on = at.position - nodes_[at.parent].position;
  // Where the wall itself runs straight on, the range needs some width for a cone to follow it.
  if (cross(straight_on, mesh_->end(wall) - mesh_->start(wall)) == 0) straight_on = nudged(straight_on, -at.side);

  for (EdgeId spoke = to_left ? next(wall) : wall;;) {
    Cone cone{mesh_->end(spoke) - at.position, mesh_->start(previous(spoke)) - at.position, none, node};
    Vec& inner = to_left ? cone.right : cone.left;
    const double inner_turn = cross(straight_on, inner) * at.side;
    const EdgeId outer_spoke = to_left ? previous(spoke) : next(spoke);
    const EdgeId inner_spoke = to_left ? next(spoke) : previous(spoke);
    relax_corner(outer_spoke, node);
    if (inner_turn == 0) relax_corner(inner_spoke, node);
    if (inner_turn < 0) inner = straight_on;
    relax_sites(triangle_of(spoke), node, &cone);
    push_cone(cone, next(spoke));
    if (inner_turn <= 0) return;
    spoke = to_left ? next(mesh_->twin(spoke)) : mesh_->twin(previous(spoke));
  }
}

/// Polyanya's estimate: the shortest way to the goal through the cone's interval of its edge, ignoring all walls.
double ExactSearch::estimate(const Cone& cone) const {
  const Node& node = nodes_[cone.node];
  const Vec portal_start = mesh_->start(cone.entering) - node.position;
  const Vec portal = mesh_->end(cone.entering) - mesh_->start(cone.entering);
  Vec goal = goal_ - node.position;
  if (const double beyond = cross(portal, goal - portal_start); beyond < 0) {
    goal -= left_of(portal) * (2 * beyond / length_squared(portal));
  }
  const bool past_right = cross(cone.right, goal) < 0;
  if (!past_right && cross(cone.left, goal) <= 0) return node.cost + weight_ * length(goal);
  const Vec ray = past_right ? cone.right : cone.left;
  const Vec via = ray * (cross(portal, portal_start) / cross(portal, ray));
  return node.cost + weight_ * length(via) + weight_ * distance(via, goal);
}

void ExactSearch::push_cone(Cone cone, EdgeId through) {
  const Edge& edge = mesh_->edge(through);
  if (edge.width < request_.width) return;
  // A ray that has left a box never comes back. Without this, a search that fails would cross the whole plane.
  if (bounds_ && is_empty(common(*bounds_, box_of(mesh_->segment(through))))) return;
  cone.entering = edge.twin;
  const double least_cost = estimate(cone);
  if (least_cost <= horizon_) {
    immediate_.push_back(cone);
    return;
  }
  cones_.push_back(cone);
  push(least_cost, cone_tag - static_cast<std::uint32_t>(cones_.size() - 1));
}

//         apex
//        /    \        The cone enters by the bottom edge, and leaves by one side or is split between both.
//       +------+
//      left  right
void ExactSearch::propagate(Cone cone) {
  const Vec eye = nodes_[cone.node].position;
  for (;;) {
    ++work_;
    relax_sites(triangle_of(cone.entering), cone.node, &cone);
    const EdgeId right_side = next(cone.entering);
    const EdgeId left_side = previous(cone.entering);
    const Vec apex = mesh_->start(left_side) - eye;
    const double from_right = cross(cone.right, apex);
    const double from_left = cross(apex, cone.left);
    if (from_right >= 0 && from_left >= 0) relax_corner(left_side, cone.node);
    const bool splits = from_right > 0 && from_left > 0;
    if (splits && !mesh_->is_wall(right_side) && !mesh_->is_wall(left_side)) {
      push_cone({cone.right, apex, none, cone.node}, right_side);
      push_cone({apex, cone.left, none, cone.node}, left_side);
      return;
    }
    const bool goes_right = splits ? mesh_->is_wall(left_side) : from_right > 0;
    if (splits) (goes_right ? cone.left : cone.right) = apex;
    const Edge& exit = mesh_->edge(goes_right ? right_side : left_side);
    if (exit.width < request_.width) return;
    cone.entering = exit.twin;
  }
}

void ExactSearch::expand(std::uint32_t node) {
  if (node == 0) {
    expand_start();
  } else if (nodes_[node].side == 0) {
    expand_point(node);
  } else if (!follow_visibility_edges(node)) {
    expand_corner(node);
  }
}

SearchStatus ExactSearch::run(std::uint64_t allowance) {
  for (const std::uint64_t began = work_; work_ - began < allowance;) {
    if (restart_at_ != 0 && work_ > restart_at_) {
      restart_at_ = 0;
      restart();
    }
    if (!immediate_.empty()) {
      const Cone cone = immediate_.back();
      immediate_.pop_back();
      propagate(cone);
      continue;
    }
    if (queue_.empty()) return SearchStatus::Failed;
    const auto [estimate, tag] = queue_.pop();
    horizon_ = estimate + horizon_margin;
    const auto is_best = [this](std::uint32_t node) { return node == 0 || best_[nodes_[node].point].node == node; };
    if (tag == goal_tag) {
      found_ = best_[goal_point_].node;
    } else if (tag > node_tag) {
      if (is_best(cones_[cone_tag - tag].node)) propagate(cones_[cone_tag - tag]);
    } else if (is_best(node_tag - tag) && !join_known_path(node_tag - tag)) {
      expand(node_tag - tag);
    }
    if (found_ != none) {
      remember_path();
      return SearchStatus::Found;
    }
  }
  return SearchStatus::Running;
}

bool ExactSearch::settle_for_best_start() {
  // Metres. A nearer corner says little about which way to go.
  constexpr double least_way = 3;
  std::pair best{true, infinity};
  for (std::uint32_t index = 1; index < nodes_.size(); ++index) {
    const Node& node = nodes_[index];
    if (node.side == 0 || !mesh_->corners[node.point].is_reflex) continue;
    const std::pair rank{node.cost < least_way, node.cost + heuristic(node)};
    if (rank >= best) continue;
    best = rank;
    found_ = index;
  }
  if (found_ == none) return false;
  // It ends there as it would at a goal.
  nodes_.push_back(nodes_[found_]);
  nodes_.back().side = 0;
  found_ = static_cast<std::uint32_t>(nodes_.size() - 1);
  request_.to.position = nodes_.back().position;
  forget_paths();
  return true;
}

void ExactSearch::trace_back(base::Vector<Turn>& turns) const {
  turns.clear();
  for (std::uint32_t index = found_; index != none; index = nodes_[index].parent) {
    const Node& node = nodes_[index];
    const auto goes_straight_on = [&] {
      const Vec leg = node.position - nodes_[node.parent].position;
      const Vec onwards = snapped(turns.back().place.position) - node.position;
      return cross(leg, onwards) == 0 && dot(leg, onwards) > 0;
    };
    // A bend in a closed bottleneck is a millimetre out of line, and there is no wall at it to keep clear of.
    if (node.side == 0 || (mesh_->corners[node.point].is_reflex && !goes_straight_on())) {
      turns.push_back({{node.position, triangle_of(node.spoke)}, node.side, node.clearance});
    } else {
      turns.back().clearance = 0;
    }
  }
  std::reverse(turns.begin(), turns.end());
  turns.front().place.position = request_.from.position;
  turns.back().place.position = request_.to.position;
}

}  // namespace npc::nav
