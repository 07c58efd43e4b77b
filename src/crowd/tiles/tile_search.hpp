// A* over tiles. Costs are whole numbers, so paths that are equally long tie exactly, and a tie goes to the step that
// keeps straight on. Its memory comes a page at a time, so a search costs what it visits, on a map of any size.
#pragma once

#include "crowd/passages/links.hpp"
#include "nav/tiles/tile_graph.hpp"

namespace npc::crowd {

struct Crowd;

/// One direction of a link, or the way through a teleport.
struct TileJump {
  nav::Tile from;
  nav::Tile to;
  float cost = 0;             ///< Metres.
  std::uint32_t name = none;  ///< A `LinkWay`, or a teleport's index.
};

struct TileSquare {
  nav::Tile tile;
  std::int32_t side = 1;
};

/// All that a search reads besides the ground and the teleports' outlines, so that it can be run again after a restore.
struct TileRequest {
  nav::TileShape shape;
  nav::Directions directions = 0;
  nav::Tile from;
  nav::Direction heading = 0;
  nav::Tile to;
  /// With a `reach` it may also end on any tile from which this point is in reach, over a wall or inside one.
  Vec goal;
  nav::Reach reach;
  base::Vector<float> costs;  ///< As in `nav::QueryFilter`.
  base::Vector<TileJump> links;
  base::Vector<TileJump> teleports;   ///< That would take the body. `from` is not used.
  base::Vector<base::Segment> doors;  ///< That bar it.
  base::Vector<TileSquare> bodies;    ///< That will not move.
};

/// Whether a goal is in reach from a tile, other than by walking on to it.
bool reaches_over_wall(const Crowd& crowd, const nav::TileShape& shape, nav::Tile tile, Vec goal, nav::Reach reach);

class TileSearch {
 public:
  struct Point {
    nav::Tile tile;
    std::uint32_t link = none;      ///< The way of the link that leads to it,
    std::uint32_t teleport = none;  ///< or the teleport, which the point before is in.
  };

  /// The request has to stay as it is until the search has been traced.
  void start(const Crowd& crowd, const TileRequest& request);
  /// Goes on until it ends or has done this much work. If it has `Failed`, its path leads as near as it could get.
  nav::SearchStatus run(const Crowd& crowd, std::uint64_t allowance);
  void trace(base::Vector<Point>& path) const;

  /// The total so far, in the planner's units.
  [[nodiscard]] std::uint64_t work() const { return work_; }

 private:
  using Cost = std::uint64_t;
  using Node = std::uint32_t;  // a page's index and a cell of it

  struct Page {
    nav::Tile first;
    std::array<std::uint32_t, 8> neighbours{};
    std::array<Cost, nav::page_cells> costs{};
    nav::TilePage cells{};  // `has_room` is false for those that no path may enter
    std::array<std::uint8_t, nav::page_cells> marks{};
  };
  struct Open {
    Cost estimate = 0;
    Cost cost = 0;
    Node node = 0;
  };
  /// A total order, in which of two equal estimates the one that has got further is the better.
  struct IsWorse {
    bool operator()(const Open& a, const Open& b) const {
      return a.estimate != b.estimate ? a.estimate > b.estimate : std::pair(a.cost, a.node) < std::pair(b.cost, b.node);
    }
  };
  struct Exit {
    nav::Tile by;  // for a teleport, the tile in it
    TileJump jump;
    Node from = none;
  };

  std::uint32_t page_at(const Crowd& crowd, nav::Tile index);
  void close_steps(const Crowd& crowd, std::uint32_t index);
  void add_teleport(const Crowd& crowd, std::uint32_t index, const TileJump& teleport);
  template <class Visit>
  void for_each_cell_by(std::uint32_t index, base::Box box, Visit visit);
  Node node_at(const Crowd& crowd, nav::Tile tile);
  Node node_beside(const Crowd& crowd, Node node, nav::Direction direction);
  [[nodiscard]] nav::Tile tile_of(Node node) const;
  void prepare_estimates();
  [[nodiscard]] Cost open_cost(nav::Tile from, nav::Tile to) const;
  [[nodiscard]] Cost estimate_from(nav::Tile tile) const;
  [[nodiscard]] Cost cost_of(const TileJump& jump) const;
  [[nodiscard]] Cost price_at(Node node) const;
  bool relax(Node node, nav::Tile tile, Cost cost, std::uint8_t mark);
  void expand(const Crowd& crowd, Node node);
  void take_exits(const Crowd& crowd, Node node);
  bool take_next(Open& next);

  const TileRequest* request_ = nullptr;
  base::Vector<Page> pages_;
  base::SortedMap<nav::Tile, std::uint32_t> page_indices_;
  base::Vector<Open> heap_;
  base::Vector<Open> ties_;  // those whose estimate is no worse than the latest's, which need no sorting
  Cost latest_estimate_ = 0;
  base::Vector<Exit> exits_;
  base::SortedMap<Node, Exit> landings_;
  base::Vector<Cost> prices_;
  Cost least_price_ = 0;
  Cost slack_ = 0;        // by which an end that is only in reach may be nearer
  Cost link_saving_ = 0;  // of all the links together
  Cost from_links_ = 0;   // no way to the goal by a link that saves anything costs less, from where that starts
  nav::Tile links_low_;
  nav::Tile links_high_;
  base::Box bounds_;
  Node end_ = 0;
  double end_gap_ = 0;
  std::uint64_t work_ = 0;
};

}  // namespace npc::crowd
