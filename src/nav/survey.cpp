#include "nav/survey.hpp"

namespace npc::nav {
namespace {

// Metres between points on an edge, until there are this many.
constexpr double survey_spacing = 1.5;
constexpr std::uint32_t most_on_an_edge = 6;
// Metres short of banned ground at which a way that can get no nearer ends.
constexpr double shore_margin = 0.05;

constexpr std::uint32_t start_node = 0;
constexpr std::uint32_t goal_node = 1;
constexpr std::uint32_t first_landing = 2;

}  // namespace

void Survey::start(const Mesh& mesh, const SearchRequest& request, double radius, Preferences preferences,
                   const Detours* detours) {
  for (const Node& node : nodes_) {
    if (node.entered != none) first_node_[node.entered] = none;
  }
  mesh_ = &mesh;
  detours_ = detours;
  request_ = request;
  preferences_ = preferences;
  radius_ = radius;
  first_node_.resize(4 * mesh.triangles.size(), none);
  least_cost_ = preferences.costs.empty() ? 1 : *std::min_element(preferences.costs.begin(), preferences.costs.end());
  nodes_ = {{request.from}, {request.to}};
  queue_.clear();
  take_offs_.clear();
  by_short_cut_ = infinity;
  for (std::uint32_t index = 0; index < preferences.hops.size(); ++index) {
    const Hop& hop = preferences.hops[index];
    nodes_.push_back({.place = hop.to, .hop = index});
    take_offs_.emplace_back(hop.from.triangle, index);
    if (hop.cost < least_cost_ * distance(hop.from.position, hop.to.position))
      by_short_cut_ = std::min(by_short_cut_, hop.cost + least_cost_ * distance(hop.to.position, request.to.position));
  }
  std::sort(take_offs_.begin(), take_offs_.end());
  work_ += preferences.hops.size();
  nearest_gap_ = infinity;
  reach(start_node, none, 0);
}

std::uint32_t Survey::nodes_on(EdgeId edge) const {
  const double usable = distance(mesh_->start(edge), mesh_->end(edge)) - 2 * radius_;
  return static_cast<std::uint32_t>(std::clamp(usable / survey_spacing + 1.8, 1.0, double{most_on_an_edge}));
}

/// The points keep a radius from both ends, where there may be a wall.
std::uint32_t Survey::first_node_on(EdgeId entered) {
  if (first_node_[entered] != none) return first_node_[entered];
  const auto first = first_node_[entered] = static_cast<std::uint32_t>(nodes_.size());
  const Segment rim = mesh_->segment(entered);
  const std::uint32_t count = nodes_on(entered);
  const double inset = count == 1 ? 0.5 : std::max(radius_, shore_margin) / distance(rim.from, rim.to);
  for (std::uint32_t i = 0; i < count; ++i) {
    const double share = i == 0 ? inset : inset + (1 - 2 * inset) * i / (count - 1);
    nodes_.push_back({.place = {rim.from + (rim.to - rim.from) * share, triangle_of(entered)}, .entered = entered});
  }
  return first;
}

void Survey::reach(std::uint32_t node, std::uint32_t from, double cost) {
  nodes_[node].cost = cost;
  nodes_[node].parent = from;
  const double to_go = least_cost_ * distance(nodes_[node].place.position, request_.to.position);
  queue_.emplace_back(cost + std::min(to_go, by_short_cut_), node);
  std::push_heap(queue_.begin(), queue_.end(), std::greater<>());
  work_ += 2;
}

bool Survey::is_closed(const Node& from, Vec to) const {
  return detours_ != nullptr && detours_->closes({to, from.place.triangle}, from.place.position);
}

void Survey::note_nearness(std::uint32_t from, Vec point) {
  const Node& node = nodes_[from];
  double gap = distance(point, request_.to.position);
  if (gap >= nearest_gap_) return;
  gap += std::abs(height_at(*mesh_, {point, node.place.triangle}) - height_at(*mesh_, request_.to));
  // To stay on banned ground is the last resort.
  if (preferences_.cost_of(mesh_->triangles[node.place.triangle]) == Preferences::banned) gap += 4 * limits::coordinate;
  if (gap >= nearest_gap_ || (point != node.place.position && is_closed(node, point))) return;
  nearest_gap_ = gap;
  nearest_node_ = from;
  nearest_point_ = point;
}

void Survey::expand(std::uint32_t index) {
  const Node at = nodes_[index];
  const Triangle& triangle = mesh_->triangles[at.place.triangle];
  const double price = preferences_.price_of(triangle);
  const auto offer = [&](std::uint32_t node, Vec by_way_of, double extra) {
    const double cost = at.cost + price * distance(at.place.position, by_way_of) + extra;
    if (cost < nodes_[node].cost && !nodes_[node].is_done && !is_closed(at, by_way_of)) reach(node, index, cost);
  };
  note_nearness(index, at.place.position);
  if (at.place.triangle == request_.to.triangle && preferences_.cost_of(triangle) != Preferences::banned)
    offer(goal_node, request_.to.position, 0);
  auto take_off = std::lower_bound(take_offs_.begin(), take_offs_.end(), std::pair(at.place.triangle, 0U));
  for (; take_off != take_offs_.end() && take_off->first == at.place.triangle; ++take_off) {
    const Hop& hop = preferences_.hops[take_off->second];
    if (preferences_.may_step(triangle, mesh_->triangles[hop.to.triangle]))
      offer(first_landing + take_off->second, hop.from.position, hop.cost);
  }
  for (std::uint32_t side = 0; side < 3; ++side) {
    const EdgeId edge = edge_of(at.place.triangle, side);
    if (edge == at.entered || mesh_->edge(edge).width < request_.width) continue;
    if (!preferences_.may_step(triangle, mesh_->triangles[triangle_of(mesh_->twin(edge))])) {
      const Segment shore = mesh_->segment(edge);
      const Vec nearest = nearest_on(shore, request_.to.position);
      note_nearness(index, nearest + no_longer_than(at.place.position - nearest, std::max(radius_, shore_margin)));
      continue;
    }
    const std::uint32_t first = first_node_on(mesh_->twin(edge));
    for (std::uint32_t node = first; node < nodes_.size() && nodes_[node].entered == mesh_->twin(edge); ++node)
      offer(node, nodes_[node].place.position, 0);
    ++work_;
  }
}

/// The triangles of an open plane are kilometres long, so points on their edges say nothing. It has no terrain, so
/// straight lines serve instead.
void Survey::expand_in_the_open(std::uint32_t index) {
  const Node at = nodes_[index];
  const Island island = island_of(*mesh_, at.place.triangle, request_.width);
  const auto offer = [&](std::uint32_t node, Place by_way_of, double extra) {
    const double cost = at.cost + distance(at.place.position, by_way_of.position) + extra;
    if (cost < nodes_[node].cost && island_of(*mesh_, by_way_of.triangle, request_.width) == island)
      reach(node, index, cost);
  };
  note_nearness(index, at.place.position);
  offer(goal_node, request_.to, 0);
  for (std::uint32_t hop = 0; hop < preferences_.hops.size(); ++hop)
    offer(first_landing + hop, preferences_.hops[hop].from, preferences_.hops[hop].cost);
  work_ += preferences_.hops.size();
}

SearchStatus Survey::run(std::uint64_t allowance) {
  for (const std::uint64_t began = work_; work_ - began < allowance;) {
    if (queue_.empty()) return SearchStatus::Failed;
    std::pop_heap(queue_.begin(), queue_.end(), std::greater<>());
    const std::uint32_t index = queue_.back().second;
    queue_.pop_back();
    ++work_;
    if (std::exchange(nodes_[index].is_done, true)) continue;
    if (index == goal_node) return SearchStatus::Found;
    if (mesh_->layout->shape == Layout::Shape::OpenPlane) {
      expand_in_the_open(index);
    } else {
      expand(index);
    }
  }
  return SearchStatus::Running;
}

void Survey::trace_back(base::Vector<SurveyPoint>& points) const {
  points.clear();
  const bool found = nodes_[goal_node].is_done;
  const Node& nearest = nodes_[nearest_node_];
  if (!found) {
    const double rest = preferences_.price_of(mesh_->triangles[nearest.place.triangle]) *
                        distance(nearest.place.position, nearest_point_);
    points.push_back({{nearest_point_, nearest.place.triangle}, nearest.cost + rest});
  }
  for (std::uint32_t index = found ? goal_node : nearest_node_; index != none; index = nodes_[index].parent) {
    const Node& node = nodes_[index];
    points.push_back({node.place, node.cost, node.hop});
    if (node.hop != none)
      points.push_back({preferences_.hops[node.hop].from, node.cost - preferences_.hops[node.hop].cost});
  }
  std::reverse(points.begin(), points.end());
}

}  // namespace npc::nav
