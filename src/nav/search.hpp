// The one path search. It finds the exactly shortest line, over the floor and through no neck that is too narrow.
//
// It is A* over corners. What a corner can see is found on demand, by cones of sight that spread from triangle to
// triangle and wait in the same queue until they might matter, after Polyanya (Cui, Harabor and Grastien). Every ray
// joins two lattice points, so each decision about a side is exact.
#pragma once

#include "nav/detours.hpp"
#include "nav/walk.hpp"

#include <cstdint>
#include <vector>

namespace npc::nav {

struct SearchRequest {
  Place from;
  Place to;
  float width = 0;
  /// Metres. The search fails rather than look for a longer way.
  double longest = infinity;
};

enum class SearchStatus : std::uint8_t { Running, Found, Failed };

/// A point of the line that a search found.
struct Turn {
  Place place;
  /// +1 for a wall corner that is on the left, -1 on the right, 0 for a point in the open.
  int side = 0;
};

/// It keeps its memory between searches, and can be left part-way and taken up again.
class Search {
 public:
  /// The mesh and the detours must stay as they are until the search ends.
  void start(const Mesh& mesh, const SearchRequest& request, const Detours* detours = nullptr);
  /// Goes on until it ends or has used about this much work.
  SearchStatus run(std::uint64_t allowance);
  /// After `Found`: the start, each turn, and the goal.
  void trace_back(std::vector<Turn>& turns) const;
  /// About one for each triangle crossed, ever.
  [[nodiscard]] std::uint64_t work() const { return work_; }

 private:
  /// A point that has been reached, and by what line.
  struct Node {
    Vec position;
    double cost = 0;
    std::uint32_t parent = none;
    std::uint32_t point = none;  // a corner, or past the corners, a site
    EdgeId spoke = none;  // an edge of the triangle that it was reached through; for a corner, one that leaves it
    int side = 0;
  };
  /// The sight from a node, between two rays, about to cross an edge.
  struct Cone {
    Vec right;
    Vec left;
    EdgeId entering = none;
    std::uint32_t node = 0;
  };
  struct Entry {
    double estimate = 0;
    std::uint32_t index = 0;  // into nodes_ or cones_
    bool is_cone = false;
  };
  /// A point in the open to look out for: the goal, or a way point of a detour.
  struct Site {
    TriangleId triangle = none;
    std::uint32_t point = 0;
    Vec position;
  };

  static bool later(const Entry& a, const Entry& b);
  void push(Entry entry);
  template <class Visit>
  void for_each_triangle_at(Place place, Visit visit);
  void add_site(Place place, std::uint32_t point);
  bool improves(std::uint32_t point, std::uint32_t from, Place place, double& cost);
  void reach_corner(EdgeId spoke, std::uint32_t from);
  void reach_sites(TriangleId triangle, std::uint32_t from, const Cone* cone);
  void look_all_round(std::uint32_t node);
  void look_round_corner(std::uint32_t node);
  void offer(Cone cone, EdgeId through);
  [[nodiscard]] double estimate(const Cone& cone) const;
  void follow(Cone cone);

  const Mesh* mesh_ = nullptr;
  const Detours* detours_ = nullptr;
  SearchRequest request_;
  Vec goal_;
  std::uint32_t goal_point_ = 0;
  std::uint32_t found_ = none;
  double horizon_ = 0;  // cones that promise no more than this are followed at once
  std::uint64_t work_ = 0;

  std::vector<Node> nodes_;
  std::vector<Cone> cones_;
  std::vector<Cone> urgent_;
  std::vector<Entry> queue_;
  std::vector<Site> sites_;
  std::uint64_t site_filter_ = 0;  // a bit for each site's triangle, modulo 64
  std::vector<double> cheapest_;   // for each point
  std::vector<std::uint32_t> touched_;
  Flood flood_;
};

}  // namespace npc::nav
