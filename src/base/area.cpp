#include "base/area.hpp"

namespace npc::base {

Box Area::bounds() const {
  if (corners_.empty()) return box_round(centre_, radius_);
  Box box;
  for (const Vec2& corner : corners_) box = joined(box, Vec{corner.x, corner.y});
  return box;
}

bool Area::touches(Segment segment, double reach) const {
  if (corners_.empty()) return distance_squared(segment, centre_) <= squared(radius_ + reach);
  for (std::size_t i = 0; i < corners_.size(); ++i) {
    if (closer_than(side(i), segment, std::max(reach, 1e-6))) return true;
  }
  return contains(segment.from);
}

Vector<double> Area::meetings(Segment segment) const {
  Vector<double> shares{1};
  const Vec along = segment.to - segment.from;
  const auto add = [&](double share) {
    if (share > 0 && share < 1) shares.push_back(share);
  };
  if (corners_.empty() && !is_zero(along)) {
    const double middle = dot(centre_ - segment.from, along) / length_squared(along);
    const double half_squared =
        (squared(radius_) - length_squared(segment.from + along * middle - centre_)) / length_squared(along);
    for (const double sign : {-1.0, 1.0}) add(half_squared > 0 ? middle + sign * std::sqrt(half_squared) : 0);
  }
  for (std::size_t i = 0; i < corners_.size(); ++i) {
    const Segment edge = side(i);
    const double slant = cross(along, edge.to - edge.from);
    const bool straddles = cross(along, edge.from - segment.from) * cross(along, edge.to - segment.from) <= 0;
    if (slant != 0 && straddles) add(cross(edge.from - segment.from, edge.to - edge.from) / slant);
  }
  std::sort(shares.begin(), shares.end());
  return shares;
}

double Area::room_ahead(Vec from, Vec direction) const {
  if (corners_.empty()) {
    const Vec to_centre = centre_ - from;
    const double half_chord_squared = squared(radius_) - squared(cross(direction, to_centre));
    return half_chord_squared > 0 ? dot(direction, to_centre) + std::sqrt(half_chord_squared) : 0;
  }
  double room = infinity;
  for (std::size_t i = 0; i < corners_.size(); ++i) {
    const Segment edge = side(i);
    const double from_side = cross(direction, edge.from - from);
    const double to_side = cross(direction, edge.to - from);
    if (from_side * to_side > 0 || from_side == to_side) continue;
    const Vec met = edge.from + (edge.to - edge.from) * (from_side / (from_side - to_side));
    const double ahead = dot(direction, met - from);
    // From a point on an edge, that edge only stops a line that leads out.
    if (ahead > 0 || (ahead == 0 && !contains(from + direction * 1e-6))) room = std::min(room, ahead);
  }
  return room == infinity ? 0 : room;
}

std::optional<Vec> Area::random_point(Box limit, Random& random) const {
  constexpr int darts = 64;
  const Box box = common(bounds(), limit);
  for (int dart = 0; dart < darts && !is_empty(box); ++dart) {
    const Vec point{random.between(box.low.x, box.high.x), random.between(box.low.y, box.high.y)};
    if (contains(point)) return point;
  }
  return std::nullopt;
}

}  // namespace npc::base
