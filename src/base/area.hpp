// A patch of ground to stay within: a disc or a polygon.
#pragma once

#include "base/heap.hpp"
#include "base/random.hpp"
#include "base/vec.hpp"

#include <npc/geometry.hpp>

#include <optional>
#include <span>

namespace npc::base {

class Area {
 public:
  Area(Vec centre, double radius) : centre_(centre), radius_(radius) {}
  /// The corners must outlive the area.
  explicit Area(std::span<const Vec2> corners) : corners_(corners) {}

  [[nodiscard]] Box bounds() const;
  [[nodiscard]] bool contains(Vec p) const;
  [[nodiscard]] bool touches(Segment segment) const;
  /// The shares of a segment, in ascending order and ending with 1, at which it may meet the outline.
  [[nodiscard]] Vector<double> meetings(Segment segment) const;
  /// How far one can go from a point inside, along a unit direction, before meeting the edge.
  [[nodiscard]] double room_ahead(Vec from, Vec direction) const;
  /// A uniformly random point of the part that lies within `limit`. Nothing if that part is a tiny share of its box.
  std::optional<Vec> random_point(Box limit, Random& random) const;

 private:
  [[nodiscard]] Segment side(std::size_t index) const;

  std::span<const Vec2> corners_;
  Vec centre_;
  double radius_ = 0;
};

}  // namespace npc::base
