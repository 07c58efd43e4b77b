// A coarse search for the cheapest way, where ground has costs or there are links. The exact search knows neither.
//
// It is A* over a few points on each edge. Its line is ragged, and only says which way to go: see journey.hpp.
#pragma once

#include "base/heap.hpp"
#include "nav/search.hpp"

namespace npc::nav {

/// One direction of a link, for one body.
struct Hop {
  Place from;
  Place to;
  double cost = 0;
  std::uint32_t name = none;  ///< The caller's own.
};

/// How one body judges the ground.
struct Preferences {
  static constexpr float banned = open_width;

  /// What a metre of each kind of terrain costs. If empty, 1 everywhere.
  std::span<const float> costs;
  std::span<const Hop> hops;

  [[nodiscard]] float cost_of(const Triangle& floor) const { return costs.empty() ? 1 : costs[floor.terrain]; }
  /// Banned ground can be left, at a price that makes that the first thing to do.
  [[nodiscard]] double price_of(const Triangle& floor) const { return std::min(cost_of(floor), 1'000.0F); }
  [[nodiscard]] bool may_step(const Triangle& from, const Triangle& to) const {
    return cost_of(to) != banned || cost_of(from) == banned;
  }
};

struct SurveyPoint {
  Place place;  ///< Its triangle is the one that the way goes on through.
  double cost = 0;
  std::uint32_t hop = none;  ///< The index of the hop by which it is reached.
};

/// It keeps its memory between searches, and can be left part-way and taken up again.
class Survey {
 public:
  /// All that is passed must stay as it is until the survey ends.
  void start(const Mesh& mesh, const SearchRequest& request, double radius, Preferences preferences,
             const Detours* detours);
  SearchStatus run(std::uint64_t allowance);
  /// From the start to the goal, or after `Failed`, to as near to it as one can get.
  void trace_back(base::Vector<SurveyPoint>& points) const;
  [[nodiscard]] std::uint64_t work() const { return work_; }

 private:
  struct Node {
    Place place;
    double cost = infinity;
    std::uint32_t parent = none;
    EdgeId entered = none;     // if it lies on an edge
    std::uint32_t hop = none;  // if it is where one lands
    bool is_done = false;
  };

  std::uint32_t first_node_on(EdgeId entered);
  [[nodiscard]] std::uint32_t nodes_on(EdgeId edge) const;
  void reach(std::uint32_t node, std::uint32_t from, double cost);
  void note_nearness(std::uint32_t from, Vec point);
  void expand(std::uint32_t index);
  void expand_in_the_open(std::uint32_t index);
  [[nodiscard]] bool is_closed(const Node& from, Vec to) const;

  const Mesh* mesh_ = nullptr;
  const Detours* detours_ = nullptr;
  SearchRequest request_;
  Preferences preferences_;
  double radius_ = 0;
  double least_cost_ = 1;    // of a metre
  double by_short_cut_ = 0;  // no way that takes a hop that beats walking costs less
  std::uint64_t work_ = 0;
  // The nearest to the goal so far: a node, and a point that can be walked to straight from it.
  std::uint32_t nearest_node_ = 0;
  Vec nearest_point_;
  double nearest_gap_ = 0;

  base::Vector<Node> nodes_;  // the start, the goal, where each hop lands, and then points on edges
  base::Vector<std::pair<double, std::uint32_t>> queue_;
  base::Vector<std::uint32_t> first_node_;  // for each half-edge
  base::Vector<std::pair<TriangleId, std::uint32_t>> take_offs_;
};

}  // namespace npc::nav
