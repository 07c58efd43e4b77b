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
  /// By the non-zero winding rule. It is inline, so that npc::io can call it.
  [[nodiscard]] bool contains(Vec p) const {
    if (corners_.empty()) return length_squared(p - centre_) <= squared(radius_);
    int winding = 0;
    for (std::size_t i = 0; i < corners_.size(); ++i) {
      const Segment edge = side(i);
      const double turn = cross(edge.to - edge.from, p - edge.from);
      if (edge.from.y <= p.y && edge.to.y > p.y && turn > 0) ++winding;
      if (edge.from.y > p.y && edge.to.y <= p.y && turn < 0) --winding;
    }
    return winding != 0;
  }
  /// Whether the segment comes within `reach` of it.
  [[nodiscard]] bool touches(Segment segment, double reach = 0) const;
  /// The fractions along a segment at which it may cross the outline, in ascending order and ending with 1.
  [[nodiscard]] Vector<double> meetings(Segment segment) const;
  /// How far one can go from a point inside, along a unit direction, before meeting the edge.
  [[nodiscard]] double room_ahead(Vec from, Vec direction) const;
  /// A uniformly random point of the part that lies within `limit`. Nothing if that part is a tiny share of its box.
  std::optional<Vec> random_point(Box limit, Random& random) const;

 private:
  [[nodiscard]] Segment side(std::size_t index) const {
    const Vec2& from = corners_[index];
    const Vec2& to = corners_[(index + 1) % corners_.size()];
    return {{from.x, from.y}, {to.x, to.y}};
  }

  std::span<const Vec2> corners_;
  Vec centre_;
  double radius_ = 0;
};

}  // namespace npc::base
