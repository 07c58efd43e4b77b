#include "nav/build/delaunay.hpp"

#include "base/vectors.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace npc::nav {
namespace {

/// Spreads the bits out to the even positions, for a Morton code.
std::uint64_t spread_bits(std::int32_t value) {
  std::uint64_t bits = static_cast<std::uint32_t>(value);
  bits = (bits | bits << 16U) & 0x0000ffff0000ffffULL;
  bits = (bits | bits << 8U) & 0x00ff00ff00ff00ffULL;
  bits = (bits | bits << 4U) & 0x0f0f0f0f0f0f0f0fULL;
  bits = (bits | bits << 2U) & 0x3333333333333333ULL;
  return (bits | bits << 1U) & 0x5555555555555555ULL;
}

}  // namespace

Delaunay::Vertex Delaunay::vertex_at(LatticePoint p) const {
  return static_cast<Vertex>(std::lower_bound(points_.begin(), points_.end(), p) - points_.begin());
}

template <class Wanted>
EdgeId Delaunay::find_leaving(Vertex from, Wanted wanted) const {
  const EdgeId first = leaving_[from];
  EdgeId edge = first;
  do {
    budget_.spend(2);
    if (wanted(edge)) return edge;
    edge = twin(previous(edge));
  } while (edge != none && edge != first);
  // On the border the fan is open, and the rest of it lies the other way round.
  for (edge = first; twin(edge) != none;) {
    edge = next(twin(edge));
    if (edge == first) break;
    budget_.spend(2);
    if (wanted(edge)) return edge;
  }
  return none;
}

EdgeId Delaunay::edge_between(Vertex a, Vertex b) const {
  const EdgeId forward = find_leaving(a, [&](EdgeId edge) { return end_vertex(edge) == b; });
  return forward != none ? forward : find_leaving(b, [&](EdgeId edge) { return end_vertex(edge) == a; });
}

TriangleId Delaunay::new_triangle() {
  edges_.resize(edges_.size() + 4);
  return triangle_count() - 1;
}

void Delaunay::set(EdgeId edge, HalfEdge value) {
  edges_[edge] = value;
  leaving_[value.start] = edge;
  if (value.twin != none) edges_[value.twin].twin = edge;
}

//      c               c
//     / \             /|\      `edge` runs from a to b before, and from d to c after.
//    a---b    =>     a | b
//     \ /             \|/
//      d               d
void Delaunay::flip(EdgeId edge) {
  const EdgeId other = twin(edge);
  const HalfEdge bc = edges_[next(edge)];
  const HalfEdge ca = edges_[previous(edge)];
  const HalfEdge ad = edges_[next(other)];
  const HalfEdge db = edges_[previous(other)];
  set(edge, {db.start, other});
  set(next(edge), ca);
  set(previous(edge), ad);
  set(other, {ca.start, edge});
  set(next(other), db);
  set(previous(other), bc);
}

void Delaunay::restore_delaunay() {
  while (!suspect_.empty() && !budget_.is_used_up()) {
    budget_.spend(BuildBudget::triangle / 2);
    const EdgeId edge = suspect_.back();
    suspect_.pop_back();
    const EdgeId other = twin(edge);
    if (other == none || edges_[edge].fixed) continue;
    if (!in_circle(start(edge), start(other), apex(edge), apex(other))) continue;
    flip(edge);
    suspect_.insert(suspect_.end(), {next(edge), previous(edge), next(other), previous(other)});
  }
}

void Delaunay::split_triangle(TriangleId triangle, Vertex vertex) {
  const EdgeId ab = edge_of(triangle, 0);
  const HalfEdge old_bc = edges_[next(ab)];
  const HalfEdge old_ca = edges_[previous(ab)];
  const EdgeId bc = edge_of(new_triangle(), 0);
  const EdgeId ca = edge_of(new_triangle(), 0);
  set(bc, old_bc);
  set(ca, old_ca);
  for (const auto& [outer, following] : {std::pair(ab, bc), std::pair(bc, ca), std::pair(ca, ab)}) {
    set(next(outer), {edges_[following].start, previous(following)});
    set(previous(following), {vertex, next(outer)});
    suspect_.push_back(outer);
  }
}

/// Shortens `edge` to end at `vertex`, and returns the new half-edge that goes on from there.
EdgeId Delaunay::split_half(EdgeId edge, Vertex vertex) {
  const HalfEdge bc = edges_[next(edge)];
  const EdgeId rest = edge_of(new_triangle(), 0);
  set(rest, {vertex, none});
  set(next(rest), bc);
  set(previous(rest), {edges_[previous(edge)].start, next(edge)});
  set(next(edge), {vertex, previous(rest)});
  suspect_.insert(suspect_.end(), {previous(edge), next(rest)});
  return rest;
}

void Delaunay::split_edge(EdgeId edge, Vertex vertex) {
  const EdgeId other = twin(edge);
  const EdgeId rest = split_half(edge, vertex);
  if (other == none) return;
  const EdgeId other_rest = split_half(other, vertex);
  set(rest, {vertex, other});
  set(other_rest, {vertex, edge});
}

void Delaunay::insert(Vertex vertex, TriangleId near) {
  const LatticePoint p = points_[vertex];
  SideShuffler shuffler;
  EdgeId on_edge = none;
  for (bool moved = true; moved;) {
    moved = false;
    on_edge = none;
    budget_.spend(BuildBudget::triangle / 2);
    EdgeId edge = edge_of(near, shuffler.first_side());
    for (int tried = 0; tried < 3 && !moved; ++tried, edge = next(edge)) {
      const std::int64_t side = side_of(start(edge), start(next(edge)), p);
      if (side == 0) on_edge = edge;
      moved = side < 0;
      if (moved) near = triangle_of(twin(edge));
    }
  }
  if (on_edge == none) {
    split_triangle(near, vertex);
  } else {
    split_edge(on_edge, vertex);
  }
  restore_delaunay();
}

