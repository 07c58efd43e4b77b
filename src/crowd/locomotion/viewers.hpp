// Where the game's viewers are. See detail.hpp.
#pragma once

#include "base/heap.hpp"
#include "crowd/body.hpp"

#include <algorithm>
#include <span>

namespace npc::crowd {

struct Viewpoint {
  Vec position;
  float range = 0;  ///< Metres across the ground.
};

/// A straight part of a coarse body's move.
struct Stride {
  Slot slot = 0;
  base::Segment way;
  float height = 0;  ///< At its end.
};

/// The low 32 bits of steps: the one after which a coarse body's walking has yet to be made, and the last to which
/// it may sleep. Once it is awake, the second is the one at which it woke.
struct Nap {
  std::uint32_t from = 0;
  std::uint32_t until = 0;
  std::uint32_t pursued_at = 0;  ///< See `note_pursuit`.
};

struct Viewers {
  bool are_set = false;         ///< Otherwise every body is in full detail.
  base::Vector<Viewpoint> all;  ///< Sorted by x.
  float longest_range = 0;
  double unsearched = 0;  ///< Metres that they have moved since the bodies round them were last searched.

  /// Metres from a point to the nearest viewer's range, up to `most`. Negative inside one.
  [[nodiscard]] double gap(Vec point, double most) const {
    const double reach = longest_range + most;
    auto viewer = std::partition_point(all.begin(), all.end(),
                                       [&](const Viewpoint& each) { return each.position.x < point.x - reach; });
    for (; most >= 0 && viewer != all.end() && viewer->position.x <= point.x + reach; ++viewer) {
      if (length_squared(viewer->position - point) < base::squared(viewer->range + most))
        most = distance(viewer->position, point) - viewer->range;
    }
    return most;
  }
};

}  // namespace npc::crowd
