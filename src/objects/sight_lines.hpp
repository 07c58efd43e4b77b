// Sight along a line of tiles. Besides looking as all watchers do, such a watcher is told of every move across its
// line.
#pragma once

#include "objects/object_store.hpp"

namespace npc::objects {

/// The ground that it covers, walls aside. It starts at the watcher's middle.
struct SightLine {
  Vec from;
  Vec direction;
  double length = 0;
  double half_width = 0;

  /// The point of a way that is nearest to the middle of the line, if a body of this footprint is on the line there.
  [[nodiscard]] std::optional<Vec> meeting(base::Segment way, int footprint) const;
};

/// For one whose `Senses::sight_line` is not 0.
SightLine sight_line_of(const ObjectStore& store, Slot slot, const Senses& senses);
/// Call for each move of a body that is no jump.
void cross_sight_lines(ObjectStore& store, Slot slot, base::Segment way, float height);

}  // namespace npc::objects
