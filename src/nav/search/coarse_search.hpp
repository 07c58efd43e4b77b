// A coarse search for the cheapest way, where ground has costs or there are links. The exact search knows neither.
//
// It is A* over a few points on each edge. Its path zigzags and only picks the route, which path_search.hpp refines.
// With a guide it hardly strays from that route. With none, it spreads much as Dijkstra's method does.
#pragma once

#include "base/heap.hpp"
#include "nav/search/exact_search.hpp"
#include "nav/search/guide.hpp"

namespace npc::nav {

struct CoarsePoint {
  Place place;  ///< Its triangle is the one that the way goes on through.
  double cost = 0;
  std::uint32_t connection = none;  ///< The index of the connection by which it is reached.
  EdgeId entered = none;            ///< The edge of that triangle that it lies on, if any.
};

/// A sliced search: `start`, then `run` until it is no longer `Running`.
class CoarseSearch {
 public:
  /// Its points are too few to find every gap between the blockers' discs, so it normally leaves those to the exact
  /// search.
  enum class Bodies : bool { Ignored, Avoided };

  /// The arguments must not change until the search ends.
  void start(const Mesh& mesh, const SearchRequest& request, double radius, QueryFilter filter,
             const Blockers* blockers, Bodies bodies = Bodies::Ignored, std::optional<Place> shore = std::nullopt);
  /// With a `shore`, it heads there instead of for the goal, and has `Failed` once it gets there.
  SearchStatus run(std::uint64_t allowance);
  [[nodiscard]] bool has_reached_goal() const;
  /// The path from the start to the goal, or after `Failed`, to the point reached that is nearest to it.
  void trace_back(base::Vector<CoarsePoint>& points) const;
  [[nodiscard]] std::uint64_t work() const { return work_; }

 private:
  struct Node {
    Vec position;
    float cost = open_width;
    float to_go = -1;  // the heuristic, once it is known
    std::uint32_t parent = none;
    /// The edge that it lies on, on the side that the way goes on through. Off the edges, 3 sides past a triangle's
    /// first.
    EdgeId entered = none;
    std::uint32_t connection = none;  // if it is the far end of one
    bool is_done = false;

    static Node at(Place place) { return {.position = place.position, .entered = edge_of(place.triangle, 3)}; }
    [[nodiscard]] Place place() const { return {position, triangle_of(entered)}; }
  };
  /// The nodes of one edge, which its twin shares.
  struct Row {
    std::uint32_t first = 0;
    std::uint32_t end = 0;
  };

  void look_over_links(const Connections& connections);
  Row row_on(EdgeId entered, EdgeId twin);
  std::uint32_t landing_of(std::uint32_t connection);
  [[nodiscard]] float straight_cost(Vec from) const;
  [[nodiscard]] float guided_cost(const Guide::Costs& from) const {
    return guide_scale_ * Guide::least_between(from, goal_costs_);
  }
  void open(std::uint32_t index, std::uint32_t from, float cost);
  void track_nearest(std::uint32_t from, Vec point);
  void cross_edge(std::uint32_t index, const Node& at, EdgeId edge, double price);
  void expand(std::uint32_t index);
  void expand_on_open_plane(std::uint32_t index);
  [[nodiscard]] bool is_of_no_interest(TriangleId dead_end) const;
  [[nodiscard]] bool is_closed(const Node& from, Vec to) const;

  const Mesh* mesh_ = nullptr;
  const Blockers* blockers_ = nullptr;
  Bodies bodies_ = Bodies::Ignored;
  SearchRequest request_;
  QueryFilter filter_;
  double radius_ = 0;
  std::optional<Place> out_of_reach_;  // the goal, if `request_` has a shore in its place
  bool is_unhindered_ = false;         // by blockers or bans, so it gets to any goal on an island that it can reach
  bool is_backwards_ = false;          // the ends of `request_` are swapped
  double spacing_ = 0;                 // of the points on an edge
  double least_cost_ = 1;              // of a metre
  double by_short_cut_ = 0;            // a lower bound on any path by a connection that is cheaper than walking
  float weight_ = 1;                   // of the heuristic
  float pull_ = 0;                     // the weight of `straight_cost`, on top of that
  float guide_scale_ = 1;
  Guide::Costs goal_costs_{};
  std::uint64_t work_ = 0;
  // The nearest to the goal so far: a node, and a point that can be walked to straight from it.
  std::uint32_t nearest_node_ = 0;
  Vec nearest_point_;
  double nearest_gap_ = 0;

  base::Vector<Node> nodes_;  // the start, the goal, way points, and then landings and points on edges as they are met
  base::PriorityQueue queue_;
  base::PriorityQueue::Entry favourite_;  // the best of the latest expansion, kept aside since it is often the next
  base::Vector<EdgeId> listed_edges_;
  base::Vector<std::uint32_t> rows_;  // for the lower half of each edge: its first node and their number, packed, or 0
  base::Vector<std::uint32_t> landings_;                      // for each connection
  base::Vector<std::pair<TriangleId, std::uint32_t>> turns_;  // the nodes of the blockers' way points
};

}  // namespace npc::nav
