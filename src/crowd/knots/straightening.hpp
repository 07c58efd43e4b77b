// Turns the legs of a search into points to walk along, without the zigzag of the roadmap.
#pragma once

#include "crowd/knots/route_on_roadmap.hpp"

namespace npc::crowd {

/// The points of each piece. `pieces` are as they stood before the first leg. A straight stretch is still made of short
/// moves, so that one body can follow another closely.
base::Vector<base::Vector<PlanPoint>> straightened(Crowd& crowd, const Roadmap& roadmap, std::span<const Piece> pieces,
                                                   std::span<const PushLeg> legs, std::span<const RoadGoal> goals);

}  // namespace npc::crowd
