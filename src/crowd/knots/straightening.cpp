#include "crowd/knots/straightening.hpp"

#include "crowd/knots/following.hpp"

namespace npc::crowd {
namespace {

// The most edges that one straight stretch replaces.
constexpr std::size_t longest_stretch = 8;

bool is_stretch_clear(Crowd& crowd, const RoadNode& from, const RoadNode& to, const Piece& own,
                      std::span<const Piece> others) {
  const base::Segment line{from.place.position, to.place.position};
  const auto is_in_the_way = [&](const Piece& other) {
    const double reach = own.radius + other.radius + knot_margin;
    return other.slot != own.slot && other.slot != none && distance_squared(line, other.position) < reach * reach &&
           crowd.is_one_floor(other.height - from.height, reach + distance(line.from, line.to));
  };
  const double metres = distance(line.from, line.to);
  const Location end{line.to, to.height};
  return metres > 0 && std::none_of(others.begin(), others.end(), is_in_the_way) &&
         nav::is_walkable_line(*crowd.mesh, from.place, end) &&
         crowd.mesh_query.room_ahead(*crowd.mesh, from.place, (line.to - line.from) / metres, own.radius, metres) >=
             metres &&
         is_permitted(crowd, own.slot, from.place, end);
}

}  // namespace

base::Vector<base::Vector<PlanPoint>> straightened(Crowd& crowd, const Roadmap& roadmap, std::span<const Piece> pieces,
                                                   std::span<const PushLeg> legs, std::span<const RoadGoal> goals) {
  base::Vector<Piece> standing(pieces.begin(), pieces.end());
  base::Vector<base::Vector<PlanPoint>> all;
  for (const Piece& piece : pieces) all.push_back({{piece.position, piece.height}});
  for (std::uint32_t index = 0; index < legs.size(); ++index) {
    const PushLeg& leg = legs[index];
    base::Vector<PlanPoint>& points = all[leg.piece];
    Piece& own = standing[leg.piece];
    for (std::size_t first = 0; first + 1 < leg.nodes.size();) {
      const RoadNode& from = roadmap[leg.nodes[first]];
      std::size_t count = crowd.bodies[pieces[leg.piece].slot].is_on_grid()
                              ? 1
                              : std::min(longest_stretch, leg.nodes.size() - 1 - first);
      while (count > 1 && !is_stretch_clear(crowd, from, roadmap[leg.nodes[first + count]], own, standing))
        count = (count + 1) / 2;
      const Vec to = roadmap[leg.nodes[first + count]].place.position;
      for (std::size_t i = 1; i <= count; ++i) {
        const double rest = static_cast<double>(count - i) / static_cast<double>(count);
        points.push_back({to + (from.place.position - to) * rest, roadmap[leg.nodes[first + i]].height, index});
      }
      first += count;
    }
    points.back().is_goal = leg.nodes.back() == goals[leg.piece].node && !goals[leg.piece].leaves;
    own.position = points.back().position;
    own.height = points.back().height;
    if (leg.leaves) own.slot = none;
  }
  return all;
}

}  // namespace npc::crowd
