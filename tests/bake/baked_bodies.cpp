// Bodies in three dimensions: in the air, on slopes and on ladders.
#include "base/no_destructor.hpp"
#include "support/catch.hpp"
#include "support/level_parts.hpp"
#include "support/stage.hpp"

#include <glm/geometric.hpp>

using namespace npc;
using test::Stage;

namespace {

/// A yard, a ramp of 3 in 4 from x = 0 to 8 along z = -12..-8, and a block 4 m high at x = 4..12, z = 4..12.
const Map& yard_with_ramp() {
  static const base::NoDestructor<Map> map([] {
    bake::Level level = test::yard(12);
    test::add_ramp(level, {0, 0, -12}, {8, 6, -8});
    level.boxes.push_back({{4, 0, 4}, {12, 4, 12}});
    return bake::to_map(level, {.voxel_size = 0.2F, .body_heights = {1.8F}}).value();
  }());
  return *map;
}

AgentId player_at(Stage& stage, Vec3 position) {
  return stage.spawn({.position = position, .moved_by_host = true, .tags = {"player"}});
}

}  // namespace

TEST_CASE("A body that the game moves keeps the height that it is given") {
  const bool is_flat = GENERATE(false, true);
  Stage stage(
      {.map = is_flat ? Map::from_shapes({.floors = {box({-9, -9}, {9, 9})}, .up = Up::Y}).value() : yard_with_ramp()});
  const AgentId player = player_at(stage, {-5, 0, 0});
  for (int step = 1; step <= 240; ++step) {
    const Vec3 place{-5 + 0.01F * static_cast<float>(step), 8 - std::abs(8 - static_cast<float>(step) / 15), 0};
    stage.world.set_position(player, place);
    stage.step();
    REQUIRE(stage.agent(player).position == place);
    REQUIRE(stage.agent(player).velocity.y == Approx(step <= 120 ? 4 : -4).margin(0.01));
    if (step == 100) stage.world.restore(stage.world.save(), {.drop_working_state = true}).value();
    REQUIRE(stage.agent(player).draw_position == place);
  }
}

TEST_CASE("A player on a lift takes no blows, and a follower waits below until it comes down") {
  Stage stage({.map = yard_with_ramp()});
  const AgentId player = player_at(stage, {-5, 0, 0});
  const AgentId brute = stage.spawn_at({-8, 0, 0});
  const AgentId dog = stage.spawn_at({-2, 0, 0});
  const AgentId archer = stage.spawn_at({-5, 0, 3});
  stage.world.set_position(player, {-5, 8, 0});
  stage.world.order(brute, Chase{player});
  stage.world.order(archer, Chase{.target = player, .attack_range = 5, .shoots = true});
  stage.world.order(dog, Follow{player, 1.5F});
  stage.run(4.5);
  CHECK(stage.count<Attacked>() + stage.count<Arrived>() == 0);
  CHECK(stage.count<NoWay>(dog) == 1);
  CHECK(stage.distance(dog, player) == Approx(1.5).margin(0.1));
  CHECK(stage.world.agents_near({-5, 0, 0}, 0.2F)->empty());

  stage.world.set_position(player, {-5, 0, 0});
  stage.run(1);
  CHECK(stage.count<Attacked>(brute) > 0);
  CHECK(stage.count<Attacked>(archer) > 0);
  CHECK(stage.count<Arrived>(dog) == 1);
}

TEST_CASE("A jump, or a position at the body's centre, puts nobody out of reach") {
  Stage stage({.map = yard_with_ramp()});
  const AgentId player = player_at(stage, {-5, 0, 0});
  const AgentId rat = stage.spawn({.position = {-8, 0, 0}, .height = 0.2F});
  stage.world.set_position(player, {-5, 1, 0});
  stage.world.order(rat, Chase{player});
  stage.run(2);
  CHECK(stage.count<Attacked>(rat) > 0);
}

TEST_CASE("One that the game holds above its goal arrives only when it is let down") {
  Stage stage({.map = yard_with_ramp()});
  const AgentId id = player_at(stage, {-5, 0, 0});
  stage.world.add_zone({.centre = {-3, 0, 0}, .radius = 1}).value();
  stage.world.set_position(id, {-3, 6, 0});
  stage.world.order(id, GoTo{{-3, 0, 0}});
  stage.run(3);
  CHECK(stage.count<Arrived>() + stage.count<ZoneEntered>() == 0);
  stage.world.set_position(id, {-3, 0, 0});
  stage.run(0.5);
  CHECK(stage.count<Arrived>() == 1);
  CHECK(stage.count<ZoneEntered>() == 1);
}

TEST_CASE("A follower that is left far behind catches up by teleport, if it is told to") {
  Stage stage({.map = yard_with_ramp()});
  const AgentId player = player_at(stage, {-10, 0, 0});
  const AgentId told = stage.spawn_at({-11, 0, 0});
  const AgentId untold = stage.spawn_at({-11, 0, 1});
  stage.world.order(told, Follow{.target = player, .teleport_beyond = 12});
  stage.world.order(untold, Follow{player});
  stage.run(1);
  stage.world.set_position(player, {9, 12, 9});
  stage.run(1);
  CHECK(stage.count<CaughtUp>() == 0);
  stage.world.set_position(player, {9, 4, 9});
  stage.run(20);
  REQUIRE(stage.count<CaughtUp>() == 1);
  CHECK(glm::distance(stage.agent(told).position, {9, 4, 9}) == Approx(0.75).margin(0.1));
  CHECK(stage.state(untold) == WalkState::NoWay);
}

