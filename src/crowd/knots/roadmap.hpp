// A small graph of places to stand and straight ways between them, grown outwards from one body.
//
// Each new node is pushed off the walls, so nodes line the middle of a corridor at any angle and fill a room. They lie
// closer together than bodies can stand, so it is left to the search to keep bodies apart. Among bodies that are on the
// grid, the nodes are the middles of tiles instead.
#pragma once

#include "crowd/crowd.hpp"

namespace npc::crowd {

using NodeId = std::uint32_t;

struct RoadNode {
  nav::Place place;
  float height = 0;
  float clearance = 0;  ///< Metres to the nearest wall, up to a little more than the largest radius.
  PackedVec onward;     ///< The direction in which the roadmap grew to it.
  std::uint32_t first_edge = none;
  NodeId next_in_cell = none;
  bool is_exact = false;  ///< It is where a body stands or is bound, so it may be tight against walls and bodies.
};

struct RoadEdge {
  NodeId to = none;
  std::uint32_t next = none;  ///< Of those that leave the same node.
  float length = 0;
  float clearance = 0;
  float width = 0;  ///< Of the narrowest bottleneck that it crosses.
};

struct RoadmapDef {
  double spacing = 0;  ///< Metres between nodes.
  double least_radius = 0;
  double largest_radius = 0;
  bool hugs_walls = false;  ///< It also has nodes at which the smallest body touches a wall.
  Vec first_direction{1, 0};
  std::uint32_t most_nodes = 0;
  Slot tile_walker = none;  ///< If there is one, the nodes are where that body could stand.
};

/// Whether doors, teleports and banned ground let a body walk a line. It may open a door on the way.
bool is_permitted(const Crowd& crowd, Slot slot, nav::Place from, const Location& to);

class Roadmap {
 public:
  /// It grows breadth first from the body, up to any door that bars that.
  Roadmap(Crowd& crowd, Slot seed, const RoadmapDef& def);

  [[nodiscard]] const RoadNode& operator[](NodeId id) const { return nodes_[id]; }
  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(nodes_.size()); }
  [[nodiscard]] std::size_t edge_count() const { return edges_.size(); }
  [[nodiscard]] double spacing() const { return def_.spacing; }
  /// The last node that was grown, and so about the furthest from the seed.
  [[nodiscard]] NodeId outermost() const { return grown_ - 1; }
  /// Whether it covers all the floor that the seed can get to.
  [[nodiscard]] bool is_whole() const { return grown_ < def_.most_nodes; }
  [[nodiscard]] base::Box bounds() const { return bounds_; }

  /// The earliest node with a clear line to a spot close by, and the spot's own place. The node may be `none`.
  [[nodiscard]] std::pair<NodeId, nav::Place> find(const Location& spot) const;
  /// A node for a body at exactly this spot, which is added unless the body is on the grid. `none` if that is off the
  /// roadmap.
  NodeId node_for(const Body& body, const Location& spot);

  /// Visits each edge that leaves a node, with its index.
  template <class Visit>
  void for_each_edge(NodeId from, Visit visit) const {
    for (std::uint32_t edge = nodes_[from].first_edge; edge != none; edge = edges_[edge].next)
      visit(edges_[edge], edge);
  }

  /// Visits the nodes within `reach` of a point, on any floor. A node may be visited twice.
  template <class Visit>
  void for_each_node_near(Vec point, double reach, Visit visit) const {
    for (int y = cell_of(point.y - reach); y <= cell_of(point.y + reach); ++y) {
      for (int x = cell_of(point.x - reach); x <= cell_of(point.x + reach); ++x) {
        for (NodeId id = cells_[bucket_of(x, y)]; id != none; id = nodes_[id].next_in_cell) {
          if (length_squared(nodes_[id].place.position - point) < reach * reach) visit(id);
        }
      }
    }
  }

 private:
  static constexpr std::uint32_t cells_across = 32;  // after which they wrap round

  /// The way out from the nearest wall.
  struct WallGap {
    double metres = infinity;
    Vec away;
  };

  [[nodiscard]] int cell_of(double coordinate) const { return static_cast<int>(std::floor(coordinate * per_cell_)); }
  static std::uint32_t bucket_of(int x, int y) {
    return static_cast<std::uint32_t>(y) % cells_across * cells_across + static_cast<std::uint32_t>(x) % cells_across;
  }

  void list_walls(nav::Place place);
  [[nodiscard]] WallGap gap_at(Vec point) const;
  [[nodiscard]] bool crosses_wall(base::Segment line) const;
  [[nodiscard]] Vec off_walls(Vec point, double wanted_gap) const;
  [[nodiscard]] bool is_covered(Vec point, float height, double clearance, double reach) const;
  NodeId add_node(nav::Place place, Vec onward);
  void try_node(NodeId parent, Vec direction, double stride, double wanted_gap);
  void grow_from(NodeId id);
  void grow_over_tiles(NodeId id);
  [[nodiscard]] NodeId middle_at(Vec point) const;
  void connect(NodeId id);

  Crowd& crowd_;
  const nav::Mesh& mesh_;
  Slot seed_;
  RoadmapDef def_;
  double comfort_;  // metres that a node keeps from walls, if it can
  double per_cell_;
  std::uint32_t grown_ = 0;
  base::Box bounds_;
  base::Vector<RoadNode> nodes_;
  base::Vector<RoadEdge> edges_;
  base::Vector<NodeId> cells_;
  base::Vector<base::Segment> walls_;  // round the node in hand
};

}  // namespace npc::crowd
