#include "nav/search/coarse_search.hpp"

namespace npc::nav {
namespace {

// The share by which a guided search overrates the rest of the way, and the same for a weighted one. Many ways through
// the points cost nearly the same, and their zigzags hide more than this.
constexpr float guided_excess = 0.08F;
constexpr float weighted_guided_excess = 0.3F;
// So much of that goes by the straight line to the goal, since landmarks rate whole branches of ways alike.
constexpr float straight_share = 0.8F;
constexpr float most_over_straight = 2;
// Metres. A short trip needs points that are closer together, and can afford them.
constexpr double short_trip = 20;
constexpr double spacing_for_short_trip = 1.5;
// Metres. A path that cannot reach its goal ends at least this far from banned ground.
constexpr double ban_margin = 0.05;

constexpr std::uint32_t most_in_row = EdgePoints::most;
constexpr std::uint32_t start_node = 0;
constexpr std::uint32_t goal_node = 1;

}  // namespace

void CoarseSearch::start(const Mesh& mesh, const SearchRequest& request, double radius, QueryFilter filter,
                         const Blockers* blockers, Bodies bodies, std::optional<Place> shore) {
  for (const Node& node : nodes_) {
    if (node.connection != none) landings_[node.connection] = none;
  }
  for (const EdgeId edge : listed_edges_) rows_[edge] = 0;
  listed_edges_.clear();
  mesh_ = &mesh;
  blockers_ = blockers;
  bodies_ = bodies;
  request_ = request;
  request_.to = shore.value_or(request.to);
  out_of_reach_ = shore ? std::optional(request.to) : std::nullopt;
  filter_ = filter;
  radius_ = radius;
  if (rows_.size() < 4 * mesh.triangles.size()) rows_.resize(4 * mesh.triangles.size());
  least_cost_ = filter.costs.empty() ? 1 : *std::min_element(filter.costs.begin(), filter.costs.end());
  is_unhindered_ = blockers == nullptr && !filter.has_bans();
  Guide::Costs start_costs{};
  if (filter.guide != nullptr) {
    start_costs = filter.guide->at(mesh, request_.from);
    goal_costs_ = filter.guide->at(mesh, request_.to);
    guide_scale_ = filter.guide->scale_for(filter.costs);
    work_ += 8;
  }
  is_backwards_ =
      is_unhindered_ && filter.guide != nullptr && filter.connections == nullptr &&
      Guide::leads_better_backwards(start_costs, goal_costs_) &&
      island_of(mesh, request.from.triangle, request.width) == island_of(mesh, request.to.triangle, request.width);
  if (is_backwards_) {
    std::swap(request_.from, request_.to);
    std::swap(start_costs, goal_costs_);
  }
  nodes_ = {Node::at(request_.from), Node::at(request_.to)};
  queue_.clear();
  favourite_.tag = none;
  by_short_cut_ = infinity;
  if (filter.connections != nullptr) look_over_links(*filter.connections);
  const bool is_short = distance(request.from.position, request.to.position) < short_trip;
  spacing_ = is_short && filter.guide == nullptr ? spacing_for_short_trip : EdgePoints::usual_spacing;
  weight_ = 1;
  pull_ = 0;
  if (filter.guide != nullptr) {
    const float excess = request.is_weighted ? weighted_guided_excess : guided_excess;
    const float guided = guided_cost(start_costs);
    nodes_[start_node].to_go = guided;
    nodes_[goal_node].to_go = 0;
    const float straight = straight_cost(request_.from.position);
    weight_ += excess * (1 - straight_share);
    if (straight > 0) pull_ = excess * straight_share * std::clamp(guided / straight, 1.0F, most_over_straight);
  }
  turns_.clear();
  for (const Place& place : blockers != nullptr ? blockers->way_points() : std::span<const Place>()) {
    turns_.emplace_back(place.triangle, static_cast<std::uint32_t>(nodes_.size()));
    nodes_.push_back(Node::at(place));
  }
  std::sort(turns_.begin(), turns_.end());
  nearest_gap_ = infinity;
  open(start_node, none, 0);
}

void CoarseSearch::look_over_links(const Connections& connections) {
  const std::span<const OffMeshConnection> links = connections.all();
  if (landings_.size() < links.size()) landings_.resize(links.size(), none);
  // Rounding alone can make a link seem a little cheaper than the walk.
  const double short_cut_price = 0.99 * least_cost_;
  if (connections.least_price() >= short_cut_price) return;
  for (const OffMeshConnection& link : links) {
    if (link.cost < short_cut_price * distance(link.from.position, link.to.position))
      by_short_cut_ =
          std::min(by_short_cut_, link.cost + least_cost_ * distance(link.to.position, request_.to.position));
  }
  work_ += links.size() / 8;
}

/// Makes an edge's nodes on first use.
CoarseSearch::Row CoarseSearch::row_on(EdgeId entered, EdgeId twin) {
  const EdgeId name = std::min(entered, twin);
  if (rows_[name] != 0) return {rows_[name] / most_in_row, rows_[name] / most_in_row + rows_[name] % most_in_row + 1};
  const EdgePoints points(*mesh_, entered, spacing_);
  const auto first = static_cast<std::uint32_t>(nodes_.size());
  const auto [known, is_backwards] =
      filter_.guide != nullptr ? filter_.guide->on(*mesh_, entered) : std::pair<const Guide::Costs*, bool>();
  for (std::uint32_t i = 0; i < points.count; ++i) {
    Node& node = nodes_.emplace_back();
    node.position = points[i];
    if (known != nullptr) node.to_go = guided_cost(known[is_backwards ? points.count - 1 - i : i]);
  }
  rows_[name] = first * most_in_row + points.count - 1;
  listed_edges_.push_back(name);
  return {first, first + points.count};
}

std::uint32_t CoarseSearch::landing_of(std::uint32_t connection) {
  if (landings_[connection] == none) {
    landings_[connection] = static_cast<std::uint32_t>(nodes_.size());
    nodes_.push_back(Node::at((*filter_.connections)[connection].to));
    nodes_.back().connection = connection;
  }
  return landings_[connection];
}

/// A lower bound on the rest of the way that knows no walls.
float CoarseSearch::straight_cost(Vec from) const {
  return static_cast<float>(std::min(least_cost_ * distance(from, request_.to.position), by_short_cut_));
}

void CoarseSearch::open(std::uint32_t index, std::uint32_t from, float cost) {
  Node& node = nodes_[index];
  if (node.cost == open_width) {
    if (node.to_go < 0 && filter_.guide != nullptr) {
      node.to_go = guided_cost(filter_.guide->at(*mesh_, node.place()));
      work_ += 4;
    }
    const float straight = straight_cost(node.position);
    node.to_go = weight_ * std::max(node.to_go, straight) + pull_ * straight;
  }
  node.cost = cost;
  node.parent = from;
  base::PriorityQueue::Entry entry{cost + node.to_go, index};
  if (favourite_.tag == none || entry.cost < favourite_.cost) std::swap(entry, favourite_);
  if (entry.tag != none) queue_.push(entry);
  ++work_;
}

bool CoarseSearch::is_closed(const Node& from, Vec to) const {
  if (blockers_ == nullptr) return false;
  const Place end{to, triangle_of(from.entered)};
  return bodies_ == Bodies::Avoided ? blockers_->blocks(end, from.position) : blockers_->closes(end, from.position);
}

void CoarseSearch::track_nearest(std::uint32_t from, Vec point) {
  const Node& node = nodes_[from];
  const Place goal = out_of_reach_.value_or(request_.to);
  if (length_squared(goal.position - point) >= nearest_gap_ * nearest_gap_) return;
  double gap = distance(point, goal.position);
  if (mesh_->is_surface)
    gap += std::abs(height_at(*mesh_, {point, triangle_of(node.entered)}) - height_at(*mesh_, goal));
  // Ending on banned ground is the last resort.
  if (filter_.cost_of(mesh_->triangles[triangle_of(node.entered)]) == QueryFilter::banned)
    gap += 4 * limits::coordinate;
  if (gap >= nearest_gap_ || (point != node.position && is_closed(node, point))) return;
  nearest_gap_ = gap;
  nearest_node_ = from;
  nearest_point_ = point;
}

bool CoarseSearch::is_of_no_interest(TriangleId dead_end) const {
  return is_unhindered_ && dead_end != request_.to.triangle &&
         (filter_.connections == nullptr || filter_.connections->leaving(dead_end).empty());
}

inline void CoarseSearch::cross_edge(std::uint32_t index, const Node& at, EdgeId edge, double price) {
  const EdgeId beyond = mesh_->twin(edge);
  base::prefetch_all(mesh_->triangles[triangle_of(beyond)], rows_[beyond]);
  const Row row = row_on(beyond, edge);
  for (std::uint32_t node = row.first; node < row.end; ++node) {
    Node& next = nodes_[node];
    const auto cost = static_cast<float>(at.cost + price * distance(at.position, next.position));
    if (cost >= next.cost || next.is_done || is_closed(at, next.position)) continue;
    next.entered = beyond;
    open(node, index, cost);
  }
  ++work_;
}

void CoarseSearch::expand(std::uint32_t index) {
  const Node at = nodes_[index];
  const Triangle& triangle = mesh_->triangles[triangle_of(at.entered)];
  const double price = filter_.price_of(triangle);
  const auto relax = [&](std::uint32_t node, Vec by_way_of, double extra) {
    const auto cost = static_cast<float>(at.cost + price * distance(at.position, by_way_of) + extra);
    if (cost < nodes_[node].cost && !nodes_[node].is_done && !is_closed(at, by_way_of)) open(node, index, cost);
  };
  track_nearest(index, at.position);
  if (triangle_of(at.entered) == request_.to.triangle && filter_.cost_of(triangle) != QueryFilter::banned)
    relax(goal_node, request_.to.position, 0);
  if (filter_.connections != nullptr) {
    for (const Connections::End& end : filter_.connections->leaving(triangle_of(at.entered))) {
      const OffMeshConnection& link = (*filter_.connections)[end.second];
      if (filter_.may_step(triangle, mesh_->triangles[link.to.triangle]))
        relax(landing_of(end.second), link.from.position, link.cost);
    }
  }
  auto turn = std::lower_bound(turns_.begin(), turns_.end(), std::pair(triangle_of(at.entered), 0U));
  for (; turn != turns_.end() && turn->first == triangle_of(at.entered); ++turn)
    relax(turn->second, nodes_[turn->second].position, 0);
  for (std::uint32_t side = 0; side < 3; ++side) {
    const EdgeId edge = edge_of(triangle_of(at.entered), side);
    if (mesh_->edge(edge).width < request_.width) continue;
    if ((triangle.dead_ends >> side & 1U) != 0 && is_of_no_interest(triangle_of(mesh_->twin(edge)))) continue;
    // It goes back over the same edge only to follow the border of cheaper ground for a while.
    if (edge == at.entered && !(price < filter_.cost_of(mesh_->triangles[triangle_of(mesh_->twin(edge))]))) continue;
    if (!is_unhindered_ && !filter_.may_step(triangle, mesh_->triangles[triangle_of(mesh_->twin(edge))])) {
      const Segment ban_edge = mesh_->segment(edge);
      const Vec nearest = nearest_on(ban_edge, out_of_reach_.value_or(request_.to).position);
      track_nearest(index, nearest + no_longer_than(at.position - nearest, std::max(radius_, ban_margin)));
      continue;
    }
    cross_edge(index, at, edge, price);
  }
}

/// An open plane's triangles are kilometres long, so points on their edges are useless. It has no terrain, so straight
/// lines between the connections serve instead.
void CoarseSearch::expand_on_open_plane(std::uint32_t index) {
  const Node at = nodes_[index];
  const Island island = island_of(*mesh_, triangle_of(at.entered), request_.width);
  const auto relax = [&](std::uint32_t node, Place by_way_of, double extra) {
    const auto cost = static_cast<float>(at.cost + distance(at.position, by_way_of.position) + extra);
    if (cost < nodes_[node].cost && island_of(*mesh_, by_way_of.triangle, request_.width) == island)
      open(node, index, cost);
  };
  track_nearest(index, at.position);
  relax(goal_node, request_.to, 0);
  const std::span<const OffMeshConnection> links = filter_.connections->all();
  for (std::uint32_t i = 0; i < links.size(); ++i) relax(landing_of(i), links[i].from, links[i].cost);
  work_ += links.size();
}

SearchStatus CoarseSearch::run(std::uint64_t allowance) {
  for (const std::uint64_t began = work_; work_ - began < allowance;) {
    if (favourite_.tag == none && queue_.empty()) return SearchStatus::Failed;
    const std::uint32_t index = (favourite_.tag != none ? queue_.push_and_pop(favourite_) : queue_.pop()).tag;
    favourite_.tag = none;
    ++work_;
    if (std::exchange(nodes_[index].is_done, true)) continue;
    if (index == goal_node) return has_reached_goal() ? SearchStatus::Found : SearchStatus::Failed;
    if (mesh_->layout->shape == Layout::Shape::OpenPlane) {
      expand_on_open_plane(index);
    } else {
      expand(index);
    }
  }
  return SearchStatus::Running;
}

bool CoarseSearch::has_reached_goal() const { return nodes_[goal_node].is_done && !out_of_reach_; }

void CoarseSearch::trace_back(base::Vector<CoarsePoint>& points) const {
  points.clear();
  const bool found = has_reached_goal();
  const Node& nearest = nodes_[nearest_node_];
  if (!found) {
    const double rest =
        filter_.price_of(mesh_->triangles[triangle_of(nearest.entered)]) * distance(nearest.position, nearest_point_);
    points.push_back({{nearest_point_, triangle_of(nearest.entered)}, nearest.cost + rest});
  }
  for (std::uint32_t index = found ? goal_node : nearest_node_; index != none; index = nodes_[index].parent) {
    const Node& node = nodes_[index];
    points.push_back({node.place(), node.cost, node.connection, side_index(node.entered) < 3 ? node.entered : none});
    if (node.connection == none) continue;
    const OffMeshConnection& link = (*filter_.connections)[node.connection];
    points.push_back({link.from, node.cost - link.cost});
  }
  if (!is_backwards_) return std::reverse(points.begin(), points.end());
  const double whole = points.front().cost;
  for (CoarsePoint& point : points) {
    point.cost = whole - point.cost;
    if (point.entered == none) continue;
    point.entered = mesh_->twin(point.entered);
    point.place.triangle = triangle_of(point.entered);
  }
}

}  // namespace npc::nav
