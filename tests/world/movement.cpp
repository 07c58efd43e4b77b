// How one body gets to its goal.
#include "support/catch.hpp"
#include "support/stage.hpp"

#include <glm/geometric.hpp>

#include <cmath>

using namespace npc;
using test::Stage;

namespace {

struct Physique {
  float speed = 0;
  float acceleration = 0;
  float turn_rate = 0;
  int rate = 0;

  [[nodiscard]] AgentDef at(Point position) const {
    return {.position = position, .walk_speed = speed, .acceleration = acceleration, .turn_rate = turn_rate};
  }
  [[nodiscard]] float braking_distance() const { return speed * speed / (2 * acceleration); }
  /// Ample time for a trip with a few turns.
  [[nodiscard]] double seconds_for(double metres) const {
    return 1.5 * metres / speed + 8 * std::sqrt(metres / acceleration) + 10 / turn_rate + 2;
  }
};

std::ostream& operator<<(std::ostream& out, const Physique& body) {
  return out << body.speed << " m/s, " << body.acceleration << " m/s2, " << body.turn_rate << " rad/s, " << body.rate
             << " Hz";
}

std::vector<Physique> physiques() {
  std::vector<Physique> all;
  for (const float speed : {0.05F, 1.4F, 8.0F, 100.0F}) {
    for (const float acceleration : {1.0F, 8.0F, 200.0F, instant}) {
      for (const float turn_rate : {1.0F, 10.0F, instant}) {
        for (const int rate : {10, 60}) all.push_back({speed, acceleration, turn_rate, rate});
      }
    }
  }
  all.push_back({1.4F, 8, 10, 1});
  all.push_back({1.4F, 8, 10, 1'000});
  return all;
}

float angle_between(Vec2 a, Vec2 b) { return std::abs(std::atan2(a.x * b.y - a.y * b.x, glm::dot(a, b))); }

/// Runs to the arrival, and returns the angle that the body swept round the goal on the way.
float sweep_to_arrival(Stage& stage, AgentId body, Vec2 goal, double seconds) {
  float swept = 0;
  Vec2 last = stage.position(body) - goal;
  REQUIRE(stage.run_until(
      [&] {
        const Vec2 now = stage.position(body) - goal;
        if (glm::length(now) > 0.002F) swept += angle_between(std::exchange(last, now), now);
        return stage.state(body) == WalkState::Arrived;
      },
      seconds));
  CHECK(stage.distance(body, goal) < 0.002);
  return swept;
}

}  // namespace

TEST_CASE("A body speeds up, slows down and turns no faster than its limits, unless a wall stops it") {
  const float acceleration = GENERATE(1.0F, 8.0F);
  const float turn_rate = GENERATE(2.0F, 10.0F);
  CAPTURE(acceleration, turn_rate);
  Stage stage(R"(
    ....................
    .a......#...........
    ........#....#....b.
    ........#....#......
    .............#......
    .............#......)");
  const AgentId body = stage.spawn({.position = stage.at('a'), .acceleration = acceleration, .turn_rate = turn_rate});
  SECTION("on a trip") { stage.world.order(body, GoTo{.target = {18, 5}, .run = true}); }
  SECTION("on a patrol") { stage.world.order(body, Patrol{.waypoints = {stage.at('b'), {3, 5}}, .run = true}); }
  SECTION("when told to stand") {
    stage.world.order(body, GoTo{.target = {7, 5}, .run = true});
    stage.run(1);
    stage.world.order(body, Idle{});
  }
  SECTION("when sent back") {
    stage.world.order(body, GoTo{.target = {7, 5}, .run = true});
    stage.run(1);
    stage.world.order(body, GoTo{.target = stage.at('a'), .run = true});
  }
  Agent last = stage.agent(body);
  stage.run(30, [&] {
    const Agent now = stage.agent(body);
    CAPTURE(now.position.x, now.position.y);
    REQUIRE(angle_between(Vec2(last.facing), Vec2(now.facing)) * 60 <= turn_rate * 1.01);
    const bool hits_a_wall = stage.world.map().nearest_point(now.position, 0.36F).value() != now.position;
    // The step that arrives sheds the last two steps' worth of speed.
    const float allowed = now.walk_state == WalkState::Arrived ? 2.02F : 1.02F;
    const float gained = (glm::length(now.velocity) - glm::length(last.velocity)) * 60;
    REQUIRE((hits_a_wall ? gained : std::abs(gained)) <= acceleration * allowed);
    last = now;
  });
}

TEST_CASE("A sprite starts, turns and stops within one step") {
  Stage stage;
  const AgentId sprite = stage.spawn({.acceleration = instant, .turn_rate = instant});
  stage.world.order(sprite, GoTo{{-5, 0}});
  stage.step();
  CHECK(stage.agent(sprite).velocity == Vec3(-1.4F, 0, 0));
  CHECK(stage.agent(sprite).facing == Vec3(-1, 0, 0));
  stage.world.order(sprite, Idle{});
  stage.step();
  CHECK(stage.speed(sprite) == 0);
}

TEST_CASE("No body overshoots a goal straight ahead, to the side or behind") {
  for (const Physique& physique : physiques()) {
    for (const Vec2 goal : {Vec2(physique.speed * 3, 0), Vec2(0, 0.3F), Vec2(-0.01F, 0)}) {
      CAPTURE(physique, goal.x, goal.y);
      Stage stage({.steps_per_second = physique.rate});
      const AgentId body = stage.spawn(physique.at({0, 0}));
      stage.world.order(body, GoTo{goal});
      CHECK(sweep_to_arrival(stage, body, goal, physique.seconds_for(glm::length(goal))) < 0.01);
    }
  }
}

TEST_CASE("No body overshoots or circles a goal that it is given at full speed") {
  for (const Physique& physique : physiques()) {
    if (physique.braking_distance() > 100) continue;
    const float near_by = std::min(physique.speed, 0.5F);
    for (const Vec2 offset : {Vec2(0, 0), Vec2(1, 0), Vec2(1, 1), Vec2(0, 1), Vec2(0, 8), Vec2(-1, 0.2F)}) {
      CAPTURE(physique, offset.x, offset.y);
      Stage stage({.steps_per_second = physique.rate});
      const AgentId body = stage.spawn(physique.at({0, 0}));
      stage.world.order(body, GoTo{{9'000, 0}});
      REQUIRE(stage.run_until([&] { return stage.speed(body) >= physique.speed * 0.999F; }));
      const Vec2 goal = stage.position(body) + offset * near_by;
      stage.world.order(body, GoTo{goal});
      if (offset == Vec2(0, 0)) {
        REQUIRE(stage.run_until([&] { return stage.distance(body, goal) > 0.01 || !stage.log.empty(); }));
        CHECK(stage.distance(body, goal) <= 0.01);
        continue;
      }
      const double seconds = physique.seconds_for(8 * near_by + 2 * physique.braking_distance());
      CHECK(sweep_to_arrival(stage, body, goal, seconds) < (offset == Vec2(1, 0) ? 0.01 : 1.6));
    }
  }
}

TEST_CASE("Every body gets round corners to its goal without straying far") {
  for (const Physique& physique : physiques()) {
    if (physique.speed < 1) continue;
    CAPTURE(physique);
    Stage stage(R"(
      ...#.......
      .a.#..#..#.
      ...#..#..#b
      ......#..##)",
                {.steps_per_second = physique.rate});
    const AgentId body = stage.spawn(physique.at(stage.at('a')));
    stage.world.order(body, GoTo{stage.at('b')});
    const float shortest = Pathfinder{stage.world.map()}.find(stage.at('a'), stage.at('b'), 0.35F)->length;
    float walked = 0;
    Vec2 last = stage.at('a');
    CHECK(stage.run_until(
        [&] {
          walked += stage.distance(body, std::exchange(last, stage.position(body)));
          return stage.state(body) == WalkState::Arrived;
        },
        physique.seconds_for(shortest)));
    CHECK(walked < 1.2 * shortest);
    CHECK(stage.log.size() == 1);
  }
}

TEST_CASE("The slowest walker still arrives 10 km from the origin") {
  const Vec2 corner(9'980, -9'995);
  Stage stage({.map = GENERATE_COPY(Map{}, Map::from_shapes({.floors = {box(corner, corner + 10.0F)},
                                                             .walls = {box(corner + 4.0F, corner + 5.0F)}})
                                               .value())});
  const AgentId snail = stage.spawn({.position = corner + 3.0F, .walk_speed = 0.05F});
  stage.world.order(snail, GoTo{corner + 6.0F});
  stage.run(1);
  CHECK(stage.agent(snail).gait == Gait::Walk);
  REQUIRE(stage.run_until(snail, WalkState::Arrived, 110));
  CHECK(stage.position(snail) == corner + 6.0F);
  CHECK(stage.log.size() == 1);
}

TEST_CASE("With y up the game passes and receives its own vectors") {
  constexpr std::string_view art = R"(
    ..#..
    a.#.b
    .....)";
  Stage z_up(art);
  Stage y_up(art, {}, Up::Y);
  const AgentId flat = z_up.spawn({.position = {0.5, 1.5, 0}, .facing = {0, 1, 0}});
  const AgentId upright = y_up.spawn({.position = {0.5, 0, 1.5}, .facing = {0, 0, 1}});
  z_up.world.order(flat, Patrol{{{4.5, 0.5, 0}, {0.5, 0.5}}});
  y_up.world.order(upright, Patrol{{{4.5, 0, 0.5}, {0.5, 0.5}}});
  const auto swapped = [](Vec3 vector) { return Vec3(vector.x, vector.z, vector.y); };
  y_up.run(12, [&] {
    z_up.step();
    const Agent expected = z_up.agent(flat);
    const Agent got = y_up.agent(upright);
    REQUIRE(got.position == swapped(expected.position));
    REQUIRE(got.velocity == swapped(expected.velocity));
    REQUIRE(got.facing == swapped(expected.facing));
  });
  CHECK(y_up.count<Arrived>() == 2);
  CHECK(y_up.world.route(upright)->back() == Vec3(4.5, 0, 0.5));
}

TEST_CASE("On an open plane a body keeps the height that the game gave it") {
  Stage stage({.map = Map::open_plane(Up::Y)});
  const AgentId bird = stage.spawn_at({0, 7, 0});
  stage.world.order(bird, GoTo{{3, 4}});
  REQUIRE(stage.run_until(bird, WalkState::Arrived));
  CHECK(stage.agent(bird).position == Vec3(3, 7, 4));
}
