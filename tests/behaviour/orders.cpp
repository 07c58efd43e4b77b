// Giving, repeating, interrupting and halting orders of every kind.
#include "support/catch.hpp"
#include "support/stage.hpp"

using namespace npc;
using test::Stage;

namespace {

constexpr int kinds = 8;

/// An agent, and another for it to go after.
struct Scene {
  Stage stage{R"(
    ####################
    #.a......#.......b.#
    #........#.........#
    #..................#
    #.d......#.......c.#
    ####################)"};
  AgentId actor = stage.spawn_at(stage.at('a'));
  AgentId other = stage.spawn_at(stage.at('c'));

  [[nodiscard]] Order order(int kind) const {
    const std::vector<Order> all{Idle{},
                                 Wander{.radius = 3},
                                 Wander{.style = WanderStyle::FourDirections},
                                 Patrol{.waypoints = {stage.at('d'), stage.at('b')}, .wait = 1},
                                 Follow{other},
                                 PlayerControlled{},
                                 GoTo{stage.at('b')},
                                 GoTo{other}};
    return all.at(static_cast<std::size_t>(kind));
  }
  [[nodiscard]] Order current() const { return stage.world.current_order(actor).value(); }
  [[nodiscard]] bool moves_within(double seconds) {
    const Vec2 from = stage.position(actor);
    return stage.run_until([&] { return stage.distance(actor, from) > 0.5; }, seconds);
  }
};

bool stands(const Order& order) {
  return std::holds_alternative<Idle>(order) || std::holds_alternative<PlayerControlled>(order);
}

}  // namespace

TEST_CASE("An idle agent stands") {
  Scene scene;
  scene.stage.run(5);
  const Agent agent = scene.stage.agent(scene.actor);
  CHECK(scene.stage.position(scene.actor) == scene.stage.at('a'));
  CHECK(agent.behaviour == Behaviour::Idle);
  CHECK(agent.walk_state == WalkState::Stopped);
  CHECK(agent.gait == Gait::Idle);
  CHECK(scene.stage.log.empty());
}

TEST_CASE("Repeating a live order every frame changes nothing") {
  const int kind = GENERATE(range(0, kinds));
  const bool interrupts = GENERATE(false, true);
  CAPTURE(kind, interrupts);
  Scene once;
  Scene nagged;
  const auto give = [&](Scene& scene) {
    World& world = scene.stage.world;
    (interrupts ? world.interrupt(scene.actor, scene.order(kind)) : world.order(scene.actor, scene.order(kind)))
        .value();
  };
  give(once);
  give(nagged);
  once.stage.run(8);
  nagged.stage.run(8, [&] { give(nagged); });
  CHECK(once.stage.world.state_hash() == nagged.stage.world.state_hash());
}

TEST_CASE("Any order can interrupt any other, which goes on at resume") {
  const int first = GENERATE(range(0, kinds));
  const int second = GENERATE(range(0, kinds));
  CAPTURE(first, second);
  if (first == second) return;  // which is a repeat, not an interruption
  Scene scene;
  World& world = scene.stage.world;
  world.order(scene.actor, scene.order(first));
  scene.stage.run(0.5);

  world.interrupt(scene.actor, scene.order(second));
  CHECK(scene.current() == scene.order(second));
  scene.stage.run(0.5);
  CHECK(scene.moves_within(5) != stands(scene.order(second)));

  world.resume(scene.actor);
  CHECK(scene.current() == scene.order(first));
  scene.stage.run(0.5);
  CHECK(scene.moves_within(5) != stands(scene.order(first)));
}

TEST_CASE("An order goes on by itself when the one that interrupted it ends") {
  const int kind = GENERATE(range(0, kinds));
  CAPTURE(kind);
  Scene scene;
  World& world = scene.stage.world;
  world.order(scene.actor, scene.order(kind));
  SECTION("by arriving") { world.interrupt(scene.actor, GoTo{{4, 3}}); }
  SECTION("by running out of waypoints") { world.interrupt(scene.actor, Patrol{{{4, 3}}, PatrolMode::Once}); }
  SECTION("by losing its target") {
    const AgentId quarry = scene.stage.spawn_at({6, 3});
    world.interrupt(scene.actor, Follow{quarry});
    world.remove(quarry);
  }
  REQUIRE(scene.stage.run_until([&] { return !scene.stage.log.empty(); }));
  CHECK(scene.current() == scene.order(kind));
  CHECK(scene.moves_within(5) != stands(scene.order(kind)));
}

TEST_CASE("A patrol interrupted by a talk and then a chase heads for the same point afterwards") {
  Stage stage;
  const AgentId guard = stage.spawn({});
  const AgentId thief = stage.spawn_at({-5, -5});
  stage.world.order(guard, Patrol{{{2, 0}, {4, 0}, {6, 0}, {6, 6}}});
  REQUIRE(stage.run_until([&] { return stage.position(guard).y > 1; }));
  stage.world.interrupt(guard, Idle{});
  stage.run(1);
  stage.world.interrupt(guard, GoTo{.target = thief, .run = true});
  stage.run(10);
  CHECK(stage.agent(guard).behaviour == Behaviour::Idle);
  CHECK(stage.distance(guard, thief) < 1);
  stage.log.clear();
  stage.world.resume(guard);
  REQUIRE(stage.run_until(guard, WalkState::Arrived));
  CHECK(stage.events<Arrived>().at(0).waypoint == 3);
}

TEST_CASE("An interrupted wait goes on for the time that it had left, facing the next leg again") {
  Stage stage;
  const AgentId guard = stage.spawn({});
  stage.world.order(guard, Patrol{.waypoints = {{0, 0}, {0, 5}}, .wait = 3});
  stage.run(1);
  stage.world.interrupt(guard, Idle{});
  stage.world.set_facing(guard, {0, -1});
  stage.run(10);
  stage.world.resume(guard);
  stage.run(1.9);
  CHECK(stage.position(guard) == Vec2(0, 0));
  CHECK(stage.agent(guard).facing.y == Approx(1));
  CHECK(stage.run_until(guard, WalkState::OnWay, 0.2));
}

TEST_CASE("A target that was removed while its order was set aside is reported at resume") {
  Scene scene;
  World& world = scene.stage.world;
  world.order(scene.actor, Wander{});
  world.interrupt(scene.actor, Follow{scene.other});
  world.interrupt(scene.actor, Idle{});
  world.remove(scene.other);
  world.resume(scene.actor);
  scene.stage.step();
  CHECK(scene.stage.count<TargetGone>() == 1);
  CHECK(scene.current() == Order{Wander{}});
}

TEST_CASE("A plain order drops the orders that were set aside") {
  Scene scene;
  scene.stage.world.order(scene.actor, Wander{});
  scene.stage.world.interrupt(scene.actor, Idle{});
  scene.stage.world.order(scene.actor, PlayerControlled{});
  CHECK(scene.stage.world.resume(scene.actor));
  CHECK(scene.current() == Order{PlayerControlled{}});
}

TEST_CASE("Halting stops dead at any speed, and drops every order but the player's control") {
  const int kind = GENERATE(range(1, kinds));
  const float speed = GENERATE(1.4F, 30.0F);
  CAPTURE(kind, speed);
  Scene scene;
  World& world = scene.stage.world;
  world.set_speeds(scene.actor, speed, speed);
  world.order(scene.actor, GoTo{{5, 4}});
  world.interrupt(scene.actor, scene.order(kind));
  if (std::holds_alternative<PlayerControlled>(scene.current())) world.steer(scene.actor, {1, 0});
  REQUIRE(scene.moves_within(5));

  const bool is_players = std::holds_alternative<PlayerControlled>(scene.current());
  world.halt(scene.actor);
  const Vec2 halted_at = scene.stage.position(scene.actor);
  CHECK(scene.stage.speed(scene.actor) == 0);
  CHECK(scene.stage.state(scene.actor) == WalkState::Stopped);
  world.resume(scene.actor);
  scene.stage.run(2);
  CHECK(scene.stage.position(scene.actor) == halted_at);
  CHECK(scene.current() == (is_players ? Order{PlayerControlled{}} : Order{Idle{}}));
}

TEST_CASE("A teleport keeps the order") {
  const int kind = GENERATE(range(0, kinds));
  CAPTURE(kind);
  Scene scene;
  World& world = scene.stage.world;
  world.order(scene.actor, scene.order(kind));
  world.update(0.51);
  world.teleport(scene.actor, {12, 1.5});
  const Agent agent = scene.stage.agent(scene.actor);
  CHECK(agent.position == Vec3(12, 1.5, 0));
  CHECK(agent.draw_position == agent.position);
  CHECK(agent.velocity == Vec3(0));
  CHECK(scene.current() == scene.order(kind));
  CHECK(scene.moves_within(5) != stands(scene.order(kind)));
}

TEST_CASE("A change of speed takes hold under every order") {
  const int kind = GENERATE(range(1, kinds));
  CAPTURE(kind);
  Scene scene;
  World& world = scene.stage.world;
  world.order(scene.actor, scene.order(kind));
  if (std::holds_alternative<PlayerControlled>(scene.current())) world.steer(scene.actor, {1, 0});
  scene.stage.run(0.3);
  world.set_speeds(scene.actor, 0, 0);
  scene.stage.run(0.3);
  CHECK_FALSE(scene.moves_within(60));
  CHECK(scene.stage.count<Blocked>() == 0);

  world.set_speeds(scene.actor, 2, 5);
  float fastest = 0;
  scene.stage.run(8, [&] { fastest = std::max(fastest, scene.stage.speed(scene.actor)); });
  CHECK(fastest == Approx(2));
}
