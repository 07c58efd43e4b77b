// A body's path is a chain of circles round wall corners, joined by their common tangents.
//
//     start ----------.
//                #####+ )   a bend with the wall on the right
//     goal  ----------'
#pragma once

#include "nav/query/arc.hpp"

#include <span>
#include <utility>

namespace npc::nav {

struct Bend {
  Vec centre;
  /// The radius of the circle: positive if the corner is on the path's left, and zero for a point on the path.
  double offset = 0;
};

/// The straight part from one bend to the next.
struct Tangent {
  Vec from;
  Vec direction;
  double length = 0;

  [[nodiscard]] Vec to() const { return from + direction * length; }
};

/// Circles that overlap, as in a gap of exactly the body's width, get the tangent that they would have if they touched.
inline Tangent tangent_between(const Bend& a, const Bend& b) {
  const Vec apart = b.centre - a.centre;
  const double sideways = b.offset - a.offset;
  const double length = std::sqrt(std::max(0.0, length_squared(apart) - sideways * sideways));
  const Vec direction = unit_or(apart * length - left_of(apart) * sideways, {1, 0});
  return {a.centre - left_of(direction) * a.offset, direction, length};
}

/// Visits the path as a polyline, both ends included.
template <class Visit>
void for_each_path_point(std::span<const Bend> bends, Visit visit) {
  visit(bends.front().centre);
  Vec in;
  for (std::size_t i = 0; i + 1 < bends.size(); ++i) {
    const Bend& bend = bends[i];
    const Vec out = tangent_between(bend, bends[i + 1]).direction;
    if (bend.offset != 0) {
      const double sense = bend.offset < 0 ? -1 : 1;
      // A slight turn the wrong way counts as no turn, and one of more than 180 degrees as exactly 180.
      const Vec onward = cross(in, out) * sense >= 0 ? out : in * (dot(in, out) < 0 ? -1 : 1);
      for_each_arc_point(bend.centre, std::abs(bend.offset), left_of(in) * -sense, left_of(onward) * -sense, sense,
                         visit);
    } else if (i > 0) {
      visit(bend.centre);
    }
    in = out;
  }
  visit(bends.back().centre);
}

/// In metres.
inline double length_of(std::span<const Bend> bends) {
  double total = 0;
  Vec last = bends.front().centre;
  for_each_path_point(bends, [&](Vec point) { total += distance(std::exchange(last, point), point); });
  return total;
}

}  // namespace npc::nav
