// A coarse search for the cheapest way, where ground has costs or there are links. The exact search knows neither.
//
// It is A* over a few points on each edge. Its path zigzags and only picks the route, which path_search.hpp refines.
#pragma once

#include "base/heap.hpp"
#include "nav/search/exact_search.hpp"

namespace npc::nav {

/// One direction of a link, for one body.
struct OffMeshConnection {
  Place from;
  Place to;
  double cost = 0;
  std::uint32_t name = none;  ///< An id that the caller chooses.
};

/// One body's terrain costs and the links that it may take, like Detour's `dtQueryFilter`.
struct QueryFilter {
  static constexpr float banned = open_width;

  /// What a metre of each kind of terrain costs. If empty, 1 everywhere.
  std::span<const float> costs;
  std::span<const OffMeshConnection> connections;

  [[nodiscard]] float cost_of(const Triangle& floor) const { return costs.empty() ? 1 : costs[floor.terrain]; }
  /// Like `cost_of`, but finite on banned ground: a body that stands there can leave, and does so by the shortest way.
  [[nodiscard]] double price_of(const Triangle& floor) const { return std::min(cost_of(floor), 1'000.0F); }
  [[nodiscard]] bool may_step(const Triangle& from, const Triangle& to) const {
    return cost_of(to) != banned || cost_of(from) == banned;
  }
};

struct CoarsePoint {
  Place place;  ///< Its triangle is the one that the way goes on through.
  double cost = 0;
  std::uint32_t connection = none;  ///< The index of the connection by which it is reached.
};

/// A sliced search: `start`, then `run` until it is no longer `Running`.
class CoarseSearch {
 public:
  /// Its points are too few to find every gap between the blockers' discs, so it normally leaves those to the exact
  /// search.
  enum class Bodies : bool { Ignored, Avoided };

  /// The arguments must not change until the search ends.
  void start(const Mesh& mesh, const SearchRequest& request, double radius, QueryFilter filter,
             const Blockers* blockers, Bodies bodies = Bodies::Ignored);
  SearchStatus run(std::uint64_t allowance);
  /// The path from the start to the goal, or after `Failed`, to the nearest point reached.
  void trace_back(base::Vector<CoarsePoint>& points) const;
  [[nodiscard]] std::uint64_t work() const { return work_; }

 private:
  struct Node {
    Place place;
    double cost = infinity;
    std::uint32_t parent = none;
    EdgeId entered = none;            // if it lies on an edge
    std::uint32_t connection = none;  // if it is the far end of one
    bool is_done = false;
  };

  std::uint32_t first_node_on(EdgeId entered);
  void open(std::uint32_t node, std::uint32_t from, double cost);
  void track_nearest(std::uint32_t from, Vec point);
  void expand(std::uint32_t index);
  void expand_on_open_plane(std::uint32_t index);
  [[nodiscard]] bool is_closed(const Node& from, Vec to) const;

  const Mesh* mesh_ = nullptr;
  const Blockers* blockers_ = nullptr;
  Bodies bodies_ = Bodies::Ignored;
  SearchRequest request_;
  QueryFilter filter_;
  double radius_ = 0;
  double least_cost_ = 1;    // of a metre
  double by_short_cut_ = 0;  // a lower bound on any path by a connection that is cheaper than walking
  std::uint64_t work_ = 0;
  // The nearest to the goal so far: a node, and a point that can be walked to straight from it.
  std::uint32_t nearest_node_ = 0;
  Vec nearest_point_;
  double nearest_gap_ = 0;

  base::Vector<Node> nodes_;  // the start, the goal, where each connection lands, way points, and points on edges
  base::Vector<std::pair<double, std::uint32_t>> queue_;
  base::Vector<std::uint32_t> first_node_;  // for each half-edge
  base::Vector<std::pair<TriangleId, std::uint32_t>> departures_;
  base::Vector<std::pair<TriangleId, std::uint32_t>> turns_;  // the nodes of the blockers' way points
};

}  // namespace npc::nav
