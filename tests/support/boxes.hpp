// Levels made of boxes, which npc and a peer can both be given: a town, and the places where crowds are known to jam.
#pragma once

#include "base/random.hpp"
#include "support/crowd_scene.hpp"

#include <npc/npc.hpp>

#include <numbers>
#include <string_view>

namespace npc::test {

struct Rectangle {
  Vec2 low;
  Vec2 high;
};

/// A floor with walls on it.
struct Boxes {
  Rectangle floor;
  std::vector<Rectangle> walls{};

  [[nodiscard]] Map map(float tile_size = 0) const {
    ShapeMapDef def{.floors = {box(floor.low, floor.high)}, .tile_size = tile_size};
    for (const Rectangle& wall : walls) def.walls.push_back(box(wall.low, wall.high));
    return Map::from_shapes(def).value();
  }
};

/// A building of 8 x 8 m stands in the middle of each block of 16 x 16 m.
class Town {
 public:
  static constexpr int block = 16;

  explicit Town(int blocks_a_side) : side_(blocks_a_side * block) {}

  [[nodiscard]] Boxes boxes() const {
    Boxes boxes{{{0, 0}, Vec2(side_, side_)}};
    for (int x = 0; x < side_; x += block) {
      for (int y = 0; y < side_; y += block) boxes.walls.push_back({Vec2(x + 4, y + 4), Vec2(x + 12, y + 12)});
    }
    return boxes;
  }

  /// Each in a square metre of its own.
  std::vector<Vec2> starts(std::size_t count) {
    const auto side = static_cast<std::uint32_t>(side_);
    std::vector<bool> taken(std::size_t{side} * side);
    std::vector<Vec2> points;
    while (points.size() < count) {
      const std::uint32_t square = random_.below(side * side);
      const Vec2 point = Vec2(square % side, square / side) + 0.5F + offset(0.14);
      if (taken[square] || !is_street(point)) continue;
      taken[square] = true;
      points.push_back(point);
    }
    return points;
  }

  /// Up to 30 m away.
  Vec2 goal_from(Vec2 from) {
    constexpr float longest_trip = 30;
    for (;;) {
      const Vec2 way = offset(longest_trip);
      if (glm::length(way) <= longest_trip && is_street(from + way)) return from + way;
    }
  }

 private:
  Vec2 offset(double most) {
    const double x = random_.between(-most, most);
    return Vec2(x, random_.between(-most, most));
  }

  [[nodiscard]] bool is_street(Vec2 point) const {
    constexpr float kerb = 0.6F;
    const auto beyond = [](float at) { return std::max(std::abs(std::fmod(at, float{block}) - 8) - 4, 0.0F); };
    return std::min(point.x, point.y) >= kerb && std::max(point.x, point.y) <= static_cast<float>(side_) - kerb &&
           glm::length(Vec2(beyond(point.x), beyond(point.y))) >= kerb;
  }

  int side_;
  base::Random random_ = base::Random::stream(1, 0);
};

/// Everybody has the default body.
struct HardPlace {
  Boxes boxes;
  std::vector<Person> people{};

  [[nodiscard]] CrowdScene scene() const { return {.map = boxes.map(), .people = people}; }

  /// Walkers 1.5 m apart, whose front rank starts at `front` and who each go `metres` along x.
  HardPlace& with_ranks(int ranks, int abreast, float front, float metres) {
    for (int rank = 0; rank < ranks; ++rank) {
      for (int file = 0; file < abreast; ++file) {
        const Vec2 start(front + std::copysign(1.5 * rank, front), 1.5 * file - 0.75 * (abreast - 1));
        people.push_back({{.position = start}, start + Vec2{metres, 0}});
      }
    }
    return *this;
  }
};

/// Two rooms of 20 x 20 m, joined along x by a passage round the origin.
inline HardPlace rooms_joined_by(float length, float width) {
  const float end = length / 2;
  return {{{{-20 - end, -10}, {20 + end, 10}}, {{{-end, -10}, {end, -width / 2}}, {{-end, width / 2}, {end, 10}}}}};
}

/// Each goal is its start times `goal_scale`.
inline HardPlace ring_of(int people, float radius, float goal_scale) {
  HardPlace place{{{{-25, -25}, {25, 25}}}};
  for (int i = 0; i < people; ++i) {
    const double angle = 2 * std::numbers::pi * i / people;
    const Vec2 start = Vec2(std::cos(angle), std::sin(angle)) * radius;
    place.people.push_back({{.position = start}, start * goal_scale});
  }
  return place;
}

inline HardPlace circle_swap() { return ring_of(100, 20, -1); }
inline HardPlace one_point() { return ring_of(50, 15, 0); }
inline HardPlace one_way_door() { return rooms_joined_by(0.4F, 1.2F).with_ranks(5, 10, -6, 18); }
inline HardPlace two_way_door() {
  return rooms_joined_by(0.4F, 1.2F).with_ranks(5, 5, -6, 18).with_ranks(5, 5, 6, -18);
}
inline HardPlace long_corridor(int each_way) {
  return rooms_joined_by(10, 1).with_ranks(1, each_way, -10, 20).with_ranks(1, each_way, 10, -20);
}

/// Ten idlers, and then a walker.
inline HardPlace corridor_of_idlers() {
  HardPlace place = rooms_joined_by(10, 2);
  for (int i = 0; i < 10; ++i)
    place.people.push_back({{.position = Vec2(i - 4.5, i % 2 == 0 ? 0.3 : -0.3)}, std::nullopt});
  return place.with_ranks(1, 1, -10, 20);
}

}  // namespace npc::test
