#include "nav/search/coarse_search.hpp"

namespace npc::nav {
namespace {

// The metres between points on an edge, and the most points that one edge gets.
constexpr double coarse_spacing = 1.5;
constexpr std::uint32_t most_on_an_edge = 6;
// Metres. A path that cannot reach its goal ends at least this far from banned ground.
constexpr double ban_margin = 0.05;

constexpr std::uint32_t start_node = 0;
constexpr std::uint32_t goal_node = 1;
constexpr std::uint32_t first_landing = 2;

}  // namespace

void CoarseSearch::start(const Mesh& mesh, const SearchRequest& request, double radius, QueryFilter filter,
                         const Blockers* blockers, Bodies bodies) {
  for (const Node& node : nodes_) {
    if (node.entered != none) first_node_[node.entered] = none;
  }
  mesh_ = &mesh;
  blockers_ = blockers;
  bodies_ = bodies;
  request_ = request;
  filter_ = filter;
  radius_ = radius;
  first_node_.resize(4 * mesh.triangles.size(), none);
  least_cost_ = filter.costs.empty() ? 1 : *std::min_element(filter.costs.begin(), filter.costs.end());
  nodes_ = {{request.from}, {request.to}};
  queue_.clear();
  departures_.clear();
  by_short_cut_ = infinity;
  for (std::uint32_t index = 0; index < filter.connections.size(); ++index) {
    const OffMeshConnection& link = filter.connections[index];
    nodes_.push_back({.place = link.to, .connection = index});
    departures_.emplace_back(link.from.triangle, index);
    if (link.cost < least_cost_ * distance(link.from.position, link.to.position))
      by_short_cut_ =
          std::min(by_short_cut_, link.cost + least_cost_ * distance(link.to.position, request.to.position));
  }
  std::sort(departures_.begin(), departures_.end());
  work_ += filter.connections.size();
  turns_.clear();
  for (const Place& place : blockers != nullptr ? blockers->way_points() : std::span<const Place>()) {
    turns_.emplace_back(place.triangle, static_cast<std::uint32_t>(nodes_.size()));
    nodes_.push_back({place});
  }
  std::sort(turns_.begin(), turns_.end());
  nearest_gap_ = infinity;
  open(start_node, none, 0);
}

/// Makes an edge's nodes on first use. They keep a radius from both ends, where there may be a wall.
std::uint32_t CoarseSearch::first_node_on(EdgeId entered) {
  if (first_node_[entered] != none) return first_node_[entered];
  const auto first = first_node_[entered] = static_cast<std::uint32_t>(nodes_.size());
  const Segment portal = mesh_->segment(entered);
  const double whole = distance(portal.from, portal.to);
  const auto count = static_cast<std::uint32_t>(
      std::clamp((whole - 2 * radius_) / coarse_spacing + 1.8, 1.0, double{most_on_an_edge}));
  const double inset = count == 1 ? 0.5 : std::max(radius_, ban_margin) / whole;
  for (std::uint32_t i = 0; i < count; ++i) {
    const double share = i == 0 ? inset : inset + (1 - 2 * inset) * i / (count - 1);
    nodes_.push_back(
        {.place = {portal.from + (portal.to - portal.from) * share, triangle_of(entered)}, .entered = entered});
  }
  return first;
}

void CoarseSearch::open(std::uint32_t node, std::uint32_t from, double cost) {
  nodes_[node].cost = cost;
  nodes_[node].parent = from;
  const double to_go = least_cost_ * distance(nodes_[node].place.position, request_.to.position);
  queue_.emplace_back(cost + std::min(to_go, by_short_cut_), node);
  std::push_heap(queue_.begin(), queue_.end(), std::greater<>());
  work_ += 2;
}

bool CoarseSearch::is_closed(const Node& from, Vec to) const {
  if (blockers_ == nullptr) return false;
  const Place end{to, from.place.triangle};
  return bodies_ == Bodies::Avoided ? blockers_->blocks(end, from.place.position)
                                    : blockers_->closes(end, from.place.position);
}

void CoarseSearch::track_nearest(std::uint32_t from, Vec point) {
  const Node& node = nodes_[from];
  double gap = distance(point, request_.to.position);
  if (gap >= nearest_gap_) return;
  gap += std::abs(height_at(*mesh_, {point, node.place.triangle}) - height_at(*mesh_, request_.to));
  // Ending on banned ground is the last resort.
  if (filter_.cost_of(mesh_->triangles[node.place.triangle]) == QueryFilter::banned) gap += 4 * limits::coordinate;
  if (gap >= nearest_gap_ || (point != node.place.position && is_closed(node, point))) return;
  nearest_gap_ = gap;
  nearest_node_ = from;
  nearest_point_ = point;
}

void CoarseSearch::expand(std::uint32_t index) {
  const Node at = nodes_[index];
  const Triangle& triangle = mesh_->triangles[at.place.triangle];
  const double price = filter_.price_of(triangle);
  const auto relax = [&](std::uint32_t node, Vec by_way_of, double extra) {
    const double cost = at.cost + price * distance(at.place.position, by_way_of) + extra;
    if (cost < nodes_[node].cost && !nodes_[node].is_done && !is_closed(at, by_way_of)) open(node, index, cost);
  };
  track_nearest(index, at.place.position);
  if (at.place.triangle == request_.to.triangle && filter_.cost_of(triangle) != QueryFilter::banned)
    relax(goal_node, request_.to.position, 0);
  auto departure = std::lower_bound(departures_.begin(), departures_.end(), std::pair(at.place.triangle, 0U));
  for (; departure != departures_.end() && departure->first == at.place.triangle; ++departure) {
    const OffMeshConnection& link = filter_.connections[departure->second];
    if (filter_.may_step(triangle, mesh_->triangles[link.to.triangle]))
      relax(first_landing + departure->second, link.from.position, link.cost);
  }
  auto turn = std::lower_bound(turns_.begin(), turns_.end(), std::pair(at.place.triangle, 0U));
  for (; turn != turns_.end() && turn->first == at.place.triangle; ++turn)
    relax(turn->second, nodes_[turn->second].place.position, 0);
  for (std::uint32_t side = 0; side < 3; ++side) {
    const EdgeId edge = edge_of(at.place.triangle, side);
    if (edge == at.entered || mesh_->edge(edge).width < request_.width) continue;
    if (!filter_.may_step(triangle, mesh_->triangles[triangle_of(mesh_->twin(edge))])) {
      const Segment ban_edge = mesh_->segment(edge);
      const Vec nearest = nearest_on(ban_edge, request_.to.position);
      track_nearest(index, nearest + no_longer_than(at.place.position - nearest, std::max(radius_, ban_margin)));
      continue;
    }
    const std::uint32_t first = first_node_on(mesh_->twin(edge));
    for (std::uint32_t node = first; node < nodes_.size() && nodes_[node].entered == mesh_->twin(edge); ++node)
      relax(node, nodes_[node].place.position, 0);
    ++work_;
  }
}

/// An open plane's triangles are kilometres long, so points on their edges are useless. It has no terrain, so straight
/// lines between the connections serve instead.
void CoarseSearch::expand_on_open_plane(std::uint32_t index) {
  const Node at = nodes_[index];
  const Island island = island_of(*mesh_, at.place.triangle, request_.width);
  const auto relax = [&](std::uint32_t node, Place by_way_of, double extra) {
    const double cost = at.cost + distance(at.place.position, by_way_of.position) + extra;
    if (cost < nodes_[node].cost && island_of(*mesh_, by_way_of.triangle, request_.width) == island)
      open(node, index, cost);
  };
  track_nearest(index, at.place.position);
  relax(goal_node, request_.to, 0);
  for (std::uint32_t i = 0; i < filter_.connections.size(); ++i)
    relax(first_landing + i, filter_.connections[i].from, filter_.connections[i].cost);
  work_ += filter_.connections.size();
}

SearchStatus CoarseSearch::run(std::uint64_t allowance) {
  for (const std::uint64_t began = work_; work_ - began < allowance;) {
    if (queue_.empty()) return SearchStatus::Failed;
    std::pop_heap(queue_.begin(), queue_.end(), std::greater<>());
    const std::uint32_t index = queue_.back().second;
    queue_.pop_back();
    ++work_;
    if (std::exchange(nodes_[index].is_done, true)) continue;
    if (index == goal_node) return SearchStatus::Found;
    if (mesh_->layout->shape == Layout::Shape::OpenPlane) {
      expand_on_open_plane(index);
    } else {
      expand(index);
    }
  }
  return SearchStatus::Running;
}

void CoarseSearch::trace_back(base::Vector<CoarsePoint>& points) const {
  points.clear();
  const bool found = nodes_[goal_node].is_done;
  const Node& nearest = nodes_[nearest_node_];
  if (!found) {
    const double rest =
        filter_.price_of(mesh_->triangles[nearest.place.triangle]) * distance(nearest.place.position, nearest_point_);
    points.push_back({{nearest_point_, nearest.place.triangle}, nearest.cost + rest});
  }
  for (std::uint32_t index = found ? goal_node : nearest_node_; index != none; index = nodes_[index].parent) {
    const Node& node = nodes_[index];
    points.push_back({node.place, node.cost, node.connection});
    if (node.connection != none)
      points.push_back(
          {filter_.connections[node.connection].from, node.cost - filter_.connections[node.connection].cost});
  }
  std::reverse(points.begin(), points.end());
}

}  // namespace npc::nav
