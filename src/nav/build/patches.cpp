#include "nav/build/surface.hpp"

#include <numeric>
#include <tuple>

namespace npc::nav {
namespace {

// Metres. Sides this close count as touching, since rounding could close the gap between them.
constexpr double touching_sides = 2 * lattice_step;
// Metres of height that may be rounding error.
constexpr float height_tolerance = 0.01F;

Segment segment_of(const PatchSide& side) { return {to_metres(side.from.at), to_metres(side.to.at)}; }

bool meet_on_different_floors(const PatchSide& a, const PatchSide& b, float most_step) {
  const Segment first = segment_of(a);
  const Segment second = segment_of(b);
  const auto differ_at = [&](Vec point) {
    return std::abs(height_between(a.from, a.to, point) - height_between(b.from, b.to, point)) > most_step;
  };
  const auto touches = [&](Vec end, Segment other) {
    return distance_squared(other, end) <= base::squared(touching_sides) && differ_at(end);
  };
  if (touches(first.from, second) || touches(first.to, second) || touches(second.from, first) ||
      touches(second.to, first))
    return true;
  if (!crosses(first, second)) return false;
  const Vec along = first.to - first.from;
  const Vec other = second.to - second.from;
  return differ_at(first.from + along * (cross(second.from - first.from, other) / cross(along, other)));
}

bool outline_meets_itself(std::vector<PatchSide> sides, float most_step, BuildBudget& budget) {
  const auto left_end = [](const PatchSide& side) { return std::min(side.from.at.x, side.to.at.x); };
  std::stable_sort(sides.begin(), sides.end(), [&](const auto& a, const auto& b) { return left_end(a) < left_end(b); });
  for (auto side = sides.begin(); side != sides.end() && !budget.is_used_up(); ++side) {
    const Box box = grown(box_of(segment_of(*side)), touching_sides);
    for (auto other = side + 1; other != sides.end() && left_end(*other) * lattice_step <= box.high.x; ++other) {
      budget.spend(2);
      if (!is_empty(common(box, box_of(segment_of(*other)))) && meet_on_different_floors(*side, *other, most_step))
        return true;
    }
  }
  return false;
}

/// Finds an overlap in which no outlines cross, such as a ramp that starts in the middle of a floor.
bool has_wall_over_floor(const Patch& patch, std::span<const Facet> facets, float most_step, BuildBudget& budget) {
  std::vector<PieceCorner> corners;
  for (const PatchSide& side : patch.outline) {
    if (side.from.joint == none) corners.push_back(side.from);
  }
  std::stable_sort(corners.begin(), corners.end(), [](const auto& a, const auto& b) { return a.at.x < b.at.x; });
  for (const Piece& piece : patch.pieces) {
    const Facet& facet = facets[piece.facet];
    const Box box = facet.box();
    auto corner = std::partition_point(corners.begin(), corners.end(),
                                       [&](const PieceCorner& it) { return it.at.x * lattice_step < box.low.x; });
    for (; corner != corners.end() && corner->at.x * lattice_step <= box.high.x && !budget.is_used_up(); ++corner) {
      budget.spend(2);
      const Vec point = to_metres(corner->at);
      if (nearest_in(box, point) == point && facet.nearest_to(point) == point &&
          std::abs(facet.height_at(point) - corner->height) > most_step)
        return true;
    }
  }
  return false;
}

}  // namespace

std::vector<Patch> patches_of(std::vector<Piece> pieces) {
  struct Side {
    std::uint32_t joint = none;
    LatticePoint low;
    LatticePoint high;
    std::uint32_t piece = 0;
    std::uint32_t corner = 0;

    auto operator<=>(const Side&) const = default;
  };
  std::vector<Side> sides;
  for (std::uint32_t index = 0; index < pieces.size(); ++index) {
    for (std::uint32_t corner = 0; corner < pieces[index].corners.size(); ++corner) {
      const auto [low, high] = std::minmax(pieces[index].corners[corner].at, pieces[index].after(corner).at);
      sides.push_back({pieces[index].corners[corner].joint, low, high, index, corner});
    }
  }
  std::sort(sides.begin(), sides.end());

  std::vector<std::uint32_t> joined_to(pieces.size());
  std::iota(joined_to.begin(), joined_to.end(), 0);
  const auto first_of = [&](std::uint32_t piece) {
    while (joined_to[piece] != piece) piece = joined_to[piece] = joined_to[joined_to[piece]];
    return piece;
  };
  const auto start_of = [&](const Side& side) { return pieces[side.piece].corners[side.corner].at; };
  std::vector<Side> outer;
  for (auto side = sides.begin(); side != sides.end(); ++side) {
    const auto other = side + 1;
    if (side->joint == none || other == sides.end() || start_of(*side) == start_of(*other) ||
        std::tie(side->joint, side->low, side->high) != std::tie(other->joint, other->low, other->high)) {
      outer.push_back(*side);
      continue;
    }
    const auto [earlier, later] = std::minmax({first_of(side->piece), first_of(other->piece)});
    joined_to[later] = earlier;
    ++side;
  }

  std::vector<Patch> patches;
  std::vector<std::size_t> patch_of(pieces.size());
  for (std::uint32_t index = 0; index < pieces.size(); ++index) {
    patch_of[index] = first_of(index) == index ? patches.size() : patch_of[first_of(index)];
    if (patch_of[index] == patches.size()) patches.emplace_back();
  }
  for (const Side& side : outer) {
    const Piece& piece = pieces[side.piece];
    patches[patch_of[side.piece]].outline.push_back({piece.corners[side.corner], piece.after(side.corner)});
  }
  for (std::size_t index = 0; index < pieces.size(); ++index)
    patches[patch_of[index]].pieces.push_back(std::move(pieces[index]));
  return patches;
}

bool overlaps_itself(const Patch& patch, std::span<const Facet> facets, float step_height, BuildBudget& budget) {
  const float most_step = step_height + height_tolerance;
  return outline_meets_itself(patch.outline, most_step, budget) ||
         has_wall_over_floor(patch, facets, most_step, budget);
}

}  // namespace npc::nav
