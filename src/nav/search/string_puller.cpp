#include "nav/search/string_puller.hpp"

namespace npc::nav {
namespace {

// Metres by which the string may cut a circle. Without it, collinear corners would be added and removed for ever.
constexpr double depth_tolerance = gap_tolerance + lattice_step;
// Metres. Rounding decides the heading of a shorter line, and so which side of it a corner is on.
constexpr double shortest_leg = 4 * lattice_step;

bool is_slack(const Bend& before, const Bend& bend, const Bend& after) {
  if (bend.offset == 0) return false;
  const Vec in = tangent_between(before, bend).direction;
  const Vec out = tangent_between(bend, after).direction;
  // Round the tip of a thin wall the string turns right back, and may seem to turn the wrong way.
  constexpr double turned_back = -0.9;
  return cross(in, out) * bend.offset <= 0 && dot(in, out) > turned_back;
}

}  // namespace

/// Lists the edges that leave the vertices in a leg's corridor, where a wall or too narrow a bottleneck starts or ends.
std::span<const EdgeId> StringPuller::spokes_beside(const Mesh& mesh, const Turn& from, const Turn& to,
                                                    FloodFill& flood) {
  // The corridor is a rectangle round the leg, which extends past an end that is not at a corner.
  const Vec origin = from.place.position;
  const Vec axis = unit_or(to.place.position - origin, {1, 0});
  const double start = from.side == 0 ? -reach() : 0;
  const double end = dot(axis, to.place.position - origin) + (to.side == 0 ? reach() : 0);
  // A Cohen-Sutherland outcode. An edge misses the rectangle if the codes of its ends share a bit.
  const auto outcode = [=, half_width = reach()](Vec point) {
    const double aside = cross(axis, point - origin);
    const double ahead = dot(axis, point - origin);
    return (aside >= half_width ? 1U : 0U) | (aside <= -half_width ? 2U : 0U) | (ahead >= end ? 4U : 0U) |
           (ahead < start ? 8U : 0U);
  };
  const float width = width_for(radius_);
  std::size_t count = 0;
  flood.spread_by_sides(mesh, from.place.triangle, to.place.triangle, [&](TriangleId triangle) {
    if (spokes_.size() < count + 3) spokes_.resize(2 * count + 3);
    const std::array<Edge, 3>& edges = mesh.triangles[triangle].edges;
    std::array<std::uint32_t, 3> passed{};
    std::array<std::uint32_t, 3> closed{};
    for (std::uint32_t side = 0; side < 3; ++side) {
      passed[side] = outcode(edges[side].start);
      closed[side] = static_cast<std::uint32_t>(edges[side].width < width);
    }
    std::uint32_t sides = 0;
    for (std::uint32_t side = 0; side < 3; ++side) {
      sides |= (((passed[side] & passed[(side + 1) % 3]) | closed[side]) == 0 ? 1U : 0U) << side;
      spokes_[count] = edge_of(triangle, side);
      count += (passed[side] == 0 ? 1U : 0U) & (closed[side] | closed[(side + 2) % 3]);
    }
    for (std::uint32_t side = 0; side < 3 && mesh.is_surface; ++side) {
      if (!leads_away(mesh, edge_of(triangle, side), {from.place.position, to.place.position})) sides &= ~(1U << side);
    }
    return sides;
  });
  return std::span(spokes_).first(count);
}

void StringPuller::gather_candidates(const Mesh& mesh, std::span<const Turn> turns, FloodFill& flood) {
  candidates_.clear();
  first_candidate_ = {0};
  for (std::uint32_t leg = 0; leg + 1 < turns.size(); ++leg) {
    const Segment line{turns[leg].place.position, turns[leg + 1].place.position};
    const Vec heading = line.to - line.from;
    const Vec exact_from = snapped(line.from);
    const Vec exact_heading = snapped(line.to) - exact_from;
    const auto consider = [&](EdgeId spoke) {
      const Vec centre = mesh.start(spoke);
      // Past a turn, the next leg knows better which side a corner is on.
      const bool before = leg > 0 && dot(centre - line.from, heading) <= 0;
      const bool after = leg + 2 < turns.size() && dot(centre - line.to, heading) >= 0;
      if (before || after || mesh.corner_at(spoke) == none) return;
      const Corner& corner = mesh.corners[mesh.corner_at(spoke)];
      if (!corner.is_reflex || distance_squared(line, centre) >= reach() * reach()) return;
      double side = cross(exact_heading, centre - exact_from);
      if (side == 0) side = cross(exact_heading, Vec(corner.first) + corner.last - centre * 2);
      candidates_.push_back({{centre, side > 0 ? radius_ : -radius_}, leg, leg});
    };
    if (turns[leg].side != 0) candidates_.push_back({{line.from, turns[leg].side * radius_}, leg - 1, leg});
    if (turns[leg + 1].clearance < reach()) {
      for (const EdgeId spoke : spokes_beside(mesh, turns[leg], turns[leg + 1], flood)) consider(spoke);
    }
    first_candidate_.push_back(static_cast<std::uint32_t>(candidates_.size()));
  }
}

const StringPuller::Candidate* StringPuller::deepest_candidate(const Candidate& from, const Candidate& to) const {
  const Tangent tangent = tangent_between(from.bend, to.bend);
  const Segment line{tangent.from, tangent.to()};
  const std::uint32_t first_leg = std::min(from.last_leg, to.first_leg);
  const std::uint32_t last_leg = std::max(from.last_leg, to.first_leg);
  const std::size_t end_leg = std::min<std::size_t>(last_leg + 2, first_candidate_.size() - 1);

  const Candidate* deepest = nullptr;
  double least_room = radius_ - depth_tolerance;
  for (std::size_t i = first_candidate_[first_leg > 0 ? first_leg - 1 : 0]; i < first_candidate_[end_leg]; ++i) {
    const Candidate& candidate = candidates_[i];
    if (candidate.bend.centre == from.bend.centre || candidate.bend.centre == to.bend.centre) continue;
    const Vec relative = candidate.bend.centre - tangent.from;
    const double ahead = dot(tangent.direction, relative);
    const bool beside = ahead > 0 && ahead < tangent.length;
    double room = cross(tangent.direction, relative) * (candidate.bend.offset < 0 ? -1 : 1);
    if (room >= least_room) continue;
    // A corner on the wrong side of its own stretch of string is caught at any distance. Any other has to touch it.
    const bool own_stretch =
        beside && candidate.last_leg >= first_leg && candidate.first_leg <= last_leg && room > -2 * radius_;
    if (!own_stretch) room = std::sqrt(distance_squared(line, candidate.bend.centre));
    if (room >= least_room) continue;
    least_room = room;
    deepest = &candidate;
  }
  return deepest;
}

void StringPuller::pull(const Mesh& mesh, std::span<const Turn> turns, double radius, FloodFill& flood,
                        base::Vector<Bend>& bends) {
  bends.clear();
  const bool goes_nowhere =
      turns.size() == 2 && distance(turns.front().place.position, turns.back().place.position) < shortest_leg;
  if (radius == 0 || goes_nowhere) {
    for (const Turn& turn : turns) bends.push_back({turn.place.position, 0});
    return;
  }
  radius_ = radius;
  gather_candidates(mesh, turns, flood);
  const auto legs = static_cast<std::uint32_t>(turns.size() - 1);
  const auto candidate_at = [&](std::uint32_t turn) {
    return Candidate{
        {turns[turn].place.position, turns[turn].side * radius}, turn > 0 ? turn - 1 : 0, std::min(turn, legs - 1)};
  };
  settled_ = {candidate_at(0)};
  ahead_.clear();
  for (std::uint32_t turn = legs; turn > 0; --turn) ahead_.push_back(candidate_at(turn));

  // Rounding could make two corners replace each other for ever, so the number of catches is bounded.
  std::size_t catches_left = 4 * (candidates_.size() + turns.size());
  while (!ahead_.empty()) {
    const Candidate target = ahead_.back();
    const std::size_t count = settled_.size();
    if (count > 1 && is_slack(settled_[count - 2].bend, settled_.back().bend, target.bend)) {
      settled_.pop_back();
    } else if (const Candidate* caught = catches_left > 0 ? deepest_candidate(settled_.back(), target) : nullptr) {
      ahead_.push_back(*caught);
      --catches_left;
    } else {
      settled_.push_back(target);
      ahead_.pop_back();
    }
  }
  for (const Candidate& candidate : settled_) bends.push_back(candidate.bend);
}

}  // namespace npc::nav
