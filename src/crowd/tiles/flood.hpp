// A breadth-first search over the tiles round one.
#pragma once

#include "base/heap.hpp"
#include "nav/half_edge.hpp"
#include "nav/tiles/tile.hpp"

namespace npc::crowd {

class TileFlood {
 public:
  struct Node {
    nav::Tile tile;
    std::uint32_t parent = nav::none;
    std::uint32_t steps = 0;
    nav::Direction direction = nav::no_direction;  ///< Of the step that led to it.
  };

  enum class Verdict : std::uint8_t { Skip, Spread, Found };

  /// Judges tiles in order of their steps from the start, until one is found or `most` have been judged. From those
  /// that spread, it takes the steps that `steps_from` gives: straight on first, and diagonals last. Returns the index
  /// of the one that was found, or `none`.
  template <class Judge, class StepsFrom>
  std::uint32_t run(nav::Tile start, nav::Direction heading, std::size_t most, Judge judge, StepsFrom steps_from) {
    begin();
    reach({start, nav::none, 0, heading});
    for (judged_ = 0; judged_ < nodes_.size() && judged_ < most; ++judged_) {
      const Node node = nodes_[judged_];
      const Verdict verdict = judge(node, judged_);
      if (verdict == Verdict::Found) return judged_;
      if (verdict == Verdict::Skip) continue;
      const auto steps = static_cast<nav::Directions>(steps_from(node.tile));
      for (const int turn : {0, 2, -2, 4, 1, -1, 3, -3}) {
        const nav::Direction direction = nav::turned(node.direction & 6U, turn);
        if (nav::has(steps, direction)) reach({neighbour(node.tile, direction), judged_, node.steps + 1, direction});
      }
    }
    return nav::none;
  }

  /// After a run that found nothing: a node that it had no time for, or `none` if it has been everywhere.
  [[nodiscard]] std::uint32_t frontier() const { return judged_ < nodes_.size() ? judged_ : nav::none; }
  /// After one that found a tile: its index again.
  [[nodiscard]] std::uint32_t latest() const { return judged_; }
  [[nodiscard]] const Node& operator[](std::uint32_t index) const { return nodes_[index]; }
  /// Replaces `path` with the tiles from the start to a node, both included.
  void trace(std::uint32_t index, base::Vector<nav::Tile>& path) const;

 private:
  void begin();
  /// Unless its tile has been reached before.
  void reach(const Node& node);
  std::uint32_t& entry_for(nav::Tile tile);

  base::Vector<Node> nodes_;
  base::Vector<std::uint32_t> table_;  // of the nodes, by open addressing
  std::uint32_t judged_ = 0;
};

}  // namespace npc::crowd