TEST_CASE("Pace is measured along a slope, and velocity has its vertical part") {
  Stage stage({.map = yard_with_ramp()});
  const bool by_host = GENERATE(false, true);
  const bool goes_up = GENERATE(false, true);
  const Vec3 foot{1, 0.75, -10};
  const Vec3 top{7, 5.25, -10};
  const AgentId id = stage.spawn({.position = goes_up ? foot : top, .moved_by_host = by_host});
  stage.world.order(id, GoTo{goes_up ? top : foot});
  const auto run = [&](int steps) {
    for (int step = 0; step < steps; ++step) stage.host_frame(1.0 / 60);
  };
  run(60);
  const Vec3 before = stage.agent(id).position;
  run(180);
  CAPTURE(by_host, goes_up);
  CHECK(glm::distance(stage.agent(id).position, before) == Approx(3 * 1.4).epsilon(0.02));
  CHECK(stage.agent(id).velocity.y == Approx(goes_up ? 0.84 : -0.84).margin(0.05));
  CHECK(glm::length(stage.agent(id).velocity) == Approx(1.4).epsilon(0.02));
  run(150);
  CHECK(stage.count<Arrived>() == 1);
}

TEST_CASE("A chaser follows its quarry up a ladder, and out of sight") {
  Stage stage({.map = yard_with_ramp()});
  stage.world.add_link({.from = {3.4F, 0, 8}, .to = {4.6F, 4, 8}, .kind = LinkKind::Ladder, .two_way = true}).value();
  const bool by_host = GENERATE(false, true);
  const AgentId thief = stage.spawn({.position = {3.4F, 0, 8}, .moved_by_host = by_host});
  const AgentId guard = stage.spawn({.position = {-4, 0, 8}, .run_speed = 1.4F, .moved_by_host = by_host});
  stage.world.order(guard, Chase{thief});
  if (!by_host) stage.world.order(thief, GoTo{.target = {11, 4, 8}, .run = true});
  for (int step = 0; step < 25 * 60 && stage.count<Attacked>() == 0; ++step) {
    // The game's own climbing, of which npc is told nothing.
    const float seconds = static_cast<float>(step) / 60;
    if (by_host)
      stage.world.set_position(thief,
                               {std::clamp(3.4F + 4 * (seconds - 3), 3.4F, 11.0F), std::min(2 * seconds, 4.0F), 8});
    stage.host_frame(1.0 / 60);
  }
  CAPTURE(by_host);
  CHECK(stage.count<Lost>(guard) > 0);
  REQUIRE(stage.count<Attacked>(guard) == 1);
  CHECK(stage.agent(guard).position.y == Approx(4).margin(0.06));
}

TEST_CASE("A chaser that is close behind does not give up on the ladder, and searches at its top") {
  Stage stage({.map = yard_with_ramp()});
  stage.world.add_link({.from = {3.4F, 0, 8}, .to = {4.6F, 4, 8}, .kind = LinkKind::Ladder, .two_way = true}).value();
  const AgentId player = player_at(stage, {3.6F, 0, 8});
  const AgentId guard = stage.spawn_at({GENERATE(2.0F, 0.0F), 0, 8});
  stage.world.order(guard, Chase{player});
  for (int step = 0; stage.count<LinkEnded>() == 0 && step < 1200; ++step) {
    const float seconds = static_cast<float>(step) / 60;
    stage.world.set_position(player, {std::clamp(seconds + 1, 3.6F, 7.0F), std::min(1.5F * seconds, 4.0F), 8});
    stage.step();
  }
  stage.world.teleport(player, {-11, 0, -11});
  stage.run(4);
  CHECK(stage.count<ChaseEnded>() == 0);
  CHECK(stage.count<LinkStarted>() == 1);
}

TEST_CASE("A body that the game moves can be spawned or teleported onto a lift") {
  Stage stage({.map = yard_with_ramp()});
  const AgentId player = player_at(stage, {-5, 8, 0});
  stage.step();
  CHECK(stage.agent(player).position == Vec3(-5, 8, 0));
  stage.world.teleport(player, {-6, 5, 0});
  CHECK(stage.agent(player).position == Vec3(-6, 5, 0));
  stage.world.teleport(player, {-6, 0.9F, 0});
  CHECK(stage.agent(player).position.y == Approx(0).margin(0.01));
}

TEST_CASE("A noise comes over the edge of a balcony, and one from far above has its way down to go") {
  Stage stage({.map = yard_with_ramp()});
  stage.spawn_at({2, 0, 6});
  stage.world.make_noise({.position = {6, 4, 6}, .range = 12});
  stage.step();
  REQUIRE(stage.count<Heard>() == 1);
  CHECK(stage.events<Heard>()[0].position.y == 4);
  CHECK(stage.events<Heard>()[0].distance > 5);
  stage.world.add_obstacle({.position = {0, 0, 6}, .radius = 0.5F, .height = 20}).value();
  stage.world.make_noise({.position = {-2, 9, 6}, .range = 6});
  stage.step();
  CHECK(stage.count<Heard>() == 1);
}
