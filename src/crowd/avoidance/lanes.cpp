#include "crowd/avoidance/lanes.hpp"

namespace npc::crowd {
namespace {

// Lanes lengthen the way, so they are only for a crowd: this many neighbours within this many radii of a body's edge.
constexpr std::uint32_t crowd_size = 6;
constexpr double crowd_reach = 3.7;
// In a crowd it has met a stream if one comes towards it and it has been held up for these seconds.
constexpr float lane_wanted_after = 2;
// Or if this many come towards it, and all the neighbours that a scan can hold are within this many radii.
constexpr int least_oncoming = 2;
constexpr double throng_reach = 2.9;
// What a level loses in passing from one body to the next. So it reaches twenty bodies back, and dies out.
constexpr int level_per_hop = 3;

// These lengths are in radii of the body.
constexpr double widest_lane = 8.5;     // the most that it leaves to the others
constexpr double lane_sight = 14;       // how far ahead it makes for its lane
constexpr double wall_sight = 17;       // how far off it looks for walls, on either side
constexpr double past_bend = 2;         // walls further than this beyond its next bend are not beside its way
constexpr double lane_margin = 1.1;     // from the middle of the way to the middle of a body that is in lane
constexpr double two_lanes = 4.3;       // the least width of a way that has them
constexpr double merging_length = 4.3;  // in which it means to be back in its lane
constexpr double goal_approach = 3;     // from its goal, where it gives up its lane
constexpr double well_inside = 3;       // from the edge of the lane, where that limits no dodge

// The cosine and sine of the most that it turns off its route, 66 degrees, so that it always gains ground.
constexpr Vec sharpest_turn{0.4, -0.9165};
// The sine of the furthest to the left, 30 degrees, that the far side of the way may lie from a corner.
constexpr double across_the_way = 0.5;

/// Works out a lane from the walls round a body. All points are relative to the body.
class LaneFinder {
 public:
  LaneFinder(std::span<const base::Segment> left, std::span<const base::Segment> right, const Course& course,
             double radius)
      : left_(left),
        right_(right),
        heading_(course.heading),
        way_(course.heading),
        radius_(radius),
        sight_(std::min(
            {lane_sight * radius, course.to_bend + past_bend * radius, course.remaining - goal_approach * radius})),
        widest_(std::min(widest_lane * radius, course.remaining / 2)) {}

  std::optional<Lane> find() {
    if (clearance(left_) + clearance(right_) < two_lanes * radius_) return std::nullopt;
    Lane lane;
    for (const base::Segment& wall : left_) {
      const Vec nearest = nearest_on(wall, {});
      if (is_beside(nearest)) {
        const double room = keep_clear_of(nearest, width_at(nearest, right_));
        if (room < lane.room) lane = {.to_edge = unit_or(nearest, {}), .room = room};
      }
      // The outer wall of a turn to the left starts out on the body's left.
      const Vec end = dot(wall.from - wall.to, heading_) > 0 ? wall.from : wall.to;
      if (is_beside(end)) keep_clear_of(end, std::min(width_at(end, right_), width_at(end, left_)));
    }
    if (way_ == heading_) return lane.room < well_inside * radius_ ? std::optional(lane) : std::nullopt;
    lane.turn = dot(way_, heading_) < sharpest_turn.x ? sharpest_turn : Vec{dot(heading_, way_), cross(heading_, way_)};
    return lane;
  }

 private:
  static double clearance(std::span<const base::Segment> walls) {
    double least = infinity;
    for (const base::Segment& wall : walls) least = std::min(least, distance_squared(wall, {}));
    return std::sqrt(least);
  }

  [[nodiscard]] bool is_beside(Vec point) const {
    const double onward = dot(point, heading_);
    const double aside = cross(heading_, point);
    return onward > -radius_ && onward < sight_ && aside > 0 && aside < widest_ + lane_margin * radius_;
  }

  /// Metres from a point on the left to the nearest of these walls that is across the way from it.
  [[nodiscard]] double width_at(Vec point, std::span<const base::Segment> walls) const {
    double least = base::squared(2 * widest_);
    for (const base::Segment& wall : walls) {
      const Vec across = nearest_on(wall, point) - point;
      const double squared = length_squared(across);
      if (squared < least && squared > base::squared(two_lanes * radius_) &&
          cross(wall.to - wall.from, point - wall.from) > 0 &&
          cross(heading_, across) < across_the_way * std::sqrt(squared))
        least = squared;
    }
    return std::sqrt(least);
  }

  /// Turns `way_` to the right of a circle round the point, as wide as the other lane. Returns the metres to that.
  double keep_clear_of(Vec point, double width) {
    const double kept = std::min({width / 2 + lane_margin * radius_, width - radius_, widest_});
    const double apart = length(point);
    const Vec to_tangent = apart > kept ? Vec{std::sqrt(1 - base::squared(kept / apart)), -kept / apart}
                                        : unit_or(Vec{apart - kept, -merging_length * radius_}, {});
    const Vec way = rotated(point / apart, to_tangent);
    if (cross(way_, way) < 0) way_ = way;
    return apart - kept;
  }

  std::span<const base::Segment> left_;
  std::span<const base::Segment> right_;
  Vec heading_;
  Vec way_;
  double radius_;
  double sight_;
  double widest_;
};

}  // namespace

std::uint8_t two_way_level(const Crowd& crowd, Slot slot, const NeighbourSet& nearby) {
  int level = std::max(crowd.two_way[slot] - 1, 0);
  const auto are_within = [&](std::uint32_t count, double radii) {
    return nearby.count >= count && nearby.gap(count - 1) < radii * crowd.bodies[slot].radius;
  };
  if (!are_within(crowd_size, crowd_reach)) return static_cast<std::uint8_t>(level);
  const int oncoming = std::popcount(nearby.opposed & nearby.seen);
  if ((oncoming > 0 && crowd.avoidance_states[slot].stalled_seconds > lane_wanted_after) ||
      (oncoming >= least_oncoming && are_within(most_neighbours, throng_reach)))
    return full_two_way;
  for (const std::uint32_t i : SetBits(nearby.seen & nearby.same_way))
    level = std::max(level, crowd.two_way[nearby.slots[i]] - level_per_hop);
  return static_cast<std::uint8_t>(level);
}

std::optional<Lane> find_lane(Crowd& crowd, Worker& worker, Slot slot, const Course& course) {
  const Body& body = crowd.bodies[slot];
  if (crowd.mesh == nullptr || is_zero(course.heading) || course.remaining <= goal_approach * body.radius)
    return std::nullopt;
  const nav::Mesh& mesh = *crowd.mesh;
  const nav::Place place = place_of(crowd, slot);
  if (!mesh.is_floor(place.triangle)) return std::nullopt;
  worker.left_walls.clear();
  worker.right_walls.clear();
  worker.mesh_query.flood().for_each_wall_near(mesh, place, wall_sight * body.radius, [&](nav::EdgeId edge) {
    const base::Segment wall{mesh.start(edge) - body.position, mesh.end(edge) - body.position};
    (cross(course.heading, nearest_on(wall, {})) > 0 ? worker.left_walls : worker.right_walls).push_back(wall);
  });
  if (worker.left_walls.empty()) return std::nullopt;
  return LaneFinder(worker.left_walls, worker.right_walls, course, body.radius).find();
}

}  // namespace npc::crowd
