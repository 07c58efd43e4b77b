// The values that a renderer reads: the gait, the facing between steps, and the sprite's direction.
#include "base/random.hpp"
#include "support/catch.hpp"
#include "support/stage.hpp"

#include <glm/geometric.hpp>

#include <cmath>

using namespace npc;
using npc::test::Stage;

namespace {

/// Counts the changes of gait that are undone within a quarter of a second.
struct GaitWatch {
  Gait gait = Gait::Idle;
  Gait before = Gait::Idle;
  double since = 0;
  int changes = 0;
  int blips = 0;

  void see(Gait next, double now) {
    if (next == gait) return;
    ++changes;
    if (next == before && now - since < 0.249) ++blips;
    before = std::exchange(gait, next);
    since = now;
  }
};

Vec2 facing_at(double degrees) {
  const double radians = degrees * std::acos(-1.0) / 180;
  return {std::cos(radians), std::sin(radians)};
}

}  // namespace

TEST_CASE("No gait flickers in a jostling crowd") {
  const float agility = GENERATE(8.0F, instant);
  Stage stage({.steps_per_second = GENERATE(10, 60)});
  base::Random random = base::Random::stream(3, 0);
  const auto send_on = [&](AgentId id) {
    stage.world.order(id,
                      GoTo{.target = Point{random.between(0, 6), random.between(0, 6)}, .run = random.below(2) == 0});
  };
  for (int i = 0; i < 30; ++i) {
    const AgentId id = stage.spawn({.position = {i % 6, i / 6}, .acceleration = agility, .turn_rate = agility});
    if (i % 3 != 0) send_on(id);
  }
  stage.world.on<Arrived>([&](const Arrived& event) { send_on(event.agent); });
  std::map<AgentId, GaitWatch> watches;
  stage.run(12, [&] {
    for (const Agent& agent : stage.world.agents()) watches[agent.id].see(agent.gait, stage.world.time());
  });
  int changes = 0;
  for (const auto& entry : watches) {
    CHECK(entry.second.blips == 0);
    changes += entry.second.changes;
  }
  CHECK(changes > 60);
}

TEST_CASE("One that is sent on as it arrives does not break its stride") {
  Stage stage;
  const AgentId walker = stage.spawn({});
  stage.world.order(walker, GoTo{{2, 0}});
  stage.run(8, [&] {
    if (stage.state(walker) == WalkState::Arrived) stage.world.order(walker, GoTo{{2 - stage.position(walker).x, 0}});
    REQUIRE(stage.agent(walker).gait == Gait::Walk);
  });
  CHECK(stage.count<Arrived>() >= 3);
}

TEST_CASE("A speed that wavers between a walk and a run keeps the gait that it had, also after a restore") {
  Stage stage;
  const AgentId player = stage.spawn({});
  stage.world.order(player, PlayerControlled{});
  const auto gait_at = [&](float speed) {
    stage.world.steer(player, {speed / 4, 0}, true);
    stage.run(1);
    REQUIRE(stage.world.restore(stage.world.save()));
    return stage.agent(player).gait;
  };
  CHECK(gait_at(2.6F) == Gait::Walk);
  CHECK(gait_at(2.8F) == Gait::Run);
  CHECK(gait_at(2.4F) == Gait::Run);
  CHECK(gait_at(2.2F) == Gait::Walk);
}

TEST_CASE("The player's legs follow the shortest tap of a key, and anybody's stop at a halt") {
  const bool moved_by_host = GENERATE(false, true);
  Stage stage;
  const AgentId player = stage.spawn({.acceleration = instant, .moved_by_host = moved_by_host});
  if (!moved_by_host) stage.world.order(player, PlayerControlled{});
  const auto hold_key = [&](float right, int count) {
    for (int i = 0; i < count; ++i) {
      if (moved_by_host) stage.world.set_position(player, stage.position(player) + Vec2(right / 50, 0));
      if (!moved_by_host) stage.world.steer(player, {right, 0});
      stage.step();
    }
    return stage.agent(player).gait;
  };
  for (int tap = 0; tap < 3; ++tap) {
    CHECK(hold_key(1, 1) == Gait::Walk);
    CHECK(hold_key(1, 3) == Gait::Walk);
    CHECK(hold_key(0, moved_by_host ? 6 : 1) == Gait::Idle);
  }
  hold_key(1, 3);
  stage.world.halt(player);
  CHECK(stage.agent(player).gait == Gait::Idle);
}

