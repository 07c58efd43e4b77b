// The any-angle search. It finds the exactly shortest path for a point that crosses no bottleneck that is too narrow.
//
// It is A* over corners. What a corner sees is found lazily, by cones that spread from triangle to triangle and wait in
// the same open list, as intervals do in Polyanya (Cui, Harabor and Grastien). Every ray joins two lattice points, so
// each side-of-line test is exact.
//
// Ties are broken the same way however the floor is triangulated, unless the request reuses paths or is weighted.
//
// Where the map's search index is valid, it replaces the cones and improves the heuristic: see search_index.hpp.
#pragma once

#include "base/hints.hpp"
#include "base/priority_queue.hpp"
#include "nav/query/walk.hpp"
#include "nav/search/blockers.hpp"
#include "nav/search/search_index.hpp"
#include "nav/search/visibility_sweep.hpp"

#include <cstdint>

namespace npc::nav {

/// Weighted A* multiplies its heuristic by one plus this, which bounds the share by which a path is too long.
inline constexpr double heuristic_excess = 0.05;

struct SearchRequest {
  Place from;
  Place to;
  float width = 0;
  /// Metres. The search fails rather than look for a longer way.
  double longest = infinity;
  /// The search may join a path to the same goal that was found since `forget_paths`. The result is as short, but the
  /// choice among equal paths, and the work counted, then depend on those earlier searches.
  bool reuses_paths = false;
  /// Uses weighted A*, which skips most near ties: see `heuristic_excess`. A search that also reuses paths inherits the
  /// excess of the path that it joins.
  bool is_weighted = false;
  /// The path is known to be nearly straight, so cones find it for less than it costs to consult the search index.
  bool is_nearly_straight = false;
  /// `PathSearch` may keep to the way that is the shortest but for obstacles, if going round them adds this share at
  /// most.
  float detour_share = 0;
};

enum class SearchStatus : std::uint8_t { Running, Found, Failed };

/// A point of the line that a search found.
struct Turn {
  Place place;
  /// +1 for a wall corner that is on the left, -1 on the right, 0 for a point in the open.
  int side = 0;
  float clearance = 0;  ///< Metres. No reflex corner beside the leg that ends here is nearer to that leg.
};

/// A sliced search: `start`, then `run` until it is no longer `Running`.
class ExactSearch {
 public:
  /// The mesh and the blockers must stay as they are until the search ends.
  void start(const Mesh& mesh, const SearchRequest& request, const Blockers* blockers = nullptr);
  /// Goes on until it ends or has used about this much work.
  SearchStatus run(std::uint64_t allowance);
  /// After `Found`: the start, each turn, and the goal.
  void trace_back(base::Vector<Turn>& turns) const;
  /// While it is `Running`: has `trace_back` give the way to the most promising corner so far. False if it has none.
  bool settle_for_best_start();
  /// The total work so far: about one for each triangle crossed.
  [[nodiscard]] std::uint64_t work() const { return work_; }
  /// Call before the mesh changes, if paths are reused. A search that is under way then stores no path either.
  void forget_paths() { can_reuse_ = request_.reuses_paths = false; }
  [[nodiscard]] bool is_reusing_paths() const { return is_reusing_; }

 private:
  /// A point that has been reached, and the node that it was reached from.
  struct Node {
    Vec position;
    double cost = 0;
    std::uint32_t parent = none;
    std::uint32_t point = none;  // a corner, or past the corners, a site
    EdgeId spoke = none;  // an edge of the triangle that it was reached through; for a corner, one that leaves it
    int side = 0;
    float clearance = 0;
    std::uint32_t original_corner = none;  // its number in the search index
  };
  /// A corner of an earlier path, with the distance left and the next step of that path.
  struct KnownStep {
    Node node;
    double to_go = 0;
    std::uint32_t next = none;
  };
  /// What a node sees between two rays, about to cross an edge.
  struct Cone {
    Vec right;
    Vec left;
    EdgeId entering = none;
    std::uint32_t node = 0;
  };
  /// The shortest way to a point so far.
  struct Best {
    double cost = infinity;
    std::uint32_t node = none;  // none if no path could go on from there
  };
  /// A point that is not a corner but may be on the path: the goal, or a way point round a blocker.
  struct Site {
    TriangleId triangle = none;
    std::uint32_t point = 0;
    Vec position;
  };

  /// Metres. Ways that differ by less are equally long, but for rounding.
  static constexpr double tie = 1e-9;

  /// Metres. The goal waits this much longer in the queue, until every way that ties with its own has been seen.
  static constexpr double goal_delay = 1e-6;
  /// A queue operation costs about as much as crossing this many triangles.
  static constexpr std::uint64_t queue_work = 4;
  // Among equal estimates, nodes come first, then cones, each newest first, and the goal last. A tag in the queue is an
  // index into `nodes_` or `cones_`, counted down from one of these.
  static constexpr std::uint32_t node_tag = UINT32_MAX / 2;
  static constexpr std::uint32_t cone_tag = UINT32_MAX - 1;
  static constexpr std::uint32_t goal_tag = UINT32_MAX;

