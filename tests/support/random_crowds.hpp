// Seeded scenes of rooms, doors, bent corridors and junctions at any angle, with bodies of mixed size and speed.
//
// Each is solvable: every passage fits the largest body, all goals lie in rooms, and no room is more than a quarter
// full of starts or of goals, so its people can always make way. Those who stand may be anywhere, doorways included.
#pragma once

#include "base/random.hpp"
#include "support/crowd_scene.hpp"

#include <numbers>

namespace npc::test {

class RandomCrowd {
 public:
  explicit RandomCrowd(std::uint64_t seed) : random_(base::Random::stream(seed, 0)) {}

  CrowdScene make() {
    const auto people = static_cast<std::size_t>(std::round(2 * std::pow(100.0F, between(0, 1))));
    smallest_ = between(0.2F, 0.35F);
    largest_ = chance(0.25F) ? smallest_ : between(0.35F, 0.6F);
    const float body_area = std::numbers::pi_v<float> * (smallest_ + largest_) * (smallest_ + largest_) / 4;
    lay_out(static_cast<float>(people) * body_area * between(6, 20));

    CrowdScene scene{Map::from_shapes(shapes_).value(), {}};
    const auto traffic = static_cast<Traffic>(random_.below(4));
    Pathfinder finder(scene.map);
    float longest_walk = 0;
    for (int tries = 0; scene.people.size() < people && tries < 100'000; ++tries) {
      const std::optional<Person> person = try_person(scene, traffic);
      if (!person) continue;
      scene.people.push_back(*person);
      if (!person->goal) continue;
      const float metres = finder.find(person->body.position, *person->goal, person->body.radius)->length;
      longest_walk = std::max(longest_walk, metres / person->body.walk_speed);
    }
    // Time for everybody to take a single door one by one, at an amble.
    scene.seconds = 90 + 4 * longest_walk + 5 * static_cast<float>(scene.people.size());
    return scene;
  }

 private:
  enum class Traffic : std::uint8_t { Anywhere, TwoWay, OneWay, Gathering };
  struct Room {
    Vec2 centre;
    Vec2 half;  // zero for a junction
    float angle = 0;
    float starts = 0;  // square metres of bodies
    float goals = 0;
  };

  float between(float low, float high) { return static_cast<float>(random_.between(low, high)); }
  bool chance(float share) { return between(0, 1) < share; }
  static Vec2 turned(Vec2 v, float angle) {
    return {v.x * std::cos(angle) - v.y * std::sin(angle), v.x * std::sin(angle) + v.y * std::cos(angle)};
  }

  void add_floor(Vec2 centre, Vec2 half, float angle) {
    Polygon corners = box(-half, half);
    for (Vec2& corner : corners) corner = turned(centre + turned(corner, angle), tilt_);
    shapes_.floors.push_back(corners);
  }

  void add_corridor(Vec2 from, Vec2 to, float width) {
    const Vec2 along = to - from;
    add_floor((from + to) / 2.0F, Vec2{glm::length(along) + width, width} / 2.0F, std::atan2(along.y, along.x));
  }

  void connect(const Room& a, const Room& b, float spacing) {
    const float width = 2 * largest_ + (chance(0.65F) ? between(0.05F, 0.6F) : between(0.6F, 2.2F));
    const auto doorway = [&](const Room& room) {
      return room.centre + turned(room.half * Vec2{between(-0.4F, 0.4F), between(-0.4F, 0.4F)}, room.angle);
    };
    const Vec2 from = doorway(a);
    const Vec2 to = doorway(b);
    const float kink = !adjoining_ && chance(0.6F) ? between(-0.35F, 0.35F) : 0;
    const Vec2 bend =
        (from + to) / 2.0F + turned(glm::normalize(to - from), std::numbers::pi_v<float> / 2) * (kink * spacing);
    add_corridor(from, bend, width);
    add_corridor(bend, to, width);
  }

