#pragma once

#include "base/trig.hpp"
#include "nav/lattice.hpp"

namespace npc::nav {

/// Metres by which the straight pieces that stand for a curve may lie outside it.
inline constexpr double arc_tolerance = 0.004;

/// Visits the corners of a polygon that wraps an arc from outside, so that it never comes nearer than `radius`.
/// The arc starts in the unit direction `from` and turns through `angle`, positive to the left. Its ends are not
/// visited.
template <class Visit>
void for_each_arc_point(Vec centre, double radius, Vec from, double angle, Visit visit) {
  // A piece that spans the angle a strays by about r a² / 8.
  const double widest = std::min(std::sqrt(7 * arc_tolerance / radius), base::pi / 4);
  const int pieces = 1 + static_cast<int>(std::abs(angle) / widest);
  const Vec half_turn = base::direction_at(angle / (2 * pieces));
  const Vec turn = rotated(half_turn, half_turn);
  Vec spoke = rotated(from, half_turn) * (radius / half_turn.x);
  for (int piece = 0; piece < pieces; ++piece, spoke = rotated(spoke, turn)) visit(centre + spoke);
}

}  // namespace npc::nav
