#include "support/catch.hpp"
#include "support/stage.hpp"

#include <npc/limits.hpp>

#include <random>

using namespace npc;
using test::Stage;

namespace {

constexpr std::string_view hall = R"(
  ##############
  #.p..........#
  #......#..~..#
  #.......#....#
  #...##.......#
  ##############)";

AgentId spawn_player(Stage& stage, const AgentDef& def) {
  const AgentId player = stage.spawn(def);
  stage.world.order(player, PlayerControlled{});
  return player;
}

}  // namespace

TEST_CASE("Steering holds until the next call, and its length scales the pace") {
  const auto [length, run, speed, gait] = GENERATE(table<float, bool, float, Gait>({{1, false, 1.4F, Gait::Walk},
                                                                                    {0.5F, false, 0.7F, Gait::Walk},
                                                                                    {1e30F, false, 1.4F, Gait::Walk},
                                                                                    {1, true, 4, Gait::Run}}));
  Stage stage;
  const AgentId player = spawn_player(stage, {});
  CHECK(stage.state(player) == WalkState::Stopped);
  stage.world.steer(player, Vec2(-0.6F, 0.8F) * length, run);
  stage.run(5);
  const Agent moving = stage.agent(player);
  CHECK(moving.velocity.x == Approx(-0.6 * speed));
  CHECK(moving.velocity.y == Approx(0.8 * speed));
  CHECK(moving.facing.y == Approx(0.8));
  CHECK(moving.gait == gait);
  CHECK(moving.walk_state == WalkState::OnWay);

  stage.world.steer(player, {0, 0});
  stage.run(1);
  CHECK(stage.speed(player) == 0);
  CHECK(stage.agent(player).facing == moving.facing);
  CHECK(stage.state(player) == WalkState::Stopped);
  CHECK(stage.log.empty());
}

TEST_CASE("The player slides along a wall at the share of its pace that runs along it") {
  const float acceleration = GENERATE(8.0F, instant);
  Stage stage(hall);
  const AgentId player = spawn_player(stage, {.position = stage.at('p'), .acceleration = acceleration});
  stage.world.steer(player, {0.6, -0.8});
  stage.run(4);
  CHECK(stage.position(player).y == Approx(1.35).margin(0.01));
  CHECK(stage.agent(player).velocity.x == Approx(0.6 * 1.4).epsilon(0.01));
  stage.run(15);
  CHECK(stage.distance(player, {12.65F, 1.35F}) < 0.01);
  CHECK(stage.agent(player).gait == Gait::Idle);
}

TEST_CASE("No steering at any speed takes the player into a wall") {
  const float speed = GENERATE(4.0F, 30.0F, limits::speed);
  const float radius = GENERATE(0.0F, 0.35F, 0.5F);
  CAPTURE(speed, radius);
  Stage stage(hall);
  const AgentId player = spawn_player(
      stage,
      {.position = stage.at('p'), .radius = radius, .run_speed = speed, .acceleration = instant, .turn_rate = instant});
  std::minstd_rand random(5);
  float furthest = 0;
  for (int turn = 0; turn < 300; ++turn) {
    stage.world.steer(player, {static_cast<int>(random() % 7) - 3, static_cast<int>(random() % 7) - 3}, true);
    stage.run(0.3, [&] { furthest = std::max(furthest, stage.distance(player, stage.at('p'))); });
  }
  CHECK(furthest > 5);
}

TEST_CASE("On an open plane the player stops at the limit of coordinates") {
  Stage stage;
  const AgentId player = spawn_player(stage, {.position = {limits::coordinate - 2, 0}});
  stage.world.steer(player, {1, 1}, true);
  stage.run(5);
  CHECK(stage.position(player).x == Approx(limits::coordinate).margin(0.01));
  CHECK(stage.position(player).y > 10);
  CHECK(stage.world.set_position(player, stage.agent(player).position));
}

TEST_CASE("Steering during a cut-scene takes hold when it ends") {
  Stage stage;
  const AgentId player = spawn_player(stage, {});
  stage.world.interrupt(player, GoTo{{3, 0}});
  stage.world.steer(player, {0, 1});
  REQUIRE(stage.run_until([&] { return stage.count<Arrived>() == 1; }));
  CHECK(stage.distance(player, {3, 0}) < 1e-4);
  stage.run(1);
  CHECK(stage.agent(player).velocity.y == Approx(1.4));
}

TEST_CASE("One call moves control to another agent, and each takes up what it did before") {
  Stage stage;
  const AgentId hero = spawn_player(stage, {.position = {0, 10}});
  const AgentId guard = stage.spawn({});
  const AgentId sheep = stage.spawn_at({30, 30});
  stage.world.order(guard, Patrol{{{2, 0}, {9, 0}}});
  stage.world.order(sheep, Wander{});
  stage.world.steer(hero, {0, 1});
  stage.run(3);

  stage.world.transfer_control(hero, guard);
  stage.run(1);
  CHECK(stage.agent(hero).behaviour == Behaviour::Idle);
  CHECK(stage.agent(guard).behaviour == Behaviour::PlayerControlled);
  CHECK(stage.speed(hero) + stage.speed(guard) == 0);

  // More often than orders can be set aside.
  for (int swap = 0; swap < 40; ++swap) {
    stage.world.transfer_control(guard, sheep);
    REQUIRE(stage.agent(guard).behaviour == Behaviour::Patrol);
    stage.world.transfer_control(sheep, guard);
    REQUIRE(stage.agent(sheep).behaviour == Behaviour::Wander);
  }
  stage.world.transfer_control(guard, guard);
  stage.world.transfer_control(guard, hero);
  CHECK(stage.world.route(guard)->back() == Vec3(9, 0, 0));
}

TEST_CASE("Control can leave an agent in the middle of a cut-scene, which plays on") {
  Stage stage;
  const AgentId hero = stage.spawn({});
  const AgentId other = stage.spawn_at({0, 10});
  stage.world.order(hero, Wander{});
  stage.world.interrupt(hero, PlayerControlled{});
  stage.world.interrupt(hero, GoTo{{3, 0}});
  REQUIRE(stage.world.transfer_control(hero, other));
  CHECK(stage.agent(hero).behaviour == Behaviour::GoTo);
  CHECK(stage.agent(other).behaviour == Behaviour::PlayerControlled);
  REQUIRE(stage.run_until([&] { return stage.count<Arrived>() == 1; }));
  CHECK(stage.agent(hero).behaviour == Behaviour::Wander);
}
