// Dense crowds keep moving, at any step rate.
#include "support/boxes.hpp"
#include "support/catch.hpp"
#include "support/errands.hpp"

#include <set>

using namespace npc;

namespace {

/// Two blocks that fill a street from wall to wall, each bound for the square at its far end.
test::CrowdScene counterflow(float width, float spacing, int steps_per_second) {
  const float half = width / 2;
  test::CrowdScene scene{
      .map = test::Boxes{{{-35, -12}, {35, 12}}, {{{-16, -12}, {16, -half}}, {{-16, half}, {16, 12}}}}.map(),
      .people = {},
      .steps_per_second = steps_per_second};
  const int abreast = static_cast<int>(width / spacing);
  for (int i = 0; i < 10 * abreast; ++i) {
    const Vec2 place(i / abreast, static_cast<float>(i % abreast) - static_cast<float>(abreast - 1) / 2);
    for (const float side : {-1.0F, 1.0F})
      scene.people.push_back(
          {{.position = (place * spacing + Vec2(4, 0)) * side}, (place * 1.4F - Vec2(33, 0)) * side});
  }
  return scene;
}

test::CrowdOutcome play_to_the_end(test::CrowdScene scene, const std::function<void(const World&)>& watch = {}) {
  scene.seconds = 120;
  test::CrowdOutcome outcome = test::CrowdPlayer(scene).play(watch);
  CHECK(outcome.missing == 0);
  CHECK(outcome.overlap < test::rounding_overlap);
  CHECK(outcome.speed_ratio < test::rounding_speed_ratio);
  return outcome;
}

/// Forty cross a wall with a door straight ahead, and another this far to the side.
test::CrowdScene two_doors(float aside) {
  const std::vector<test::Rectangle> walls{
      {{0, -8}, {0.5F, -0.5F}}, {{0, 0.5F}, {0.5F, aside - 0.5F}}, {{0, aside + 0.5F}, {0.5F, aside + 2}}};
  test::CrowdScene scene{
      .map = test::Boxes{{{-14, -8}, {20, aside + 2}}, walls}.map(), .people = {}, .steps_per_second = 20};
  for (int i = 0; i < 40; ++i) {
    const int rank = i / 5;
    const Vec2 start(-4 - rank, i % 5 - 2);
    scene.people.push_back(
        {{.position = start}, Vec2(18 + start.x / 2 - 0.7F * static_cast<float>(rank), 2 * start.y)});
  }
  return scene;
}

/// How many go through the door at the side.
std::size_t takers_of_the_second_door(float aside) {
  std::set<std::uint64_t> takers;
  play_to_the_end(two_doors(aside), [&](const World& world) {
    for (const Agent& agent : world.agents()) {
      if (glm::distance(test::ground(agent), Vec2(0.25F, aside)) < 0.5F) takers.insert(agent.user_data);
    }
  });
  return takers.size();
}

}  // namespace

TEST_CASE("Two crowds that fill a street pass each other in lanes") {
  const auto [width, spacing, rate] = GENERATE(table<float, float, int>({{4, 1, 20}, {4, 0.75F, 10}, {2.5F, 1, 10}}));
  CAPTURE(width, spacing, rate);
  int in_lane = 0;
  int seen = 0;
  const test::CrowdOutcome outcome = play_to_the_end(counterflow(width, spacing, rate), [&](const World& world) {
    for (const Agent& agent : world.agents()) {
      if (std::abs(agent.position.x) > 2) continue;
      ++seen;
      in_lane += (agent.user_data % 2 == 0) == (agent.position.y < 0) ? 1 : 0;
    }
  });
  // The longest walk takes 27 s with nobody about.
  CHECK(outcome.last_arrival < 65);
  CHECK(in_lane > 0.9 * seen);
}

TEST_CASE("A queue gets through a door as fast at ten steps a second as at sixty") {
  const auto seconds_at = [](int rate) {
    test::CrowdScene scene = test::one_way_door().scene();
    scene.steps_per_second = rate;
    return play_to_the_end(scene).last_arrival;
  };
  CHECK(seconds_at(10) == Approx(seconds_at(60)).epsilon(0.2));
}

TEST_CASE("Those at the back of a long queue take a second door, unless it is too far") {
  const std::size_t takers = takers_of_the_second_door(7);
  CHECK(takers >= 8);
  CHECK(takers <= 25);
  CHECK(takers_of_the_second_door(60) == 0);
}

TEST_CASE("The room that most ways lead through does not fill up and lock") {
  // Four rooms round a small one, with no other way between them.
  std::vector<test::Rectangle> walls;
  for (const Vec2 sign : {Vec2(1, 1), Vec2(1, -1), Vec2(-1, 1), Vec2(-1, -1)}) {
    const auto add = [&](Vec2 a, Vec2 b) {
      walls.push_back({glm::min(a * sign, b * sign), glm::max(a * sign, b * sign)});
    };
    add({4, 4}, {16, 16});
    add({3.5F, 0.5F}, {4, 4});
    add({0.5F, 3.5F}, {4, 4});
  }
  test::Errands errands(test::Boxes{{{-16, -16}, {16, 16}}, walls}.map(), {0, 0}, 110, {}, 10);
  errands.world.run_for(120);
  const int before = errands.trips;
  errands.world.run_for(120);
  CHECK(errands.trips - before > 120);
}
