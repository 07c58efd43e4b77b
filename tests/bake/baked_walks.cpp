// Agents on baked levels.
#include "support/catch.hpp"
#include "support/level_parts.hpp"
#include "support/stage.hpp"

#include <algorithm>
#include <numbers>
#include <random>

using namespace npc;
using test::ground_gap;
using test::Stage;

namespace {

/// Calls `watch` with the position after each step, and ends the test unless the agent arrives.
void walk(const Map& map, Vec3 from, Vec3 to, const std::function<void(Vec3)>& watch) {
  CAPTURE(from.x, from.y, from.z, to.x, to.y, to.z);
  Stage stage({.map = map});
  const AgentId walker = stage.spawn_at(from);
  stage.world.order(walker, GoTo{.target = to, .run = true});
  const auto has_ended = [&] {
    watch(stage.agent(walker).position);
    return stage.state(walker) != WalkState::OnWay;
  };
  REQUIRE(stage.run_until(has_ended, 120));
  REQUIRE(stage.state(walker) == WalkState::Arrived);
  REQUIRE(ground_gap(stage.agent(walker).position, to) < 0.05F);
  REQUIRE(stage.agent(walker).position.y == Approx(to.y).margin(0.1));
}

/// How far a point is outside the courtyard's hut.
float gap_to_hut(Vec3 point) {
  return std::hypot(std::max(std::abs(point.x) - 2.5F, 0.0F), std::max(std::abs(point.z) - 2.5F, 0.0F));
}

}  // namespace

TEST_CASE("In a courtyard of boxes a dog keeps up with a sheep, waits while it grazes, and goes round the hut") {
  bake::Level courtyard = test::yard(10);
  courtyard.boxes.push_back({{-2.5F, 0, -2.5F}, {2.5F, 3, 2.5F}});
  for (const float side : {-10.0F, 10.0F}) {
    courtyard.boxes.push_back({{side, 0, -10}, {side * 1.02F, 2, 10}});
    courtyard.boxes.push_back({{-10, 0, side}, {10, 2, side * 1.02F}});
  }
  Stage stage({.map = bake::to_map(courtyard).value()});
  float angle = 0;
  const auto sheep_centre = [&] { return Vec3(6 * std::cos(angle), 0.9F, 6 * std::sin(angle)); };
  const AgentId sheep = stage.spawn({.position = sheep_centre(), .moved_by_host = true});
  const AgentId dog = stage.spawn({.position = {-6, 0, 0}, .radius = 0.25F});

  float widest_gap = 0;
  float nearest_to_hut = 10;
  float highest = 0;
  const auto play = [&](int seconds, float sheep_speed) {
    widest_gap = 0;
    for (int frame = 0; frame < 60 * seconds; ++frame) {
      angle += sheep_speed / 6 / 60;
      stage.world.set_position(sheep, sheep_centre());
      stage.step();
      const Vec3 feet = stage.agent(dog).position;
      widest_gap = std::max(widest_gap, ground_gap(feet, sheep_centre()));
      nearest_to_hut = std::min(nearest_to_hut, gap_to_hut(feet));
      highest = std::max(highest, std::abs(feet.y));
    }
  };

  stage.world.order(dog, Follow{.target = sheep, .distance = 2, .run = true});
  play(6, 0);
  CHECK(stage.state(dog) == WalkState::Arrived);
  CHECK(stage.distance(dog, sheep) == Approx(2).margin(0.3));
  CHECK(nearest_to_hut < 0.5F);

  play(50, 1.6F);
  CHECK(widest_gap < 3.5F);

  play(3, 0);
  const Vec3 resting_place = stage.agent(dog).position;
  play(10, 0);
  CHECK(stage.state(dog) == WalkState::Arrived);
  CHECK(stage.agent(dog).gait == Gait::Idle);
  CHECK(stage.agent(dog).position == resting_place);
  CHECK(widest_gap < 2.3F);

  play(15, -1.6F);
  CHECK(widest_gap < 3.5F);

  CHECK(nearest_to_hut > 0.24F);
  CHECK(highest < 0.01F);
  CHECK(stage.count<NoWay>() == 0);
}