  /// A grid of cells. Rooms either fill theirs, leaving thin walls with doors, or stand apart at any angle.
  void lay_out(float floor_area) {
    const std::uint32_t columns = 2 + random_.below(3);
    const std::uint32_t cells = columns * (1 + random_.below(3));
    adjoining_ = chance(0.4F);
    tilt_ = between(0, 2 * std::numbers::pi_v<float>);
    std::vector<bool> junctions(cells);
    for (std::uint32_t cell = 1; cell + 1 < cells; ++cell) junctions[cell] = chance(0.3F);
    const auto rooms = static_cast<float>(std::count(junctions.begin(), junctions.end(), false));
    const float side = std::max(between(5, 8), std::sqrt(floor_area / rooms));
    const float spacing = side + (adjoining_ ? between(0.05F, 1) : between(4, 14));
    for (std::uint32_t cell = 0; cell < cells; ++cell) {
      const std::uint32_t row = cell / columns;
      Room room{Vec2(cell % columns, row) * spacing, Vec2{side / 2}};
      if (!adjoining_) {
        room.centre += Vec2{between(-1, 1), between(-1, 1)};
        room.half *= Vec2{between(0.8F, 1.2F), between(0.8F, 1.2F)};
        room.angle = between(0, std::numbers::pi_v<float>);
      }
      if (junctions[cell]) room.half = {0, 0};
      add_floor(room.centre, room.half, room.angle);
      rooms_.push_back(room);
      // Joining each cell to one earlier neighbour makes a tree, and joining it to both makes a loop.
      const bool west = cell % columns > 0 && (row == 0 || chance(0.6F));
      if (west) connect(rooms_[cell - 1], room, spacing);
      if (row > 0 && (!west || chance(0.3F))) connect(rooms_[cell - columns], room, spacing);
    }
  }

  Vec2 point_in(const Room& room, float radius) {
    const Vec2 reach = room.half - radius - 0.01F;
    return turned(room.centre + turned({between(-reach.x, reach.x), between(-reach.y, reach.y)}, room.angle), tilt_);
  }

  static bool is_free(const CrowdScene& scene, Vec2 point, float radius, bool as_start, bool as_goal) {
    return std::none_of(scene.people.begin(), scene.people.end(), [&](const Person& other) {
      const Vec2 start{other.body.position.x, other.body.position.y};
      const float apart = radius + other.body.radius + 0.05F;
      return (as_start && glm::distance(point, start) < apart) ||
             (as_goal && glm::distance(point, other.goal.value_or(start)) < apart);
    });
  }

  std::optional<Person> try_person(const CrowdScene& scene, Traffic traffic) {
    const float radius = between(smallest_, largest_);
    Person person{{.radius = radius, .walk_speed = between(0.8F, 2.4F)}, std::nullopt};
    if (scene.people.size() >= 2 && chance(0.04F)) {
      const Vec3 spot = scene.map.random_point({scene.people[0].body.position, -1, radius, random_.next()}).value();
      person.body.position = Vec2(spot);
      return is_free(scene, Vec2(spot), radius, true, true) ? std::optional(person) : std::nullopt;
    }

    const auto count = static_cast<std::uint32_t>(rooms_.size());
    std::uint32_t from = random_.below(count);
    std::uint32_t to = random_.below(count);
    if (traffic == Traffic::TwoWay) to = count - 1 - from;
    if (traffic == Traffic::OneWay && from > to) std::swap(from, to);
    const float area = std::numbers::pi_v<float> * radius * radius;
    const auto has_space = [&](const Room& room, float used) { return used + area < room.half.x * room.half.y; };
    if (from == to || !has_space(rooms_[from], rooms_[from].starts) || !has_space(rooms_[to], rooms_[to].goals)) {
      return std::nullopt;
    }
    const Vec2 start = point_in(rooms_[from], radius);
    const bool gathers = traffic == Traffic::Gathering;
    person.body.position = start;
    person.goal = gathers ? turned(rooms_[to].centre, tilt_) : point_in(rooms_[to], radius);
    if (!is_free(scene, start, radius, true, false) || !is_free(scene, *person.goal, radius, false, !gathers)) {
      return std::nullopt;
    }
    rooms_[from].starts += area;
    rooms_[to].goals += area;
    return person;
  }

  base::Random random_;
  ShapeMapDef shapes_;
  std::vector<Room> rooms_;
  float smallest_ = 0;
  float largest_ = 0;
  float tilt_ = 0;
  bool adjoining_ = false;
};

}  // namespace npc::test