TEST_CASE("The drawn facing turns evenly from frame to frame, however wide a step's turn") {
  const float turn_rate = GENERATE(2.0F, 10.0F, 25.0F);
  const bool walks = GENERATE(false, true);
  CAPTURE(turn_rate, walks);
  Stage stage({.steps_per_second = 10});
  const AgentId id = stage.spawn({.turn_rate = turn_rate});
  stage.world.order(id, walks ? Order(GoTo{{-50, 1}}) : Face{{-50, 1}});
  double angle = 0;
  for (int frame = 0; frame < 200; ++frame) {
    stage.world.update(0.01);
    const Vec3 facing = stage.agent(id).draw_facing;
    REQUIRE(glm::length(facing) == Approx(1));
    const double turned = std::atan2(facing.y, facing.x) - angle;
    REQUIRE(turned > -2e-4);
    REQUIRE(turned < 1.15 * 0.01 * turn_rate);
    angle += turned;
  }
  CHECK(angle == Approx(std::atan2(1, -50)).margin(0.002));
}

TEST_CASE("In a crowd, the drawn facing starts each step where the last one ended") {
  Stage stage({.steps_per_second = 60});
  for (int i = 0; i < 12; ++i)
    stage.world.order(stage.spawn_at(6.0F * facing_at(30 * i)), GoTo{-9.0F * facing_at(30 * i + 9)});
  for (int step = 0; step < 500; ++step) {
    const std::vector<Agent> before(stage.world.agents().begin(), stage.world.agents().end());
    REQUIRE(stage.world.update(1.0 / 60)->steps == 1);
    for (const Agent& was : before) REQUIRE(glm::distance(stage.agent(was.id).draw_facing, was.facing) < 1e-4F);
  }
}

TEST_CASE("The drawn facing jumps with an instant turn, set_facing and a teleport") {
  Stage stage({.steps_per_second = 10});
  const AgentId sprite = stage.spawn({.turn_rate = instant});
  const AgentId turned = stage.spawn_at({0, 5});
  const AgentId moved = stage.spawn_at({0, 10});
  for (const Agent& agent : stage.world.agents()) stage.world.order(agent.id, GoTo{{-50, agent.position.y}});
  stage.world.update(0.13);
  CHECK(stage.agent(sprite).draw_facing == Vec3(-1, 0, 0));
  REQUIRE(stage.agent(turned).draw_facing != stage.agent(turned).facing);
  stage.world.set_facing(turned, {0, -1});
  stage.world.teleport(moved, {0, 20});
  CHECK(stage.agent(turned).draw_facing == Vec3(0, -1, 0));
  CHECK(stage.agent(moved).draw_facing == stage.agent(moved).facing);
}

TEST_CASE("A sprite keeps its last direction until its facing is well past the border") {
  const int eighth = GENERATE(range(0, 8));
  const int side = GENERATE(-1, 1);
  const ScreenY screen = GENERATE(ScreenY::Down, ScreenY::Up);
  const auto last = static_cast<SpriteDirection>(eighth);
  const auto off_by = [&](int degrees) {
    return facing_at((screen == ScreenY::Down ? 1 : -1) * (45 * eighth + side * degrees));
  };
  CHECK(eight_way(off_by(32), last, screen) == last);
  CHECK(static_cast<int>(eight_way(off_by(33), last, screen)) == (eighth + side + 8) % 8);
  CHECK(eight_way({0, 0}, last, screen) == last);
  if (eighth % 2 == 0) {
    CHECK(four_way(off_by(59), last, screen) == last);
    CHECK(static_cast<int>(four_way(off_by(61), last, screen)) == (eighth + 2 * side + 8) % 8);
  } else {
    CHECK(four_way(off_by(10), last, screen) == four_way(off_by(10), screen));
  }
}
