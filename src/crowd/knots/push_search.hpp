// Moves discs over a roadmap one at a time, so that one of them gets to a goal. It is Luna and Bekris's Push and Swap,
// with conflicts judged by geometry, since bodies differ in size and start anywhere.
//
// Push: a body takes the shortest way, and those on it go to the nearest place off it, pushing others in turn. One that
// cannot stays put, and its pusher looks for another way, as in priority inheritance with backtracking.
//
// Swap: if some are left in the way, as in a dead end, the body goes to a siding from which more of them can be got
// out. Each swap leaves fewer in the way, so the search ends.
#pragma once

#include "base/priority_queue.hpp"
#include "crowd/knots/roadmap.hpp"

namespace npc::crowd {

using PieceId = std::uint32_t;
/// A bit for each piece.
using PieceSet = std::uint64_t;
inline constexpr std::size_t most_pieces = 64;
inline PieceSet only(PieceId piece) { return PieceSet{1} << piece; }

/// A body as the search sees it.
struct Piece {
  Slot slot = none;
  Vec position;
  float height = 0;
  double radius = 0;
  NodeId node = none;     ///< `none` for one that is only an obstacle.
  bool is_fixed = false;  ///< It makes way for nobody.
};

/// One body's walk, while all the others stand.
struct PushLeg {
  PieceId piece = 0;
  base::Vector<NodeId> nodes;  ///< Both ends included.
  bool leaves = false;         ///< It is in nobody's way afterwards.
};

class PushSearch {
 public:
  /// Bodies pass each other with `margin` metres to spare. The search gives up after looking at `most_work` edges.
  PushSearch(const Crowd& crowd, const Roadmap& roadmap, std::span<const Piece> pieces, double margin,
             std::uint32_t most_work);

  /// Whether the piece could get to a node if only the fixed ones were there.
  bool has_way(PieceId piece, NodeId goal);
  // These three move no piece that is in `pinned`. If they fail, they move none at all.
  bool push_to(PieceId piece, NodeId goal, PieceSet pinned);
  bool push_and_swap_to(PieceId piece, NodeId goal, PieceSet pinned);
  /// The same, but it leaves each other piece on the side of it where that one's home is. `homes` may hold `none`.
  bool push_and_swap_home(PieceId piece, std::span<const NodeId> homes, PieceSet pinned);
  /// Has each piece step off its own spot. Two who stand askew at a bend can be wedged so that the
  /// one in front cannot go on until the one behind has stepped back, which no push would ask of it.
  void loosen();
  /// Takes the piece of the latest leg off the roadmap.
  void leave();

  /// Metres along the roadmap from a node to each other one.
  base::Vector<float> distances_from(NodeId origin);
  [[nodiscard]] const Piece& operator[](PieceId piece) const { return pieces_[piece]; }
  [[nodiscard]] std::span<const PushLeg> legs() const { return legs_; }
  [[nodiscard]] std::uint32_t work() const { return work_; }
  [[nodiscard]] bool is_spent() const { return work_ >= most_work_; }

 private:
  /// The ground that a body covers along one edge.
  struct Sweep {
    base::Segment line;
    float height = 0;
    double radius = 0;  // with the margin, and what it may slide aside at a corner
    double bare_radius = 0;
    bool ends_exactly = false;
  };
  /// With no node, any place will do that is off the reserved ground.
  struct Target {
    NodeId node = none;
    std::span<const float> distances{};  // to it, if they are known
  };
  struct Way {
    base::Vector<NodeId> nodes;
    base::Vector<Sweep> sweeps;
  };
  struct Visit {
    float cost = 0;
    NodeId from = none;
    const RoadEdge* edge = nullptr;
    std::uint32_t search = 0;  // the rest is valid if this is the latest
    bool is_closed = false;
  };
  /// Which pieces have been asked about an edge, and which of those may take it.
  struct Permission {
    PieceSet asked = 0;
    PieceSet granted = 0;
  };

  [[nodiscard]] Sweep sweep_of(PieceId piece, NodeId from, const RoadEdge& edge) const;
  [[nodiscard]] bool is_in_the_way(const Sweep& sweep, const Piece& other) const;
  [[nodiscard]] PieceSet in_the_way(const Sweep& sweep, PieceSet among) const;
  [[nodiscard]] PieceSet near_to(PieceId piece, NodeId node) const;
  bool is_reserved(PieceId piece, NodeId node);
  bool is_aside(PieceId piece, NodeId node);
  void label_sides(PieceId piece, NodeId goal, PieceSet pinned);
  [[nodiscard]] bool is_wrong_side(PieceId piece, NodeId node) const;
  [[nodiscard]] PieceSet on_wrong_side(PieceSet among) const;
  bool may_take(PieceId piece, NodeId from, const RoadEdge& edge, std::uint32_t index);
  void expand(PieceId piece, NodeId node, const Target& target, PieceSet pinned);
  std::optional<Way> find_way(PieceId piece, const Target& target, PieceSet pinned);
  PieceSet clear(PieceId piece, const Way& way, PieceSet pinned, bool insists);
  bool push(PieceId piece, const Target& target, PieceSet pinned);
  std::size_t clear_most(PieceId piece, const Target& goal, PieceSet pinned);
  [[nodiscard]] bool is_siding(PieceId piece, NodeId node, std::span<const float> to_goal) const;
  bool swap(PieceId piece, const Target& goal, PieceSet pinned, std::size_t& left);
  void put(PieceId piece, NodeId node);
  void undo_to(std::size_t leg_count);

  const Crowd& crowd_;
  const Roadmap& roadmap_;
  base::Vector<Piece> pieces_;
  double margin_;
  std::uint32_t most_work_;
  std::uint32_t work_ = 0;
  PieceSet present_ = 0;
  PieceSet fixed_ = 0;
  PieceSet restricted_ = 0;  // by doors, teleports or terrain
  PieceSet stuck_ = 0;       // failed to make way in the push that is under way
  base::Vector<PushLeg> legs_;
  base::Vector<Sweep> reserved_;  // the ways of those who are pushing
  std::size_t last_reserved_ = 0;
  std::span<const NodeId> homes_;  // empty unless sides matter
  base::Vector<NodeId> sides_;     // for each node: a name for its part of the roadmap, or `none` between the parts
  base::Vector<Visit> visits_;
  std::uint32_t searches_ = 0;
  base::Vector<Permission> permissions_;
  base::PriorityQueue open_;
};

}  // namespace npc::crowd
