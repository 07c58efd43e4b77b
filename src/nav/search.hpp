// The one path search. It finds the exactly shortest line, over the floor and through no neck that is too narrow.
//
// It is A* over corners. What a corner can see is found on demand, by cones of sight that spread from triangle to
// triangle and wait in the same queue until they might matter, after Polyanya (Cui, Harabor and Grastien). Every ray
// joins two lattice points, so each decision about a side is exact.
//
// Of several paths that are equally short it finds the same one however the floor is cut up, unless it `shares` or
// `hurries`.
//
// Where the map's guide holds, it takes the place of the cones and sharpens the estimates: see guide.hpp.
#pragma once

#include "base/inlining.hpp"
#include "base/priority_queue.hpp"
#include "nav/detours.hpp"
#include "nav/guide.hpp"
#include "nav/sweep.hpp"
#include "nav/walk.hpp"

#include <cstdint>

namespace npc::nav {

/// A share of a path's length.
inline constexpr double haste = 0.05;

struct SearchRequest {
  Place from;
  Place to;
  float width = 0;
  /// Metres. The search fails rather than look for a longer way.
  double longest = infinity;
  /// It may finish along what the searches since `forget_paths` found, if they had the same goal. The path is as short,
  /// but which of equal ones it is, and the work counted, then depend on those.
  bool shares = false;
  /// It settles for a path that is longer than the shortest by up to `haste`, which spares it most of the near ties.
  /// One that shares takes on the detours of the paths that it finishes along, as well.
  bool hurries = false;
};

enum class SearchStatus : std::uint8_t { Running, Found, Failed };

/// A point of the line that a search found.
struct Turn {
  Place place;
  /// +1 for a wall corner that is on the left, -1 on the right, 0 for a point in the open.
  int side = 0;
  float elbow_room = 0;  ///< No jutting corner beside the leg that ends here is nearer to it, in metres.
};

/// It keeps its memory between searches, and can be left part-way and taken up again.
class Search {
 public:
  /// The mesh and the detours must stay as they are until the search ends.
  void start(const Mesh& mesh, const SearchRequest& request, const Detours* detours = nullptr);
  /// Goes on until it ends or has used about this much work.
  SearchStatus run(std::uint64_t allowance);
  /// After `Found`: the start, each turn, and the goal.
  void trace_back(base::Vector<Turn>& turns) const;
  /// About one for each triangle crossed, ever.
  [[nodiscard]] std::uint64_t work() const { return work_; }
  /// Call before the mesh changes, if searches share. One that is under way then leaves nothing for others either.
  void forget_paths() { can_share_ = request_.shares = false; }
  [[nodiscard]] bool is_sharing() const { return is_sharing_; }

 private:
  /// A point that has been reached, and by what line.
  struct Node {
    Vec position;
    double cost = 0;
    std::uint32_t parent = none;
    std::uint32_t point = none;  // a corner, or past the corners, a site
    EdgeId spoke = none;  // an edge of the triangle that it was reached through; for a corner, one that leaves it
    int side = 0;
    float elbow_room = 0;
    std::uint32_t on_map = none;  // its number in the guide
  };
  /// A corner of a path that was found before, and the rest of that path.
  struct Onward {
    Node node;
    double to_go = 0;
    std::uint32_t next = none;
  };
  /// The sight from a node, between two rays, about to cross an edge.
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
  /// A point in the open to look out for: the goal, or a way point of a detour.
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
  // Of equal estimates the nodes come first, then the cones, each the latest first, and last the goal. A tag in the
  // queue is an index into `nodes_` or `cones_`, counted down from one of these.
  static constexpr std::uint32_t node_tag = UINT32_MAX / 2;
  static constexpr std::uint32_t cone_tag = UINT32_MAX - 1;
  static constexpr std::uint32_t goal_tag = UINT32_MAX;

  void push(double estimate, std::uint32_t tag);
  std::span<const TriangleId> triangles_at(const Mesh& mesh, Place place);
  void add_site(Place place, std::uint32_t point);
  void reach(Node node);

  void settle_tie(Node& known, const Node& rival);
  bool is_barred(const Node& node);
  void set_out();
  bool sweep(const Mesh& mesh, Place eye);
  [[nodiscard]] bool do_windows_hold() const;
  [[nodiscard]] const Mesh& bare_mesh() const { return mesh_->wear.bare != nullptr ? *mesh_->wear.bare : *mesh_; }
  [[nodiscard]] std::span<const Window> windows_into(TriangleId triangle) const;
  [[nodiscard]] std::uint64_t listing_work() const;
  bool look_up(Place eye);
  void consult_guide();
  bool reach_corners_in_sight(Place start);