  void push(double estimate, std::uint32_t tag);
  std::span<const TriangleId> triangles_at(const Mesh& mesh, Place place);
  void add_site(Place place, std::uint32_t point);
  void relax(Node node);

  void break_tie(Node& known, const Node& rival);
  bool is_blocked(const Node& node);
  void restart();
  bool sweep(const Mesh& mesh, Place eye);
  [[nodiscard]] bool are_wedges_valid() const;
  [[nodiscard]] std::span<const VisibilityWedge> wedges_into(TriangleId triangle) const;
  [[nodiscard]] std::uint64_t listing_work() const;
  bool find_wedges(Place eye);
  void use_search_index();
  bool relax_visible_corners(Place start);

  [[nodiscard]] std::uint32_t original_corner_at(EdgeId spoke) const;
  [[nodiscard]] double heuristic(const Node& node) const;
  void relax_corner(EdgeId spoke, std::uint32_t from, float clearance = 0);
  void relax_site(std::uint32_t point, Place place, std::uint32_t from);
  void expand_start();
  bool follow_visibility_edges(std::uint32_t node);
  bool join_known_path(std::uint32_t node);
  void remember_path();
  void clear_goal_cache();
  void relax_sites(TriangleId triangle, std::uint32_t from, const Cone* cone);
  void expand_point(std::uint32_t node);
  void expand_corner(std::uint32_t node);
  void push_cone(Cone cone, EdgeId through);
  [[nodiscard]] double estimate(const Cone& cone) const;
  void propagate(Cone cone);
  void expand(std::uint32_t node);

  const Mesh* mesh_ = nullptr;
  const Blockers* blockers_ = nullptr;
  SearchRequest request_;
  Vec goal_;
  std::uint32_t goal_point_ = 0;
  std::uint32_t found_ = none;
  double horizon_ = 0;  // cones whose estimate is within this skip the queue
  double weight_ = 1;   // of the heuristic
  std::uint64_t work_ = 0;

  base::Vector<Node> nodes_;
  base::Vector<Cone> cones_;
  base::Vector<Cone> immediate_;
  base::PriorityQueue queue_;
  base::Vector<Site> sites_;
  std::optional<Box> bounds_;      // if known: of the start, the sites and the corners
  std::uint64_t site_filter_ = 0;  // a bit for each site's triangle, modulo 64
  base::Vector<Best> best_;        // for each point
  base::Vector<std::uint32_t> touched_;
  FloodFill flood_;
  VisibilitySweep sweep_;
  TriangleId lone_triangle_ = none;

  // A search for a near goal tries without the index, and restarts with it when `work_` passes this. 0 once it has.
  std::uint64_t restart_at_ = UINT64_MAX;
  bool uses_visibility_edges_ = false;
  bool uses_landmarks_ = false;
  LandmarkBound landmark_bound_;
  base::Vector<std::uint8_t> sees_goal_;  // for each corner in the search index
  base::Vector<std::uint32_t> seeing_goal_;
  base::Vector<const VisibilityEdge*> improving_;
  base::Vector<const VisibilityWedge*> visible_wedges_;
  std::size_t visible_wedge_count_ = 0;

  bool can_reuse_ = false;  // all of the above is still valid for the latest search's goal
  bool is_reusing_ = false;
  base::Vector<KnownStep> known_paths_;
  base::Vector<std::uint32_t> known_at_;  // for each corner: an index into those, or `none`
};

NPC_ALWAYS_INLINE void ExactSearch::push(double estimate, std::uint32_t tag) {
  if (estimate > request_.longest) return;
  work_ += queue_work;
  queue_.push({static_cast<float>(estimate), tag});
}

NPC_ALWAYS_INLINE double ExactSearch::heuristic(const Node& node) const {
  if (is_reusing_ && node.side != 0 && known_at_[node.point] != none) return known_paths_[known_at_[node.point]].to_go;
  const double straight = distance(node.position, goal_);
  if (!uses_landmarks_ || node.original_corner == none) return weight_ * straight;
  // Rounding to a float must not make the heuristic overestimate.
  constexpr double nearly = 1 - 1e-7;
  return weight_ * landmark_bound_.from(mesh_->search_index->landmark_distances[node.original_corner],
                                        static_cast<float>(straight * nearly));
}

/// Works out the node's cost, and queues it if that is the best way to its point.
NPC_ALWAYS_INLINE void ExactSearch::relax(Node node) {
  node.cost = nodes_[node.parent].cost + distance(nodes_[node.parent].position, node.position);
  Best& best = best_[node.point];
  if (node.cost + tie >= best.cost) {
    if (node.cost <= best.cost + tie && best.node != none) break_tie(nodes_[best.node], Node(node));
    return;
  }
  if (blockers_ != nullptr && is_blocked(Node(node))) return;
  if (best.cost == infinity) touched_.push_back(node.point);
  best = {node.cost, none};
  if (node.side == 0 && node.point < goal_point_) return;
  best.node = static_cast<std::uint32_t>(nodes_.size());
  if (node.point == goal_point_) {
    push(node.cost + goal_delay, goal_tag);
  } else {
    push(node.cost + heuristic(node), node_tag - best.node);
  }
  nodes_.emplace_back() = node;
}

}  // namespace npc::nav
