// Frames and steps.
#include "support/catch.hpp"
#include "support/stage.hpp"

#include <limits>
#include <random>

using namespace npc;
using test::Stage;

namespace {

/// The state hash and the events of a busy yard at step 3,600, reached in frames of the given lengths.
std::pair<std::uint64_t, std::vector<Event>> minute_in_frames(const std::function<double()>& frame_seconds) {
  Stage stage(R"(
    ################
    #a.....#......b#
    #......#..~~...#
    #..............#
    #d.....#......c#
    ################)",
              {.seed = 11, .tag = 77});
  World& world = stage.world;
  const AgentId guard = stage.spawn_at(stage.at('a'));
  const AgentId courier = stage.spawn_at(stage.at('b'));
  world.order(guard, Patrol{{stage.at('b'), stage.at('c'), stage.at('d')}, PatrolMode::Random});
  world.order(courier, GoTo{stage.at('a')});
  world.order(stage.spawn_at(stage.at('c')), Follow{guard});
  world.order(stage.spawn_at(stage.at('d')), Wander{});
  world.order(stage.spawn_at({10, 4}), Wander{.style = WanderStyle::FourDirections});
  world.on<Arrived>([&](const Arrived& event) {
    if (event.agent == courier) world.order(courier, GoTo{stage.at(stage.position(courier).x < 7 ? 'c' : 'a')});
  });
  while (world.step_count() < 3'580) {
    world.update(frame_seconds());
    stage.check_bodies();
  }
  while (world.step_count() < 3'600) world.step();
  return {world.state_hash(), stage.log};
}

}  // namespace

TEST_CASE("The frame rate changes neither the state nor the events") {
  const auto expected = minute_in_frames([] { return 1.0 / 60; });
  CHECK(expected.second.size() > 15);
  for (const float rate : {10.0F, 30.0F, 50.0F, 144.0F}) {
    CAPTURE(rate);
    CHECK(minute_in_frames([&] { return 1 / rate; }) == expected);
  }
  std::minstd_rand random(1);
  CHECK(minute_in_frames([&] { return static_cast<double>(random() % 1'000) / 5'000; }) == expected);
}

TEST_CASE("A frame runs whole steps and carries the remainder") {
  Stage stage({.steps_per_second = 10});
  CHECK(stage.world.update(0.06)->steps == 0);
  CHECK(stage.world.update(0)->steps == 0);
  CHECK(stage.world.update(0.06)->steps == 1);
  CHECK(stage.world.update(0.28)->steps == 3);
  CHECK(stage.world.time() == Approx(0.4));
}

TEST_CASE("An hour of frames loses no time") {
  const int rate = GENERATE(24, 144);
  World world;
  for (int frame = 0; frame < rate * 3'600; ++frame) world.update(1.0 / rate);
  CHECK(world.step_count() == 216'000);
}

TEST_CASE("A frame of exactly one step always runs exactly one") {
  const int rate = GENERATE(1, 7, 30, 60, 144, 1'000);
  const double carried = GENERATE(0, 0.5, 0.999998, 0.9999995);
  CAPTURE(rate, carried);
  Stage stage({.steps_per_second = rate});
  stage.world.update(carried / rate);
  int odd_frames = 0;
  for (int frame = 0; frame < 5'000; ++frame) {
    const Frame ran = stage.world.update(frame < 4'000 ? 1 / static_cast<float>(rate) : 1.0 / rate).value();
    if (ran.steps != 1 || ran.dropped_seconds != 0) ++odd_frames;
  }
  CHECK(odd_frames == 0);
}

TEST_CASE("A huge frame is capped, and the dropped time is reported") {
  Stage stage({.longest_frame = 0.25F});
  const Frame frame = stage.world.update(3'600).value();
  CHECK(frame.steps == 15);
  CHECK(frame.dropped_seconds == Approx(3'599.75));
  CHECK(stage.world.update(std::numeric_limits<double>::max())->steps == 15);
  CHECK(stage.world.update(0.25)->dropped_seconds == 0);
  CHECK(stage.world.update(0)->steps == 0);
}

TEST_CASE("run_for is not capped, and run_until says whether its condition came true") {
  World world;
  world.run_for(100);
  CHECK(world.step_count() == 6'000);
  CHECK(world.run_until([] { return true; }).value());
  CHECK(world.step_count() == 6'000);
  CHECK(world.run_until([&] { return world.step_count() == 6'060; }, 1).value());
  CHECK_FALSE(world.run_until([] { return false; }, 2).value());
  CHECK(world.step_count() == 6'180);
}

TEST_CASE("The drawn position moves evenly between steps, and never backwards") {
  Stage stage({.steps_per_second = 10});
  const AgentId walker = stage.spawn({.acceleration = instant});
  stage.world.order(walker, GoTo{{5, 0}});
  stage.world.update(0.1);
  float last = stage.agent(walker).draw_position.x;
  for (int frame = 0; frame < 5 * 144; ++frame) {
    stage.world.update(1.0 / 144);
    const Agent agent = stage.agent(walker);
    const float moved = agent.draw_position.x - std::exchange(last, agent.draw_position.x);
    REQUIRE((moved >= 0 && moved < 1.4 / 144 + 1e-5 && last <= agent.position.x));
    if (last < 4.8) REQUIRE(moved == Approx(1.4 / 144).margin(1e-5));
  }
  CHECK(last == 5);
}

TEST_CASE("After a whole step the drawn position is the position") {
  Stage stage;
  const AgentId walker = stage.spawn({});
  stage.world.order(walker, GoTo{{5, 0}});
  stage.world.update(0.51);
  CHECK(stage.agent(walker).draw_position.x < stage.agent(walker).position.x);
  stage.step();
  CHECK(stage.agent(walker).draw_position == stage.agent(walker).position);
}