  [[nodiscard]] std::uint32_t corner_on_map(EdgeId spoke) const;
  [[nodiscard]] double least_to_go(const Node& node) const;
  void reach_corner(EdgeId spoke, std::uint32_t from, float elbow_room = 0);
  void reach_site(std::uint32_t point, Place place, std::uint32_t from);
  void look_from_start();
  bool follow_sightlines(std::uint32_t node);
  bool join_known_path(std::uint32_t node);
  void remember_path();
  void clear_memory();
  void reach_sites(TriangleId triangle, std::uint32_t from, const Cone* cone);
  void look_all_round(std::uint32_t node);
  void look_round_corner(std::uint32_t node);
  void offer(Cone cone, EdgeId through);
  [[nodiscard]] double estimate(const Cone& cone) const;
  void follow(Cone cone);
  void expand(std::uint32_t node);

  const Mesh* mesh_ = nullptr;
  const Detours* detours_ = nullptr;
  SearchRequest request_;
  Vec goal_;
  std::uint32_t goal_point_ = 0;
  std::uint32_t found_ = none;
  double horizon_ = 0;  // cones that promise no more than this are followed at once
  double weight_ = 1;   // of the way that is left, in an estimate
  std::uint64_t work_ = 0;

  base::Vector<Node> nodes_;
  base::Vector<Cone> cones_;
  base::Vector<Cone> urgent_;
  base::PriorityQueue queue_;
  base::Vector<Site> sites_;
  std::optional<Box> bounds_;      // if known: of the start, the sites and the corners
  std::uint64_t site_filter_ = 0;  // a bit for each site's triangle, modulo 64
  base::Vector<Best> best_;        // for each point
  base::Vector<std::uint32_t> touched_;
  Flood flood_;
  Sweep sweep_;
  TriangleId lone_triangle_ = none;

  // The work at which it starts again with the guide, having tried without; 0 once it has.
  std::uint64_t patience_ = UINT64_MAX;
  bool uses_sightlines_ = false;
  bool uses_landmarks_ = false;
  GoalBound goal_bound_;
  base::Vector<std::uint8_t> sees_goal_;  // for each corner in the guide
  base::Vector<std::uint32_t> seeing_goal_;
  base::Vector<const Sightline*> promising_;
  base::Vector<const Window*> open_windows_;
  std::size_t open_window_count_ = 0;

  bool can_share_ = false;  // the latest search left all of the above for its goal
  bool is_sharing_ = false;
  base::Vector<Onward> known_paths_;
  base::Vector<std::uint32_t> known_at_;  // for each corner: an index into those, or `none`
};

NPC_ALWAYS_INLINE void Search::push(double estimate, std::uint32_t tag) {
  if (estimate > request_.longest) return;
  work_ += queue_work;
  queue_.push({static_cast<float>(estimate), tag});
}

NPC_ALWAYS_INLINE double Search::least_to_go(const Node& node) const {
  if (is_sharing_ && node.side != 0 && known_at_[node.point] != none) return known_paths_[known_at_[node.point]].to_go;
  const double straight = distance(node.position, goal_);
  if (!uses_landmarks_ || node.on_map == none) return weight_ * straight;
  // Rounding must not make it longer.
  constexpr double nearly = 1 - 1e-7;
  return weight_ * goal_bound_.from(mesh_->guide->bearings[node.on_map], static_cast<float>(straight * nearly));
}

/// Works out the node's cost, and queues it if that is the best way to its point.
NPC_ALWAYS_INLINE void Search::reach(Node node) {
  node.cost = nodes_[node.parent].cost + distance(nodes_[node.parent].position, node.position);
  Best& best = best_[node.point];
  if (node.cost + tie >= best.cost) {
    if (node.cost <= best.cost + tie && best.node != none) settle_tie(nodes_[best.node], Node(node));
    return;
  }
  if (detours_ != nullptr && is_barred(Node(node))) return;
  if (best.cost == infinity) touched_.push_back(node.point);
  best = {node.cost, none};
  if (node.side == 0 && node.point < goal_point_) return;
  best.node = static_cast<std::uint32_t>(nodes_.size());
  if (node.point == goal_point_) {
    push(node.cost + goal_delay, goal_tag);
  } else {
    push(node.cost + least_to_go(node), node_tag - best.node);
  }
  nodes_.emplace_back() = node;
}

}  // namespace npc::nav
