#include "nav/search/guide.hpp"

namespace npc::nav {
namespace {

// A guide takes about 80 bytes for each triangle, and twice as much again while it is built.
constexpr std::size_t most_guided_triangles = 400'000;
// From each point.
constexpr std::uint32_t usual_arcs = 7;
// How many arcs cost one unit of work to make, and to follow.
constexpr std::uint64_t arcs_made_per_work = 3;
constexpr std::uint32_t arcs_followed_per_work = 8;

base::Vector<OffMeshConnection> both_ways(std::span<const OffMeshConnection> links) {
  base::Vector<OffMeshConnection> ways;
  for (const OffMeshConnection& link : links) ways.insert(ways.end(), {link, {link.to, link.from, link.cost}});
  return ways;
}

}  // namespace

Guide::Guide(const Mesh& map, std::span<const float> costs, std::span<const OffMeshConnection> links)
    : map_(&map),
      costs_(costs.begin(), costs.end()),
      links_(map, 0, both_ways(links)),
      first_point_(4 * map.triangles.size()) {}

bool Guide::suits(const Mesh& mesh) {
  return mesh.layout->shape != Layout::Shape::OpenPlane && !mesh.dirty.has_new_floor &&
         mesh.original().triangles.size() <= most_guided_triangles;
}

float Guide::scale_between(std::span<const float> own, std::span<const float> other) {
  const auto cost_in = [](std::span<const float> costs, std::size_t kind) {
    return kind < costs.size() ? costs[kind] : 1;
  };
  float scale = 1;
  for (std::size_t kind = 0; kind < std::max(own.size(), other.size()); ++kind) {
    if (cost_in(other, kind) >= cost_in(own, kind)) continue;
    scale = cost_in(own, kind) == QueryFilter::banned ? 0 : std::min(scale, cost_in(other, kind) / cost_in(own, kind));
  }
  return scale;
}

/// Visits the number and the position of each point and link of a triangle, but for those on one edge.
template <class Visit>
void Guide::for_each_node_of(TriangleId triangle, EdgeId except, Visit visit) const {
  for (std::uint32_t side = 0; side < 3; ++side) {
    const EdgeId edge = edge_of(triangle, side);
    if (edge == except || map_->is_wall(edge)) continue;
    const EdgePoints points(*map_, std::min(edge, map_->twin(edge)));
    for (std::uint32_t i = 0; i < points.count; ++i) visit(first_point_[edge] + i, points[i]);
  }
  for (const Connections::End& end : links_.leaving(triangle))
    visit(points_ + end.second, links_[end.second].from.position);
}

void Guide::number_points(TriangleId triangle) {
  for (std::uint32_t side = 0; side < 3; ++side) {
    const EdgeId edge = edge_of(triangle, side);
    if (map_->is_wall(edge) || map_->twin(edge) < edge) continue;
    first_point_[edge] = first_point_[map_->twin(edge)] = points_;
    points_ += EdgePoints(*map_, edge).count;
  }
}

void Guide::add_arcs(Place from, EdgeId on) {
  const float price = QueryFilter{costs_}.cost_of(map_->triangles[from.triangle]);
  // Or the landmarks, which are as far apart as can be, would all lie in the middle of lakes.
  if (price == QueryFilter::banned) return;
  const bool is_border =
      on != none && price < QueryFilter{costs_}.cost_of(map_->triangles[triangle_of(map_->twin(on))]);
  for_each_node_of(from.triangle, is_border ? none : on, [&](std::uint32_t node, Vec position) {
    arcs_.push_back({node, price * static_cast<float>(distance(from.position, position))});
  });
}

void Guide::join_points(TriangleId triangle) {
  for (std::uint32_t side = 0; side < 3; ++side) {
    const EdgeId edge = edge_of(triangle, side);
    if (map_->is_wall(edge) || map_->twin(edge) < edge) continue;
    const EdgePoints points(*map_, edge);
    for (std::uint32_t i = 0; i < points.count; ++i) {
      first_arc_.push_back(static_cast<std::uint32_t>(arcs_.size()));
      for (const EdgeId half : {edge, map_->twin(edge)}) add_arcs({points[i], triangle_of(half)}, half);
    }
  }
}

void Guide::join_links() {
  for (std::uint32_t way = 0; way < links_.all().size(); ++way) {
    first_arc_.push_back(static_cast<std::uint32_t>(arcs_.size()));
    add_arcs(links_[way].from, none);
    arcs_.push_back({points_ + (way ^ 1U), static_cast<float>(links_[way].cost)});
  }
  component_.resize(first_arc_.size());
  reached_at_.assign(first_arc_.size(), open_width);
  to_landmarks_.resize(first_arc_.size());
  first_arc_.push_back(static_cast<std::uint32_t>(arcs_.size()));
}

/// One step of Dijkstra's method.
void Guide::settle_next() {
  const auto [cost, node] = queue_.pop();
  ++work_;
  if (cost > reached_at_[node]) return;
  if (stage_ == Stage::Labelling) component_[node] = static_cast<std::uint32_t>(sources_.size() - 1);
  const std::uint32_t count = first_arc_[node + 1] - first_arc_[node];
  work_ += count / arcs_followed_per_work;
  for (const Arc& arc : std::span(arcs_).subspan(first_arc_[node], count)) {
    if (cost + arc.cost >= reached_at_[arc.to]) continue;
    reached_at_[arc.to] = cost + arc.cost;
    queue_.push({cost + arc.cost, arc.to});
  }
}

/// Farthest-point selection: the next landmark of each component is its node that is furthest from those before.
void Guide::start_measuring() {
  for (std::uint32_t node = 0; node < component_.size(); ++node) {
    std::uint32_t& source = sources_[component_[node]];
    if (to_nearest_landmark_[node] > to_nearest_landmark_[source]) source = node;
  }
  std::fill(reached_at_.begin(), reached_at_.end(), open_width);
  for (const std::uint32_t source : sources_) {
    reached_at_[source] = 0;
    queue_.push({0, source});
  }
}

void Guide::finish_landmark() {
  for (std::size_t node = 0; node < reached_at_.size(); ++node) {
    to_landmarks_[node][next_] = reached_at_[node];
    to_nearest_landmark_[node] =
        next_ == 0 ? reached_at_[node] : std::min(to_nearest_landmark_[node], reached_at_[node]);
  }
  if (++next_ < Costs().size()) return start_measuring();
  stage_ = Stage::Finished;
  // Assigning braces would keep their memory.
  const auto release = [](auto&... list) { ((list = std::remove_reference_t<decltype(list)>()), ...); };
  release(first_arc_, arcs_, component_, sources_, reached_at_, to_nearest_landmark_, queue_);
}

void Guide::advance() {
  if (!queue_.empty()) return settle_next();
  const auto go_on_to = [this](Stage stage) {
    stage_ = stage;
    next_ = 0;
  };
  const std::size_t arcs_before = arcs_.size();
  switch (stage_) {
    case Stage::Numbering:
      if (next_ == map_->triangles.size()) {
        arcs_.reserve(std::size_t{usual_arcs} * points_);
        return go_on_to(Stage::Joining);
      }
      number_points(next_++);
      ++work_;
      return;
    case Stage::Joining:
      if (next_ < map_->triangles.size()) {
        join_points(next_++);
      } else {
        join_links();
        go_on_to(Stage::Labelling);
      }
      work_ += (arcs_.size() - arcs_before) / arcs_made_per_work;
      return;
    case Stage::Labelling:
      while (next_ < reached_at_.size() && reached_at_[next_] != open_width) ++next_;
      if (next_ < reached_at_.size()) {
        sources_.push_back(next_);
        reached_at_[next_] = 0;
        return queue_.push({0, next_});
      }
      to_nearest_landmark_ = reached_at_;
      go_on_to(Stage::Measuring);
      return start_measuring();
    case Stage::Measuring:
      return finish_landmark();
    case Stage::Finished:
      return;
  }
}

void Guide::build(std::uint64_t until) {
  // Some steps count for nothing. Going on while the count is equal makes the result the same however it is sliced.
  while (!is_finished() && work_ <= until) advance();
}

Guide::Costs Guide::at(const Mesh& mesh, Place place) const {
  if (&mesh != map_) place.triangle = locate_in(*map_, mesh.triangles[place.triangle].chunk, place.position);
  Costs costs{};
  if (!map_->is_floor(place.triangle)) return costs;
  const double price = QueryFilter{costs_}.price_of(map_->triangles[place.triangle]);
  bool is_first = true;
  for_each_node_of(place.triangle, none, [&](std::uint32_t node, Vec position) {
    const auto to_node = static_cast<float>(price * distance(place.position, position));
    for (std::size_t i = 0; i < costs.size(); ++i) {
      const float by_node = to_landmarks_[node][i] + to_node;
      costs[i] = is_first || by_node < costs[i] ? by_node : costs[i];
    }
    is_first = false;
  });
  return costs;
}

}  // namespace npc::nav