void Delaunay::insert_all_points() {
  // In Morton order each point is near the last, which avoids the long thin fans that a sweep line makes.
  const LatticePoint low = points_.front();
  std::vector<std::pair<std::uint64_t, Vertex>> order;
  order.reserve(points_.size());
  for (Vertex vertex = 0; vertex < points_.size(); ++vertex) {
    const LatticePoint p = points_[vertex];
    if (leaving_[vertex] == none) order.emplace_back(spread_bits(p.x - low.x) | spread_bits(p.y - low.y) << 1U, vertex);
  }
  std::sort(order.begin(), order.end());
  for (const auto& entry : order) {
    if (!budget_.is_used_up()) insert(entry.second, triangle_count() - 1);
  }
}

void Delaunay::flip_away_crossings(Vertex from, Vertex to) {
  const auto side = [&](LatticePoint p) { return side_of(points_[from], points_[to], p); };
  // An edge whose two triangles form a concave shape goes to the back of the queue, until another flip frees it.
  for (std::size_t head = 0; head < crossing_.size() && !budget_.is_used_up(); ++head) {
    budget_.spend(BuildBudget::triangle);
    const EdgeId edge = edge_between(crossing_[head].first, crossing_[head].second);
    const LatticePoint c = apex(edge);
    const LatticePoint d = apex(twin(edge));
    if (opposite_signs(side_of(c, d, start(edge)), side_of(c, d, start(next(edge))))) {
      flip(edge);
      if (!opposite_signs(side(c), side(d))) continue;
    }
    crossing_.emplace_back(edges_[edge].start, end_vertex(edge));
  }
}

/// Makes an edge from `from` to the first vertex on the line to `to`, and returns that vertex.
Delaunay::Vertex Delaunay::connect_towards(Vertex from, Vertex to) {
  const auto side = [&](LatticePoint p) { return side_of(points_[from], points_[to], p); };
  const EdgeId wedge =
      find_leaving(from, [&](EdgeId edge) { return side(start(next(edge))) <= 0 && side(apex(edge)) >= 0; });
  if (side(start(next(wedge))) == 0) return end_vertex(wedge);
  if (side(apex(wedge)) == 0) return edges_[previous(wedge)].start;

  crossing_.clear();
  for (EdgeId crossed = next(wedge);;) {
    crossing_.emplace_back(edges_[crossed].start, end_vertex(crossed));
    const EdgeId entered = twin(crossed);
    const std::int64_t apex_side = side(apex(entered));
    if (apex_side == 0) {
      const Vertex reached = edges_[previous(entered)].start;
      flip_away_crossings(from, reached);
      return reached;
    }
    crossed = apex_side > 0 ? next(entered) : previous(entered);
  }
}

void Delaunay::collect_marks() {
  marks_.clear();
  for (const FixedEdge& fixed_edge : fixed_edges_) {
    if (budget_.is_used_up()) return;
    const EdgeId edge = edge_between(fixed_edge.from, fixed_edge.to);
    const bool reversed = edges_[edge].start != fixed_edge.from;
    marks_.push_back({edge, fixed_edge.owner, reversed});
    if (twin(edge) != none) marks_.push_back({twin(edge), fixed_edge.owner, !reversed});
  }
  std::sort(marks_.begin(), marks_.end(), [](const Mark& a, const Mark& b) {
    return std::tie(a.edge, a.owner, a.reversed) < std::tie(b.edge, b.owner, b.reversed);
  });
  first_mark_.assign(edges_.size() + 1, 0);
  for (const Mark& mark : marks_) ++first_mark_[mark.edge + 1];
  std::partial_sum(first_mark_.begin(), first_mark_.end(), first_mark_.begin());
}

bool Delaunay::build(LatticePoint low, LatticePoint high, std::span<const Constraint> constraints,
                     std::span<const LatticePoint> points) {
  const LatticePoint low_right{high.x, low.y};
  const LatticePoint high_left{low.x, high.y};
  points_ = {low, low_right, high, high_left};
  points_.insert(points_.end(), points.begin(), points.end());
  for (const Constraint& constraint : constraints) points_.insert(points_.end(), {constraint.from, constraint.to});
  base::sort_unique(points_);
  leaving_.assign(points_.size(), none);

  edges_.clear();
  const EdgeId lower = edge_of(new_triangle(), 0);
  const EdgeId upper = edge_of(new_triangle(), 0);
  set(lower, {vertex_at(high), upper});
  set(next(lower), {vertex_at(low)});
  set(previous(lower), {vertex_at(low_right)});
  set(upper, {vertex_at(low), lower});
  set(next(upper), {vertex_at(high)});
  set(previous(upper), {vertex_at(high_left)});
  insert_all_points();
  if (budget_.is_used_up()) return false;

  fixed_edges_.clear();
  for (const Constraint& constraint : constraints) {
    const Vertex last = vertex_at(constraint.to);
    for (Vertex from = vertex_at(constraint.from); from != last;) {
      const Vertex reached = connect_towards(from, last);
      if (budget_.is_used_up()) return false;
      const EdgeId edge = edge_between(from, reached);
      edges_[edge].fixed = true;
      if (twin(edge) != none) edges_[twin(edge)].fixed = true;
      fixed_edges_.push_back({from, reached, constraint.owner});
      from = reached;
    }
  }
  for (EdgeId edge = 0; edge < edges_.size(); ++edge) {
    if (edge < twin(edge)) suspect_.push_back(edge);
  }
  restore_delaunay();
  collect_marks();
  return !budget_.is_used_up();
}

}  // namespace npc::nav
