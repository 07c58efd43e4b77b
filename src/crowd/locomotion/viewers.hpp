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
};

/// The low 32 bits of two steps: the one after which a coarse body's walking has yet to be made, and the last to which
/// it may sleep. Once it is awake, the second is the one at which it woke.
struct Nap {
  std::uint32_t from = 0;
  std::uint32_t until = 0;
};

struct Viewers {
  bool are_set = false;         ///< Otherwise every body is in full detail.
  base::Vector<Viewpoint> all;  ///< Sorted by x.
  float longest_range = 0;
  double unsearched = 0;  ///< Metres that they have moved since the bodies round them were last searched.

  /// Whether a point is within any viewer's range and a margin.
  [[nodiscard]] bool cover(Vec point, double margin) const {
    const double reach = longest_range + margin;
    auto viewer = std::partition_point(all.begin(), all.end(),
                                       [&](const Viewpoint& each) { return each.position.x < point.x - reach; });
    for (; viewer != all.end() && viewer->position.x <= point.x + reach; ++viewer) {
      if (length_squared(viewer->position - point) <= base::squared(viewer->range + margin)) return true;
    }
    return false;
  }
};

}  // namespace npc::crowd
