// The limits on one step. Each wall and each neighbour allows a half-plane of moves, and all of them allow standing
// still. So an allowed move always exists, and the nearest one is never longer than the move that was wanted.
#pragma once

#include "base/vec.hpp"

#include <span>

namespace npc::crowd {

/// A move may go no further than `room` along the unit vector `towards`.
struct HalfPlane {
  base::Vec towards;
  double room = 0;
};

/// The allowed move that is nearest to the wanted one (Seidel's incremental method).
inline base::Vec nearest_allowed(base::Vec wanted, std::span<const HalfPlane> limits) {
  // Metres. Two faces of a corridor that the body just fits are parallel only to within rounding.
  constexpr double slack = 1e-9;
  base::Vec move = wanted;
  for (std::size_t i = 0; i < limits.size(); ++i) {
    const HalfPlane& limit = limits[i];
    if (dot(move, limit.towards) <= limit.room + slack) continue;
    const base::Vec foot = limit.towards * limit.room;
    const base::Vec along = left_of(limit.towards);
    double low = -base::infinity;
    double high = base::infinity;
    for (const HalfPlane& earlier : limits.first(i)) {
      const double rate = dot(along, earlier.towards);
      const double room = earlier.room + slack - dot(foot, earlier.towards);
      if (rate > 0) high = std::min(high, room / rate);
      if (rate < 0) low = std::max(low, room / rate);
    }
    if (low > high) return {};
    move = foot + along * std::clamp(dot(wanted, along), low, high);
  }
  return move;
}

/// As much of the wanted move as is allowed, in the same direction.
inline base::Vec longest_allowed(base::Vec wanted, std::span<const HalfPlane> limits) {
  double share = 1;
  for (const HalfPlane& limit : limits) {
    const double approach = dot(wanted, limit.towards);
    if (approach > limit.room) share = std::min(share, limit.room / approach);
  }
  return wanted * share;
}

}  // namespace npc::crowd
