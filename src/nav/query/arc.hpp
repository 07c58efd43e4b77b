#pragma once

#include "base/trig.hpp"
#include "nav/lattice.hpp"

namespace npc::nav {

/// Metres by which the straight pieces that stand for a curve may lie outside it.
inline constexpr double arc_tolerance = 0.004;

/// Visits the corners of a polygon that wraps an arc from outside, so that it never comes nearer than `radius`.
/// The arc runs between two unit directions, through half a turn at most: to the left if `sense` is 1, and to the right
/// if it is -1. Its ends are not visited.
template <class Visit>
void for_each_arc_point(Vec centre, double radius, Vec from, Vec to, double sense, Visit visit) {
  // The squared tangent of half a piece's angle. A corner lies outside the arc by about half that, times the radius.
  constexpr double for_an_eighth_turn = 0.17;
  const double spread = std::min(1.75 * arc_tolerance / radius, for_an_eighth_turn);
  const double scale = 1 / (1 + spread);
  const Vec turn{(1 - spread) * scale, 2 * std::sqrt(spread) * scale * sense};
  while (dot(from, to) < turn.x) {
    const Vec onward = rotated(from, turn);
    visit(centre + (from + onward) * (radius * (1 + spread) / 2));
    from = onward;
  }
  visit(centre + (from + to) * (radius / (1 + dot(from, to))));
}

}  // namespace npc::nav