TEST_CASE("Stairs lead to a deck over the yard, and feet keep to the treads") {
  const float turn = GENERATE(0.0F, 0.5F, 0.7854F, 2.0F);
  CAPTURE(turn);
  const auto turned = [](Vec3 v, float by) {
    return Vec3(v.x * std::cos(by) + v.z * std::sin(by), v.y, v.z * std::cos(by) - v.x * std::sin(by));
  };
  bake::Level level = test::yard(9);
  const auto add_box = [&](Vec3 low, Vec3 high) {
    const Vec3 middle = turned((low + high) / 2.0F, turn);
    level.boxes.push_back({middle - (high - low) / 2.0F, middle + (high - low) / 2.0F, {0, turn, 0}});
  };
  constexpr float rise = 0.2F;
  constexpr float tread = 0.3F;
  for (int step = 1; step <= 15; ++step) {
    const auto count = static_cast<float>(step);
    add_box({tread * (count - 16), 0, -0.75F}, {0, rise * count, 0.75F});
  }
  add_box({0, 2.8F, -3}, {5, 3, 3});
  const Map map = bake::to_map(level).value();

  bool has_used_stairs = false;
  const auto watch = [&](Vec3 position) {
    const Vec3 at = turned(position, -turn);
    const bool is_on_stairs = at.x > -15 * tread && at.x < 0 && std::abs(at.z) < 0.75F;
    if (at.x > -13 * tread && is_on_stairs) has_used_stairs = true;
    const float ground = is_on_stairs ? rise * std::floor(16 + at.x / tread) : 3 * std::round(at.y / 3);
    REQUIRE(at.y == Approx(ground).margin(1.5F * rise));
  };
  const Vec3 above = turned({3, 3, 0}, turn);
  const Vec3 below = turned({3, 0, 0}, turn);
  walk(map, below, above, watch);
  CHECK(std::exchange(has_used_stairs, false));
  walk(map, above, below, watch);
  CHECK(has_used_stairs);
  CHECK_FALSE(map.line_of_sight(below, turned({4, 3, 1}, turn)).value());
}

TEST_CASE("A spiral ramp is walked through three turns over itself") {
  constexpr int pieces = 96;
  const auto point = [](int piece, float radius) {
    const float angle = static_cast<float>(piece) * std::numbers::pi_v<float> / 16;
    return Vec3(radius * std::cos(angle), static_cast<float>(piece) * 2.5F / 32, radius * std::sin(angle));
  };
  bake::Level level = test::yard(6);
  for (int i = 0; i < pieces; ++i) test::add_quad(level, point(i, 1), point(i + 1, 1), point(i + 1, 3), point(i, 3));
  const Map map = bake::to_map(level).value();

  Vec3 last(5, 0, -2);
  const auto watch = [&](Vec3 at) {
    REQUIRE(std::abs(at.y - std::exchange(last, at).y) < bake::Settings{}.step_height);
    // Lower down, it may step on from the side.
    const float turns = at.y / 2.5F - std::atan2(at.z, at.x) / (2 * std::numbers::pi_v<float>);
    if (at.y > 0.5F) REQUIRE(2.5F * std::abs(turns - std::round(turns)) < 0.12F);
  };
  walk(map, last, point(pieces - 3, 2), watch);
  walk(map, last, point(pieces - 35, 2), watch);
  walk(map, last, {-5, 0, 0}, watch);
}

TEST_CASE("Feet keep to rolling ground") {
  const auto height = [](float x, float z) { return 0.8F * std::sin(x / 2) + 0.6F * std::cos(z / 1.5F); };
  const auto at = [&](int column, int row) {
    const Vec2 ground = Vec2(column, row) / 2.0F;
    return Vec3(ground.x, height(ground.x, ground.y), ground.y);
  };
  bake::Level level{.up = Up::Y};
  for (int x = -20; x < 20; ++x) {
    for (int z = -20; z < 20; ++z) test::add_quad(level, at(x, z), at(x, z + 1), at(x + 1, z + 1), at(x + 1, z));
  }
  const Map map = bake::to_map(level).value();
  float worst = 0;
  for (int row = -18; row <= 18; row += 4) {
    walk(map, at(-18, row), at(18, -row),
         [&](Vec3 feet) { worst = std::max(worst, std::abs(feet.y - height(feet.x, feet.z))); });
  }
  CHECK(worst < 0.12F);
}

TEST_CASE("Among jumbled boxes, every trip that has a path is walked to its end") {
  const std::uint32_t seed = GENERATE(range(0U, 8U));
  CAPTURE(seed);
  std::mt19937 random(seed);
  const Map map = bake::to_map(test::jumble(random)).value();
  Pathfinder pathfinder(map);
  for (int trip = 0; trip < 25; ++trip) {
    const Vec3 near_start{test::between(random, -9, 9), test::between(random, 0, 3), test::between(random, -9, 9)};
    const Vec3 from = map.nearest_point(near_start, 0.35F).value();
    const Vec3 to = map.random_point({.from = from, .seed = random()}).value();
    CAPTURE(trip);
    REQUIRE(pathfinder.find(from, to)->reaches_goal);
    Vec3 last = from;
    walk(map, from, to, [&](Vec3 at) { REQUIRE(std::abs(at.y - std::exchange(last, at).y) < 0.6F); });
  }
}
