// Where a walker wants to get to, as far as one roadmap is concerned.
#pragma once

#include "crowd/knots/push_search.hpp"

namespace npc::crowd {

struct RoadGoal {
  NodeId node = none;
  bool leaves = false;  ///< Its route goes on from there: off the roadmap, over a link or through a teleport.
};

/// Follows a piece's route over the roadmap, to where it ends, leaves, or comes to its leader or those who have
/// settled at its goal. An end gets a node of its own. There is no node if the body has no route.
RoadGoal goal_on_roadmap(const Crowd& crowd, Roadmap& roadmap, std::span<const Piece> pieces, PieceId piece);

}  // namespace npc::crowd
